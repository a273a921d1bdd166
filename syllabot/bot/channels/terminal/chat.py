from uuid import uuid4

from syllabot.bot.channels.terminal.screen import Screen
from syllabot.bot.replies import Reply
from syllabot.domain.accounts import Address


class TerminalChat:
    """One turn. What is printed cannot be taken back, so a message is held while the turn may still replace it."""

    def __init__(self, screen: Screen, address: Address) -> None:
        self._screen, self._address = screen, address
        self._held: dict[str, Reply] = {}

    async def say(self, reply: Reply) -> str:
        await self.flush()
        message_id = uuid4().hex
        self._held[message_id], self._screen.drafts[message_id] = reply, reply.text
        self._screen.keypad.show(message_id, reply)
        return message_id

    async def edit(self, message_id: str, reply: Reply) -> None:
        if message_id in self._held:
            await self.delete(message_id)
        await self.flush()
        await self._screen.edit(self._address, message_id, reply)

    async def draft(self, message_id: str, reply: Reply) -> None:
        if message_id in self._held:
            self._screen.drafts[message_id] = reply.text

    async def delete(self, message_id: str) -> None:
        self._held.pop(message_id, None)
        await self._screen.delete(self._address, message_id)

    async def send_private(self, text: str) -> None:
        await self.flush()
        self._screen.note(text)

    async def sender_is_admin(self) -> bool:
        return False

    async def flush(self) -> None:
        while self._held:
            message_id, reply = self._held.popitem()
            if message_id in self._screen.drafts:  # unless another turn has deleted it, as Cancel does
                await self._screen.edit(self._address, message_id, reply)
