"""The learnings that go into a writer's prompt."""

from typing import NamedTuple

from syllabot.domain.learnings import LIFESPAN, Learning, State
from syllabot.domain.record import Record
from syllabot.run import Run
from syllabot.storage.champions import installed_on
from syllabot.storage.learnings import candidates_for
from syllabot.tutor.context import Tutor
from syllabot.tutor.improvement.selection import for_prompt

USE_STEP = "learnings"


class Use(Record):
    """Which learnings a run was given."""

    used: dict[str, list[int]]
    personal: bool


class Guidance(NamedTuple):
    by_skill: dict[str, list[Learning]]

    @property
    def texts(self) -> dict[str, tuple[str, ...]]:
        return {skill: tuple(learning.text for learning in chosen) for skill, chosen in self.by_skill.items()}

    @property
    def personal(self) -> bool:
        """Whether it holds a learner's own correction, so that nothing made with it may be shared."""
        return any(not learning.shared for chosen in self.by_skill.values() for learning in chosen)

    async def record(self, run: Run, *, personal: bool) -> None:
        """Only a run with nothing `personal` in it counts as evidence for or against a learning."""
        used = {skill: [learning.id for learning in chosen] for skill, chosen in self.by_skill.items()}
        await run.note(USE_STEP, **Use(used=used, personal=personal).model_dump())


async def guidance_for(tutor: Tutor, *skills: str, learner_id: int | None = None) -> Guidance:
    today = tutor.now().date()
    async with tutor.db.read() as session:
        candidates = await candidates_for(session, learner_id, today - LIFESPAN)
        installed = await installed_on(session, today) if candidates else today
    active = [learning for learning in candidates if learning.state(today, installed) is State.ACTIVE]
    return Guidance(
        {skill: for_prompt(found for found in active if found.skill == skill) for skill in skills}
    )


async def advice_for(tutor: Tutor, run: Run, skill: str, *, personal: bool = True) -> tuple[str, ...]:
    """One skill's shared learnings, recorded in `run`."""
    guidance = await guidance_for(tutor, skill)
    await guidance.record(run, personal=personal)
    return guidance.texts[skill]
