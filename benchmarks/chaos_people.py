"""Learners who act on what they see in their chat. They try again when the bot says so, never on silence."""

import asyncio

TAPPERS, ASKERS = 4, 10  # one learner in so many answers a quiz question, or asks one of their own


class Person:
    def __init__(self, user, number):
        self.user, self._taps, self._asks = user, number % TAPPERS == 1, number % ASKERS == 0
        self.tapped = self.asked = False
        self.second_tries, self._excuses_seen, self._retried = 0, 0, set()

    def act(self):
        excuses = len(self.user.toasts) + sum(not message.buttons for message in self.user.messages)
        told_to_retry, self._excuses_seen = excuses > self._excuses_seen, excuses
        quiz = next((message for message in self.user.messages if "A" in message.buttons), None)
        if self._taps and quiz and (not self.tapped or (told_to_retry and not quiz.edits)):
            self.second_tries += self.tapped
            self.user.press("A", quiz)
            self.tapped = True
        if self._asks and self.has_cards and (not self.asked or (told_to_retry and self.awaits_answer)):
            self.second_tries += self.asked
            self.user.send(f"What drives drift in case {self.user.id}?")
            self.asked = True
        for message, action in self._buttons("reask:") if self.awaits_answer else ():
            if (message.id, message.edits) not in self._retried:
                self._retried.add((message.id, message.edits))
                self.second_tries += 1
                self.user.tap(action, message)

    @property
    def has_cards(self):
        return any("Show source" in message.buttons for message in self.user.messages)

    @property
    def has_quiz(self):
        return self.tapped or any("A" in message.buttons for message in self.user.messages)

    @property
    def awaits_answer(self):
        """Only a final answer with its passages ends the wait: no draft, excuse or apology does."""
        return self.asked and not self._buttons("passages:")

    def _buttons(self, verb):
        return [
            (message, action)
            for message in self.user.messages
            for action in message.buttons.values()
            if action.startswith(verb)
        ]


async def keep_acting(people):
    while True:
        for person in people:
            person.act()
        await asyncio.sleep(0.5)
