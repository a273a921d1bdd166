"""Self-improvement: judges, contests between outputs, and what is learned from them."""
