"""Deciding whether a message answers an open question, and which."""

import re
import unicodedata
from dataclasses import replace
from datetime import timedelta

from syllabot.agent.exercises.marking import LONGEST_ANSWER, intent_of, mark_by_code
from syllabot.bot.features.exercises.question_page import digest, question_page
from syllabot.bot.features.exercises.quiz import choose, give_up, hint, show, state_of
from syllabot.bot.features.exercises.tries import Doubt, ask_to_confirm, say_above, take_try
from syllabot.bot.features.exercises.views import quiz_page
from syllabot.bot.language import _
from syllabot.bot.phrases.choices import LONGEST_CHOICE, Choice, is_a_letter, read_choice
from syllabot.bot.phrases.requests import is_a_phrase, is_plain_request
from syllabot.bot.phrases.spoken_letters import spoken_letter
from syllabot.bot.rich_text import plain, rich
from syllabot.bot.routes import MESSAGE_HANDLERS, Routes, all_routes
from syllabot.bot.shown_quizzes import ATTENTION
from syllabot.bot.turn import Turn
from syllabot.domain.exercises import ExerciseKind
from syllabot.domain.marking import Intent
from syllabot.domain.quizzes import QuizQuestion, QuizState
from syllabot.text.sentences import terms
from syllabot.tutor.exercises.answering import Place, hold
from syllabot.tutor.exercises.quizzes import open_states

routes = Routes()

Candidate = tuple[QuizState, QuizQuestion]

_SENT_TWICE_WITHIN = timedelta(minutes=2)  # Telegram delivers a message again after a restart
_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{2}")
_NUMBER = re.compile(r"-?\d+(?:[.,/]\d+)*")
_YES = ("yes", "y", "네", "예", "응")
_OBJECTS = re.compile(
    r"(?:(?:no|but|hey|wait),? )*(?:(?:that|it|i|my answer)(?: is| was| am|['’]?[sm]) (?:right|correct)"
    r"|that(?: is|['’]?s) what i (?:said|wrote|meant))|(?:아니,? )?(?:제? ?답이? )?맞(?:는데요?|잖아요?)"
)
_PYTHON = re.compile(r"^\s*(?:def \w+\(|class \w+.*:|print\(|return\b|\w+ = )", re.MULTILINE)


@routes.message_handler_in_groups
async def typed_quiz_answer(turn: Turn) -> bool:
    text = turn.incoming.own_words
    if turn.incoming.in_group:
        # A typed answer would be seen by everybody, and each member's result is private.
        if spoken_aloud := bool(turn.incoming.replied_to) and is_a_letter(text.lstrip("0123456789. ")):
            await turn.chat.send_private(_("To answer the quiz, tap its buttons. Only you see your result."))
        return spoken_aloud
    # "C" is a topic. No other question of the bot's has a letter for its answer.
    if turn.awaited == "interest":
        return False
    is_letter = is_a_letter(text) or (turn.incoming.spoken and spoken_letter(text))
    if turn.awaited and not is_letter and not await _is_right_and_in_view(turn):
        return False
    return await mark_typed_answer(turn)


async def mark_typed_answer(turn: Turn) -> bool:
    """Take a message that is meant for an open question, and say whether it was one."""
    upload = turn.incoming.upload
    if (upload and not upload.name.endswith(".py")) or not (upload or turn.incoming.own_words):
        return False
    candidates, certain = await _candidates(turn)
    for state, question in candidates:
        take = _take_typed if question.typed or question.work.solution_shown else _take_choice
        if await take(turn, state, question, certain):
            await turn.keep_waiting()
            return True
    return False


async def is_a_stray_answer(turn: Turn) -> bool:
    """Whether a phrase that is not in the open exercise's words would be marked wrong with no regard to its sense."""
    text = turn.incoming.own_words
    if turn.awaited or turn.incoming.upload or not is_a_phrase(text) or is_plain_request(text):
        return False
    candidates, _certain = await _candidates(turn)
    if not (candidates and candidates[0][1].typed):
        return False
    exercise, said = candidates[0][1].exercise, set(terms(text))
    shared = said.intersection(terms(" ".join([exercise.question, *exercise.options])))
    if 2 * len(shared) > len(said) or intent_of(exercise, text) is not Intent.ANSWER:
        return False
    mark = await mark_by_code(exercise, text)
    # A capable model sees for itself that it is no answer.
    return not mark.is_right if mark else turn.tutor.models.writer.profile.small_jobs


