"""Invitations, linking, export and erasure."""
