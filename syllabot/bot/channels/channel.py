"""What each platform provides, and the ways in which a call to one fails."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from enum import Enum, auto
from typing import Protocol

from syllabot.bot.replies import Reply
from syllabot.domain.accounts import Address
from syllabot.domain.errors import SyllabotError
from syllabot.platforms import Platform


class Priority(Enum):
    REPLY = auto()  # a person is waiting
    DRAFT = auto()  # now or not at all
    PUSH = auto()


class ChannelError(SyllabotError):
    """A call to a platform failed. The message holds no token, so it is fit for a log and for the operator."""


class Unavailable(ChannelError):
    """Nothing was delivered, and a later try may succeed."""


class MustWait(Unavailable):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"rate limited for {seconds:.0f} s")
        self.seconds = seconds


class TokenRejected(Unavailable):
    """The platform no longer takes the bot's token. What is waiting can go once the operator has set another."""


class Unconfirmed(ChannelError):
    """The request left, and no answer came."""


class Refused(ChannelError):
    """The platform will never take this request."""


class CannotEdit(Refused):
    """The message is gone, or cannot take its new form."""


class Closed(Refused):
    """The bot is blocked, removed, or not allowed to write in this chat."""


class ThreadClosed(Closed):
    """One thread is closed, and the rest of its chat is still open."""


class Moved(ChannelError):
    def __init__(self, chat_id: str) -> None:
        super().__init__("the group has a new id")
        self.chat_id = chat_id


class Channel(Protocol):
    platform: Platform

    def split(self, reply: Reply) -> list[Reply]:
        """Parts that each fit one message."""

    def paced(self, address: Address, priority: Priority) -> AbstractAsyncContextManager[object]:
        """Wait until the platform's rate limits allow one call, which is made inside the block."""

    async def send(self, address: Address, part: Reply, nonce: str) -> str:
        """Send a message and return its id. A platform that can tell drops a second with the same `nonce`."""

    async def edit(self, address: Address, message_id: str, part: Reply) -> None: ...

    async def delete(self, address: Address, message_id: str) -> None: ...


class Posting:
    """A reply as it stands in a chat: one message, or several once it is too long for one.

    After a failure, `put` goes on from the part that failed.
    """

    def __init__(self, channel: Channel, address: Address, key: str, message_ids: list[str]) -> None:
        self.channel, self.address, self.key, self.message_ids = channel, address, key, message_ids
        self._shown: dict[int, Reply] = {}

    async def put(
        self, reply: Reply, priority: Priority, before_sending: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        parts = self.channel.split(reply)
        for position, part in enumerate(parts):
            if self._shown.get(position) == part:
                continue
            self._shown.pop(position, None)
            if not await self._edit(position, part, priority):
                async with self.channel.paced(self.address, priority):
                    if before_sending:
                        await before_sending()
                    sent = await self.channel.send(self.address, part, f"{self.key}:{position}")
                self.message_ids[position : position + 1] = [sent]
            self._shown[position] = part
        await self.trim(len(parts))

    async def trim(self, count: int) -> None:
        while len(self.message_ids) > count:
            with suppress(Refused):
                await self.channel.delete(self.address, self.message_ids[-1])
            self.message_ids.pop()
            self._shown.pop(len(self.message_ids), None)

    async def _edit(self, position: int, part: Reply, priority: Priority) -> bool:
        if position >= len(self.message_ids):
            return False
        try:
            async with self.channel.paced(self.address, priority):
                await self.channel.edit(self.address, self.message_ids[position], part)
        except CannotEdit:
            return False
        except Unconfirmed as error:
            raise Unavailable(str(error)) from None  # an edit is safe to repeat
        return True
