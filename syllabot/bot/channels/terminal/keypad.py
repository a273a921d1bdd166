"""Numbers for the buttons of the last few messages."""

from dataclasses import dataclass
from itertools import count

from syllabot.bot.replies import Button, Reply

_LIVE_MESSAGES = 3  # the cards, the quiz, and whatever came after them


@dataclass(frozen=True)
class Key:
    number: int
    button: Button
    message_id: str


class Keypad:
    """A new message's buttons start at 1. While a message is paged, its buttons keep their numbers.

    A button whose label is a number, such as a chapter's, has that number, until a newer message needs it.
    """

    def __init__(self) -> None:
        self.rows: list[list[Key]] = []  # one per message, the latest first
        self._latest_id = ""

    def show(self, message_id: str, reply: Reply) -> None:
        self._latest_id = message_id
        buttons = [button for row in reply.buttons for button in row]
        before = [key for row in self.rows for key in row if key.message_id == message_id]
        self.forget(message_id)
        if not buttons:
            return
        own = {button: int(button.label) for button in buttons if button.label.isdecimal()}
        if _is_paging(before, buttons) and not own:
            self.rows.insert(0, self._renewed(message_id, before, buttons))
            return
        others = [
            worded
            for row in self.rows
            if not any(key.button in buttons for key in row)
            and (worded := [key for key in row if not key.button.label.isdecimal()])
        ]
        numbers = (number for number in count(1) if number not in own.values())
        self.rows = [[Key(own.get(button) or next(numbers), button, message_id) for button in buttons]] + [
            [Key(next(numbers), key.button, key.message_id) for key in row]
            for row in others[: _LIVE_MESSAGES - 1]
        ]

    def forget(self, message_id: str) -> None:
        self.rows = [row for row in self.rows if row[0].message_id != message_id]

    def find(self, typed: str, *, latest_only: bool) -> Key | None:
        """The button with this number or label, such as an option's letter."""
        typed = typed.strip("[]().").casefold()
        keys = [
            key for row in self.rows for key in row if not latest_only or key.message_id == self._latest_id
        ]
        by_number = (key for key in keys if str(key.number) == typed)
        return next(by_number, None) or next((k for k in keys if k.button.label.casefold() == typed), None)

    def _renewed(self, message_id: str, before: list[Key], buttons: list[Button]) -> list[Key]:
        labels = [button.label for button in buttons]
        kept = {key.button.label: key.number for key in before if key.button.label in labels}
        taken = {key.number for row in self.rows for key in row} | set(kept.values())
        free = (number for number in count(min(key.number for key in before)) if number not in taken)
        return [Key(kept.pop(button.label, 0) or next(free), button, message_id) for button in buttons]


def _is_paging(before: list[Key], buttons: list[Button]) -> bool:
    """Whether the new buttons are about the same thing as the old, which their first argument names."""
    subjects = {tuple(key.button.action.split(":")[1:2]) for key in before} - {()}
    return any(tuple(button.action.split(":")[1:2]) in subjects for button in buttons)
