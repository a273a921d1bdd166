"""Self-improvement as the tutor runs it: the daily cycle, corrections, and the operator's decisions."""
