"""From a chapter to a verified lesson."""
