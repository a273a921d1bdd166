"""A learner's own links, files and muted sites."""
