"""The lesson job: make a sitting's lesson, release it if its hour has come, and reflect on the run."""

from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import select, update

from syllabot.agent.lesson.reflect import reflect
from syllabot.domain.budget import is_over_budget
from syllabot.domain.calendar import DAY, midnight
from syllabot.domain.errors import Erased, SyllabotError
from syllabot.domain.lesson import Stage
from syllabot.domain.runs import DataSource
from syllabot.storage import outbox
from syllabot.storage.courses import ReflectionRow
from syllabot.storage.learners import Learner, locked_own
from syllabot.storage.lessons import LessonRow
from syllabot.storage.runs import RunRow, steps_of, steps_of_interrupted
from syllabot.storage.sittings import PASSING_FAULTS, Occasion, Sitting, SittingState
from syllabot.tutor.context import Job, Tutor
from syllabot.tutor.daily.assignments import commission
from syllabot.tutor.daily.release import release, tell_of_delay
from syllabot.tutor.daily.teaching import teach
from syllabot.tutor.failures import failure_noted
from syllabot.tutor.runs import recorded, resumed

# The last is repeated for the rest of the day.
_RETRY_AFTER = tuple(timedelta(minutes=minutes) for minutes in (1, 4, 10, 25, 60, 120))


async def set_going(tutor: Tutor, sitting: Sitting) -> bool:
    """Release a sitting that is ready, or start the job of one that is wanted. False if it needs neither."""
    if sitting.state is SittingState.READY:
        await release(tutor, sitting.id)
    elif sitting.state is SittingState.WANTED:
        await begin_making(tutor, sitting)
    else:
        return False
    return True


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
            async with tutor.db.read() as session:
                run.reuse(
                    await steps_of_interrupted(session, "lesson", sitting.learner_id, enrolment.title, run_id)
                )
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
    if _may_pass(sitting.failure):
        return  # an outage teaches nothing, and advice would change the requests that are already paid for
    worked = sitting.failure or any(step.data_source is DataSource.LLM_INFERENCE for step in steps)
    if done or row is None or not worked:
        return
    ordered = await commission(tutor, sitting.enrolment, sitting.enrolment.course)
    owner_id = ordered.owner_id or made_for  # what made the lesson personal may have gone since
    with suppress(SyllabotError):
        run = resumed(tutor, row, steps, scheduled=sitting.occasion is Occasion.SCHEDULED)
        async with tutor.open_runs.stoppable(run.id, sitting.learner_id):
            reflection = await reflect(run, tutor.staff, ordered.assignment)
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
        now, learner = tutor.now(), await session.get_one(Learner, sitting.learner_id)
        sitting.lesson_id, sitting.failure = lesson.id if lesson else None, failure
        retry_at = _next_try(sitting, now)
        if retry_at is None or learner.today(retry_at) > sitting.local_date:
            sitting.state, sitting.act_at = SittingState.READY, sitting.send_at
            return
        sitting.state, sitting.act_at = SittingState.WANTED, retry_at
        sitting.tries += 1
        if now >= sitting.send_at:
            await tell_of_delay(session, sitting, now)


def _may_pass(failure: str | None) -> bool:
    return failure in (*PASSING_FAULTS, Erased.cause) or is_over_budget(failure)


def _next_try(sitting: Sitting, now: datetime) -> datetime | None:
    """A scheduled lesson is tried until it is made. One try falls on its hour, so that the learner hears why not."""
    if sitting.occasion is not Occasion.SCHEDULED or not _may_pass(sitting.failure):
        return None
    if is_over_budget(sitting.failure):
        later = midnight(now.date() + DAY)
    else:
        later = now + _RETRY_AFTER[min(sitting.tries, len(_RETRY_AFTER) - 1)]
    return min(later, sitting.send_at) if now < sitting.send_at else later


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
