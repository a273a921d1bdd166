"""Starting, steering and finishing a course."""
