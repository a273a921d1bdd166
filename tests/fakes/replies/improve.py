"""Judges and reviewers.

A judge knows the calibration pairs. Otherwise it likes the work with more stars (★), and between equals it
has a fixed, arbitrary taste, so that about half of all challengers win.
"""

import random
import re

from syllabot.agent.improvement.judge import CALIBRATION
from tests.fakes.providers import responder

_BETTER = {pair["better"] for pair in CALIBRATION}
_WORSE = {pair["worse"] for pair in CALIBRATION}
_ADVICE = [
    "Open with the one idea that the reader must keep, and only then give the details that support it.",
    "Follow each general statement with a concrete case, so the reader can test their understanding at once.",
    "Replace technical terms with everyday words wherever the meaning survives, and explain those that remain.",
    "Cut any sentence that repeats an earlier one in other words, because repetition hides what is new.",
    "Name the cause before its effect, so that the order of the sentences mirrors how things really happen.",
    "Set the right view against the mistake that beginners usually make, which shows why it matters.",
]


def works_before(call):
    return re.findall(r"<data>\n(.*?)\n</data>", call.user, re.DOTALL)


def preferring(call, merit):
    first, second = map(merit, works_before(call))
    better = "neither" if first == second else "1" if first > second else "2"
    return {"why": call.random.choice(_ADVICE), "better": better}


def is_calibration(call):
    return call.shape == "Preference" and not _BETTER.isdisjoint(works_before(call))


@responder("Preference")
def judge(call):
    def merit(work):
        taste = random.Random(f"{call.providers.seed} {work}").random()
        return (work in _BETTER) - (work in _WORSE), work.count("★"), taste

    return preferring(call, merit)


@responder("QualityReview")
def review(call):
    relevant = "Reference 1" in call.user
    return {"references_relevant": relevant, "gaps": call.random.sample(_ADVICE, 3), "expert_level": False}


@responder("Axes")
def axes(call):
    return {"axes": ["names the concept", "finds explanations", "no filler words"]}


@responder("Distilled")
def distilled(call):
    return {"advice": "Prefer the plain, direct wording of the correction."}


@responder("GuidePoints")
def guide(call):
    return {"advice": _ADVICE[:2]}
