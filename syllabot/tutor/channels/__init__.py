"""The stored state behind the chat channels: the outbox, Telegram's inbox, and who serves a platform."""
