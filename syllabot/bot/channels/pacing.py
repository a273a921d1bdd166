"""Keeping to a platform's rate limits, with replies to people ahead of pushes."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from syllabot.bot.channels.channel import MustWait, Priority, Unavailable

_WINDOW_SECONDS = 1.02
_LONGEST_DELAY_SECONDS = 0.3  # a call slower than this is taken to be slow on its way back
# How many calls a chat may run ahead of its pace. A draft leaves room for the edit that follows it.
_HEAD_START = {Priority.REPLY: 2, Priority.DRAFT: 1, Priority.PUSH: 0}
_PATIENCE_SECONDS = 30
_CHATS_REMEMBERED = 4096


class Pacer:
    """A rate limiter: at most `per_second` calls arrive in any second, and each chat's are `interval` apart."""

    def __init__(self, per_second: int) -> None:
        self._free, self._spacing = per_second, 1 / per_second
        self._waiting: dict[Priority, deque[asyncio.Future[None]]] = {
            Priority.REPLY: deque(),
            Priority.PUSH: deque(),
        }
        self._next_push = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._chat_free_at: dict[str, float] = {}
        self._forget_at = _CHATS_REMEMBERED
        self._round_trips: deque[float] = deque(maxlen=64)

    @asynccontextmanager
    async def turn(self, chat_id: str, interval: float, priority: Priority) -> AsyncIterator[None]:
        await self._wait(chat_id, interval, priority)
        loop, start = asyncio.get_running_loop(), monotonic()
        self._postpone(chat_id, max(self._chat_free_at.get(chat_id, 0), start) + interval)
        latest = loop.call_later(_WINDOW_SECONDS + _LONGEST_DELAY_SECONDS, self._give_back)
        try:
            yield
            self._round_trips.append(monotonic() - start)
        except MustWait as error:
            self._postpone(chat_id, monotonic() + error.seconds + _HEAD_START[priority] * interval)
            raise
        finally:
            # The platform counts from when the call arrived, which a slow call may have done late.
            delay = max(monotonic() - start - self._quickest_trip(), 0)
            self._postpone(chat_id, start + min(delay, _LONGEST_DELAY_SECONDS) + interval)
            if delay < _LONGEST_DELAY_SECONDS and latest.when() > loop.time():
                latest.cancel()
                loop.call_later(start + delay + _WINDOW_SECONDS - monotonic(), self._give_back)

    def _quickest_trip(self) -> float:
        # The first calls open connections and are all slow, so they cannot yet say what is quick.
        return min(self._round_trips) if len(self._round_trips) == self._round_trips.maxlen else 0

    async def _wait(self, chat_id: str, interval: float, priority: Priority) -> None:
        def early_by() -> float:
            return self._chat_free_at.get(chat_id, 0) - _HEAD_START[priority] * interval - monotonic()

        if priority is Priority.DRAFT:
            if early_by() > 0 or not self._free or self._waiting[Priority.PUSH]:
                raise Unavailable("no room for a draft")
            self._free -= 1
            return
        while True:
            while (wait := early_by()) > 0:
                if wait > _PATIENCE_SECONDS:
                    raise MustWait(wait)
                await asyncio.sleep(wait)
            await self._take(priority)
            if early_by() <= 0:
                return
            self._give_back()  # another call to this chat went first

    async def _take(self, priority: Priority) -> None:
        place = asyncio.get_running_loop().create_future()
        self._waiting[priority].append(place)
        self._hand_out()
        try:
            await place
        except asyncio.CancelledError:
            if not place.cancelled():
                self._give_back()
            raise

    def _give_back(self) -> None:
        self._free += 1
        self._hand_out()

    def _hand_out(self) -> None:
        replies, pushes = self._waiting[Priority.REPLY], self._waiting[Priority.PUSH]
        # Pushes go evenly. In a burst they would use up a whole second, and a reply would wait it out.
        while self._free and (replies or (pushes and self._next_push <= monotonic())):
            if not replies:
                self._next_push = max(self._next_push, monotonic() - 2 * self._spacing) + self._spacing
            place = (replies or pushes).popleft()
            if not place.done():
                self._free -= 1
                place.set_result(None)
        if self._timer:
            self._timer.cancel()
        if self._free and pushes:
            self._timer = asyncio.get_running_loop().call_later(self._next_push - monotonic(), self._hand_out)

    def _postpone(self, chat_id: str, until: float) -> None:
        self._chat_free_at[chat_id] = max(self._chat_free_at.get(chat_id, 0), until)
        if len(self._chat_free_at) > self._forget_at:
            now = monotonic()
            self._chat_free_at = {chat: at for chat, at in self._chat_free_at.items() if at > now}
            self._forget_at = len(self._chat_free_at) + _CHATS_REMEMBERED
