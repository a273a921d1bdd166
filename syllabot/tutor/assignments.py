"""What to ask the writer for: all that is known of the learner, and the sources open to them."""

from typing import NamedTuple

from syllabot.domain.course import Course
from syllabot.domain.lesson import Assignment
from syllabot.sources.source import Source
from syllabot.storage.courses import Enrolment, last_reflections
from syllabot.storage.feedback import latest_wishes
from syllabot.storage.learners import Learner
from syllabot.storage.lessons import seen_by
from syllabot.tutor.context import Tutor


class Commission(NamedTuple):
    assignment: Assignment
    owner_id: int | None  # set when anything personal goes in, so that nothing made from it is shared


async def sources_for(tutor: Tutor, enrolment: Enrolment) -> list[Source]:
    if locations := enrolment.topic.locations:
        return [await tutor.catalog.open(location) for location in locations]
    return tutor.catalog.public()


async def commission(tutor: Tutor, enrolment: Enrolment, course: Course) -> Commission:
    chapter = course.chapters[enrolment.chapter]
    async with tutor.db.read() as session:
        learner = await session.get_one(Learner, enrolment.learner_id)
        wishes = await latest_wishes(session, learner.id)
        owner_id = learner.id if wishes or enrolment.topic.owner_id else None
        assignment = Assignment(
            interest=enrolment.topic.interest,
            chapter=chapter,
            language=learner.language,
            level=chapter.level.shifted(enrolment.level_shift),
            scholarly=course.scholarly,
            seen=await seen_by(session, learner.id),
            feedback=wishes,
            reflections=await last_reflections(session, enrolment.topic_id, owner_id),
        )
    return Commission(assignment, owner_id)
