"""Bytes in, a `Reading` out. Readers touch neither the network nor the disk."""
