from string import ascii_uppercase

from syllabot.bot.language import N_, _
from syllabot.bot.replies import Button, Reply, Span, Text, bold, button, italic, joined, lines, reply
from syllabot.bot.views.citations import passage, source_link
from syllabot.domain.pacing import Rating
from syllabot.storage.rounds import Attempt, Question
from syllabot.tutor.quizzes import Standing

RATINGS = (Rating.TOO_EASY, Rating.JUST_RIGHT, Rating.TOO_HARD)
_RATING_LABELS = {
    Rating.TOO_EASY: N_("Too easy"),
    Rating.JUST_RIGHT: N_("Just right"),
    Rating.TOO_HARD: N_("Too hard"),
}
_RATING_REPLIES = {
    Rating.TOO_EASY: N_("Thanks. The next lesson will be harder."),
    Rating.JUST_RIGHT: N_("Thanks. I'll keep this level."),
    Rating.TOO_HARD: N_("Thanks. The next lesson will be easier."),
}


def quiz_page(standing: Standing) -> Reply:
    """The verdict on the last answer, then the next question or the score."""
    answered, round_id = standing.answered, standing.round.id
    verdict = _verdict(*answered[-1]) if answered else None
    if question := standing.next_question:
        position = len(answered)
        return reply(
            verdict,
            question_text(question, position, len(standing.questions)),
            buttons=[
                option_buttons(question, "answer", round_id, position),
                [button(_("I don't know"), "pass", round_id, position)],
            ],
            silent=True,
        )
    score = bold(_("You got {right} of {count} right.").format(right=standing.right, count=len(answered)))
    if standing.round.sitting_id is None:
        return reply(verdict, score, silent=True)
    if standing.round.rating is not None:
        return reply(verdict, lines(score, _(_RATING_REPLIES[Rating(standing.round.rating)])), silent=True)
    ratings = [
        button(_(_RATING_LABELS[rating]), "rate", round_id, choice) for choice, rating in enumerate(RATINGS)
    ]
    return reply(verdict, lines(score, _("How was this lesson?")), buttons=[ratings], silent=True)


def question_text(question: Question, position: int, count: int) -> list[Span]:
    """Options stand in the text, because button labels get cut off."""
    quiz = question.quiz.body
    number = italic(_("Question {number} of {count}").format(number=position + 1, count=count))
    options: list[Text] = [
        [bold(letter), "  ", quiz.options[o]]
        for letter, o in zip(ascii_uppercase, question.order, strict=False)
    ]
    return joined("\n\n", [lines(number, bold(quiz.question)), lines(*options)])


def option_buttons(question: Question, verb: str, *arguments: int) -> list[Button]:
    return [button(ascii_uppercase[shown], verb, *arguments, shown) for shown in range(len(question.order))]


def _verdict(question: Question, attempt: Attempt) -> list[Span]:
    quiz = question.quiz.body
    key = quiz.options[quiz.answer]
    if attempt.correct:
        outcome = _("✅ Right: {answer}")
    else:
        outcome = (
            _("💡 The answer: {answer}")
            if attempt.choice is None
            else _("❌ Not quite. The answer: {answer}")
        )
    misled = quiz.reasons[attempt.choice] if attempt.choice is not None and not attempt.correct else None
    return lines(
        bold(outcome.format(answer=key)),
        quiz.explanation if quiz.explanation.split() != quiz.citation.quote.split() else None,
        misled,
        passage(quiz.citation),
        source_link(quiz.citation),
    )
