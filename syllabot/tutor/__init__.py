"""Use cases. This layer owns transactions, access, quota and budget."""
