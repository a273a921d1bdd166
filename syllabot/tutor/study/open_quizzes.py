"""The quizzes that a learner has in front of them."""

from sqlalchemy import func, select

from syllabot.storage.outbox import Outgoing
from syllabot.storage.rounds import Attempt, Question, Round
from syllabot.storage.sittings import Occasion, Sitting
from syllabot.tutor.context import Tutor
from syllabot.tutor.study.quizzes import Standing, standing_in

_MOST = 5


async def open_quizzes(tutor: Tutor, learner_id: int, last_shown: int | None) -> list[Standing]:
    """Unfinished rounds since their latest lesson, newest first, and the round `last_shown` however old."""
    async with tutor.db.read() as session:
        unsent = await session.scalars(
            select(Outgoing.arguments).where(
                Outgoing.learner_id == learner_id,
                Outgoing.notice.in_(("quiz", "reviews")),
                Outgoing.message_id.is_(None),
            )
        )
        unseen = {arguments.get("round_id") for arguments in unsent}
        printed = select(Sitting.id).where(
            Sitting.id == Round.sitting_id, Sitting.occasion == Occasion.PRINTED
        )
        seen = (Round.learner_id == learner_id, Round.id.not_in(unseen - {None}), ~printed.exists())
        latest_lesson = await session.scalar(
            select(func.max(Round.id)).where(*seen, Round.sitting_id.is_not(None))
        )
        answered = select(Attempt.id).where(Attempt.question_id == Question.id).exists()
        unfinished = select(Question.id).where(Question.round_id == Round.id, ~answered).exists()
        recent = select(Round.id).where(*seen, Round.id >= (latest_lesson or 0), unfinished)
        ids = [last_shown, *await session.scalars(recent.order_by(Round.id.desc()).limit(_MOST))]
        standings = [await standing_in(session, one, learner_id) for one in dict.fromkeys(ids) if one]
    return [standing for standing in standings if standing and standing.next_question]


def shown_options(question: Question) -> list[str]:
    return [question.quiz.body.options[option] for option in question.order]
