"""A quiz as a message: the verdict on the last answer, then the next question or the score."""

from dataclasses import replace

from syllabot.agent.exercises.kinds import kind_of
from syllabot.bot.citations import passage, source_link
from syllabot.bot.features.exercises.endings import ending_buttons, ending_text
from syllabot.bot.features.exercises.question_page import question_page
from syllabot.bot.features.exercises.verdicts import verdict_on
from syllabot.bot.labels import streak_label
from syllabot.bot.language import N_, _
from syllabot.bot.replies import Button, Reply, Span, Style, Text, bold, button, italic, joined, lines, reply
from syllabot.bot.rich_text import plain, rich
from syllabot.domain.difficulty import Rating
from syllabot.domain.experience import holds_a_milestone, learner_level
from syllabot.domain.quizzes import NO_WORK, AttemptResult, QuizQuestion, QuizState
from syllabot.text.shortening import shortened

_MOST_LISTED = 6
_GLIMPSE_CHARACTERS = 140
RATINGS = (Rating.TOO_EASY, Rating.JUST_RIGHT, Rating.TOO_HARD)
_RATING_LABELS = {
    Rating.TOO_EASY: N_("Too easy"),
    Rating.JUST_RIGHT: N_("Just right"),
    Rating.TOO_HARD: N_("Too hard"),
}
_RATING_REPLIES = {
    Rating.TOO_EASY: N_("Thanks. The next lesson on this topic will be harder."),
    Rating.JUST_RIGHT: N_("Thanks. I'll let your answers set the level."),
    Rating.TOO_HARD: N_("Thanks. The next lesson on this topic will be easier."),
}


def quiz_page(quiz_state: QuizState) -> Reply:
    """The verdict on the last answer, then the next question or the score."""
    question, last = quiz_state.next_question, quiz_state.last_answered
    if question is None:
        return closing_page(
            quiz_state, _missed_in_test(quiz_state) if quiz_state.is_test else last and verdict_on(*last)
        )
    if question.again and last and last[0].id == question.id and not _has_begun(question, last[1]):
        return _before_asking_again(quiz_state, verdict_on(*last))
    page = question_page(quiz_state, question)
    if question.work != NO_WORK or (quiz_state.is_test and last):
        return page
    if last:
        about_last = _about_last_answer(quiz_state, _("The last question is wrong"))
        spans = reply(verdict_on(*last), page.spans).spans
        return replace(page, spans=spans, buttons=(*page.buttons, *about_last))
    if quiz_state.order_id is None or not any(_is_on_a_later_card(q) for q in quiz_state.open):
        return page
    # A chat opens at its last message, which is this one.
    advice = italic(_("First read the lesson above, to its last card. These questions are on all of it."))
    return replace(page, spans=reply(advice, page.spans).spans, in_print=page)


def closing_page(quiz_state: QuizState, verdict: Text = None) -> Reply:
    closing, choices = _closing(quiz_state)
    about_last = () if quiz_state.is_test else _about_last_answer(quiz_state, _("This question is wrong"))
    onward = [] if quiz_state.scope else [next_lesson_button(quiz_state.id)]
    rows = [choices, onward, *ending_buttons(quiz_state), *about_last]
    page = reply(verdict, _score(quiz_state), ending_text(quiz_state), closing, buttons=rows, silent=True)
    return replace(page, ends_quiz=True)


def _has_begun(question: QuizQuestion, first: AttemptResult) -> bool:
    """Whether a second asking needs no page before it: it is under way, or no answer would stand above it."""
    return question.work != NO_WORK or (first.work.solution_shown and not first.correct)


def _before_asking_again(quiz_state: QuizState, verdict: Text) -> Reply:
    """The verdict alone, since the same question comes next and its answer must be out of sight by then."""
    choices = [
        button(_("Try it once more"), "again", quiz_state.id),
        button(_("Finish"), "finish", quiz_state.id),
    ]
    about_last = _about_last_answer(quiz_state, _("This question is wrong"))
    return reply(verdict, buttons=[choices, *about_last], silent=True)


def _about_last_answer(quiz_state: QuizState, reporting: str) -> tuple[tuple[Button], ...]:
    if quiz_state.last_answered is None:
        return ()
    place = (quiz_state.id, quiz_state.position_of(quiz_state.last_answered[0]))
    return (button(_("Source of the last answer"), "passage", *place),), (
        button(reporting, "report", *place),
    )


def _missed_in_test(quiz_state: QuizState) -> list[Span]:
    missed = [question.exercise for question, attempt in quiz_state.answered if not attempt.earned]
    entries = (
        lines(
            ["❌ ", shortened(plain(exercise.question), _GLIMPSE_CHARACTERS)],
            italic(
                _("The answer: {answer}").format(
                    answer=shortened(plain(exercise.model_answer), _GLIMPSE_CHARACTERS)
                )
            ),
        )
        for exercise in missed[:_MOST_LISTED]
    )
    listed = [replace(span, is_outside=True) for span in joined("\n\n", entries)]
    return joined(
        "\n\n", [listed, _("/history wrong shows them all.") if len(missed) > _MOST_LISTED else None]
    )


def _is_on_a_later_card(question: QuizQuestion) -> bool:
    return bool(question.exercise.card) and not question.review


def passage_page(quiz_state: QuizState, question: QuizQuestion) -> Reply:
    """An answered question, above the passage that its answer was checked against."""
    exercise = question.exercise
    return reply(
        lines(rich(exercise.question, Style.BOLD), ["✅ ", rich(kind_of(exercise).shown_answer(exercise))]),
        lines(passage(exercise.citation), source_link(exercise.citation)),
        buttons=[[button(_("Back to the quiz"), "quizpage", quiz_state.id)]],
        silent=True,
    )


def next_lesson_button(quiz_id: int) -> Button:
    return button(_("Next lesson"), "next", quiz_id)


def _score(quiz_state: QuizState) -> list[Span]:
    if not quiz_state.answered:
        return lines(_("These questions were faulty, so I have withdrawn them."))
    learner, streak = quiz_state.learner, quiz_state.learner.streak
    earned, level = sum(attempt.xp for _question, attempt in quiz_state.answered), learner_level(learner.xp)
    score = _("You got {right} of {count} right.").format(
        right=quiz_state.right, count=len(quiz_state.answered)
    )
    gain = f"+{earned} XP" if earned else None
    if helped := sum(a.earned and not a.unaided for _question, a in quiz_state.answered):
        gain = " · ".join(filter(None, [_("{count} with help").format(count=helped), gain]))
    if quiz_state.answered[-1][1].answered_at != streak.last_at:  # an old quiz, opened again
        return lines(bold(score), gain)
    is_a_milestone = any(holds_a_milestone(attempt.xp) for _question, attempt in quiz_state.answered)
    rose = level > learner_level(max(learner.xp - earned, 0))
    return lines(
        bold(score),
        joined(" · ", [gain, streak_label(streak.length)]),
        _("🎉 {days} days in a row!").format(days=streak.length) if is_a_milestone else None,
        _("🎉 You have reached learner level {level}.").format(level=level) if rose else None,
    )


def _closing(asked: QuizState) -> tuple[str | None, list[Button]]:
    if asked.order_id is not None and asked.rating is None:
        ratings = [
            button(_(_RATING_LABELS[rating]), "rate", asked.id, choice)
            for choice, rating in enumerate(RATINGS)
        ]
        return _("How was this lesson?"), ratings
    thanks = None if asked.rating is None else _(_RATING_REPLIES[Rating(asked.rating)])
    return thanks, [button(_("Review more"), "review")] if asked.reviews_on else []
