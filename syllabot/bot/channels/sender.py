"""Sends one platform's share of the outbox: in order within a chat, and side by side across chats."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.bot.channels.channel import (
    Channel,
    Closed,
    Moved,
    MustWait,
    Posting,
    Priority,
    Refused,
    ThreadClosed,
    Unavailable,
    Unconfirmed,
)
from syllabot.bot.conversation import Conversation
from syllabot.cancelling import cancel_all
from syllabot.storage import outbox
from syllabot.storage.database import UNAVAILABLE
from syllabot.storage.outbox import Delivery, Outgoing
from syllabot.tutor.accounts import chat_status
from syllabot.tutor.lessons.delivery import mark_delivered, mark_refused, mark_unconfirmed

log = logging.getLogger(__name__)

MOST_UNCONFIRMED = 2  # the first send, and one resend
STALE_AFTER = timedelta(days=1)  # by then the next lesson is due, and a long outage must not end in a flood
_CHATS_AT_ONCE = 96  # enough to fill a platform's rate while each chat waits out its own
_POLL_SECONDS = 0.5  # for notices that other processes post, and for waits that end
_LONGEST_BACKOFF_SECONDS = 120
_MOST_OWN_FAULTS = 5
_GRACE_SECONDS = 2


class _NotOurs(Exception):
    """The row was sent, withdrawn or taken since it was read."""


class _Stale(Exception):
    def __init__(self) -> None:
        super().__init__("over a day late")


class OutboxSender:
    """Its caller holds the platform's lease, so that one process keeps to the rate limit for all."""

    def __init__(self, conversation: Conversation, channel: Channel) -> None:
        self._conversation, self._tutor, self._channel = conversation, conversation.tutor, channel
        self._busy: dict[str, tuple[_Attempt, asyncio.Task[None]]] = {}
        self._wake = asyncio.Event()
        self._looking = asyncio.Lock()

    async def run(self) -> None:
        async with self._tutor.db.write() as session:
            await outbox.recover(session, self._channel.platform)
        listening = asyncio.create_task(self._wake_on_posts())
        try:
            while True:
                self._wake.clear()
                await self._start_due()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._wake.wait()
        finally:
            # What has left gets a moment to be confirmed, so that a planned restart repeats nothing.
            leaving = [task for attempt, task in self._busy.values() if attempt.claimed]
            await cancel_all([listening, *(task for _, task in self._busy.values() if task not in leaving)])
            await cancel_all(leaving, grace=_GRACE_SECONDS)

    async def drain(self) -> None:
        """Return once nothing is left that could be sent now."""
        while await self._start_due():
            await asyncio.gather(*(task for _, task in self._busy.values()))

    async def _wake_on_posts(self) -> None:
        # Every platform's sender waits on the one event, so each needs a flag of its own to clear.
        while await self._tutor.db.posted.wait():
            self._tutor.db.posted.clear()
            self._wake.set()

    async def _start_due(self) -> bool:
        async with self._looking, self._tutor.db.read() as session:
            was_busy = bool(self._busy)
            for urgent, most in ((True, 2 * _CHATS_AT_ONCE), (False, _CHATS_AT_ONCE)):
                if (room := most - len(self._busy)) <= 0:
                    continue
                for row in await outbox.next_in_line(
                    session,
                    self._channel.platform,
                    self._tutor.now(),
                    urgent=urgent,
                    but=list(self._busy),
                    limit=room,
                ):
                    attempt = _Attempt(self._conversation, self._channel, row)
                    self._busy[row.chat_id] = attempt, asyncio.create_task(self._take_turn(row, attempt))
            return was_busy or bool(self._busy)

    async def _take_turn(self, row: Outgoing, attempt: "_Attempt") -> None:
        try:
            with suppress(_NotOurs):
                await attempt.make()
        except Exception:
            log.exception("Notice %s could not be recorded, and will be tried again", row.id)
            await asyncio.sleep(_POLL_SECONDS)
        finally:
            del self._busy[row.chat_id]
            self._wake.set()