@routes.tap("mark")
async def mark_held(turn: Turn, quiz_id: int, position: int, held: int) -> None:
    state = await state_of(turn, quiz_id)
    question = state.open_at(position) if state else None
    if not (state and question and (text := question.work.unmarked) and digest(text) == held):
        await show(turn, state)
    elif not question.typed and isinstance(shown := _choice_in(text, question), int):
        await choose(turn, quiz_id, position, shown)
    elif (
        intent_of(question.exercise, text) is Intent.GIVE_UP
        or _choice_in(text, question) is Choice.DO_NOT_KNOW
    ):
        await give_up(turn, quiz_id, position)
    else:
        await take_try(turn, state, question, text, Doubt.CONFIRMED)


@routes.tap("unmark")
async def ask_held(turn: Turn, quiz_id: int, position: int, held: int) -> None:
    state = await state_of(turn, quiz_id)
    question = state.open_at(position) if state else None
    if state and question and (text := question.work.unmarked) and digest(text) == held:
        await show(turn, await hold(turn.tutor, Place.of(state, question), ""))
        if state.ended_last_question(text):
            return
        sent = replace(turn, incoming=replace(turn.incoming, text=text, action=None, message_id=None))
        handlers = all_routes().message_handlers
        for name in MESSAGE_HANDLERS[MESSAGE_HANDLERS.index(typed_quiz_answer.__name__) + 1 :]:
            if await handlers[name](sent):
                break
    else:
        await show(turn, state)


async def _take_choice(turn: Turn, state: QuizState, question: QuizQuestion, certain: bool) -> bool:
    text, position = turn.incoming.own_words, state.position_of(question)
    if turn.incoming.upload or len(text) > LONGEST_CHOICE:
        return False
    if turn.incoming.spoken and text.casefold() not in (
        plain(option).casefold() for option in question.options
    ):
        text = spoken_letter(text) or text
    if (choice := _choice_in(text, question)) is None:
        return certain and await _take_command(turn, state, question, intent_of(question.exercise, text))
    is_right = isinstance(choice, int) and question.chosen(choice).correct
    if choice is Choice.UNCLEAR or not certain or _repeats_last_answer(turn, state):
        unclear = _("I can't tell which answer you mean, so I marked nothing. Please tap one below.")
        await say_above(turn, question_page(state, question), unclear)
    elif turn.incoming.spoken and (state.is_test or not is_right):
        await ask_to_confirm(turn, state, question, text)
    elif choice is Choice.DO_NOT_KNOW:
        await give_up(turn, state.id, position)
    else:
        await choose(turn, state.id, position, choice)
    return True


async def _take_typed(turn: Turn, state: QuizState, question: QuizQuestion, certain: bool) -> bool:
    text, is_code = turn.incoming.text.strip("\n").rstrip(), question.exercise.kind is ExerciseKind.CODE
    if upload := turn.incoming.upload:
        if not is_code or question.work.solution_shown or upload.size > LONGEST_ANSWER:
            return False
        text = (await upload.read()).decode("utf-8-sig", errors="replace")
    if len(text) > LONGEST_ANSWER and not (is_code and _PYTHON.search(text)):
        return False
    intent = intent_of(question.exercise, text)
    if certain and await _take_command(turn, state, question, intent):
        return True
    doubt = _doubt(turn, state, question, certain)
    if intent is not Intent.ANSWER or is_plain_request(text):
        return False
    if not turn.tutor.models.writer.profile.small_jobs and await _insists(question, text):
        return False
    if question.work.solution_shown:
        if doubt is Doubt.NONE:
            over = _("You have seen the answer, so I did not mark that. Please tap a button to go on.")
            await say_above(turn, question_page(state, question), over)
        return doubt is Doubt.NONE
    is_for_a_card = text.capitalize() in (
        _("Next"),
        _("Back"),
        _("Save"),
        _("Explain more"),
        _("Show source"),
    )
    if (turn.awaited and _WORD.search(text)) or _LINK.fullmatch(text) or is_for_a_card:
        doubt = Doubt.MEANT_FOR_ANOTHER
    return await take_try(turn, state, question, text, doubt)


async def _insists(question: QuizQuestion, text: str) -> bool:
    """Whether it argues for a number that was marked wrong, which calls for the tutor and costs no second try."""
    exercise, said = question.exercise, _NUMBER.findall(text)
    if not (exercise.kind is ExerciseKind.NUMBER and said and is_a_phrase(text)):
        return False
    was_tried = any(_NUMBER.findall(one.text) == said for one in question.work.tries)
    # The same number may be right with another unit.
    return was_tried and not ((mark := await mark_by_code(exercise, text)) and mark.is_right)


async def _take_command(turn: Turn, state: QuizState, question: QuizQuestion, intent: Intent) -> bool:
    """Obey "hint", "I don't know" or the words of one of the page's buttons."""
    text, place = turn.incoming.own_words, (state.id, state.position_of(question))
    words = text.rstrip(".!").casefold()
    if intent is Intent.HINT:
        await hint(turn, *place, len(question.work.hints))
    elif intent is Intent.GIVE_UP and turn.incoming.spoken:
        await ask_to_confirm(turn, state, question, text)
    elif intent is Intent.GIVE_UP:
        await give_up(turn, *place)
    elif words != plain(question.exercise.model_answer).casefold() and (action := _labelled(state, words)):
        verb, *arguments = action.split(":")
        await all_routes().taps[verb].handle(turn, *map(int, arguments))
    else:
        return False
    return True


