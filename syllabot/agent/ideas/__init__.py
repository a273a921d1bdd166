"""From today's trends to checked ideas for things to build."""
