"""Planning a course."""
