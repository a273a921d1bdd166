"""What a learner says of their lessons reaches the next one, even if it was already prepared."""

from syllabot.agent.guard import screen
from syllabot.domain import limits
from syllabot.domain.difficulty import Change, Rating
from syllabot.domain.errors import TooLong
from syllabot.storage.courses import enrolments_of
from syllabot.storage.feedback import Feedback
from syllabot.storage.learners import locked
from syllabot.storage.sittings import Sitting
from syllabot.tutor.context import Tutor
from syllabot.tutor.daily.timetable import remake, replan
from syllabot.tutor.runs import recorded
from syllabot.tutor.study.quizzes import Standing, standing_in


async def rate(tutor: Tutor, learner_id: int, round_id: int, rating: Rating) -> Standing | None:
    """A round is rated once. The next lesson then differs as asked, whatever the results say."""
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        standing = await standing_in(session, round_id, learner_id)
        if standing is None or standing.round.rating is not None or standing.round.sitting_id is None:
            return standing
        standing.round.rating = rating
        sitting = await session.get_one(Sitting, standing.round.sitting_id)
        session.add(
            Feedback(learner_id=learner_id, sitting_id=sitting.id, rating=rating, given_at=tutor.now())
        )
        if rating:
            sitting.enrolment.change = Change.HARDER if rating is Rating.TOO_EASY else Change.EASIER
            await remake(session, learner, sitting.enrolment, tutor.now())
    return standing


async def tell(tutor: Tutor, learner_id: int, text: str) -> None:
    if len(text) > limits.FEEDBACK_CHARACTERS:
        raise TooLong("feedback", limits.FEEDBACK_CHARACTERS)
    async with recorded(tutor, "feedback", text, learner_id) as run:
        await screen(run, tutor.staff, text)
    async with tutor.db.write() as session:
        learner = await locked(session, learner_id)
        session.add(Feedback(learner_id=learner_id, text=text, given_at=tutor.now()))
        for enrolment in await enrolments_of(session, learner_id):
            enrolment.change = enrolment.change or Change.FEEDBACK
        await replan(session, learner, tutor.now())
