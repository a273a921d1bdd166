"""A writer that builds its replies from the words of the prompt.

Replies are as long as a real model's, in the fields that the verifier then has to read. A quiz's difficulty
is the level that was asked for, and each wrong option starts with `WRONG`.
"""

import json
import re
from itertools import cycle, pairwise

from tests.fakes.providers import responder
from tests.fakes.providers_wire import tokens

CARD_TOKENS, EXAMPLE_TOKENS, QUIZ_TOKENS = 437, 150, 229
WRONG = "not "
_ODD_WORDS = [
    "amber",
    "walrus",
    "gazebo",
    "trombone",
    "quartz",
    "marzipan",
    "lichen",
    "zephyr",
    "tundra",
    "obelisk",
    "saffron",
    "gondola",
]


def level_asked(call):
    return int(re.search(r"Level (\d) of 5", call.user)[1])


def numbered_sentences(call):
    return {int(number): text for number, text in re.findall(r"^⟦(\d+)⟧ (.+)$", call.user, re.MULTILINE)}


def numbered_listings(call):
    """The language of each listing."""
    return {
        int(number): name for number, name in re.findall(r"^⟦(\d+)⟧\n`{3,}(\w*)", call.user, re.MULTILINE)
    }


def _said(call, text):
    """`text` in the language asked for, as far as its script goes."""
    korean = re.search(r"(?:Write|concepts) in Korean", f"{call.system}\n{call.user}")
    return " ".join(f"{word} 말" for word in text.split()) if korean else text


def _size(reply):
    return tokens(json.dumps(reply, ensure_ascii=False, separators=(",", ":")))


def _lengthen(call, reply, least, fields):
    """Repeat a field's own words, which its evidence supports, until the reply is long enough."""
    turns = cycle([(holder, key, cycle(holder[key].split())) for holder, key in fields])
    while _size(reply) < least:
        holder, key, words = next(turns)
        holder[key] += " " + next(words)
    return reply


def _prose(call):
    sentences = {n: text for n, text in numbered_sentences(call).items() if not text.startswith("Figure: ")}
    return sentences or {1: "Here is a listing."}


def _title(call, sentence):
    return _said(call, " ".join(sentence.split()[:6]))


