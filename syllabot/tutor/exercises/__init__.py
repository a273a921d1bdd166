"""Quizzes, the attempts at their exercises, and reports of wrong ones."""
