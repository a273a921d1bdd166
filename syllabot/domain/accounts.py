from enum import StrEnum

from syllabot.domain.record import Record


class Platform(StrEnum):
    TELEGRAM = "telegram"
    DISCORD = "discord"
    TERMINAL = "terminal"


class Role(StrEnum):
    OWNER = "owner"
    MEMBER = "member"
    GUEST = "guest"  # has answered in a study group, and has no access outside it
    # A study group, which has a course, a quota and a cap as a person does. Rows hold the first of its names.
    ROOM = GROUP = "room"


class Address(Record):
    """Where a message goes."""

    platform: Platform
    chat_id: str
    thread_id: str | None = None


class Sender(Record):
    platform: Platform
    user_id: str
    name: str = ""
    language: str = "en"
    zone: str | None = None  # known only in the terminal