class _Attempt:
    def __init__(self, conversation: Conversation, channel: Channel, row: Outgoing) -> None:
        self._conversation, self._tutor, self._row = conversation, conversation.tutor, row
        self._posting = Posting(channel, row.address, row.key, (row.message_id or "").split())
        self.claimed = False

    async def make(self) -> None:
        row = self._row
        backoff = min(2 ** min(row.tries, 10), _LONGEST_BACKOFF_SECONDS)
        try:
            await self._record(await self._deliver())
        except _NotOurs:
            raise
        except MustWait as error:
            await self._record(Delivery.WAITING, error, wait=error.seconds)
        except UNAVAILABLE:
            await self._record(Delivery.WAITING, Exception("the database was unavailable"), wait=backoff)
        except Unavailable as error:
            await self._record(Delivery.WAITING, error, wait=backoff)
        except Unconfirmed as error:
            row.unconfirmed += 1
            await self._record(Delivery.WAITING, error)
        except Moved as error:
            await self._record(Delivery.WAITING, error, wait=_POLL_SECONDS)
            await chat_status.move(self._tutor, row.address, error.chat_id)
        except Closed as error:
            # First, so that no fault below leaves it claimed.
            await self._record(Delivery.WAITING, error, wait=backoff)
            thread_id = row.thread_id if isinstance(error, ThreadClosed) else None
            await chat_status.close(
                self._tutor, row.address.model_copy(update={"thread_id": thread_id}), str(error)
            )
        except (Refused, _Stale) as error:
            await self._record(Delivery.FAILED, error)
        except Exception as error:
            log.exception("Notice %s (%s) could not be put into words", row.id, row.notice)
            state = Delivery.WAITING if row.tries < _MOST_OWN_FAULTS else Delivery.FAILED
            await self._record(state, Exception(type(error).__name__), wait=backoff)

    async def _deliver(self) -> Delivery:
        row, now = self._row, self._tutor.now()
        if row.unconfirmed >= MOST_UNCONFIRMED:
            return Delivery.UNKNOWN
        if now - row.due_at > STALE_AFTER:
            raise _Stale
        async with self._tutor.db.read() as session:
            sharing = await outbox.in_slot(session, row)
        if any(other.id > row.id and other.due_at <= now for other in sharing):
            return Delivery.SKIPPED
        reply = await self._conversation.render(row)
        if reply is None:
            return Delivery.SKIPPED
        shown = next((other.message_id for other in reversed(sharing) if other.message_id), row.replaces)
        self._posting.message_ids = (shown or "").split()
        await self._posting.put(reply, Priority.REPLY if row.urgent else Priority.PUSH, self._claim)
        return Delivery.SENT

    async def _claim(self) -> None:
        """Only as a message leaves, so that a crash counts nothing as in flight that was merely queued."""
        if self.claimed:
            await self._record(Delivery.SENDING)  # the parts so far, which a resend need not repeat
            return
        if not await self._tutor.db.write_briefly(lambda session: outbox.claim(session, self._row)):
            raise _NotOurs
        self.claimed = True

    async def _record(self, state: Delivery, error: Exception | None = None, wait: float = 0) -> None:
        row, now = self._row, self._tutor.now()
        if error:
            log.warning("Notice %s (%s) was not sent to %s: %s", row.id, row.notice, row.platform, error)
        as_left = (
            Outgoing.id == row.id,
            Outgoing.state == (Delivery.SENDING if self.claimed else Delivery.WAITING),
            Outgoing.tries == row.tries + self.claimed,
        )
        outcome = update(Outgoing).values(
            state=state,
            tries=row.tries + 1,
            try_at=now + timedelta(seconds=wait),
            unconfirmed=row.unconfirmed,
            failure=str(error) if error else row.failure,
            finished_at=None if state in (Delivery.WAITING, Delivery.SENDING) else now,
            message_id=" ".join(self._posting.message_ids) or None,
        )

        async def store(session: AsyncSession) -> None:
            # The learner's row is locked first, as in every other transaction.
            if row.delivers and state is Delivery.SENT:
                await mark_delivered(session, row.delivers, now)
            elif row.delivers and state is Delivery.UNKNOWN:
                await mark_unconfirmed(session, row.delivers, now)
            elif row.delivers and state is Delivery.FAILED and not isinstance(error, _Stale):
                await mark_refused(session, row.delivers, now)
            await session.execute(outcome.where(*as_left))

        # A claimed row holds up its chat, so its outcome has to outlast a database outage.
        while True:
            try:
                await self._tutor.db.write_briefly(store)
                return
            except Exception as fault:
                log.warning("The outcome of notice %s is not stored yet: %s", row.id, type(fault).__name__)
                await asyncio.sleep(4 * _POLL_SECONDS)
