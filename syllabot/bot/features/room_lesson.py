"""A group's lesson: nothing pages, since everyone reads the same messages, and each result is private."""

from string import ascii_uppercase
from textwrap import shorten

from syllabot.bot.language import N_, _, speaking
from syllabot.bot.replies import Reply, Span, bold, button, italic, lines, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.bot.views.cards import card_body, heading
from syllabot.bot.views.citations import explanation, passage, source_link
from syllabot.bot.views.quiz import question_text
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor
from syllabot.tutor.people.room_quizzes import (
    Result,
    Score,
    Vote,
    closing,
    last_weeks_scores,
    latest_lesson,
    previous_results,
    questions_of,
    vote,
)
from syllabot.tutor.study.readings import reading_of

routes = Routes()

_WHISPER_CHARACTERS = 190
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


@routes.notice("room_answers")
async def explanations(tutor: Tutor, room: Learner, sitting_id: int) -> Reply | None:
    results = await previous_results(tutor, room.id, sitting_id)
    return (
        reply(bold(_("Answers to the last quiz")), *map(_explained, results), silent=True)
        if results
        else None
    )


@routes.notice("room_leaderboard")
async def leaderboard(tutor: Tutor, room: Learner, sitting_id: int) -> Reply | None:
    rows = _places(await last_weeks_scores(tutor, room.id, sitting_id))
    return reply(lines(bold(_("Last week's leaderboard")), *rows), silent=True) if rows else None


@routes.notice("room_closing")
async def last_explanations(tutor: Tutor, room: Learner, sitting_id: int) -> Reply | None:
    results, scores = await closing(tutor, room.id, sitting_id)
    if not results:
        return None
    board = lines(bold(_("The final week's leaderboard")), *_places(scores)) if scores else None
    return reply(bold(_("Answers to the last quiz")), *map(_explained, results), board, silent=True)


@routes.command(
    "lesson", N_("Show this group's lesson again"), in_private=False, in_groups=True, any_member=True
)
async def show_again(turn: Turn) -> None:
    sitting_id = await latest_lesson(turn.tutor, turn.learner.id)
    if sitting_id is None:
        await turn.say(_("This group has had no lesson yet. An admin starts a course with /study."))
        return
    for render in (cards, quiz):
        if message := await render(turn.tutor, turn.learner, sitting_id):
            await turn.say(message)


@routes.notice("room_cards")
async def cards(tutor: Tutor, room: Learner, sitting_id: int) -> Reply | None:
    reading = await reading_of(tutor, room.id, sitting_id)
    return reply(heading(reading), *map(card_body, reading.lesson.cards), card=True) if reading else None


@routes.notice("room_quiz")
async def quiz(tutor: Tutor, room: Learner, sitting_id: int) -> Reply | None:
    reading = await reading_of(tutor, room.id, sitting_id)
    if reading is None or reading.round_id is None:
        return None
    questions = await questions_of(tutor, room.id, reading.round_id)
    return reply(
        *(question_text(question, position, len(questions)) for position, question in enumerate(questions)),
        italic(_("Only you see your result. The explanations come with the next lesson.")),
        buttons=[
            [
                button(f"{number}{ascii_uppercase[shown]}", "vote", question.id, shown)
                for shown in range(len(question.order))
            ]
            for number, question in enumerate(questions, 1)
        ],
        silent=True,
    )


@routes.tap("vote", in_groups=True)
async def cast_vote(turn: Turn, question_id: int, shown: int) -> None:
    cast = await vote(turn.tutor, turn.incoming.sender, turn.incoming.address, question_id, shown)
    if cast is None:
        await turn.refuse_tap()
        return
    with speaking(cast.language):
        await turn.chat.whisper(shorten(_outcome(cast), _WHISPER_CHARACTERS, placeholder="…"))


def _places(scores: list[Score]) -> list[str]:
    rows = []
    for score in scores:
        place = 1 + sum(other.right > score.right for other in scores)
        rows.append(f"{_MEDALS.get(place, f'{place}.')} {score.name} · {score.right}/{score.answered}")
    return rows


def _outcome(cast: Vote) -> str:
    if cast.question.quiz.withdrawn:
        return _("That question was faulty, so I have withdrawn it. It counts against nobody.")
    quiz = cast.question.quiz.body
    letter = ascii_uppercase[cast.question.order.index(quiz.answer)]
    outcome = (
        _("✅ Right!") if cast.attempt.correct else _("❌ Not quite. It is {letter}.").format(letter=letter)
    )
    again = _("You have answered this one.") if cast.repeated else ""
    return f"{again} {outcome} {quiz.explanation}"


def _explained(result: Result) -> list[Span]:
    quiz = result.question.quiz.body
    tally = _("{right} of {count} got it right.").format(right=result.right, count=result.answered)
    return lines(
        bold(quiz.question),
        f"✅ {quiz.options[quiz.answer]}",
        explanation(quiz),
        passage(quiz.citation),
        source_link(quiz.citation),
        italic(tally) if result.answered else None,
    )
