"""A day's lesson, from the tick to its release, in the order of docs/architecture.md."""
