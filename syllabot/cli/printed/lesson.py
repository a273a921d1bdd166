"""`syllabot lesson`: the lesson job, with its result printed in place of being sent."""

import sys
from string import ascii_uppercase
from typing import Any

from syllabot.bot.replies import reply
from syllabot.bot.views.cards import card_body, heading
from syllabot.cli.output import Outcome
from syllabot.cli.traces import run_line, run_report
from syllabot.cli.wiring import TERMINAL, open_tutor, resolved, terminal_learner
from syllabot.domain.lesson import Card, Quiz
from syllabot.storage.courses import Topic
from syllabot.storage.lessons import quizzes_of
from syllabot.storage.sittings import Occasion
from syllabot.tutor.course.courses import enrol
from syllabot.tutor.daily.making import MAKE_LESSON
from syllabot.tutor.daily.ordering import order_now
from syllabot.tutor.study.readings import reading_of


async def print_lesson(interest: str, locations: list[str] | None) -> Outcome:
    async with open_tutor() as tutor:
        learner = await terminal_learner(tutor)
        enrolment = await enrol(tutor, learner.id, interest, resolved(locations))
        sitting = await order_now(tutor, learner.id, TERMINAL, enrolment.id, Occasion.PRINTED)
        assert sitting
        print("Making the lesson…", file=sys.stderr)
        for step in MAKE_LESSON.steps:
            await step(tutor, sitting.id)
        reading, run = (
            await reading_of(tutor, learner.id, sitting.id),
            await run_report(tutor.db, sitting.run_id),
        )
        assert run
        async with tutor.db.read() as session:
            course = (await session.get_one(Topic, enrolment.topic_id)).course
            quizzes = [row.body for row in await quizzes_of(session, reading.lesson.id)] if reading else []
    data = {
        "chapters": [chapter.model_dump(mode="json") for chapter in course.chapters] if course else [],
        "chapter": reading.lesson.chapter if reading else None,
        "cards": [_card_json(card) for card in reading.lesson.cards] if reading else [],
        "quizzes": [_quiz_json(quiz) for quiz in quizzes],
        "run": run,
    }
    if reading is None:
        return Outcome(
            data, f"{run['error'] or 'This course is finished.'}\n{run_line(run)}", ok=not run["error"]
        )
    outline = "\n".join(
        f"{number:>2}. {chapter.title}" for number, chapter in enumerate(reading.course.chapters, 1)
    )
    cards = reply(heading(reading), *map(card_body, reading.lesson.cards)).text
    return Outcome(data, "\n\n".join([outline, cards, *map(_quiz_text, quizzes), run_line(run)]))


def _card_json(card: Card) -> dict[str, Any]:
    claims = [
        {
            "role": c.role,
            "text": c.text,
            "quote": c.citation.quote,
            "page": c.citation.page,
            "quoted": c.quoted,
        }
        for c in card.claims
    ]
    return {"title": card.title, "url": card.source.url, "claims": claims}


def _quiz_json(quiz: Quiz) -> dict[str, Any]:
    evidence = {"explanation": quiz.explanation, "quote": quiz.citation.quote, "url": quiz.citation.url}
    return quiz.model_dump(mode="json", exclude={"citation"}) | evidence


def _quiz_text(quiz: Quiz) -> str:
    options = [f"  {letter}  {option}" for letter, option in zip(ascii_uppercase, quiz.options, strict=False)]
    return "\n".join([quiz.question, *options, f"Answer: {ascii_uppercase[quiz.answer]}. {quiz.explanation}"])
