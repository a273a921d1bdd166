"""A database with one learner, whose two years of history are modelled on a real first day."""

import random
from datetime import timedelta
from itertools import cycle

from sqlalchemy import insert, inspect, select

from benchmarks.population import NOW, built_once, school_in, user_id
from syllabot.domain.channels import Delivery
from syllabot.storage.articles import ArticleRow, LibraryEntry
from syllabot.storage.attempts import exercises_tried_by
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import locked
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.lessons import Cited, ExerciseRow, LessonRow, mark_seen
from syllabot.storage.outbox import Outgoing
from syllabot.storage.questions import QuestionRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.storage.runs import RunRow, StepRow
from syllabot.tutor.exercises.attempts import rebuild

NEW_A_DAY, REVIEWS_A_DAY = 5, 14
SUCCESS = 0.85


async def veteran(days=730):
    """The database's file. Its learner is `user_id(1)` on Telegram."""

    async def build(home):
        async with school_in(home) as school:
            person = await school.student("tides", user_id=str(user_id(1)))
            for text in ("/learn sleep", "Why are there two tides a day?"):
                await person.send(text)
            async with school.tutor.db.write() as session:
                await _add_history(session, 1, days, school.tutor.settings.trace_days)
                await rebuild(
                    session, await locked(session, 1), (await session.scalars(exercises_tried_by(1))).all()
                )
            await school.tutor.library.prepare(1)

    return await built_once(f"veteran-{days}", build)


async def _add_history(session, learner_id, days, traced_days):
    """Each day before today gets a lesson, its quiz, reviews of random earlier questions, and a question asked."""

    async def rows_of(table, *conditions):
        return [
            row._asdict()
            for row in await session.execute(
                select(*(column.class_attribute for column in inspect(table).column_attrs)).where(*conditions)
            )
        ]

    async def add(table, *rows):
        fresh = [{name: value for name, value in row.items() if name != "id"} for row in rows]
        return sorted(await session.scalars(insert(table).returning(table.id), fresh))

    chance, exercise_ids, courses = random.Random(0), [], cycle(await enrolments_of(session, learner_id))
    lesson, quiz, order, ask, article, notice = [
        (await rows_of(table))[0]
        for table in (LessonRow, ExerciseRow, LessonOrder, QuestionRow, ArticleRow, Outgoing)
    ]
    (run,) = await rows_of(RunRow, RunRow.id == lesson["run_id"])
    steps = await rows_of(StepRow, StepRow.run_id == run["id"])
    for ago in range(days, 0, -1):
        at, course = NOW - timedelta(days=ago), next(courses)
        chapter = course.course.chapters[ago % len(course.course.chapters)]
        place = {"chapter_id": chapter.id, "chapter_title": chapter.title}
        cards = _reworded(lesson["cards"], chance)
        (lesson_id,) = await add(LessonRow, lesson | place | {"topic_id": course.topic_id, "cards": cards})
        read = ({"key": f"{ago}.{n}:", "body": _reworded(article["body"], chance)} for n in range(len(cards)))
        for article_id in await add(ArticleRow, *read):
            session.add(Cited(lesson_id=lesson_id, article_id=article_id))
            session.add(LibraryEntry(learner_id=learner_id, article_id=article_id))
        await mark_seen(session, learner_id, (f"{mark}{ago}" for mark in lesson["fingerprints"]))
        taught = {"lesson_id": lesson_id, "enrolment_id": course.id, "local_date": at.date()}
        (order_id,) = await add(LessonOrder, order | taught)
        (quiz_id,) = await add(Quiz, {"learner_id": learner_id, "order_id": order_id})
        reviewed = chance.sample(exercise_ids, min(REVIEWS_A_DAY, len(exercise_ids)))
        bodies = (_reworded(quiz["body"], chance) for _ in range(NEW_A_DAY))
        new = await add(ExerciseRow, *({"lesson_id": lesson_id, "body": body} for body in bodies))
        exercise_ids += new
        asked = [
            {"exercise_id": exercise_id, "review": exercise_id in reviewed} for exercise_id in new + reviewed
        ]
        question_ids = await add(
            QuizItem, *(q | {"quiz_id": quiz_id, "option_order": (0, 1, 2, 3)} for q in asked)
        )
        when = {"learner_id": learner_id, "answered_at": at, "local_date": at.date(), "choice": 0}
        attempts = [
            when | {"question_id": id_, "exercise_id": q["exercise_id"], "correct": chance.random() < SUCCESS}
            for id_, q in zip(question_ids, asked, strict=True)
        ]
        await add(Attempt, *attempts)
        await add(QuestionRow, ask | {"asked_at": at, "in_thread": False})
        if ago < traced_days:
            run_id, sent = f"day-{ago}", {"state": Delivery.SENT, "slot": None, "finished_at": at}
            await session.execute(insert(RunRow), [run | {"id": run_id, "started_at": at}])
            await add(StepRow, *(step | {"run_id": run_id, "at": at} for step in steps))
            await add(Outgoing, *(notice | sent | {"key": f"{run_id}:{n}"} for n in range(2)))


def _reworded(value, chance):
    """With its words shuffled, or an export would compress far better than a real one."""
    if isinstance(value, tuple):
        return tuple(_reworded(part, chance) for part in value)
    if hasattr(value, "model_copy"):
        return value.model_copy(update={name: _reworded(part, chance) for name, part in value})
    if type(value) is str:
        return " ".join(chance.sample(words := value.split(), len(words)))
    return value
