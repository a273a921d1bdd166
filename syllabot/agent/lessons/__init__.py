"""From an interest to a course, and from a chapter to a verified lesson."""
