"""One quiz a call, so that many can be drafted side by side."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from syllabot.agent.lesson.readings import Reading
from syllabot.agent.lesson.wording import tidy
from syllabot.domain.course import Level
from syllabot.domain.lesson import Assignment, Quiz
from syllabot.models.chat import ChatModel
from syllabot.prompts import render
from syllabot.run import Run

_ANGLES = 4  # the kinds of question in the prompt


class Option(BaseModel):
    text: str
    reason: str


class QuizDraft(BaseModel):
    sentences: list[int]
    concept: str
    question: str
    right: Option
    wrong: list[Option] = Field(min_length=3, max_length=3)
    difficulty: int = Field(ge=1, le=5)


async def draft_quiz(
    run: Run, writer: ChatModel, reading: Reading, assignment: Assignment, turn: int, faults: Sequence[str]
) -> Quiz | None:
    """Each `turn` at a reading gets another sentence and angle, as drafts cannot see each other."""
    evidence = reading.evidence
    telling = [n for n, s in enumerate(evidence.sentences, 1) if len(s.text) >= 40] or [1]
    spread = telling[::3] + telling[1::3] + telling[2::3]
    prompt = render(
        "lesson/quiz",
        assignment=assignment,
        evidence=evidence,
        focus=spread[turn % len(spread)],
        angle=(turn + turn // len(spread) + len(evidence.sentences)) % _ANGLES,
        faults=faults,
    )
    draft = await writer.ask(run, prompt, QuizDraft, max_tokens=700)
    citations = evidence.cite(draft.sentences)
    if not citations:
        return None
    options = (draft.right, *draft.wrong)
    return Quiz(
        question=tidy(draft.question),
        options=tuple(" ".join(option.text.split()) for option in options),
        answer=0,
        reasons=tuple(tidy(option.reason) for option in options),
        concept=tidy(draft.concept) or assignment.chapter.title,
        difficulty=Level(draft.difficulty),
        citation=citations[0],
    )
