"""Accounts: who is let in, linking, closed chats, export and erasure."""
