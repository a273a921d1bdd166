"""The check on text that cites nothing, such as a greeting, a rephrasing or a pitch: it may add no fact."""

import asyncio

from pydantic import BaseModel

from syllabot.agent.verify.evidence import narrowed
from syllabot.models.chat import ChatModel
from syllabot.prompts import render
from syllabot.run import Run

_ASKED_CHARACTERS = 500


class Audit(BaseModel):
    adds_facts: bool


async def adds_facts(run: Run, reader: ChatModel, text: str, known: str, asked: str = "") -> bool:
    """Whether `text`, said in reply to `asked`, states anything that `known` does not. Raises `ModelError`."""
    known = await asyncio.to_thread(narrowed, known, text, reader.profile.context_tokens // 2)
    prompt = render("verify/unsourced", text=text, known=known, asked=asked[-_ASKED_CHARACTERS:])
    audit = await reader.ask(run, prompt, Audit, max_tokens=20)
    await run.note("verify unsourced", text=text, accepted=not audit.adds_facts)
    return audit.adds_facts
