"""Bytes in, a `ParsedSource` out. Readers touch neither the network nor the disk."""
