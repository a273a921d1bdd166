"""Project ideas, on request or on chosen days."""
