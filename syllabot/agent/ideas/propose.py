"""The pipeline for ideas: read the trends, write concepts, check what exists, and estimate the effort."""

import asyncio
from dataclasses import dataclass, field

from syllabot.agent.guard import screen
from syllabot.agent.guard_patterns import blatant_override
from syllabot.agent.ideas import decisions
from syllabot.agent.ideas.concepts import ConceptWriter, shortlist
from syllabot.agent.ideas.examine import examine
from syllabot.agent.models import Models
from syllabot.agent.wording import require_language
from syllabot.domain.errors import Insufficient, ModelError, OverBudget
from syllabot.domain.ideas import Concept, Existence, Idea, IdeaBatch, IdeaSpec, NoTrends
from syllabot.run import Run
from syllabot.sources.trends.search import TrendSearch

ROUNDS = 3


async def propose_ideas(run: Run, models: Models, trend_search: TrendSearch, spec: IdeaSpec) -> IdeaBatch:
    """At least one idea, or a `SyllabotError` that says why there is none."""
    require_language(models.writer, spec.language)
    if spec.wish.theme:
        await screen(run, models, spec.wish.theme)
    found, gaps = await trend_search.scan(run)
    trends = shortlist([trend for trend in found if not blatant_override(trend.text)], spec)
    failed = [gap for gap in gaps if gap.failed]
    if not trends:
        raise NoTrends("No source of trends is in reach, so there are no ideas.", gaps)
    if failed and not await decisions.should_go_on(run, models, spec.wish, trends, failed):
        raise NoTrends("Too few trends are in reach for this request. Try again later.", gaps)
    ideas = await _IdeaPipeline(
        run, models, trend_search, spec, ConceptWriter(run, models, spec, trends)
    ).fill()
    complete = not failed and sum(not idea.best_so_far for idea in ideas) == spec.count
    return IdeaBatch(ideas=tuple(ideas), gaps=tuple(gaps), complete=complete)


@dataclass
class _IdeaPipeline:
    """Writes and examines ideas in rounds, until enough meet the request."""

    run: Run
    models: Models
    trend_search: TrendSearch
    spec: IdeaSpec
    writer: ConceptWriter
    kept: list[Idea] = field(default_factory=list)
    set_aside: list[Idea] = field(default_factory=list)
    to_cut: list[Idea] = field(default_factory=list)

    async def fill(self) -> list[Idea]:
        reason = f"{ROUNDS} rounds are the limit"
        try:
            for _ in range(ROUNDS):
                await self._round()
                if len(self.kept) == self.spec.count:
                    return self.kept
        except (ModelError, OverBudget) as error:
            if not (self.kept or self.set_aside):
                raise
            reason = str(error)
        ideas = self._best_so_far()
        await self.run.note("ideas/decision", decision=True, fork="stop", action="best_so_far", reason=reason)
        if not ideas:
            raise Insufficient("Today's trends gave no sound new idea. Name a theme, or try again tomorrow.")
        return ideas

    async def _round(self) -> None:
        to_cut, self.to_cut = self.to_cut, []
        concepts = [cut for idea in to_cut for cut in await self.writer.smaller(_concept_of(idea))]
        if wanted := self.spec.count - len(self.kept) - len(concepts):
            concepts += await self.writer.new(wanted)
        outcomes = await asyncio.gather(*map(self._examine_and_decide, concepts), return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, tuple):
                idea, disposition = outcome
                (self.kept if disposition == "keep" else self.set_aside).append(idea)
                self.to_cut += [idea] if disposition == "cut_scope" else []
        errors = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
        for error in errors:
            # One idea without an estimate is made up for in the next round.
            if len(errors) == len(outcomes) or not isinstance(error, ModelError):
                raise error

    async def _examine_and_decide(self, concept: Concept) -> tuple[Idea, decisions.Disposition] | None:
        idea = await examine(self.run, self.models, self.trend_search, concept, self.spec.language)
        return (
            (idea, await decisions.disposition_of(self.run, self.models, self.spec.wish, idea))
            if idea
            else None
        )

    def _best_so_far(self) -> list[Idea]:
        limit = self.spec.wish.difficulty

        def shortfalls(idea: Idea) -> int:
            return (idea.novelty.status is Existence.SIMILAR) + idea.estimate.effort.exceeds(limit)

        ideas, latest_first = list(self.kept), self.set_aside[::-1]
        # Among equals the latest wins, since it has had its scope cut or knew what to avoid.
        for idea in sorted(latest_first, key=shortfalls):
            if not idea.repeats(ideas):
                ideas.append(idea.model_copy(update={"best_so_far": True}))
        return ideas[: self.spec.count]


def _concept_of(idea: Idea) -> Concept:
    return Concept.model_validate(dict(idea))
