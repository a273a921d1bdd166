"""What a message asks for. Nothing here is given a card, a source, a thread or a photo, so none can cause an action."""

from datetime import date

from syllabot.agent.guard_patterns import blatant_override
from syllabot.agent.requests.classifier import Classifier
from syllabot.agent.requests.decide import in_english, requests_in
from syllabot.bot.phrases.details import is_readable, with_details
from syllabot.bot.phrases.requests import clauses, is_plain_request, without_quotations, without_quoted_words
from syllabot.bot.phrases.small_talk import is_small_talk
from syllabot.domain.requests import Action, Request
from syllabot.run import Run
from syllabot.tutor.context import Tutor

_LONGEST = 500  # characters. More is a question or a paste.
_MOST_REQUESTS = 3
_LIKELY = 0.25  # the classifier's score below which a message is left to be a question
_SURE = 0.55  # that a clause needs to count as a request of its own, as does what may answer an exercise
_QUESTION = (Request(action=Action.QUESTION),)


def is_settled_by_rule(text: str) -> bool:
    """Whether it takes no model to tell that the text is no request."""
    return len(text) > _LONGEST or is_small_talk(text) or bool(blatant_override(text))


async def understand(
    tutor: Tutor, run: Run, text: str, today: date, *, may_be_an_answer: bool = False
) -> tuple[Request, ...]:
    """What the text asks for, in order. It may be only a question or chat. Raises `ModelError` and `OverBudget`."""
    if is_settled_by_rule(text):
        return (Request(action=Action.CHAT),) if is_small_talk(text) else _QUESTION
    text, writer = without_quotations(text), tutor.models.writer
    if writer.profile.small_jobs:
        classified = await _classified(tutor, text, _SURE if may_be_an_answer else _LIKELY)
        found = [await _detailed(tutor, run, *pair, today) for pair in classified]
    else:
        found = await requests_in(run, writer, text, today)
    return tuple(dict.fromkeys(found))[:_MOST_REQUESTS] or _QUESTION


async def _classified(tutor: Tutor, text: str, least_score: float) -> list[tuple[Action, str]]:
    """Each action with its words."""
    whole, score = await _likeliest(tutor, text)
    parts = clauses(text)
    if 1 < len(parts) <= _MOST_REQUESTS + 1 and without_quoted_words(text) == text:
        judged = [(*await _likeliest(tutor, part), part) for part in parts]
        sure = {
            action: part
            for action, score, part in judged
            if (score >= _SURE or is_plain_request(part)) and action is not Action.CHAT
        }
        if len(sure) > 1 and (whole.is_request or Action.QUESTION not in sure):
            return list(sure.items())
    return [(whole if score >= least_score else Action.QUESTION, text)]


async def _likeliest(tutor: Tutor, text: str) -> tuple[Action, float]:
    scores = await tutor.once(_classifier).scores(without_quoted_words(text))
    return max(scores.items(), key=lambda scored: scored[1])


async def _detailed(tutor: Tutor, run: Run, action: Action, words: str, today: date) -> Request:
    """The rules read English and Korean, so the writer translates any other language for them."""
    has_details = action in (Action.LEARN, Action.SCHEDULE, Action.PAUSE, Action.LEVEL, Action.DEADLINE)
    is_foreign = has_details and not is_readable(words)
    text = await in_english(run, tutor.models.writer, words) if is_foreign else words
    return with_details(action, words, text, today)


def _classifier(tutor: Tutor) -> Classifier:
    return Classifier(tutor.library.embedder, tutor.settings.home / "cache")
