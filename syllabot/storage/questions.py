"""Learners' questions, each from its arrival to its answer. The questions of one chat are its thread."""

from collections.abc import Collection, Sequence
from datetime import date, datetime

from sqlalchemy import ColumnElement, Index, Text, cast, delete, exists, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.accounts import Address
from syllabot.domain.questions import Answer, AskedQuestion, BotMessage, QuestionState
from syllabot.domain.tutoring import Dialogue
from syllabot.storage.articles import ArticleRow, article_key
from syllabot.storage.courses import Topic
from syllabot.storage.learners import Addressed
from syllabot.storage.lessons import LessonRow
from syllabot.storage.outbox import Outgoing
from syllabot.storage.table import Stored, Table, part_of, record_of, refers_to


class QuestionRow(Addressed, Table):
    __tablename__ = "asks"
    __table_args__ = (Index(None, "learner_id", "asked_at"), Index(None, "state", "alive_at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    asker: Mapped[str] = mapped_column(index=True)  # the platform's user id; in a group only they may cancel
    run_id: Mapped[str]
    text: Mapped[str]
    replied_to: Mapped[BotMessage | None] = mapped_column(Stored(BotMessage))
    state: Mapped[QuestionState] = mapped_column(default=QuestionState.RUNNING)
    asked_at: Mapped[datetime]
    alive_at: Mapped[datetime]  # renewed while some process is working on it
    quota_date: Mapped[date | None]
    in_thread: Mapped[bool]
    draft_id: Mapped[str | None]  # of the message that shows its progress
    answer: Mapped[Answer | None] = mapped_column(Stored(Answer))
    quiz_id: Mapped[int | None] = refers_to("rounds", column="round_id")
    dialogue: Mapped[Dialogue | None] = mapped_column(Stored(Dialogue))  # as its answer left it

    def record(self) -> AskedQuestion:
        return record_of(self, AskedQuestion)


async def asked_since(session: AsyncSession, learner_id: int, since: datetime) -> int:
    counted = select(func.count()).where(QuestionRow.learner_id == learner_id, QuestionRow.asked_at > since)
    return await session.scalar(counted) or 0


async def thread_of(
    session: AsyncSession, learner_id: int, address: Address, count: int
) -> list[QuestionRow]:
    """The latest answered questions of a chat's thread, oldest first."""
    thread = select(QuestionRow).where(
        *_in_thread(learner_id, address), QuestionRow.state == QuestionState.ANSWERED
    )
    return list(
        await session.scalars(
            thread.order_by(QuestionRow.asked_at.desc(), QuestionRow.id.desc()).limit(count)
        )
    )[::-1]


async def latest_dialogue(
    session: AsyncSession, learner_id: int, address: Address, asker: str, since: datetime
) -> QuestionRow | None:
    """The latest turn of this asker's in a dialogue of the chat's thread."""
    turns = select(QuestionRow).where(
        *_in_thread(learner_id, address),
        QuestionRow.asked_at > since,
        QuestionRow.asker == asker,
        QuestionRow.dialogue.is_not(None),
    )
    return await session.scalar(turns.order_by(QuestionRow.id.desc()).limit(1))


async def end_thread(session: AsyncSession, learner_id: int, address: Address) -> None:
    await session.execute(update(QuestionRow).where(*_in_thread(learner_id, address)).values(in_thread=False))


async def change_state(
    session: AsyncSession, question_id: int, was: QuestionState, state: QuestionState
) -> bool:
    """Change the state of a question that is in state `was`. Of all who try at once, one succeeds."""
    moving = (
        update(QuestionRow).where(QuestionRow.id == question_id, QuestionRow.state == was).values(state=state)
    )
    return await session.scalar(moving.returning(QuestionRow.id)) is not None


async def still_running(session: AsyncSession, ids: Collection[int]) -> set[int]:
    running = select(QuestionRow.id).where(
        QuestionRow.id.in_(ids), QuestionRow.state == QuestionState.RUNNING
    )
    return set(await session.scalars(running))


async def renew_heartbeats(session: AsyncSession, ids: Collection[int], now: datetime) -> None:
    """A row that is locked is left for the next beat: to wait for it, holding the others, could deadlock."""
    free = (
        select(QuestionRow.id)
        .where(QuestionRow.id.in_(ids))
        .with_for_update(skip_locked=True, key_share=True)
    )
    await session.execute(update(QuestionRow).where(QuestionRow.id.in_(free)).values(alive_at=now))


async def update_question(session: AsyncSession, question_id: int, **values: object) -> None:
    """Set some of a question's columns, unless it has been erased."""
    await session.execute(update(QuestionRow).where(QuestionRow.id == question_id).values(values))


async def delete_question(session: AsyncSession, question_id: int) -> bool:
    deleting = delete(QuestionRow).where(QuestionRow.id == question_id)
    return await session.scalar(deleting.returning(QuestionRow.id)) is not None


async def abandoned_questions(session: AsyncSession, before: datetime) -> Sequence[QuestionRow]:
    """The running questions whose last heartbeat is older than `before`."""
    silent = select(QuestionRow).where(
        QuestionRow.state == QuestionState.RUNNING, QuestionRow.alive_at < before
    )
    return (await session.scalars(silent)).all()


async def withdraw_notice(session: AsyncSession, key: str) -> None:
    """Take the notice of a question's outcome back out of the outbox."""
    await session.execute(delete(Outgoing).where(Outgoing.key == key))


async def was_asked_again(session: AsyncSession, asked: QuestionRow) -> bool:
    """Whether the same text came again, as when a platform delivers a message once more after a crash."""
    later = (
        QuestionRow.learner_id == asked.learner_id,
        QuestionRow.asked_at >= asked.asked_at,
        QuestionRow.id > asked.id,
    )
    return bool(await session.scalar(select(exists().where(*later, QuestionRow.text == asked.text))))


async def may_have_seen_private_text(session: AsyncSession, learner_id: int) -> bool:
    """Whether the learner's chat may hold private text.

    Removing a document leaves its words in the chat: in outlines, answers and cards.
    """
    traces = or_(
        exists().where(ArticleRow.owner_id == learner_id),
        exists().where(Topic.owner_id == learner_id),
        exists().where(
            QuestionRow.learner_id == learner_id, cast(QuestionRow.answer, Text).contains('"private":true')
        ),
    )
    if await session.scalar(select(traces)):
        return True
    # Feedback alone makes a lesson personal, so one whose articles are all still there and public is cleared.
    lessons = await session.scalars(select(LessonRow.cards).where(LessonRow.owner_id == learner_id))
    keys = {article_key(card.source.article_id, None) for cards in lessons for card in cards}
    return await session.scalar(select(func.count()).where(ArticleRow.key.in_(keys))) != len(keys)


def _in_thread(learner_id: int, address: Address) -> tuple[ColumnElement[bool], ...]:
    return (
        QuestionRow.learner_id == learner_id,
        QuestionRow.in_thread.is_(True),
        QuestionRow.platform == address.platform,
        QuestionRow.chat_id == address.chat_id,
        QuestionRow.thread_id == address.thread_id,
    )
