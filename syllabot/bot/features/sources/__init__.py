"""Links and files that a learner sends, /sources, and muted sites."""
