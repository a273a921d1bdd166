"""Taking a learner's question: its limits, its quota, its thread and its run."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.questions.context import AnswerContext
from syllabot.agent.questions.flow import answer_question
from syllabot.domain import limits
from syllabot.domain.accounts import Address
from syllabot.domain.articles import Article
from syllabot.domain.errors import BadInput, OverQuota, SyllabotError, TooLong
from syllabot.domain.questions import (
    THREAD_EXCHANGES,
    THREAD_SEARCHES,
    Answer,
    AnswerProgress,
    Exchange,
    Question,
    Said,
)
from syllabot.run import Run
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.learners import locked
from syllabot.storage.questions import Ask, AskState, asked_since, may_have_seen_private_text, move, thread_of
from syllabot.storage.quota import give_back
from syllabot.storage.runs import RunRow
from syllabot.text.languages import is_english
from syllabot.tutor.context import Tutor
from syllabot.tutor.guidance import advice_for
from syllabot.tutor.library import Library
from syllabot.tutor.questions.interrupted import HEARTBEAT, insure_outcome
from syllabot.tutor.quota import take_quota
from syllabot.tutor.runs import recorded

_THREAD_READ = 12  # enough asks to hold the last searches among direct answers
_CANCEL_POLL_SECONDS = 0.25
_EMBEDDING_PATIENCE_SECONDS = 30


class TooFast(SyllabotError):
    """More questions in a minute than the limit allows."""


class AlreadyRetried(SyllabotError):
    """A second tap on Try again."""


@dataclass(frozen=True)
class AcceptedQuestion:
    """A question that has its run, and is ready to be answered."""

    ask: Ask
    question: Question
    may_search: bool


async def take_question(
    tutor: Tutor,
    learner_id: int,
    address: Address,
    text: str,
    *,
    asker: str = "",
    replied_to: str | None = None,
    in_thread: bool = True,
    language: str | None = None,
    retries: Ask | None = None,
) -> AcceptedQuestion:
    """The quota is taken now, before anyone knows whether it is needed, and given back if it was not."""
    text = text.strip()
    if len(text) > limits.QUESTION_CHARACTERS:
        raise TooLong("question", limits.QUESTION_CHARACTERS)
    if not text:
        raise BadInput("The question is empty. Write what you would like to know.")
    now, rate = tutor.now(), tutor.settings.questions_per_minute
    ask = Ask(learner_id=learner_id, asker=asker, run_id=Run().id, text=text, in_thread=in_thread)
    ask.address, ask.asked_at, ask.alive_at = address, now, now
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        if await asked_since(session, learner_id, now - timedelta(minutes=1)) >= rate:
            raise TooFast(f"The limit is {rate} questions a minute (SYLLABOT_QUESTIONS_PER_MINUTE).")
        if retries:
            faulted = retries.answer and retries.answer.came_to_nothing_by_a_fault
            was = AskState.ANSWERED if faulted else AskState.FAILED
            if not await move(session, retries.id, was, AskState.RETRIED):
                raise AlreadyRetried("That question has already been asked again.")
        try:
            ask.quota_date, may_search = await take_quota(tutor, session, learner), True
        except OverQuota:
            may_search = False
        if replied_to:
            # Nothing says which article a quoted message came from, so it may be any of theirs.
            private = await may_have_seen_private_text(session, learner_id)
            ask.replied_to = Said(text=replied_to, private=private)
        earlier = await thread_of(session, learner_id, address, _THREAD_READ) if in_thread else []
        interests = await session.scalars(
            select(EnrolmentRow.title).where(EnrolmentRow.learner_id == learner_id, EnrolmentRow.active)
        )
        session.add(RunRow(id=ask.run_id, kind="answer", subject=text, learner_id=learner_id, started_at=now))
        session.add(ask)
    answered = [(before.text, before.answer) for before in earlier if before.answer]
    question = Question(
        text=text,
        today=learner.today(now),
        language=language or learner.language,
        interests=tuple(interests),
        thread=tuple(_exchange(*pair) for pair in answered[-THREAD_EXCHANGES:]),
        searches=tuple(answer.search for _, answer in answered if answer.search)[-THREAD_SEARCHES:],
        replied_to=ask.replied_to,
    )
    return AcceptedQuestion(ask, question, may_search)


async def answer(
    tutor: Tutor,
    taken: AcceptedQuestion,
    show: Callable[[AnswerProgress], None],
    shelf: tuple[Library, int] | None = None,
) -> Answer | None:
    """None if it was cancelled. `shelf` is a library to use in place of the learner's own."""
    ask = taken.ask
    library, reader = shelf or (tutor.library, ask.learner_id)
    search = library_search(library, reader, patient=tutor.models.writer.profile.small_jobs)
    context = AnswerContext(search, tutor.catalog.web(), library.reranker, show, taken.may_search)
    work = asyncio.create_task(_work(tutor, taken, context))
    try:
        await _keep_alive(tutor, ask, work)
    finally:
        work.cancel()
        await asyncio.wait([work])
    if work.cancelled():
        return None
    async with tutor.db.write() as session:
        state = AskState.FAILED if work.exception() else AskState.ANSWERED
        if not await move(session, ask.id, AskState.RUNNING, state):
            return None
        await _settle(session, ask, None if work.exception() else work.result())
        await insure_outcome(tutor, session, ask.id, work.exception())
    return work.result()


def library_search(
    library: Library, learner_id: int, *, patient: bool
) -> Callable[[Run, str], Awaitable[Sequence[Article]]]:
    """With no planner to translate a query, only embeddings cross languages, so they are worth a wait."""

    async def search(run: Run, query: str) -> Sequence[Article]:
        found = await library.search(run, learner_id, query)
        if not patient or (found and is_english(query)):
            return found
        await asyncio.wait([library.prepare(learner_id)], timeout=_EMBEDDING_PATIENCE_SECONDS)
        return await library.search(run, learner_id, query)

    return search


async def _work(tutor: Tutor, taken: AcceptedQuestion, context: AnswerContext) -> Answer:
    ask = taken.ask
    async with recorded(tutor, "answer", ask.text, ask.learner_id, run_id=ask.run_id) as run:
        question = taken.question.model_copy(update={"learnings": await advice_for(tutor, run, "answers")})
        result = await answer_question(run, tutor.models, question, context)
        run.status = result.status
        return result


async def _keep_alive(tutor: Tutor, ask: Ask, work: asyncio.Task[Answer]) -> None:
    """Until the work is done, or the ask is ended from elsewhere, which may be another process."""
    beat = ask.alive_at
    while not (await asyncio.wait([work], timeout=_CANCEL_POLL_SECONDS))[0]:
        async with tutor.db.read() as session:
            if await session.scalar(select(Ask.state).where(Ask.id == ask.id)) is not AskState.RUNNING:
                return
        if tutor.now() - beat >= HEARTBEAT:
            beat = tutor.now()
            async with tutor.db.write() as session:
                await session.execute(update(Ask).where(Ask.id == ask.id).values(alive_at=beat))


async def _settle(session: AsyncSession, ask: Ask, result: Answer | None) -> None:
    await session.execute(update(Ask).where(Ask.id == ask.id).values(answer=result))
    if ask.quota_date and (result is None or result.direct or result.came_to_nothing_by_a_fault):
        await give_back(session, ask.learner_id, ask.quota_date)


def _exchange(asked: str, result: Answer) -> Exchange:
    gaps = f"(Not found: {'; '.join(result.missing)})" if result.missing else ""
    text = " ".join(filter(None, [result.prose, gaps])) or "(Nothing was found.)"
    return Exchange(question=asked, answer=Said(text=text, private=result.private))
