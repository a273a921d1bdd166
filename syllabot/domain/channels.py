"""Messages on their way out and in: a queued notice, the result of sending it, and a received update."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from syllabot.domain.accounts import Address


class Delivery(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"
    SENT = "sent"
    SKIPPED = "skipped"  # outdated by a later notice, or nothing was left to say
    UNKNOWN = "unknown"  # sent twice, and confirmed neither time
    FAILED = "failed"


@dataclass(frozen=True)
class QueuedNotice:
    """An outbox row as it stood when it was read. `storage.outbox.Outgoing` explains the fields."""

    id: int
    key: str
    learner_id: int
    address: Address
    notice: str
    arguments: dict[str, int | str]
    slot: str | None
    replaces: str | None
    delivers: int | None
    urgent: bool
    due_at: datetime
    tries: int
    unconfirmed: int
    failure: str | None
    message_id: str | None


@dataclass(frozen=True)
class SendResult:
    """What to store after a try at sending a notice."""

    state: Delivery
    at: datetime
    retry_at: datetime
    claimed: bool  # the try got as far as marking the notice as being sent
    unconfirmed: int
    failure: str | None
    message_id: str | None
    stale: bool = False  # it failed only by being late, so its lesson is kept for another day


class ReceivedUpdate(NamedTuple):
    key: str
    received_at: datetime
    unanswered: str | None  # its JSON, until it has been answered
