import re

from tests.school import letter


def asked(message):
    return re.findall(r"^Question \d+ of .*\n(.+)$", message.text, re.MULTILINE)[-1]


async def questions_of(person):
    """Answer the newest open quiz rightly. Returns its new questions, and its reviews."""
    message = next(m for m in reversed(person.messages) if "A" in m.buttons)
    new, reviews = [], []
    while "A" in message.buttons:
        (reviews if " · review\n" in message.text else new).append(asked(message))
        await person.press(letter(message, right=True), message)
    return new, reviews
