"""/practise, and the tests that a learner asks for: placement tests and mock exams."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from syllabot.bot.failures import explain
from syllabot.bot.features.exercises.views import quiz_page
from syllabot.bot.language import N_, _
from syllabot.bot.phrases.practice import read_practice
from syllabot.bot.replies import Text, bold, button, italic, lines, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.domain.errors import Insufficient
from syllabot.domain.mastery import QuizPurpose, QuizScope
from syllabot.domain.quizzes import QuizState
from syllabot.text.sentences import terms
from syllabot.tutor.practice import problems
from syllabot.tutor.practice.placement import placement_test
from syllabot.tutor.practice.problems import AllAskedToday
from syllabot.tutor.progress.summary import planned_courses, progress_of

routes = Routes()


@routes.command("practise", N_("Practise what you find hardest"), takes="subject")
async def practise(turn: Turn, text: str) -> None:
    wish, scope = read_practice(text), _scope()
    if wish.chapter is not None or wish.subject:
        if (named := await _named(turn, wish.subject, wish.chapter)) is None:
            unknown = _(
                "I can't find that in your courses. /roadmap lists the chapters, and /learn starts a course."
            )
            await turn.say(reply(unknown, buttons=[[button(_("Practise my weakest"), "drill", 0)]]))
            return
        scope = named
    await _practise(turn, scope, wish.how_many)


routes.command("practice", N_("The same as /practise"), takes="subject")(practise)


@routes.tap("drill")
async def practise_course(turn: Turn, enrolment_id: int) -> None:
    """Practise one course, or with 0, all."""
    await _practise(turn, _scope(enrolment_id or None))


@routes.tap("drillon")
async def practise_chapter(turn: Turn, enrolment_id: int, chapter_id: int) -> None:
    await _practise(turn, _scope(enrolment_id, chapter_id))


@routes.tap("mock")
async def mock_exam(turn: Turn, enrolment_id: int) -> None:
    if state := await problems.mock_exam(turn.tutor, turn.learner.id, enrolment_id):
        rules = _("It covers what you have been taught so far. No hints, and the results come at the end.")
        await _put(turn, state, lines(bold(_("Mock exam")), rules))
    else:
        await _nothing_taught(turn)


@routes.tap("placement")
async def test_next_chapters(turn: Turn, enrolment_id: int) -> None:
    await test_chapter(turn, enrolment_id, None)


@routes.tap("testout")
async def test_chapter(turn: Turn, enrolment_id: int, chapter_id: int | None) -> None:
    try:
        async with _saying(turn, _("Writing a short test…")):
            state = await placement_test(turn.tutor, turn.learner.id, enrolment_id, chapter_id)
    except Insufficient:
        sorry = _("I could not write a fair test on that. You can still skip a chapter in the roadmap.")
        await turn.say(reply(sorry, buttons=[[button(_("Roadmap"), "plan", enrolment_id)]]))
        return
    if state:
        rules = _(
            "We'll skip each chapter that you show you know. A miss costs nothing, so there is no need to guess."
        )
        await _put(turn, state, lines(bold(_("A short test")), rules))
    else:
        await turn.say(_("There is no chapter left to test. /roadmap shows the course."))


async def _practise(turn: Turn, scope: QuizScope, count: int | None = None) -> None:
    tutor, learner_id, remark = turn.tutor, turn.learner.id, None
    outcome = await problems.practise(tutor, learner_id, scope, count)
    if isinstance(outcome, AllAskedToday):
        async with tutor.one_at_a_time(("practice", learner_id)):
            # A tap made twice finds here the quiz that the first has started.
            if isinstance(outcome := await problems.practise(tutor, learner_id, scope, count), AllAskedToday):
                async with _saying(turn, _("Writing new problems…")):
                    error = await problems.write_problems(tutor, learner_id, outcome.skill_ids)
                outcome = await problems.practise(tutor, learner_id, scope, count)
                remark = explain(error) if error else None
    if isinstance(outcome, AllAskedToday):
        remark = " ".join(
            filter(None, (remark, _("I have no new problems on this today, so these are repeats.")))
        )
        outcome = await problems.practise(tutor, learner_id, scope, count, repeats=True)
    if not isinstance(outcome, QuizState):
        await _nothing_taught(turn)
    elif outcome.scope == scope:
        await _put(turn, outcome, lines(bold(_("Practice")), italic(remark) if remark else None))
    else:
        await _put(
            turn,
            outcome,
            italic(_("Begin with the questions that are waiting. /practise has more afterwards.")),
        )


async def _nothing_taught(turn: Turn) -> None:
    await turn.say(
        _("There is nothing to ask on that yet. /today has your lesson, and its questions come first.")
    )


async def _put(turn: Turn, state: QuizState, heading: Text) -> None:
    page = quiz_page(state)
    printed = page.in_print and replace(page.in_print, spans=reply(heading, page.in_print.spans).spans)
    await turn.say(replace(page, spans=reply(heading, page.spans).spans, in_print=printed))


@asynccontextmanager
async def _saying(turn: Turn, text: str) -> AsyncIterator[None]:
    message_id = await turn.say(reply(text, silent=True))
    try:
        yield
    finally:
        await turn.chat.delete(message_id)


def _scope(enrolment_id: int | None = None, chapter_id: int | None = None) -> QuizScope:
    return QuizScope(purpose=QuizPurpose.PRACTICE, enrolment_id=enrolment_id, chapter_id=chapter_id)


async def _named(turn: Turn, subject: str, number: int | None) -> QuizScope | None:
    """The course or chapter that the words name. A bare number is a chapter of the course that was taught last."""
    wanted = set(terms(subject))

    def names(*texts: str) -> bool:
        text = " ".join(texts)
        return subject.casefold() == text.casefold() or (bool(wanted) and wanted <= set(terms(text)))

    for enrolment in await planned_courses(turn.tutor, turn.learner):
        if enrolment.course and (not subject or names(enrolment.title)):
            if number is None:
                return _scope(enrolment.id)
            if 0 < number <= len(enrolment.course.chapters):
                return _scope(enrolment.id, enrolment.course.chapters[number - 1].id)
    if not subject:
        return None
    fitting = [
        (not chapter.concepts, not names(chapter.title), course.enrolment_id, chapter.id)
        for course in (await progress_of(turn.tutor, turn.learner)).courses
        for chapter in course.chapters
        if names(course.title, chapter.title, *chapter.concepts)
    ]
    return _scope(*min(fitting)[2:]) if fitting else None
