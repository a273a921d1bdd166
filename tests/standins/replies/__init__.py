"""What the stand-in providers reply. Each module registers the responders of one agent."""
