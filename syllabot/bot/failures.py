"""Errors as a learner hears of them: what happened, and what to do next."""

from syllabot.bot.language import N_, _
from syllabot.domain import errors

_EXPLANATIONS = {
    errors.ModelError.cause: N_("The language model gave me no usable reply. Please try again in a moment."),
    errors.SourceError.cause: N_(
        "I could not reach my sources, and I teach nothing without them. Try again later."
    ),
    errors.Insufficient.cause: N_(
        "I found too little that I could check, and I teach nothing unchecked. "
        "Try other words, or send me a link or a file on the subject."
    ),
    errors.UnsupportedLanguage.cause: N_(
        "The small built-in model writes only English. Choose English in /settings, or ask the operator "
        "for an OpenAI or Anthropic key or a multilingual model on Ollama."
    ),
    errors.PolicyBlocked.cause: N_("I can't help with that one."),
    errors.OverBudget.cause: N_("Today's spending cap is reached. It resets at midnight UTC."),
    errors.OverQuota.cause: N_("You have used today's searched questions. You get more at your midnight."),
}
_ANY_OTHER = N_("Something went wrong on my side, and nothing of yours is lost. Please try again.")


def explain_cause(cause: str) -> str:
    return _(_EXPLANATIONS.get(cause, _ANY_OTHER))


def explain(error: Exception) -> str:
    match error:
        case errors.TooLong(limit=limit):
            return _("That is over my limit of {limit:,} characters. Please shorten it.").format(limit=limit)
        case errors.TooManyTopics(limit=limit):
            return _("You follow {limit} topics, which is my limit. Stop one in /topics first.").format(
                limit=limit
            )
        case errors.TooManyRooms(limit=limit):
            return _(
                "You have brought me into {limit} groups, my limit. Ask my owner to set this one up."
            ).format(limit=limit)
        case errors.SyllabotError(cause=cause):
            return explain_cause(cause)
    return _(_ANY_OTHER)
