"""Answering a quiz, and reporting a wrong question."""
