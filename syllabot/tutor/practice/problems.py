"""Practice on request, and mock exams. Both draw on the skills that a learner has been taught."""

import asyncio
import random
from datetime import date
from typing import NamedTuple

from more_itertools import interleave_longest, map_reduce, take
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.errors import SyllabotError
from syllabot.domain.mastery import QuizPurpose, QuizScope, Skill
from syllabot.domain.quizzes import QuizState
from syllabot.domain.reviews import Rung
from syllabot.domain.rotation import Askable, in_order_of_asking
from syllabot.domain.schedule import DAY
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import LearnerRow, locked
from syllabot.storage.quizzes import Quiz
from syllabot.storage.skills import exercises_of_skills, skills_of
from syllabot.tutor.context import Tutor
from syllabot.tutor.exercises.quizzes import open_quizzes, quiz_state_of
from syllabot.tutor.practice.stock import write_more
from syllabot.tutor.reviews import add_questions
from syllabot.tutor.runs import recorded

MOST_AT_ONCE = 30
_SKILLS_LOOKED_AT = 60  # the weakest
_SKILLS_WRITTEN_FOR = 3
_WRITTEN_FOR_EACH = 2
_TURNS_IN_A_ROW = 3  # that a weak skill has in a day before the others get theirs


class AllAskedToday(NamedTuple):
    skill_ids: list[int]  # weakest first


async def practise(
    tutor: Tutor, learner_id: int, scope: QuizScope, count: int | None = None, *, repeats: bool = False
) -> QuizState | AllAskedToday | None:
    """A quiz on the weakest skills, from stored exercises that the learner has not had today, or with `repeats`.

    Practice that was left open comes back, as does any open quiz if there is nothing else. None if nothing was taught.
    """
    async with tutor.one_at_a_time(("quiz", learner_id)):
        chosen = await _choose(tutor, learner_id, scope, count, repeats)
        return (
            await _start(tutor, Quiz(learner_id=learner_id, scope=scope), chosen)
            if isinstance(chosen, list)
            else chosen
        )


async def _choose(
    tutor: Tutor, learner_id: int, scope: QuizScope, count: int | None, repeats: bool
) -> list[tuple[Askable, Rung]] | QuizState | AllAskedToday | None:
    async with tutor.db.read() as session:
        learner = await session.get_one(LearnerRow, learner_id)
        today, unfinished = learner.today(tutor.now()), await open_quizzes(session, learner_id, None)
        count = count and min(count, MOST_AT_ONCE)
        for state in unfinished:
            if state.scope == scope and count in (None, len(state.questions)):
                return state
        skills = await _weakest(session, learner_id, scope, today)
        stock = await exercises_of_skills(session, learner_id, [skill.id for skill in skills])
        waiting = {question.exercise_id for state in unfinished for question in state.open}
        queues = {
            skill.id: [(one, skill.rung) for one in in_order_of_asking(stock[skill.id], skill.rung)]
            for skill in skills
            if skill.memory or not any(one.id in waiting for one in stock[skill.id])
        }
        if not queues:
            return next(iter(unfinished), None)
        # A skill with new numbers never runs out, so those that have had fewest turns today go first.
        in_turn = sorted(queues.values(), key=lambda queue: _turns_had(queue, today, least_lately=repeats))
        usable = (
            [
                (one, rung)
                for one, rung in queue
                if one.id not in waiting and (repeats or one.answered_on != today)
            ]
            for queue in in_turn
        )
        return take(count or learner.size.portion.questions, interleave_longest(*usable)) or AllAskedToday(
            list(queues)
        )


async def write_problems(tutor: Tutor, learner_id: int, skill_ids: list[int]) -> SyllabotError | None:
    """Have more exercises written on the first of these skills, under the caps. Returns what stopped that."""
    try:
        async with recorded(tutor, "practice", "", learner_id) as run:
            writing = (
                write_more(tutor, run, learner_id, one, _WRITTEN_FOR_EACH)
                for one in skill_ids[:_SKILLS_WRITTEN_FOR]
            )
            for outcome in await asyncio.gather(*writing, return_exceptions=True):
                if outcome:
                    raise outcome
    except SyllabotError as error:
        return error
    return None


async def mock_exam(tutor: Tutor, learner_id: int, enrolment_id: int) -> QuizState | None:
    """A test that samples every chapter taught so far at its hardest, with no model. None if none was taught."""
    async with tutor.one_at_a_time(("quiz", learner_id)):
        return await _mock_exam(
            tutor, learner_id, QuizScope(purpose=QuizPurpose.MOCK_EXAM, enrolment_id=enrolment_id)
        )


async def _mock_exam(tutor: Tutor, learner_id: int, scope: QuizScope) -> QuizState | None:
    async with tutor.db.read() as session:
        learner = await session.get_one(LearnerRow, learner_id)
        for state in await open_quizzes(session, learner_id, None):
            if state.scope == scope:
                return state
        skills = await _skills_in(session, learner_id, scope)
        chapters = map_reduce(random.sample(skills, len(skills)), lambda skill: skill.chapter_id)
        sample = sorted(take(learner.size.portion.review_cap, interleave_longest(*chapters.values())))
        stock = await exercises_of_skills(session, learner_id, [skill.id for skill in sample])
    chosen = [(in_order_of_asking(stock[skill.id], Rung.APPLY)[0], Rung.APPLY) for skill in sample]
    return (
        await _start(tutor, Quiz(learner_id=learner_id, scope=scope, is_test=True), chosen)
        if chosen
        else None
    )


async def _weakest(session: AsyncSession, learner_id: int, scope: QuizScope, today: date) -> list[Skill]:
    # Unmet skills come first, so with enough of them the thousands that are met need not be read.
    skills = await _skills_in(session, learner_id, scope, met=False)
    if len(skills) < _SKILLS_LOOKED_AT:
        skills += await _skills_in(session, learner_id, scope, met=True)
    return sorted(skills, key=lambda skill: _strength(skill, today))[:_SKILLS_LOOKED_AT]


async def _skills_in(
    session: AsyncSession, learner_id: int, scope: QuizScope, *, met: bool | None = None
) -> list[Skill]:
    chapter_ids = None if scope.chapter_id is None else [scope.chapter_id]
    return [
        skill
        for enrolment in await enrolments_of(session, learner_id)
        if scope.enrolment_id in (None, enrolment.id)
        for skill in await skills_of(session, enrolment, chapter_ids, met=met)
    ]


def _strength(skill: Skill, today: date) -> tuple[bool, float]:
    # Today's recall is perfect for all that was answered today, and so tells nothing apart.
    return skill.met, skill.recall(today + 7 * DAY)


def _turns_had(queue: list[tuple[Askable, Rung]], today: date, *, least_lately: bool) -> int:
    if least_lately:
        return max(one.last_attempt for one, _ in queue)
    return sum(one.answered_on == today for one, _ in queue) // _TURNS_IN_A_ROW


async def _start(tutor: Tutor, quiz: Quiz, chosen: list[tuple[Askable, Rung]]) -> QuizState | None:
    async with tutor.db.write() as session:
        await locked(session, quiz.learner_id)
        await add_questions(session, quiz, chosen)
        return await quiz_state_of(session, quiz.id, quiz.learner_id)
