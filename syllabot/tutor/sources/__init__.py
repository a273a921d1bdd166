"""User sources: the feeds, pages and documents that a learner adds."""
