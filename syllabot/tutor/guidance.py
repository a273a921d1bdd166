"""The learnings that go into a writer's prompt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from syllabot.domain.record import Record
from syllabot.run import Run
from syllabot.tutor.context import PromptLearning, Tutor

USE_STEP = "learnings"


class Use(Record):
    """Which learnings a run was given."""

    used: dict[str, list[int]]
    personal: bool


class Guidance(NamedTuple):
    """The learnings chosen for a prompt."""

    by_skill: Mapping[str, Sequence[PromptLearning]]

    @property
    def texts(self) -> dict[str, tuple[str, ...]]:
        return {skill: tuple(learning.text for learning in chosen) for skill, chosen in self.by_skill.items()}

    @property
    def own_ids(self) -> list[int]:
        """The ids of the learner's own corrections, sorted."""
        return sorted(each.id for chosen in self.by_skill.values() for each in chosen if not each.shared)

    @property
    def personal(self) -> bool:
        """Whether it holds a learner's own correction, so that nothing made with it may be shared."""
        return bool(self.own_ids)

    async def record(self, run: Run, *, personal: bool) -> None:
        """Note in `run` which were used. Only a run with nothing `personal` in it is evidence about them."""
        used = {skill: [learning.id for learning in chosen] for skill, chosen in self.by_skill.items()}
        await run.note(USE_STEP, **Use(used=used, personal=personal).model_dump())


async def guidance_for(tutor: Tutor, *skills: str, learner_id: int | None = None) -> Guidance:
    """The learnings for each skill: the shared ones, and the learner's own if one is given."""
    return Guidance(await tutor.learnings(tutor.db, tutor.now().date(), skills, learner_id))


async def advice_for(tutor: Tutor, run: Run, skill: str, *, personal: bool = True) -> tuple[str, ...]:
    """One skill's shared learnings, recorded in `run`."""
    guidance = await guidance_for(tutor, skill)
    await guidance.record(run, personal=personal)
    return guidance.texts[skill]
