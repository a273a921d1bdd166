"""Questions and their cited answers."""
