"""The ways in which work ends early. Each message says what happened and what to do next."""

from syllabot.domain.runs import RunStatus


class SyllabotError(Exception):
    """An expected failure, whose message is fit to show to the operator."""

    status = RunStatus.FAILED


class BadInput(SyllabotError):
    """A wrong call, a wrong setting, or input past a stated limit."""


class ModelError(SyllabotError):
    """A model gave no usable reply within its deadline and retries."""


class SourceError(SyllabotError):
    """A source could not be reached or read."""


class UnsupportedLanguage(SyllabotError):
    """The configured writer cannot write the learner's language."""


class Insufficient(SyllabotError):
    """The sources hold too little to teach or answer from."""

    status = RunStatus.INSUFFICIENT


class PolicyBlocked(SyllabotError):
    """The guard refused the text. Its reason stays in the trace."""

    status = RunStatus.POLICY_BLOCKED


class OverBudget(SyllabotError):
    """A daily spending cap has no room for the next call."""

    status = RunStatus.OVER_BUDGET


class OverQuota(SyllabotError):
    """The learner has used up the day's searched questions."""

    status = RunStatus.OVER_QUOTA
