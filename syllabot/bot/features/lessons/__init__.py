"""The day's lesson and its cards."""
