"""Two years of history for one learner, modelled on the lessons and the question that they already have."""

import random
from datetime import timedelta
from itertools import cycle

from sqlalchemy import insert, select

from syllabot.storage.asks import Ask
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import locked
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.rounds import Attempt, Question, Round
from syllabot.storage.sittings import Sitting
from syllabot.tutor.study.records import rebuild

NEW_A_DAY, REVIEWS_A_DAY = 5, 14
SUCCESS = 0.85


async def add_history(tutor, learner_id, days=730):
    """Each day before today gets a lesson, its quiz, reviews of random earlier questions, and a question asked."""
    chance, quiz_ids = random.Random(0), []
    async with tutor.db.write() as session:
        courses = cycle(await enrolments_of(session, learner_id))
        lesson, quiz, sitting, ask = [
            (await session.execute(select(table.__table__).limit(1))).one()._asdict()
            for table in (LessonRow, QuizRow, Sitting, Ask)
        ]

        async def add(table, *rows):
            fresh = [{name: value for name, value in row.items() if name != "id"} for row in rows]
            return sorted(await session.scalars(insert(table).returning(table.id), fresh))

        for ago in range(days, 0, -1):
            at, course = tutor.now() - timedelta(days=ago), next(courses)
            chapter = ago % len(course.course.chapters)
            place = {"chapter": chapter, "chapter_title": course.course.chapters[chapter].title}
            cards = tuple(_reworded(card, chance) for card in lesson["cards"])
            (lesson_id,) = await add(
                LessonRow, lesson | place | {"topic_id": course.topic_id, "cards": cards}
            )
            taught = {"lesson_id": lesson_id, "enrolment_id": course.id, "local_date": at.date()}
            (sitting_id,) = await add(Sitting, sitting | taught)
            (round_id,) = await add(Round, {"learner_id": learner_id, "sitting_id": sitting_id})
            reviewed = chance.sample(quiz_ids, min(REVIEWS_A_DAY, len(quiz_ids)))
            bodies = (_reworded(quiz["body"], chance) for _ in range(NEW_A_DAY))
            new = await add(QuizRow, *({"lesson_id": lesson_id, "body": body} for body in bodies))
            quiz_ids += new
            asked = [{"quiz_id": quiz_id, "review": quiz_id in reviewed} for quiz_id in new + reviewed]
            question_ids = await add(
                Question, *(q | {"round_id": round_id, "order": (0, 1, 2, 3)} for q in asked)
            )
            when = {"learner_id": learner_id, "answered_at": at, "local_date": at.date(), "choice": 0}
            attempts = [
                when | {"question_id": id_, "quiz_id": q["quiz_id"], "correct": chance.random() < SUCCESS}
                for id_, q in zip(question_ids, asked, strict=True)
            ]
            await add(Attempt, *attempts)
            await add(Ask, ask | {"asked_at": at, "in_thread": False})
        await rebuild(session, await locked(session, learner_id))


def _reworded(value, chance):
    """With its words shuffled, or an export would compress far better than a real one."""
    if isinstance(value, tuple):
        return tuple(_reworded(part, chance) for part in value)
    if hasattr(value, "model_copy"):
        return value.model_copy(update={name: _reworded(part, chance) for name, part in value})
    if type(value) is str:
        return " ".join(chance.sample(words := value.split(), len(words)))
    return value
