"""Accepting and answering a learner's question: its limits, its quota, its thread and its run."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.agent.questions.context import NO_REMARKS, AnswerContext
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
    AskedQuestion,
    BotMessage,
    Exchange,
    Question,
    QuestionState,
)
from syllabot.domain.runs import RunStatus
from syllabot.domain.tutoring import Phrasebook, Situation
from syllabot.run import Run
from syllabot.storage.courses import enrolments_of
from syllabot.storage.database import Database
from syllabot.storage.learners import locked
from syllabot.storage.questions import (
    QuestionRow,
    asked_since,
    change_state,
    delete_question,
    may_have_seen_private_text,
    thread_of,
    update_question,
)
from syllabot.storage.quota import give_back
from syllabot.storage.runs import RunRow, close_run
from syllabot.text.languages import is_english
from syllabot.tutor.context import Tutor
from syllabot.tutor.guidance import advice_for
from syllabot.tutor.library import Library
from syllabot.tutor.questions.heartbeat import RunningQuestions
from syllabot.tutor.questions.interrupted import post_outcome
from syllabot.tutor.questions.situation import lessons_in, save_help, situation_of
from syllabot.tutor.quota import take_quota
from syllabot.tutor.runs import recorded

_THREAD_READ = 12  # enough questions to hold the last searches among direct answers
_PASSAGES_KEPT = 3
_EMBEDDING_PATIENCE_SECONDS = 30


class TooFast(SyllabotError):
    """More questions in a minute than the limit allows."""


class AlreadyRetried(SyllabotError):
    """A second tap on Try again."""


@dataclass(frozen=True)
class AcceptedQuestion:
    """A question that has its run, and is ready to be answered."""

    asked: AskedQuestion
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
    retries: AskedQuestion | None = None,
    quiz_shown: int | None = None,
) -> AcceptedQuestion:
    """Check and store a question, and gather its context.

    The quota is taken now, before anyone knows whether it is needed, and given back if it was not.
    """
    text = text.strip()
    if len(text) > limits.QUESTION_CHARACTERS:
        raise TooLong("question", limits.QUESTION_CHARACTERS)
    if not text:
        raise BadInput("The question is empty. Write what you would like to know.")
    now, rate = tutor.now(), tutor.settings.questions_per_minute
    asked = QuestionRow(learner_id=learner_id, asker=asker, run_id=Run().id, text=text, in_thread=in_thread)
    asked.address, asked.asked_at, asked.alive_at = address, now, now
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        if await asked_since(session, learner_id, now - timedelta(minutes=1)) >= rate:
            raise TooFast(f"The limit is {rate} questions a minute (SYLLABOT_QUESTIONS_PER_MINUTE).")
        if retries:
            faulted = retries.answer and retries.answer.empty_after_failed_search
            was = QuestionState.ANSWERED if faulted else QuestionState.FAILED
            if not await change_state(session, retries.id, was, QuestionState.RETRIED):
                raise AlreadyRetried("That question has already been asked again.")
        try:
            asked.quota_date = await take_quota(session, learner, now, tutor.settings.questions_per_day)
            may_search = True
        except OverQuota:
            may_search = False
        if replied_to:
            # Nothing says which article a quoted message came from, so it may be any of theirs.
            private = await may_have_seen_private_text(session, learner_id)
            asked.replied_to = BotMessage(text=replied_to, private=private)
        session.add(
            RunRow(id=asked.run_id, kind="answer", subject=text, learner_id=learner_id, started_at=now)
        )
        session.add(asked)
    async with tutor.db.read() as session:
        interests = [enrolment.title for enrolment in await enrolments_of(session, learner_id)]
        earlier, situation = [], Situation()
        if in_thread:
            earlier = await thread_of(session, learner_id, address, _THREAD_READ)
            situation = await situation_of(session, learner.record(), asked, earlier, quiz_shown)
    answered = [(before.text, before.answer) for before in earlier if before.answer]
    question = Question(
        text=text,
        today=learner.today(now),
        language=language or learner.language,
        interests=tuple(interests),
        situation=situation,
        in_thread=in_thread,
        thread=tuple(_exchange(*pair) for pair in answered[-THREAD_EXCHANGES:]),
        searches=tuple(answer.search for _, answer in answered if answer.search)[-THREAD_SEARCHES:],
        replied_to=asked.replied_to,
    )
    return AcceptedQuestion(asked.record(), question, may_search)


async def answer(
    tutor: Tutor,
    accepted: AcceptedQuestion,
    show: Callable[[AnswerProgress], None],
    other_library: tuple[Library, int] | None = None,
    unless: asyncio.Future[bool] | None = None,
    phrases: Phrasebook = NO_REMARKS,
) -> Answer | None:
    """Answer an accepted question. None if it was cancelled, or if `unless` finds that it is no question.

    `other_library` is searched in place of the learner's, under the learner id that comes with it.
    """
    asked = accepted.asked
    library, learner_id = other_library or (tutor.library, asked.learner_id)
    search = library_search(library, learner_id, patient=tutor.models.writer.profile.small_jobs)
    context = AnswerContext(
        search,
        tutor.catalog.web(),
        library.reranker,
        show,
        phrases,
        partial(lessons_in, tutor.db, asked.learner_id),
        accepted.may_search,
        unless,
    )
    work = asyncio.create_task(_answer_in_run(tutor, accepted, context))
    if unless:
        unless.add_done_callback(lambda known: (known.cancelled() or known.result()) and work.cancel())
    try:
        await tutor.once(RunningQuestions).keep_alive(asked.id, work)
    finally:
        work.cancel()
        await asyncio.wait([work])
    if unless and await unless:
        await _withdraw(tutor.db, asked)
        return None
    if work.cancelled():
        return None
    async with tutor.db.write() as session:
        state = QuestionState.FAILED if work.exception() else QuestionState.ANSWERED
        if not await change_state(session, asked.id, QuestionState.RUNNING, state):
            return None
        await _save_answer(session, asked, None if work.exception() else work.result(), tutor.now())
        await post_outcome(session, asked.id, work.exception(), tutor.now())
    return work.result()


def library_search(
    library: Library, learner_id: int, *, patient: bool
) -> Callable[[Run, str], Awaitable[Sequence[Article]]]:
    """A search of one library, which if `patient` waits for the embeddings.

    With no planner to translate a query, only embeddings cross languages, so they are worth a wait.
    """

    async def search(run: Run, query: str) -> Sequence[Article]:
        found = await library.search(run, learner_id, query)
        if not patient or (found and is_english(query)):
            return found
        await asyncio.wait([library.prepare(learner_id)], timeout=_EMBEDDING_PATIENCE_SECONDS)
        return await library.search(run, learner_id, query)

    return search


async def _answer_in_run(tutor: Tutor, accepted: AcceptedQuestion, context: AnswerContext) -> Answer:
    asked = accepted.asked
    async with recorded(tutor, "answer", asked.text, asked.learner_id, run_id=asked.run_id) as run:
        question = accepted.question.model_copy(update={"learnings": await advice_for(tutor, run, "answers")})
        result = await answer_question(run, tutor.models, question, context)
        run.status = result.status
        return result


async def _withdraw(db: Database, asked: AskedQuestion) -> None:
    """Erase a question and give its quota back. Its run stays, with what it cost."""
    async with db.write() as session:
        if await delete_question(session, asked.id) and asked.quota_date:
            await give_back(session, asked.learner_id, asked.quota_date)
        await close_run(session, asked.run_id, RunStatus.CANCELLED, None, 0)


async def _save_answer(
    session: AsyncSession, asked: AskedQuestion, result: Answer | None, now: datetime
) -> None:
    await update_question(session, asked.id, answer=result, dialogue=result and result.dialogue)
    if result and result.help:
        await save_help(session, asked, result.help, now)
    if asked.quota_date and (result is None or result.direct or result.empty_after_failed_search):
        await give_back(session, asked.learner_id, asked.quota_date)


def _exchange(asked: str, result: Answer) -> Exchange:
    gaps = f"(Not found: {'; '.join(result.missing)})" if result.missing else ""
    text = " ".join(filter(None, [result.prose, gaps])) or "(Nothing was found.)"
    return Exchange(
        question=asked,
        answer=BotMessage(text=text, private=result.private),
        passages=tuple(result.citations)[:_PASSAGES_KEPT],
    )
