"""A learner's own feeds, pages and documents."""
