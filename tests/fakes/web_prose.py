"""Invented articles that are on a query's topic, the same for the same query and different for any other."""

import random
import re
from dataclasses import dataclass

from syllabot.text.sentences import terms

WORDS = {
    "place": "Lisbon Nairobi Osaka Quito Tallinn Perth Halifax Busan Ghent Cusco Bergen",
    "group": "teachers engineers nurses analysts students clerks farmers pilots editors surveyors chemists",
    "quality": "careful gradual shared written daily simple layered open strict visual early",
    "method": "review rehearsal checklist sampling comparison mapping logging pairing costing sorting audit",
    "outcome": "errors delays costs disputes omissions rework complaints waste confusion backlogs outages",
    "cause": "fatigue noise haste turnover crowding guesswork distraction secrecy drift clutter habit",
    "verb": "reduces limits exposes prevents shortens offsets contains reveals",
}
SHAPES = (
    "In {topic}, {quality} {method} {verb} {outcome} because it removes {cause} before work begins.",
    "A {year} study of {count} {group} in {place} found that {method} cut {outcome} by {share} percent.",
    "{Group} who practise {topic} rely on {quality} {method} when {cause} threatens to raise {outcome}.",
    "Without {quality} {method}, {cause} among {group} doubles {outcome} within {small} weeks.",
    "The {place} school of {topic} prefers {method} to {other} since {cause} makes {outcome} hard to see.",
    "{Quality} {method} takes {group} about {share} minutes, and it {verb} {outcome} for {small} months.",
    "When {cause} rises, {group} in {place} switch from {other} to {quality} {method}.",
    "Records kept in {place} since {year} link {cause} to {outcome} in {share} percent of {topic} projects.",
)


@dataclass(frozen=True)
class Story:
    title: str
    slug: str
    text: str


def stories(query: str, count: int = 11, seed: int = 0) -> list[Story]:
    """Each has 1,300 to 1,500 characters. Every service finds the same ones for a query."""
    words = list(dict.fromkeys(word for word in re.findall(r"\w+", query.lower()) if terms(word)))
    topic = " ".join(words[:8])[:70] or "study"
    return [_story(topic, random.Random(f"{seed}:{words}:{number}")) for number in range(count)]


def _story(topic, rng):
    shapes = [SHAPES[0], *rng.sample(SHAPES[1:], len(SHAPES) - 1)]
    text, written = "", 0
    while len(text) < 1300:
        gap = "" if not text else " " if written % 4 else "\n\n"
        text += gap + _sentence(shapes[written % len(shapes)], topic, rng)
        written += 1
    number = rng.randrange(10**5, 10**6)
    title = _sentence("{Topic}: {quality} {method}, report ", topic, rng) + str(number)
    return Story(title, f"report-{number}", text)


def _sentence(shape, topic, rng):
    words = {kind: rng.choice(choices.split()) for kind, choices in WORDS.items()} | {"topic": topic}
    return shape.format(
        **words,
        **{kind.capitalize(): word.capitalize() for kind, word in words.items()},
        other=rng.choice([method for method in WORDS["method"].split() if method != words["method"]]),
        year=rng.randrange(1995, 2026),
        count=rng.randrange(120, 990),
        share=rng.randrange(12, 80),
        small=rng.randrange(3, 10),
    )
