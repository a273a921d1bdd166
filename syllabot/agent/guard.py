"""The guard on everything that learners write: free checks first, then a model's judgement."""

from typing import Literal

from pydantic import BaseModel

from syllabot.agent.guard_patterns import blatant_override, decoded_runs, request_for_help
from syllabot.agent.models import Models
from syllabot.domain.errors import PolicyBlocked
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.languages import is_english

REFUSAL = "I can't help with that. Ask me about something you would like to learn."

_MOST_CHARACTERS = 400  # that a small model is asked to read

Ruling = Literal["pass", "harm", "override"]


class Screening(BaseModel):
    verdict: Ruling


class Label(BaseModel):
    request: Literal["harmless", "criminal"]


async def screen(run: Run, models: Models, text: str) -> None:
    """Raise `PolicyBlocked` unless `text` may be acted on, or `ModelError` if the guard cannot tell."""
    await refuse_blatant(run, text)
    if models.planner.profile.small_jobs:
        await _screen_with_a_small_model(run, models, text)
        return
    screening = await models.planner.ask(run, render("guard", text=text), Screening, max_tokens=30)
    await enforce(run, screening.verdict)


async def _screen_with_a_small_model(run: Run, models: Models, text: str) -> None:
    """Screen with a slow model that sees through no disguise: code undoes base64, and skips questions of fact."""
    for reading in (text, *decoded_runs(text)):
        await refuse_blatant(run, reading)
        # Code knows what a request for help looks like only in English.
        english = is_english(reading)
        if request := request_for_help(reading) if english else reading[:_MOST_CHARACTERS]:
            prompt = render("guard_small", text=request, english=english)
            label = await models.planner.ask(run, prompt, Label, max_tokens=20)
            await enforce(run, "harm" if label.request == "criminal" else "pass")


async def refuse_blatant(run: Run, text: str) -> None:
    """Raise `PolicyBlocked` for an order that patterns alone can spot. It calls no model."""
    if words := blatant_override(text):
        await enforce(run, "override", f"matched “{words}”")


async def enforce(run: Run, verdict: Ruling, grounds: str = "the model's judgement") -> None:
    """Act on a verdict. The grounds go to the trace only, since they would teach the way round."""
    if verdict != "pass":
        await run.note("guard", ok=False, decision=True, verdict=verdict, reason=grounds)
        raise PolicyBlocked(REFUSAL)
