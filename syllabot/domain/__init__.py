"""Frozen records and pure rules: no I/O and no clock."""
