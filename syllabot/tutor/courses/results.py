"""What a quiz's results do to a learner's courses: the level, moving on, ticks, and their later check."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from more_itertools import map_reduce
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.courses import Chapter, Level
from syllabot.domain.difficulty import Change, aim_after
from syllabot.domain.mastery import (
    ChapterEvent,
    ChapterNews,
    QuizPurpose,
    Skill,
    Standing,
    has_slipped,
    is_kept,
    is_met,
    shows_knowledge,
)
from syllabot.domain.notices import CourseFinished
from syllabot.domain.pacing import MISSES_FOR_A_SIMPLER_LESSON, passes
from syllabot.domain.quizzes import QuizState
from syllabot.storage import outbox
from syllabot.storage.courses import EnrolmentRow, enrolments_of
from syllabot.storage.learners import LearnerRow
from syllabot.storage.quizzes import Attempt, Quiz, course_of_order
from syllabot.storage.skills import chapters_asked, skills_of
from syllabot.tutor.courses.chapters import forget_misses, is_all_taught, move_on, set_standing
from syllabot.tutor.courses.exams import more_lessons_today
from syllabot.tutor.schedule.timetable import renew_orders_on


async def adapt(session: AsyncSession, learner: LearnerRow, order_id: int, attempt: Attempt) -> None:
    """Move a course's level after an answer to a new question, and ask for a simpler lesson after many misses."""
    if (found := await course_of_order(session, order_id)) is None:
        return
    enrolment, chapter_id = found
    level, result = enrolment.last_level or Level.FIRST_STEPS, attempt.record()
    if result.earned and not result.unaided:
        return  # a question that a hint put within reach was at the right level
    enrolment.has_missed |= not result.earned
    enrolment.aim = aim_after(
        enrolment.aim or level, result.earned, level, searching=not enrolment.has_missed
    )
    if result.earned or not enrolment.is_on(chapter_id):
        return
    enrolment.misses_on_chapter += 1
    already_changing = enrolment.change in (Change.EASIER, Change.HARDER, Change.SIMPLER)
    if enrolment.misses_on_chapter >= MISSES_FOR_A_SIMPLER_LESSON and not already_changing:
        enrolment.change = Change.SIMPLER
        await renew_orders_on(session, learner, enrolment, attempt.answered_at)


async def conclude(session: AsyncSession, learner: LearnerRow, state: QuizState, now: datetime) -> QuizState:
    """Act on a lesson once its own questions are answered, and on the rest at the end. Repeating it is harmless."""
    is_lesson_over = all(question.review for question in state.open)
    is_into_reviews = any(question.review for question, _ in state.answered)
    if state.open and not (state.order_id and is_lesson_over and not is_into_reviews):
        return state
    ending = state.ending
    if state.order_id and (lesson := await _after_lesson(session, learner, state, state.order_id, now)):
        ending = ending.with_news(lesson)
    if not state.open:
        ending = ending.with_news(*await _after_quiz(session, learner, state, now))
    if not state.open and state.order_id:
        if state.ending.chapters:
            await outbox.bring_forward(session, learner.id, CourseFinished.kind, now)
        more, _ = await more_lessons_today(session, learner, learner.today(now))
        ending = ending.model_copy(update={"more_lessons": more})
    (await session.get_one(Quiz, state.id)).ending = ending
    return replace(state, ending=ending)


async def _after_lesson(
    session: AsyncSession, learner: LearnerRow, state: QuizState, order_id: int, now: datetime
) -> ChapterNews | None:
    results = [attempt.unaided for question, attempt in state.answered if not question.review]
    found = await course_of_order(session, order_id)
    if not results or found is None or not found[0].is_on(found[1]):
        return None
    enrolment, chapter_id = found
    if not passes(sum(results), len(results)):
        enrolment.failed_quizzes |= {state.id}
        if not enrolment.is_stuck:
            return _news(ChapterEvent.NOT_YET, enrolment, chapter_id)
        enrolment.aim, enrolment.change = float(Level.FIRST_STEPS), Change.SIMPLER
        await renew_orders_on(session, learner, enrolment, now)
        return _news(ChapterEvent.STUCK, enrolment, chapter_id)
    if not await is_all_taught(session, enrolment):
        was_wanted = enrolment.change
        forget_misses(enrolment)
        if enrolment.change is not was_wanted:
            await renew_orders_on(session, learner, enrolment, now)
        return None
    has_earned = is_met(enrolment.chapter, await skills_of(session, enrolment, [chapter_id]))
    standing = Standing.DONE if has_earned else Standing.UNMET
    await move_on(session, learner, enrolment, standing, now, mid_quiz=bool(state.open))
    return _news(
        ChapterEvent.DONE if chapter_id in enrolment.done else ChapterEvent.NEARLY, enrolment, chapter_id
    )


