"""The lesson job: make a sitting's lesson, release it if its hour has come, and reflect on the run."""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select, update

from syllabot.agent.lesson.reflect import reflect
from syllabot.domain.errors import SyllabotError
from syllabot.domain.lesson import Stage
from syllabot.domain.runs import DataSource
from syllabot.storage import outbox
from syllabot.storage.courses import ReflectionRow
from syllabot.storage.learners import locked_own
from syllabot.storage.lessons import LessonRow
from syllabot.storage.runs import RunRow, steps_of
from syllabot.storage.sittings import PASSING_FAULTS, Occasion, Sitting, SittingState
from syllabot.tutor.context import Job, Tutor
from syllabot.tutor.daily.assignments import commission
from syllabot.tutor.daily.release import release
from syllabot.tutor.daily.teaching import teach
from syllabot.tutor.failures import failure_noted
from syllabot.tutor.runs import recorded, resumed

_RETRY_AFTER = tuple(timedelta(minutes=minutes) for minutes in (1, 4, 10, 25, 60))


async def begin_making(tutor: Tutor, sitting: Sitting) -> None:
    """Start the job before marking it started, so that a crash in between only repeats the start."""
    urgent = sitting.occasion is not Occasion.SCHEDULED
    await tutor.jobs.start(MAKE_LESSON, sitting.id, attempt=sitting.tries, urgent=urgent)
    async with tutor.db.write() as session:
        still_wanted = (
            Sitting.id == sitting.id,
            Sitting.tries == sitting.tries,
            Sitting.state == SittingState.WANTED,
        )
        await session.execute(update(Sitting).where(*still_wanted).values(state=SittingState.MAKING))


async def make(tutor: Tutor, sitting_id: int) -> None:
    async with tutor.db.read() as session:
        sitting = await session.get(Sitting, sitting_id)
    if sitting is None or sitting.state not in (SittingState.WANTED, SittingState.MAKING):
        return
    if sitting.reviews_only:
        await _settle(tutor, sitting_id, None, None)
        return

    async def show_progress(stage: Stage) -> None:
        if sitting.occasion is Occasion.ASKED:
            await _post_progress(tutor, sitting, stage)

    enrolment, run_id, lesson = sitting.enrolment, sitting.run_id, None
    scheduled = sitting.occasion is Occasion.SCHEDULED
    with failure_noted(run_id) as failure:
        async with recorded(
            tutor, "lesson", enrolment.title, sitting.learner_id, run_id=run_id, scheduled=scheduled
        ) as run:
            lesson = await teach(tutor, run, enrolment, show_progress)
    await _settle(tutor, sitting_id, lesson, failure.cause)


async def reflect_on(tutor: Tutor, sitting_id: int) -> None:
    """Leave a note for the topic's next runs. No learner waits for it, and a lesson does not depend on it."""
    async with tutor.db.read() as session:
        sitting = await session.get(Sitting, sitting_id)
        if sitting is None or sitting.state is SittingState.WANTED or sitting.enrolment.course is None:
            return
        done = await session.scalar(select(ReflectionRow.id).where(ReflectionRow.run_id == sitting.run_id))
        row, steps = await session.get(RunRow, sitting.run_id), await steps_of(session, sitting.run_id)
        made_for = await session.scalar(select(LessonRow.owner_id).where(LessonRow.id == sitting.lesson_id))
    worked = sitting.failure or any(step.data_source is DataSource.LLM_INFERENCE for step in steps)
    if done or row is None or not worked:
        return
    assignment, owner_id, _guidance = await commission(tutor, sitting.enrolment, sitting.enrolment.course)
    owner_id = owner_id or made_for  # what made the lesson personal may have gone since
    with suppress(SyllabotError):
        run = resumed(tutor, row, steps, scheduled=sitting.occasion is Occasion.SCHEDULED)
        reflection = await reflect(run, tutor.staff, assignment)
        async with tutor.db.write() as session:
            if await session.get(RunRow, run.id):  # or it has been erased meanwhile, and this goes with it
                note = ReflectionRow(run_id=run.id, body=reflection, created_at=tutor.now())
                note.topic_id, note.owner_id = sitting.enrolment.topic_id, owner_id
                session.add(note)


MAKE_LESSON = Job("lesson", (make, release, reflect_on))


async def _settle(tutor: Tutor, sitting_id: int, lesson: LessonRow | None, failure: str | None) -> None:
    async with tutor.db.write() as session:
        sitting = await locked_own(session, Sitting, sitting_id)
        if sitting is None or sitting.state not in (SittingState.WANTED, SittingState.MAKING):
            return
        unattended = sitting.occasion is Occasion.SCHEDULED
        if unattended and failure in PASSING_FAULTS and sitting.tries < len(_RETRY_AFTER):
            sitting.state, sitting.act_at = SittingState.WANTED, tutor.now() + _RETRY_AFTER[sitting.tries]
            sitting.tries += 1
        else:
            sitting.state, sitting.act_at = SittingState.READY, sitting.send_at
            sitting.lesson_id, sitting.failure = lesson.id if lesson else None, failure


async def _post_progress(tutor: Tutor, sitting: Sitting, stage: Stage) -> None:
    await tutor.db.write_briefly(
        lambda session: outbox.post(
            session,
            sitting.learner_id,
            sitting.address,
            "making",
            {"title": sitting.enrolment.title, "stage": stage},
            key=f"{sitting.slot}:{stage}",
            slot=sitting.slot,
            due_at=tutor.now(),
            urgent=True,
        )
    )
