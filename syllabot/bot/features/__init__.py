"""Commands, buttons and notices, one module per feature."""
