"""Replies as long as a real model's. A project whose description says "twin" is judged the same as the idea."""

import re

from tests.fakes.providers import responder

LETTERS, SYLLABLES = "abcdefghijklmnopqrstuvwxyz", "가나다라마바사아자차카타파하고노도로모보소오조초"


def _words(call, alphabet, count):
    """Made up, so that no two ideas are alike by chance."""
    return ["".join(call.random.choices(alphabet, k=6)) for _ in range(count)]


def _is_korean(call):
    return "Korean" in call.system


@responder("Sketch")
def sketch(call):
    return {part: text for part, text in proposal(call).items() if part in ("title", "pitch")}


@responder("Proposal")
def proposal(call):
    words = _words(call, SYLLABLES if _is_korean(call) else LETTERS, 12)
    listed = ", ".join(words[3:])
    subject = re.search(r"Subject:\n<data>\n(\S+ \S+)|$", call.user)[1] or "this week's"
    pitch = f"A page that turns {subject} figures into {listed}, for fans who want them at a glance."
    return {
        "pitch": f"{listed} 자료를 한눈에 보여 주는 페이지예요." if _is_korean(call) else pitch,
        "title": " ".join(words[:3]).title(),
        "keywords": " ".join(_words(call, LETTERS, 3)),
        "to_learn": "자료 시각화" if _is_korean(call) else "data visualisation for the web",
    }


@responder("ConceptDrafts")
def concepts(call):
    count = int(re.search(r"Number of ideas: (\d+)", call.user)[1])
    trends = len(re.findall(r"^\[\d+\] \(", call.user, re.MULTILINE))
    why_now = "Both subjects are drawing a great many readers and builders at the moment."
    citing = {
        "chapter": int("Chapters:" in call.user),
        "why_now": "두 주제 모두 요즘 인기가 많아요." if _is_korean(call) else why_now,
    }
    cited = ([2 * n % trends + 1, (2 * n + 1) % trends + 1] for n in range(count))
    return {"ideas": [{"trends": numbers, **citing, **proposal(call)} for numbers in cited]}


@responder("Comparison")
def comparison(call):
    twins = [int(number) for number in re.findall(r"^\[(\d+)\] .*twin", call.user, re.MULTILINE)]
    difference = "The closest is a general toolkit, while this is a finished page about one live event."
    return {
        "nearest": twins or [1, 2],
        "difference": "기존 것은 범용 도구예요." if _is_korean(call) else difference,
        "same": bool(twins),
    }


def estimate(effort):
    return {
        "language": "Python",
        "libraries": ["SQLite", "FastAPI", "Chart.js"],
        "steps": [
            "Download one day of the figures and load them into a single table.",
            "Write the query that ranks them, and check it against a known result.",
            "Draw the ranking on one page that refreshes itself every hour.",
        ],
        "risk": "The figures may be published late or in a form that changes from day to day.",
        "effort": effort,
    }


@responder("Feasibility")
def feasibility(call):
    return estimate("weekend")


@responder("SourcesDecision")
def go_on(call):
    return {"reason": "Enough trends are left on both sides.", "action": "go_on"}


@responder("SimilarDecision")
def generate_again(call):
    return {"reason": "It would be a copy.", "action": "generate_again"}


@responder("EffortDecision")
def cut_scope(call):
    return {"reason": "Its core is still worth building.", "action": "cut_scope"}
