"""Gathering wrong options from a small writer. It does not know what is false, so the source must rule each out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from syllabot.agent.cards.steps import CardStep
from syllabot.agent.exercises import short_options
from syllabot.agent.exercises.kinds.kind import UnusableDraft
from syllabot.agent.exercises.material import Problem
from syllabot.agent.exercises.rules import FEWEST_OPTIONS, OPTIONS, are_twins
from syllabot.agent.models import Models
from syllabot.agent.verify.contract import KeyedQuestion
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.evidence import grounds

# The second gives duller options, which match the key's length more often.
_PROMPTS = ("lesson/wrong_answers", "lesson/changed_answers")


class WrongAnswers(BaseModel):
    wrong: list[str] = Field(min_length=OPTIONS - 1, max_length=OPTIONS - 1)


@dataclass
class WrongOptions:
    """Those of one problem, whose key is its first option."""

    run: Run
    models: Models
    step: CardStep
    problem: Problem
    has_other_answers: bool = False  # the source supports one that was meant to be wrong
    _tried: list[str] = field(default_factory=list)
    _ruled_out: list[str] = field(default_factory=list)

    async def gather(self) -> tuple[str, ...]:
        """The key and its wrong options. The writer is asked until there are enough, and one is longer than the key."""
        question, (right, *given) = self.problem.question, self.problem.options
        options = await self._add(given)
        for name in _PROMPTS:
            if len(options) >= FEWEST_OPTIONS and len(options[0]) < max(map(len, options)):
                break
            prompt = render(name, fact=self.problem.reasons[0], question=question, right=right)
            reply = await self.models.writer.ask(self.run, prompt, WrongAnswers, max_tokens=160)
            options = await self._add(
                short_options.sifted(question, right, reply.wrong, self.step, prompt.system)
            )
        if len(options) < FEWEST_OPTIONS:
            raise UnusableDraft("the source rules out too few of its options", question, right, *self._tried)
        return options

    async def _add(self, wrong: Sequence[str]) -> tuple[str, ...]:
        """Keep those that the source rules out, and give the options so far."""
        question, right = self.problem.question, self.problem.options[0]
        if new := [option for option in wrong if not any(are_twins(option, old) for old in self._tried)]:
            assert self.problem.citation
            evidence = grounds(self.problem.citation)
            keyed = KeyedQuestion(question=question, options=(right, *new), answer=0, evidence=evidence)
            (verdict,) = await self.models.verifier.check_keys(self.run, [keyed])
            if not (verdict.accepted or verdict.rivals):
                raise UnusableDraft("its key failed its check", question, right, *new)
            self.has_other_answers |= not verdict.accepted
            self._tried += new
            self._ruled_out += [option for at, option in enumerate(new, 1) if at not in verdict.rivals]
        longest_first = sorted(self._ruled_out, key=len, reverse=True)
        return short_options.evened(question, right, longest_first[: OPTIONS - 1])
