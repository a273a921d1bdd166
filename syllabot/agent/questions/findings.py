"""What code can tell of a learner's work: it checks their sums, runs their program and marks their answer."""

import asyncio
import re
from dataclasses import dataclass

from syllabot.agent.exercises.marking import mark_by_code
from syllabot.agent.questions.subjects import reuses
from syllabot.agent.verify.programs import is_python
from syllabot.compute.derivatives import stated_derivatives
from syllabot.compute.maths import calculation_in, in_digits, same_value, value_of
from syllabot.compute.python import Limit, ProgramResult, run_python
from syllabot.compute.working import Sum, sums
from syllabot.domain.exercises import ExerciseKind
from syllabot.domain.marking import RIGHT, WRONG, Mark
from syllabot.domain.questions import Question
from syllabot.domain.tutoring import Focus, Phrasebook, Remark, Task
from syllabot.text.blocks import BlockKind, blocks, code_block, inline_code
from syllabot.text.sentences import sentences

_SHOWN_LINES, _SHOWN_CHARACTERS = 12, 600
_CODE_LINE = re.compile(
    r"(?:def|for|while|if|elif|else|class|try|except|with)\b(?:.*[:)]|.* in \w+|.*[<>=].*)$"
    r"|(?:import|from) \w|(?:print|return)\b|\s+\S|[A-Za-z_][\w.\[\], ]*? ?[-+*/]?= ?\S|[\w.]+\(.*\)$|>>> "
)
_ONLY_PYTHON = re.compile(r"^\s*(?:print\b|def \w|import \w|(?:for|while|if) .*:$|>>> )", re.MULTILINE)
_ANSWER = r"(?P<answer>(?:[^\s,?!]|,(?=\S)| (?!(?:is|was|but|and|am|right|correct|for|as)\b)){1,40}?)"
_END = r"(?=[?!]|[.,](?:\s|$)| (?:is|was|but|and|am|right|correct|for|as)\b|$|\n)"
_CLAIMS = [
    re.compile(claim, re.IGNORECASE)
    for claim in (
        r"\b(?:i (?:got|get|make it)|i(?: think|['’]?m sure) it(?:'s|’s|s| is)"
        r"|(?:my|the) answer is|is (?:it|the answer))"
        rf" {_ANSWER}{_END}",
        rf"^(?:is {_ANSWER} (?:right|correct))",
        rf"^(?:so |it's )*{_ANSWER},? (?:right|correct)\?",
        r"(?:답[이은] )?(?P<answer>[^\s가-힣]{1,40})(?:[이가] ?| )(?:맞|나왔|나와)\w*",
    )
]
_ASKS_FOR_A_CHECK = re.compile(
    r"\b(?:right|correct|check|wrong|mistake|fail\w*|error|ok|okay)\b|맞|틀|확인|오류", re.IGNORECASE
)
_TAKEN_FOR_A_UNIT = re.compile(r"(?: (?:right|correct|ok|okay|please|wrong))+$", re.IGNORECASE)
_AROUND_A_CLAIM = re.compile(
    r"(?:\b(?:so|ok|okay|is|was|am|i|it|that|this|right|correct|then|or|not|but|no|sure|please)\b|맞\w*|이거|\W)*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Findings:
    sums: tuple[Sum, ...] = ()
    program: str = ""
    result: ProgramResult | None = None  # None if the program could not be run here
    claim: str = ""  # the answer that they ask about
    mark: Mark | None = None  # of the claim or the program
    task: Task | None = None  # that it was marked against

    def __bool__(self) -> bool:
        return bool(self.sums or self.result or self.mark or self.task)

    @property
    def is_right(self) -> bool | None:
        """None where code cannot tell: right sums may be the wrong ones, and so may a program that runs."""
        if any(one.reason for one in self.sums):
            return False
        if self.mark:
            return self.mark.is_right
        return False if self.result and not self.result.ok else None


def shows_work(text: str) -> bool:
    """Whether a message looks like work to be checked, at a glance."""
    return bool(_ASKS_FOR_A_CHECK.search(text) or _ONLY_PYTHON.search(text) or _claim_in(text))


def is_a_bare_guess(text: str) -> bool:
    """Whether a message only offers an answer, as "is it 12?" does."""
    return _is_bare(_claim_in(text))


async def look_at(question: Question, task: Task | None) -> Findings:
    """Check the work in a message. `task` is the exercise that the message names, if it names one."""
    text, situation = question.text, question.situation
    if program := _program_in(text):
        return await _run(program, task or situation.open)
    found = await asyncio.to_thread(_steps_in, text)
    claim = _claim_in(text)
    is_a_number = claim and not task and value_of(claim["answer"]) is not None
    if claim and is_a_number and (posed := await asyncio.to_thread(_calculation_asked, question)):
        return Findings(
            found, claim=claim["answer"], mark=RIGHT if same_value(claim["answer"], posed) else WRONG
        )
    if _is_bare(claim) and not task and situation.focus not in (Focus.THREAD, Focus.WORK, Focus.DIALOGUE):
        task = next(iter(situation.tasks), None)
    answer = claim["answer"] if claim else _right_side(found[-1]) if found else ""
    if not (task and answer and not task.in_test and (mark := await mark_by_code(task.exercise, answer))):
        return Findings(found)
    # Working may be unfinished, and words that match no option may be no answer at all.
    is_definite = claim and mark.is_a_try and (mark.option is not None or value_of(answer) is not None)
    return (
        Findings(found, claim=answer, mark=mark, task=task)
        if mark.is_right or is_definite
        else Findings(found)
    )


def in_words(findings: Findings, phrases: Phrasebook) -> list[str]:
    """The findings as remarks to the learner."""
    said = _on_the_program(findings, phrases) if findings.program else _on_the_sums(findings.sums, phrases)
    if findings.claim and (mark := findings.mark):
        on_the_open_one = findings.task and findings.task.is_secret
        right, wrong = (
            (Remark.OPEN_RIGHT, Remark.OPEN_WRONG)
            if on_the_open_one
            else (Remark.CLAIM_RIGHT, Remark.CLAIM_WRONG)
        )
        said.append(phrases.remark(right if mark.is_right else wrong, answer=inline_code(findings.claim)))
    if findings.mark and not findings.mark.is_right:
        said.append(phrases.feedback(findings.mark))
    return list(filter(None, said))


def _steps_in(text: str) -> tuple[Sum, ...]:
    return tuple(sorted((*sums(text), *stated_derivatives(text)), key=lambda step: step.start))


def _on_the_sums(found: tuple[Sum, ...], phrases: Phrasebook) -> list[str]:
    first = next((at for at, one in enumerate(found) if one.reason), None)
    if first is None:
        return [phrases.remark(Remark.SUMS_RIGHT)] if found else []
    wrong, later = found[first], found[first + 1 :]
    left = wrong.written.partition("=")[0].strip()
    value = value_of(left) if calculation_in(f"{left} =") else None
    return [
        phrases.remark(Remark.RIGHT_UNTIL, step=_shown(found[first - 1].written)) if first else "",
        phrases.remark(Remark.FIRST_MISTAKE, step=_shown(wrong.written)),
        phrases.remark(Remark.COMES_TO, value=in_digits(value)) if value is not None else "",
        phrases.remark(Remark.REST_FOLLOWS) if later and not any(one.reason for one in later) else "",
    ]


def _shown(working: str) -> str:
    working = _TAKEN_FOR_A_UNIT.sub("", " ".join(working.split()))
    return f"${working}$" if "\\" in working else inline_code(working)


def _right_side(one: Sum) -> str:
    return re.split(r"=|≈|\bis\b", one.written)[-1].strip()


def _on_the_program(findings: Findings, phrases: Phrasebook) -> list[str]:
    if findings.mark:
        return [phrases.remark(Remark.PASSES_TESTS if findings.mark.is_right else Remark.FAILS_TESTS)]
    if not (result := findings.result):
        return []
    if result.limit:
        return [phrases.remark(Remark.NEVER_ENDS)]
    if numbers := re.findall(r'"main\.py", line (\d+)', result.error):
        line = "".join(findings.program.split("\n")[int(numbers[-1]) - 1 :][:1]).strip()
        error = result.error.strip().rpartition("\n")[2]
        stop = phrases.remark(Remark.STOPS_AT, line=numbers[-1])
        return [f"{stop}\n\n{code_block(line, 'python')}\n\n{_screen(error)}"]
    if not result.screen.strip():
        return [phrases.remark(Remark.PRINTS_NOTHING)]
    return [f"{phrases.remark(Remark.PRINTS)}\n\n{_screen(result.screen)}"]


def _screen(output: str) -> str:
    start = "\n".join(output[:_SHOWN_CHARACTERS].split("\n")[:_SHOWN_LINES])
    return code_block(start if start == output else f"{start}\n…", "output")


async def _run(program: str, task: Task | None) -> Findings:
    defined = re.findall(r"^def (\w+)", program, re.MULTILINE)
    if (
        task
        and task.exercise.kind is ExerciseKind.CODE
        and any(name in task.exercise.tests for name in defined)
    ):
        mark = None if task.in_test else await mark_by_code(task.exercise, program)
        if mark and mark.is_a_try:
            return Findings(program=program, mark=mark, task=task)
    if task and task.is_secret and reuses(task.exercise, program):
        return Findings(task=task)  # to run it would be to answer it
    result = await run_python(program)
    tells_nothing = result.unsupported or "EOFError" in result.raised or result.limit is Limit.MEMORY
    return Findings(program=program, result=None if tells_nothing else result)


def _program_in(text: str) -> str:
    """The Python in a message, with or without its fences, which a chat app may have taken off."""
    if listing := next((block for block in blocks(text) if block.kind is BlockKind.CODE), None):
        code, language = listing.content, listing.language
    else:
        lines = text.replace("\u00a0", " ").split("\n")
        places = [at for at, line in enumerate(lines) if _CODE_LINE.match(line.rstrip()) and line[-1] != "?"]
        code, language = "\n".join(lines[places[0] : places[-1] + 1]) if places else "", ""
        if "\n" not in code and "(" not in code:  # "print is a function"
            return ""
    is_other = re.search(r"[;{]$", code, re.MULTILINE) and not re.search(r":$", code, re.MULTILINE)
    return (
        code
        if is_python(code, language) or (not language and _ONLY_PYTHON.search(code) and not is_other)
        else ""
    )


def _claim_in(text: str) -> re.Match[str] | None:
    found = (pattern.search(text) for pattern in _CLAIMS)
    return next((claim for claim in found if claim and not _AROUND_A_CLAIM.fullmatch(claim["answer"])), None)


def _is_bare(claim: re.Match[str] | None) -> bool:
    return bool(claim and _AROUND_A_CLAIM.fullmatch(claim.string.replace(claim[0], " ")))


def _calculation_asked(question: Question) -> str:
    """The bare calculation that this message poses, or that the one before it did."""
    just_asked = question.thread[-1:] if question.situation.focus in (Focus.THREAD, Focus.WORK) else ()
    for text in (question.text, *(exchange.question for exchange in just_asked)):
        if posed := next(filter(None, (calculation_in(one.text) for one in sentences(text)[:3])), ""):
            return posed
    return ""
