"""Learners and study groups: who is let in, what they prefer, and their data."""