def _labelled(state: QuizState, words: str) -> str | None:
    buttons = [one for row in quiz_page(state).buttons for one in row if len(one.label) > 1]
    actions = {one.label.casefold(): one.action for one in buttons}
    by_verb = {one.verb: one.action for one in buttons}
    if words in ("options", "보기"):
        return by_verb.get("options")
    if _("Continue").casefold() in actions and words in ("next", "ok", "okay", "다음"):
        return actions[_("Continue").casefold()]
    if "appeal" in by_verb and _OBJECTS.fullmatch(words):
        return by_verb["appeal"]
    if "mark" in by_verb and words in _YES:
        return by_verb["mark"]
    if "hadit" in by_verb and words in (*_YES, "no", "n", "아니요", "아니"):
        return by_verb["pass" if words.startswith(("n", "아")) else "hadit"]
    return actions.get(words)


def _doubt(turn: Turn, state: QuizState, question: QuizQuestion, certain: bool) -> Doubt:
    incoming, now = turn.incoming, turn.tutor.now()
    if incoming.spoken:
        return Doubt.MISHEARD
    if not certain or _repeats_last_answer(turn, state):
        return Doubt.UNRELATED
    if incoming.replied_to or incoming.upload or turn.quizzes.is_in_view(turn.learner.id, now):
        return Doubt.NONE
    if turn.quizzes.last_quiz_id(turn.learner.id) is None:  # since a restart
        steps = [*(one.at for one in question.work.tries), *(a.answered_at for _q, a in state.answered)]
        if any(now - at < ATTENTION for at in steps):
            return Doubt.NONE
    # Nobody opens a new subject with "12" or a program, however late.
    is_a_number = re.search(r"\d", incoming.text) and not _WORD.search(incoming.text)
    return Doubt.NONE if is_a_number or _PYTHON.search(incoming.text) else Doubt.UNRELATED


def _repeats_last_answer(turn: Turn, state: QuizState) -> bool:
    last = state.last_answered
    is_recent = last is not None and turn.tutor.now() - last[1].answered_at < _SENT_TWICE_WITHIN
    return is_recent and state.ended_last_question(turn.incoming.text)


async def _is_right_and_in_view(turn: Turn) -> bool:
    """Whether a message is surely for the quiz, although the bot had asked for something else before it."""
    text = turn.incoming.own_words
    if not (turn.quizzes.is_in_view(turn.learner.id, turn.tutor.now()) and 0 < len(text) <= LONGEST_ANSWER):
        return False
    candidates, _certain = await _candidates(turn)
    marks = [
        await mark_by_code(question.exercise, text) for _state, question in candidates[:1] if question.typed
    ]
    return any(mark and mark.is_right for mark in marks)


async def _candidates(turn: Turn) -> tuple[list[Candidate], bool]:
    """The open questions that the message may answer, and whether it is certain which."""
    last_shown = turn.quizzes.last_quiz_id(turn.learner.id)
    if last_shown and not turn.incoming.replied_to:
        shown = await state_of(turn, last_shown)
        if shown and shown.next_question:
            return [(shown, shown.next_question)], True
    states = await open_states(turn.tutor.db, turn.learner.id, last_shown)
    candidates = [(state, state.next_question) for state in states if state.next_question]
    if quoted := turn.incoming.replied_to:
        # The message may be an earlier page of the quiz, whose question has been answered.
        seen = _letters(quoted.text)
        if replied := [pair for pair in candidates if _is_shown(pair[1].exercise.question, seen)]:
            return replied[:1], True
        return candidates, False
    return candidates, len(candidates) == 1


def _choice_in(text: str, question: QuizQuestion) -> int | Choice | None:
    return read_choice(_as_typed(text), [_as_typed(plain(option)) for option in question.options])


def _as_typed(text: str) -> str:
    """Powers as a keyboard writes them, so that 10⁸ is 10^8 and never 108."""
    return re.sub("[⁰¹²³⁴-⁻ⁿ]+", lambda power: "^" + unicodedata.normalize("NFKC", power[0]), text)


def _is_shown(question: str, seen: str) -> bool:
    """Whether the letters of a message hold the question, less any formula that was a picture."""
    return all(_letters(span.text) in seen for span in rich(question) if not span.tex)


def _letters(text: str) -> str:
    """The text's letters and digits, without what a platform's markup adds."""
    return re.sub(r"[\W_]", "", text)
