"""The guard on everything that learners write: free checks first, then a model's judgement."""

from typing import Literal

from pydantic import BaseModel

from syllabot.agent.guard_patterns import blatant_override
from syllabot.agent.staff import Staff
from syllabot.domain.errors import PolicyBlocked
from syllabot.prompts import render
from syllabot.run import Run

REFUSAL = "I can't help with that. Ask me about something you would like to learn."

Ruling = Literal["pass", "harm", "override"]


class Screening(BaseModel):
    verdict: Ruling


async def screen(run: Run, staff: Staff, text: str) -> None:
    """Raise `PolicyBlocked` unless `text` may be acted on, or `ModelError` if the guard cannot tell."""
    await refuse_blatant(run, text)
    if staff.planner.small:
        return
    screening = await staff.planner.ask(run, render("guard", text=text), Screening, max_tokens=30)
    await enforce(run, screening.verdict)


async def refuse_blatant(run: Run, text: str) -> None:
    """The free layer alone."""
    if words := blatant_override(text):
        await enforce(run, "override", f"matched “{words}”")


async def enforce(run: Run, verdict: Ruling, grounds: str = "the model's judgement") -> None:
    """Act on a verdict. The grounds go to the trace only, since they would teach the way round."""
    if verdict != "pass":
        await run.note("guard", ok=False, decision=True, verdict=verdict, reason=grounds)
        raise PolicyBlocked(REFUSAL)