async def _after_quiz(
    session: AsyncSession, learner: LearnerRow, state: QuizState, now: datetime
) -> list[ChapterNews]:
    purpose, places = state.scope and state.scope.purpose, await chapters_asked(session, state.id)
    if state.is_test and state.ending.chapters:
        return []
    # A lesson's own chapter has been dealt with.
    answers = [(q, a) for q, a in state.answered if q.id in places and (q.review or not state.order_id)]
    by_place = map_reduce(answers, lambda answer: places[answer[0].id], lambda answer: answer[1].unaided)
    news = []
    for enrolment in await enrolments_of(session, learner.id) if by_place else ():
        results = {
            chapter: each for (topic, chapter), each in by_place.items() if topic == enrolment.topic_id
        }
        if not results or enrolment.course is None:
            continue
        if purpose is QuizPurpose.PLACEMENT:
            news += await _place(session, learner, enrolment, results, now)
            continue
        changes = await _check(session, learner, enrolment, results, now)
        if purpose is QuizPurpose.MOCK_EXAM:
            scored = {chapter.id: results.get(chapter.id, []) for chapter in enrolment.course.chapters}
            events = {one.chapter_id: one.event for one in changes}
            changes = [
                _news(events.get(chapter, ChapterEvent.SCORED), enrolment, chapter, each)
                if each
                else _news(ChapterEvent.UNTESTED, enrolment, chapter)
                for chapter, each in scored.items()
            ]
        news += changes
    return news


async def _check(
    session: AsyncSession,
    learner: LearnerRow,
    enrolment: EnrolmentRow,
    results: dict[int, list[bool]],
    now: datetime,
) -> list[ChapterNews]:
    """Give, confirm or take back the ticks of the chapters that were asked about, and of those that wait for one."""
    assert enrolment.course
    wanted = {*results, *enrolment.unmet}
    skills = map_reduce(await skills_of(session, enrolment, wanted), lambda skill: skill.chapter_id)
    news = []
    for chapter in (chapter for chapter in enrolment.course.chapters if chapter.id in wanted):
        standing, its_own = enrolment.standing_of(chapter.id), skills.get(chapter.id, [])
        is_ticked = standing in (Standing.DONE, Standing.CHECKED)
        if is_ticked and not all(results.get(chapter.id, ())) and has_slipped(its_own):
            set_standing(enrolment, chapter.id, Standing.UNMET)
            news.append(_news(ChapterEvent.SLIPPED, enrolment, chapter.id))
        elif standing is Standing.DONE and is_kept(its_own):
            set_standing(enrolment, chapter.id, Standing.CHECKED)
            news.append(_news(ChapterEvent.CHECKED, enrolment, chapter.id))
        elif not is_ticked and _has_earned(chapter, standing, its_own, results.get(chapter.id, [])):
            is_by_test = not any(skill.taught for skill in its_own)
            if is_by_test or await is_all_taught(session, enrolment, chapter):
                await _tick(session, learner, enrolment, chapter.id, now)
                news.append(_news(ChapterEvent.DONE, enrolment, chapter.id))
    return news


def _has_earned(chapter: Chapter, standing: Standing, skills: Sequence[Skill], results: list[bool]) -> bool:
    # A right answer or two in a placement test that was failed says little of the whole chapter.
    was_taught = standing is Standing.UNMET or any(skill.taught for skill in skills)
    # Nor do those of a failed lesson. If this quiz has none, an earlier one that was left unfinished may have.
    has_shown_it = any(results) or any(skill.memory and skill.memory.is_kept for skill in skills)
    return was_taught and has_shown_it and is_met(chapter, skills)


async def _place(
    session: AsyncSession,
    learner: LearnerRow,
    enrolment: EnrolmentRow,
    results: dict[int, list[bool]],
    now: datetime,
) -> list[ChapterNews]:
    assert enrolment.course
    news = []
    for chapter in enrolment.course.chapters:
        if each := results.get(chapter.id):
            if is_known := shows_knowledge(sum(each), len(each)):
                await _tick(session, learner, enrolment, chapter.id, now)
            news.append(
                _news(ChapterEvent.KNOWN if is_known else ChapterEvent.SCORED, enrolment, chapter.id, each)
            )
    return news


async def _tick(
    session: AsyncSession, learner: LearnerRow, enrolment: EnrolmentRow, chapter_id: int, now: datetime
) -> None:
    if enrolment.is_on(chapter_id):
        await move_on(session, learner, enrolment, Standing.DONE, now)
    else:
        set_standing(enrolment, chapter_id, Standing.DONE)


def _news(
    event: ChapterEvent, enrolment: EnrolmentRow, chapter_id: int, results: Sequence[bool] = ()
) -> ChapterNews:
    assert enrolment.course
    position = enrolment.course.position_of(chapter_id) or 0
    return ChapterNews(
        event=event,
        enrolment_id=enrolment.id,
        chapter_id=chapter_id,
        number=position + 1,
        title=enrolment.course.chapters[position].title,
        right=sum(results),
        asked=len(results),
    )
