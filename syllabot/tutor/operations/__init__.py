"""What the operator sees and is told, and the upkeep that lets Syllabot run for years."""
