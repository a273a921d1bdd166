"""Writes concepts. The writer cites trends and chapters by number, and code looks them up."""

import re
from collections.abc import Sequence

from more_itertools import interleave_longest, take
from pydantic import BaseModel, Field

from syllabot.agent import wording
from syllabot.agent.models import Models
from syllabot.agent.verify.contract import Statement
from syllabot.agent.verify.unsourced import adds_facts
from syllabot.domain.ideas import Concept, IdeaSpec, Lean, Trend
from syllabot.domain.limits import INTEREST_CHARACTERS
from syllabot.prompts import render
from syllabot.run import Run
from syllabot.text.links import has_link
from syllabot.text.ranking import KeywordIndex
from syllabot.text.sentences import terms

_TRENDS_SHOWN = 24
_TITLES_SHOWN = 20
_FIRST_SKILL = "Python"  # for a learner with no course
_FILLER = "program script project python use make create build simple new data problem"
_LONGEST_TITLE, _LONGEST_PITCH = 100, 500


class Sketch(BaseModel):
    """All that a small model is asked for."""

    title: str
    pitch: str


class Proposal(Sketch):
    keywords: str
    to_learn: str


class Citing(BaseModel):
    trends: list[int]
    chapter: int
    why_now: str


class ConceptDraft(Proposal, Citing):
    pass


class ConceptDrafts(BaseModel):
    ideas: list[ConceptDraft] = Field(min_length=1)


def shortlist(trends: Sequence[Trend], spec: IdeaSpec) -> list[Trend]:
    """Choose the trends that the writer is shown.

    Sources take turns, the side that the request leans to gets more places, and what suits the theme comes
    first.
    """
    wish = spec.wish
    cited = {trend.url for concept in spec.offered for trend in concept.trends}
    theme_scores = dict(zip(trends, KeywordIndex([t.text for t in trends]).scores(wish.theme), strict=True))
    sources = dict.fromkeys(trend.source for trend in trends)
    by_source = ([trend for trend in trends if trend.source == source] for source in sources)
    mixed = sorted(
        interleave_longest(*by_source), key=lambda trend: (-theme_scores[trend], trend.url in cited)
    )
    tech, culture = ([trend for trend in mixed if trend.lean is lean] for lean in Lean)
    if wish.lean is None:
        return take(_TRENDS_SHOWN, interleave_longest(tech, culture))
    more, less = (tech, culture) if wish.lean is Lean.TECHNOLOGY else (culture, tech)
    return take(_TRENDS_SHOWN, interleave_longest(more[0::3], more[1::3], more[2::3], less))


