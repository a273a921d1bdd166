"""Project ideas."""
