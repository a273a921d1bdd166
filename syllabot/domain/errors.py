"""The ways in which work ends early. Each message says what happened and what to do next."""

from syllabot.domain.runs import RunStatus


class SyllabotError(Exception):
    """An expected failure, whose message is fit to show to the operator."""

    status = RunStatus.FAILED
    cause = "fault"  # stored in place of the error, and put into words for the learner later


class BadInput(SyllabotError):
    """A wrong call, a wrong setting, or input past a stated limit."""


class ModelError(SyllabotError):
    """A model gave no usable reply within its deadline and retries."""

    cause = "model"


class Declined(ModelError):
    """The model or its provider's filter will not write this. Asking it again changes nothing."""

    cause = "declined"

    def __init__(self, message: str = "it declined to write this.") -> None:
        super().__init__(message)


class SourceError(SyllabotError):
    """A source could not be reached or read."""

    cause = "source"


class UnsupportedLanguage(SyllabotError):
    """The configured writer cannot write the learner's language."""

    cause = "language"


class Insufficient(SyllabotError):
    """The sources hold too little to teach or answer from."""

    status = RunStatus.INSUFFICIENT
    cause = "insufficient"


class PolicyBlocked(SyllabotError):
    """The guard refused the text. Its reason stays in the trace."""

    status = RunStatus.POLICY_BLOCKED
    cause = "blocked"


class OverBudget(SyllabotError):
    """A daily spending cap has no room for the next call."""

    status = RunStatus.OVER_BUDGET
    cause = "budget"


class OverQuota(SyllabotError):
    """The learner has used up the day's searched questions."""

    status = RunStatus.OVER_QUOTA
    cause = "quota"


class Erased(SyllabotError):
    """The learner has erased what the work was using."""

    status = RunStatus.CANCELLED
    cause = "erased"

    def __init__(self) -> None:
        super().__init__("The work was stopped, because what it used has been erased.")


class TooLong(BadInput):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"The {what} is longer than the limit of {limit:,} characters. Shorten it.")
        self.limit = limit


class TooManyTopics(BadInput):
    def __init__(self, limit: int) -> None:
        super().__init__(f"A learner can follow {limit} topics at most. Stop one with /topics first.")
        self.limit = limit


class TooManyGroups(BadInput):
    def __init__(self, limit: int) -> None:
        super().__init__(f"A member can bring the tutor into {limit} groups at most. The owner has no limit.")
        self.limit = limit