class ConceptWriter:
    """Writes concepts, and remembers them so that no round repeats an earlier one or an earlier day."""

    def __init__(self, run: Run, models: Models, spec: IdeaSpec, trends: Sequence[Trend]) -> None:
        self._run, self._models, self._spec, self._trends = run, models, spec, trends
        self._written = list(spec.offered)
        self._sketches = 0

    async def new(self, count: int) -> list[Concept]:
        """Up to `count` new concepts."""
        small = self._models.writer.profile.small_jobs
        concepts = []
        for draft in [await self._sketch() for _ in range(count)] if small else await self._draft(count):
            concept = self._resolve(draft)
            fault = "it was offered or tried before" if concept.repeats(self._written) else None
            if small and self._spec.language == "en" and _ignores_its_trend(concept):
                fault = "it has nothing to do with its trend"
            if await self._accept(concept, fault):
                self._written.append(concept)
                concepts.append(concept)
        return concepts[:count]

    async def smaller(self, concept: Concept) -> list[Concept]:
        """The same concept with its scope cut, unless the rewrite is unusable."""
        prompt = render("ideas/smaller", idea_spec=self._spec, concept=concept)
        proposal = await self._models.writer.ask(self._run, prompt, Proposal, max_tokens=300)
        cut = concept.model_copy(update=_tidied(proposal))
        repeated = "it was offered before" if cut.repeats(self._spec.offered) else None
        return [cut] if await self._accept(cut, repeated) else []

    async def _draft(self, count: int) -> list[ConceptDraft]:
        prompt = render(
            "ideas/concepts",
            idea_spec=self._spec,
            trends=self._trends,
            count=count,
            taken=[concept.title for concept in self._written[-_TITLES_SHOWN:]],
        )
        return (await self._models.writer.ask(self._run, prompt, ConceptDrafts, max_tokens=400 * count)).ideas

    async def _sketch(self) -> ConceptDraft:
        """Have a small model write one concept.

        It cannot choose or cite, so code gives it one trend and one chapter.
        """
        spec, studies = self._spec, self._spec.studies
        trend, chapter = self._sketches % len(self._trends), self._sketches % max(len(studies), 1)
        self._sketches += 1
        skill = str(studies[chapter]) if studies else _FIRST_SKILL
        prompt = render(
            "ideas/sketch",
            wish=spec.wish,
            language=spec.language,
            trend=self._trends[trend],
            skill=skill,
        )
        sketch = await self._models.writer.ask(self._run, prompt, Sketch, max_tokens=200)
        title = sketch.title.partition(": ")[0]
        in_english = title if spec.language == "en" else self._trends[trend].title
        words = [word for word in re.findall(r"\b[^\W\d]{2,}\b", in_english) if terms(word)]
        return ConceptDraft(
            trends=[trend + 1],
            chapter=chapter + 1,
            why_now="",
            title=title,
            pitch=sketch.pitch,
            keywords=" ".join(words[:3]),
            to_learn=skill[:INTEREST_CHARACTERS],
        )

    def _resolve(self, draft: ConceptDraft) -> Concept:
        trends = dict(enumerate(self._trends, 1))
        cited = dict.fromkeys(draft.trends) if trends.keys() >= set(draft.trends) else {}
        return Concept(
            trends=tuple(trends[number] for number in cited)[:3],
            practises=dict(enumerate(self._spec.studies, 1)).get(draft.chapter),
            why_now=wording.tidy(draft.why_now),
            **_tidied(draft),
        )

    async def _accept(self, concept: Concept, fault: str | None) -> bool:
        if fault := _fault(concept, self._spec) or fault:
            await self._run.note("ideas/rejected", ok=False, title=concept.title, fault=fault)
        return not fault


def _tidied(proposal: Proposal) -> dict[str, str]:
    return {name: wording.tidy(getattr(proposal, name)) for name in Proposal.model_fields}


def _ignores_its_trend(concept: Concept) -> bool:
    """Whether a concept shares no keyword with its trend.

    A small model may ignore the trend that it was given, which would make the citation false.
    """
    subject = set(terms(concept.trends[0].text)) - set(terms(_FILLER))
    return subject.isdisjoint(terms(f"{concept.title} {concept.pitch}"))


def _fault(concept: Concept, spec: IdeaSpec) -> str | None:
    rules = {
        "it cites no real trend": not concept.trends,
        "it practises no real chapter": bool(spec.studies) and not concept.practises,
        "a part of it is missing": not (concept.title and concept.keywords and concept.to_learn),
        "it holds a link": has_link(f"{concept.title} {concept.to_learn}"),
        "it is too long": len(concept.title) > _LONGEST_TITLE
        or len(concept.pitch) > _LONGEST_PITCH
        or len(concept.to_learn) > INTEREST_CHARACTERS,
    }
    broken = (fault for fault, is_broken in rules.items() if is_broken)
    return wording.fault(concept.pitch, spec.language) or next(broken, None)


async def checked_why_now(run: Run, models: Models, concept: Concept, language: str) -> str:
    """The one sentence of a concept that states facts, if its trends bear it out."""
    if wording.fault(concept.why_now, language):
        return ""
    statement = Statement(text=concept.why_now, evidence=_evidence(concept))
    [verdict] = await models.verifier.check_claims(run, [statement])
    return concept.why_now if verdict.accepted else ""


async def pitch_adds_facts(run: Run, models: Models, concept: Concept) -> bool:
    """Whether the pitch states a fact that its trends do not. A small model cannot tell, and is not asked."""
    pitch = f"{concept.title}\n{concept.pitch}"
    return not models.planner.profile.small_jobs and await adds_facts(
        run, models.planner, pitch, _evidence(concept)
    )


def _evidence(concept: Concept) -> str:
    return "\n".join(f"Popular now on {trend.source}: {trend.text}" for trend in concept.trends)
