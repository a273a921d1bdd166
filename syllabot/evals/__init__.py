"""Scoring the configured models with the product's own code. Each module with a `KIND` is one kind of eval."""
