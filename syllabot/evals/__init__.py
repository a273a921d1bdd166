"""Scoring the configured models with the product's own code. A module with a `KIND` is one eval."""