@responder("LessonOutline")
def outline(call):
    """A step for each passage, or an even share of the sentences where there are too few."""
    sentences = _prose(call)
    count = int(re.search(r"steps: (\d+)", call.user)[1])
    ends = [int(end) for end in re.search(r"Passages end at (.*)\.", call.user)[1].split(", ")][:count]
    if len(ends) < count:
        ends = sorted({max(ends[-1] * share // count, 1) for share in range(1, count + 1)})
    steps = [
        {
            "title": _title(call, next((sentences[n] for n in sentences if n > before), "Listing")),
            "first": before + 1,
            "last": last,
            "example": position == 1 or any(before < n <= last for n in numbered_listings(call)),
        }
        for position, (before, last) in enumerate(pairwise([0, *ends]))
    ]
    opening = _said(call, "Last time you made a start. Today you will build on it.")
    return {
        "objective": _said(call, f"Explain how {' '.join(next(iter(sentences.values())).split()[:10])}"),
        "steps": steps,
        "skip_to": 0,
        "opening": opening if "Taught before" in call.user else "",
    }


@responder("ShortOutline")
def short_outline(call):
    title = _title(call, next(iter(_prose(call).values())))
    return {"title": title, "objective": f"Explain {title}"}


def _points(call, lengths):
    sentences = _prose(call)
    numbers = cycle(sentences)
    cited = [sorted({next(numbers) for _ in range(length)}) for length in lengths]
    return [{"sentences": c, "text": _said(call, " ".join(sentences[number] for number in c))} for c in cited]


def _paragraphs(call, lengths):
    return [{"sentences": p["sentences"], "kind": "fact", "text": p["text"]} for p in _points(call, lengths)]


@responder("CardDraft")
def card(call):
    """It teaches every sentence of a passage, and its first paragraph has the 50 words that are asked for."""
    left = max(min(len(_prose(call)), 16) - 3, 3)
    first, *rest = paragraphs = _paragraphs(call, (3, *((left + share) // 3 for share in range(3))))
    words = cycle(first["text"].split())
    while len(first["text"].split()) < 50:
        first["text"] += " " + next(words)
    if "asks for more" in call.user:
        for paragraph in paragraphs:
            paragraph["text"] += _said(call, f" {call.random.choice(_ODD_WORDS)}, in other words.")
    return _lengthen(
        call, {"paragraphs": paragraphs}, CARD_TOKENS, [(paragraph, "text") for paragraph in rest]
    )


@responder("DigestCardDraft")
def digest_card(call):
    main, why, *rest = points = _points(call, (3, 2, 2, 2, 1, 1))
    title = " ".join(main["text"].split()[:6])
    reply = {"title": title, "main": main, "why": why, "evidence": rest[:2], "takeaways": rest[2:]}
    return _lengthen(call, reply, CARD_TOKENS, [(point, "text") for point in points])


@responder("CardRepairs")
def repairs(call):
    """Each is as long as its share of a card."""
    claims = _paragraphs(call, (2,) * call.user.count("Rejected: "))
    return _lengthen(call, {"claims": claims}, CARD_TOKENS * len(claims) // 4, [(c, "text") for c in claims])


def _sum(call):
    first, second = call.random.sample(range(11, 60), 2)
    return first, second, first + second


@responder("ExampleDraft")
def example(call):
    """The author's listing if there is one, a program for Python, and otherwise a sum or an invented case."""
    number, sentence = next(iter(_prose(call).items()))
    first, second, total = _sum(call)
    reply = {"kind": "invented", "sentences": [number], "text": "", "language": "", "code": ""}
    if (listings := numbered_listings(call)) and "Already shown" not in call.user:
        listing, language = next(iter(listings.items()))
        reply |= {"kind": "listing", "sentences": [number, listing], "language": language}
        reply["text"] = _said(call, "For example, take this listing.")
    elif re.search(r"Subject: .*python", call.user, re.IGNORECASE):
        code = f"total = {first}\ntotal = total + {second}\nprint(total)"
        reply |= {"kind": "program", "language": "python", "code": code}
        reply["text"] = _said(call, "For example, this keeps a total.")
    elif "$" in call.user.partition("</data>")[0] or call.random.random() < 0.5:
        words = _said(call, "Suppose that you count twice.")
        reply |= {"kind": "working", "text": f"{words}\n\n- ${first} + {second} = {total}$"}
    else:
        reply["text"] = _said(call, f"Suppose that a friend tries it at home. {sentence}")
    reply["notice"] = _said(call, sentence)
    return _lengthen(call, reply, EXAMPLE_TOKENS, [(reply, "notice")])


def _question(call, sentences):
    """A question whose key has words of the sentences, and whose wrong options have none."""
    words = list(dict.fromkeys(re.findall(r"[^\W\d_]{2,}", sentences)))
    telling = sorted(words, key=len, reverse=True)[:8]
    key = _said(call, " ".join(call.random.sample(telling, min(len(telling), 3))))

    def wrong():
        odd = _said(call, " ".join(call.random.sample(_ODD_WORDS, len(_ODD_WORDS))))
        return (WRONG + odd)[: max(len(key), 16) + call.random.randint(-4, 4)].strip()

    hints = [word for word in words if word.lower() not in key.lower()] + call.random.sample(_ODD_WORDS, 3)
    question = f"Which words belong with {', '.join(call.random.sample(hints, min(len(hints), 9)))}?"
    return {
        "question": _said(call, question),
        "working": "",
        "right": key,
        "wrong": [wrong(), wrong(), wrong()],
    }


def _problem(call, question, working=""):
    first, second, total = _sum(call)
    wrong = [f"{WRONG}{word}" for word in call.random.sample(_ODD_WORDS, 3)]
    numbers = {"first": first, "second": second, "total": total}
    question, working = question.format(**numbers), working.format(**numbers)
    return {"question": question, "working": working, "right": str(total), "wrong": wrong}


def _program_task(call):
    """A function to mend. Only the right one has no comment."""
    first, second, total = _sum(call)
    name = f"add_{call.random.choice(_ODD_WORDS)}"
    program = f"def {name}(n):\n    return n {{}} {second}".format
    task = _said(call, f"Mend this so that it adds {second} to its argument.")
    return {
        "question": f"{task}\n\n```python\n{program('-')}\n```",
        "working": f"assert {name}({first}) == {total}\nassert {name}(0) == {second}",
        "right": program("+"),
        "wrong": [f"{program(sign)}  # {WRONG}it" for sign in ("*", "//", "%")],
    }


def _expansion(call):
    first, second, total = _sum(call)
    key = f"x^2 + {total}x + {first * second}"
    return {
        "question": _said(call, "Expand") + f" $(x+{first})(x+{second})$.",
        "working": f"$(x+{first})(x+{second}) = {key}$",
        "right": f"${key}$",
        "wrong": [f"{WRONG}$x^2 + {number}x + {total}$" for number in (first, second, first * second)],
    }


def _events(call, sentences):
    """Three sentences that open with a year, as steps. None if there are not so many."""
    dated = sorted(re.findall(r"^In (\d{4}),? (.*)", "\n".join(sentences.values()), re.MULTILINE))[:3]
    asked = {"question": _said(call, "In what order did these happen?"), "right": "", "wrong": [""] * 3}
    return asked | {"working": "\n".join(_said(call, event) for _, event in dated)} if dated[2:] else None


@responder("ExerciseDraft")
@responder("CalculationDraft")
def exercise(call):
    """Of the kind that is asked for, as far as the source allows."""
    sentences = _prose(call)
    focus = int(re.search(r"start from sentence (\d+)", call.user)[1])
    cited = [number for number in (focus, focus + 1) if number in sentences] or list(sentences)[:1]
    angle = call.user.rpartition("If it allows,")[2].partition("\n")[0]
    text = " ".join(sentences[number] for number in cited)
    if "What does this print?" in angle:
        program = "```python\nn = {first}\nn = n + {second}\nprint(n)\n```"
        kind, asked = "output", _problem(call, f"{_said(call, 'What does this print?')}\n\n{program}")
    elif "a task in Python" in angle:
        kind, asked = "apply", _program_task(call)
    elif "a calculation" in angle:
        question = _said(call, "Suppose you count {first} and then {second} more. How many is that?")
        kind, asked = "calculation", _problem(call, question, "{first} + {second} = {total}")
    elif "a short expression" in angle:
        kind, asked = "calculation", _expansion(call)
    elif "the order of" in angle and (asked := _events(call, sentences)):
        kind, cited = "why", list(sentences)
    else:
        kind, asked = "why", _question(call, text)
        if "one gap" in angle and len(asked["right"].split()) <= 3:
            asked["question"] = asked["question"].replace("Which words", "The words ____").replace("?", ".")
    opening = text.split()[:20]
    reasons = [_said(call, " ".join(opening[: max(len(opening) - position, 1)])) for position in range(4)]
    reply = {"kind": kind, "sentences": cited, **asked, "reasons": reasons}
    reply |= {"concept": _said(call, max(opening, key=len).lower()), "difficulty": level_asked(call)}
    if call.shape == "CalculationDraft":
        reply["free"] = re.findall(r"\d\d", asked["question"])
    return _lengthen(call, reply, QUIZ_TOKENS, [(reasons, position) for position in range(4)])


@responder("ShortQuestion")
def short_question(call):
    asked = _question(call, re.findall(r"Fact: (.*?)</data>", call.user, re.DOTALL)[-1])
    return {field: asked[field] for field in ("question", "right")}


@responder("WrongAnswers")
def wrong_answers(call):
    length = len(re.findall(r"Right answer: (.*)", call.user)[-1])
    return {
        "wrong": [
            (WRONG + " ".join(call.random.sample(_ODD_WORDS, 12)))[: length + n].strip() for n in (2, 4, 6)
        ]
    }


def is_short_card(call):
    return call.shape is None and "Teach a learner the main points" in call.user


def is_program(call):
    return call.shape is None and "Write a new Python program" in call.user


@responder(phrase="You write one short lesson")
def plain_text(call):
    """A small writer's explanation, analogy or program."""
    if is_program(call):
        first, second, _ = _sum(call)
        return f'```python\nprint({first} + {second})\nprint("{call.random.choice(_ODD_WORDS)}")\n```'
    if 'Start with "Imagine"' in call.user:
        return "Imagine that you try it at home."
    sentences = list(_prose(call).values())
    return " ".join(sentences[:4] if is_short_card(call) else sentences[4:7])


@responder("NextQuery")
def next_query(call):
    subject, concepts = (re.search(rf"{label}: (.*)", call.user)[1] for label in ("Subject", "Concepts"))
    if "Query tried" in call.user:
        return {"action": "widen", "query": subject[:120]}
    return {"action": "narrow", "query": f"{subject} {concepts.split(', ')[-1]}"[:120]}


@responder("Advice")
def advice(call):
    return {
        "went_badly": re.search(r"Today: (.*?) \{", call.user)[1],
        "try_next": "Search for one named concept at a time, and keep each key close to its cited sentences.",
    }
