"""Ways to and from people. A channel renders, escapes, splits and paces, and holds no conversation logic."""
