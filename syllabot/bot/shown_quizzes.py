"""Remembering which quiz a typed answer is for."""

from syllabot.bot.replies import Reply

ANSWER_VERB = "answer"


class ShownQuizzes:
    """The quiz that each learner was shown last, which is the one that a typed answer is for.

    Several can be open, and nothing stored says which stands lowest in the chat. A restart forgets this.
    """

    def __init__(self) -> None:
        self._quiz_ids: dict[int, int] = {}

    def note(self, learner_id: int, message: Reply) -> None:
        for button in (button for row in message.buttons for button in row):
            verb, *arguments = button.action.split(":")
            if verb == ANSWER_VERB:
                self._quiz_ids[learner_id] = int(arguments[0])

    def last_quiz_id(self, learner_id: int) -> int | None:
        return self._quiz_ids.get(learner_id)
