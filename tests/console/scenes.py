"""Something for every page of the console to show."""

from datetime import timedelta

from sqlalchemy import update

from syllabot.domain.champions import ChampionState, Contest, Outcome, Task
from syllabot.domain.channels import Delivery
from syllabot.domain.learnings import Insight, Origin
from syllabot.domain.runs import DataSource
from syllabot.domain.schedule import Trigger
from syllabot.domain.skills import Work
from syllabot.domain.source_faults import Fault
from syllabot.storage.champions import ChampionStateRow, ContestRow, WorkRow
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.feeds import Feed
from syllabot.storage.learnings import add_learnings
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.outbox import Outgoing
from syllabot.storage.runs import RunRow
from syllabot.tutor.exercises.reports import give_reason, report
from syllabot.tutor.runs import recorded

PAGES = ("/", "/runs", "/delivery", "/sources", "/learners", "/reports", "/skills")
MARKUP = "<img src=x onerror=alert(1)>"


async def eventful_day(school, said=MARKUP):
    """`said` stands wherever a learner, a source or a model could have put it."""
    tutor, now = school.tutor, school.clock()
    ada = await school.student(name=said)
    await ada.take_quiz(right=3)
    learner = await ada.learner()
    await give_reason(tutor, learner.id, (await report(tutor, learner.id, 1, 0)).id, said)
    await school.settle()
    async with recorded(tutor, "lesson", said, learner.id, run_id="lesson-1-0") as run:
        await run.note("verify claims", verdicts=[{"text": said, "accepted": False, "reason": said}])
        async with run.step("search", said, DataSource.REAL_API, endpoint=said) as step:
            step.ok, step.fallback_reason, step.reply = False, said, said
    async with tutor.db.write() as session:
        await session.execute(update(RunRow).values(subject=said, error=said))
        await session.execute(update(EnrolmentRow).values(title=said))
        session.add(Feed(url="https://example.org/feed-secret", title=said, due_at=now, fault=Fault.SLOW))
        add_learnings(session, "cards", [Insight(Origin.HUMAN_FEEDBACK, said)], said, now.date(), learner.id)
        failed = await session.get(Outgoing, 1)
        failed.state, failed.failure, failed.finished_at = Delivery.FAILED, said, now
        await session.execute(update(LessonOrder).values(trigger=Trigger.SCHEDULED))
        late = update(Outgoing).values(state=Delivery.SENT, finished_at=now + timedelta(seconds=42))
        await session.execute(late.where(Outgoing.notice == "cards"))
        await crown(session, said, now.date())


async def crown(session, said, today):
    session.add(
        WorkRow(
            id=1,
            topic_id=1,
            skill="cards",
            language="en",
            body=Work(subject=said, text=said),
            crowned_on=today,
        )
    )
    await session.flush()
    session.add(
        ChampionStateRow(skill="cards", language="en", body=ChampionState(champion=1, unsettled=True))
    )
    contest = Contest(task=Task.FIRST_CHAMPION, outcome=Outcome.WON, why=said)
    fought = {"run_id": "lesson-1-0", "challenger_id": 1, "holder_id": 1, "result": contest.result}
    session.add(ContestRow(skill="cards", language="en", held_on=today, body=contest, **fought))
