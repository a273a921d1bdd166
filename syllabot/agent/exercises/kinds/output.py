"""Say what a Python program prints."""

from random import Random

from syllabot.agent.exercises import programs
from syllabot.agent.exercises.calculations import is_general
from syllabot.agent.exercises.kinds.kind import Kind, QuestionDraft
from syllabot.agent.marking import outputs
from syllabot.agent.verify.contract import Verdict
from syllabot.agent.verify.keys import asks_for_output, python_in
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.text.blocks import prose, unwrapped
from syllabot.text.languages import is_english

_TRIES = 6


class Output(Kind):
    name = ExerciseKind.OUTPUT
    marker = outputs.MARKER
    instruction = "Type what it prints."

    def from_draft(self, choice: Exercise, draft: QuestionDraft) -> Exercise | None:
        code = python_in(choice.question)
        return choice.model_copy(update={"code": code}) if code and asks_for_output(choice.question) else None

    def may_be_typed(self, exercise: Exercise, verdict: Verdict) -> bool:
        """Only if its key is the very output, and not "an error" or "1 and then 2"."""
        return unwrapped(exercise.model_answer).rstrip() == verdict.output.rstrip() != ""

    async def renumbered(self, exercise: Exercise, random: Random) -> Exercise | None:
        words = prose(exercise.question)
        if exercise.code not in exercise.question or any(map(str.isdigit, words)):
            return None
        for _ in range(_TRIES):
            code = programs.with_other_numbers(exercise.code, random)
            is_alike = code != exercise.code and await programs.runs_alike(exercise.code, code)
            if not is_alike or not (problem := await programs.what_it_prints(code)):
                continue
            options, reasons = problem.options, problem.reasons
            if not is_english(words):  # code words its reasons, and one option, in English
                options = tuple(option for option in options if option != programs.FAILS)
                reasons = ("",) * len(options)
            if is_general(exercise.explanation):
                reasons = (
                    f"{exercise.explanation} {reasons[0]}".removesuffix(programs.RAN).strip(),
                    *reasons[1:],
                )
            question = exercise.question.replace(exercise.code, code)
            return exercise.restated(question, options, reasons, code=code)
        return None
