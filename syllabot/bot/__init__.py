"""One conversation, and the channels that carry it."""
