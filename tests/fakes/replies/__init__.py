"""What the fake providers reply. Each module registers the responders of one agent."""
