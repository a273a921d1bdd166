"""Syllabot, a tutor that lives in your chat."""
