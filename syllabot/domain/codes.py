"""The form of a one-time code, which claims the bot, invites someone or links accounts."""

import re
import secrets

_ALPHABET = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # nothing that reads like something else
_CODE = re.compile(rf"\b[{_ALPHABET}]{{4}}-[{_ALPHABET}]{{4}}-[{_ALPHABET}]{{4}}\b", re.IGNORECASE)


def new_code() -> str:
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))


def code_in(text: str) -> str | None:
    found = _CODE.search(text)
    return found.group().upper() if found else None
