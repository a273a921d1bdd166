"""The hour, days, zone, language and size of lessons."""
