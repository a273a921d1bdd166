"""What code chooses for a small writer's quiz: the key, the wrong options and their reasons."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syllabot.agent.exercises.writer import ExerciseWriter
from syllabot.agent.small import figures
from syllabot.agent.small.facts import Fact, plain_facts
from syllabot.agent.small.glossary import Glossary
from syllabot.agent.small.options import best_wrong
from syllabot.agent.small.phrases import spans_in, terms_in
from syllabot.agent.small.questions import GAP, Asked, agrees, question_fault, tries
from syllabot.domain.articles import Article, SourceKind
from syllabot.text.chunks import cut
from tests.agent.lessons.material import spec

LOOPS = """\
The 'while' statement repeats a block for as long as a test holds. Loops end early because a waiting \
reader has lost patience. A counter that only rises from zero is called monotonic. Programs of that sort \
were first written down in 1843 by a mathematician. Every value has a name, a type and a size.

# Leaving

The 'break' statement leaves the nearest loop at once. The 'continue' statement goes on with the next turn \
of it. The 'pass' statement does nothing at all, and stands where a block is needed. The 'in' operator \
asks whether a collection holds an item. Sorting a long table takes a good while on a slow machine.
"""
PADDING = "Nothing else is said on the matter in the pages that have come down to us. " * 5


def chunk_of(text):
    return cut(Article(title="Loops", url="", text=text, kind=SourceKind.DOCUMENT))[0]


CHUNK = chunk_of(LOOPS.replace("\n\n# ", f" {PADDING}\n\n# "))
GLOSSARY = Glossary(CHUNK)


def wrong_for(key, offered=(), question="Which is it?", glossary=GLOSSARY):
    return best_wrong(Asked(question, key, "loops"), offered, glossary)


def test_reasons_and_terms_are_asked_about_before_figures():
    attempts = tries(plain_facts(CHUNK), "loops", GLOSSARY)

    assert [(attempt.keys, attempt.asks_why) for attempt in attempts[:3]] == [
        (("a waiting reader has lost patience",), True),
        (("monotonic",), False),
        (("'while'",), False),
    ]
    assert ("1843",) in [attempt.keys for attempt in attempts if attempt.as_a_gap]


def test_no_key_is_one_item_of_a_list():
    fact = Fact(1, "Every value has a name, a type and a size.", "")

    assert not {"name", "type", "size"} & {key for it in tries([fact], "loops", GLOSSARY) for key in it.keys}


def test_a_key_is_a_whole_phrase_that_says_something():
    spans = list(spans_in("They had a big effect, being known for martial spirit and eventually for piety."))

    assert {"martial spirit", "piety"} <= set(spans)
    assert not [span for span in spans if span.endswith(("effect", "eventually", "known", "and"))]


async def test_wrong_options_are_the_articles_own_and_their_reasons_its_sentences(
    run, small_models, providers
):
    exercises = await ExerciseWriter(run, small_models, [CHUNK], spec(interest="loops")).fill()

    (exercise,) = (exercise for exercise in exercises if "'while'" in exercise.options)
    reasons = dict(zip(exercise.options, exercise.reasons, strict=True))
    assert set(reasons) == {"'while'", "'break'", "'continue'", "'pass'"}
    assert reasons["'break'"] == "“The 'break' statement leaves the nearest loop at once.”"
    # The learner sees the one sentence, and the verifier the next as well.
    assert exercise.citation.quote == exercise.explanation
    checks = [call.user for call in providers.calls if exercise.question in call.user and "A) " in call.user]
    assert checks and all("Loops end early" in check for check in checks)
    assert not [call for call in providers.calls_for("WrongOptions") if "'while'" in call.user]


async def test_a_question_that_its_writer_answers_otherwise_gives_way_to_a_gap(run, small_models, providers):
    for _ in range(30):
        providers.script({"answer": "walruses"}, when="ShortAnswer")

    exercises = await ExerciseWriter(run, small_models, [CHUNK], spec(interest="loops")).fill()

    assert exercises and all(GAP in exercise.question for exercise in exercises)


def test_a_key_that_only_stands_beside_the_answer_is_not_the_answer():
    fact, question = (
        Fact(1, "Cologne in Germany is the biggest city on the Rhine.", ""),
        "What is the biggest city?",
    )

    assert not agrees("Cologne in Germany", Asked(question, "Germany", "Rhine"), fact)
    assert agrees("the city of Cologne", Asked(question, "Cologne", "Rhine"), fact)


def test_a_name_is_a_key_only_as_a_whole():
    sentence = "Edward the Confessor appointed Ralph, who spoke Norman French."

    assert [term.text for term in terms_in(sentence)] == ["Edward the Confessor", "Norman French", "Ralph"]
    assert not {"Confessor", "French", "Edward"} & set(spans_in(sentence))
    barred = "They could not settle in New France, and sailed on."
    assert "France" not in [*spans_in(barred), *(term.text for term in terms_in(barred))]


def test_no_option_has_an_article_that_the_key_lacks():
    offered, plain = ["the first law of optics"], Glossary(chunk_of(PADDING))

    assert wrong_for("first law of motion", offered, glossary=plain) == ["first law of optics"]


async def test_a_reason_in_quotation_marks_is_checked_unless_the_article_says_it(run, models, providers):
    said, invented = "“The 'break' statement leaves the nearest loop at once.”", "“This is invented.”"
    right = {"text": "repeats a block", "reason": "The 'while' statement repeats a block."}
    wrong = [{"text": f"not {word} at all now", "reason": invented} for word in ("amber", "quartz", "tundra")]
    wrong[0]["reason"] = said
    draft = {"sentences": [1], "concept": "loops", "question": "What happens in a 'while'?", "difficulty": 2}
    providers.script(draft | {"right": right, "wrong": wrong}, when="ExerciseDraft")

    exercises = await ExerciseWriter(run, models, [CHUNK], spec(exercises=6)).fill()

    (exercise,) = (exercise for exercise in exercises if exercise.question == draft["question"])
    assert sorted(exercise.reasons) == ["", "", right["reason"], said]


def test_a_why_question_borrows_the_reasons_that_the_article_gives_for_other_things():
    text = f"{PADDING} Ships sank because their hulls had gone rotten. Mills closed because the wool was too dear."
    offered = ["it helps to lower the rent", "the river ran dry in summer"]

    wrong = wrong_for("it helps to cut costs", offered, "Why have mills closed?", Glossary(chunk_of(text)))

    assert wrong == ["their hulls had gone rotten", "the river ran dry in summer"]


def test_what_is_listed_with_a_key_stands_in_for_it():
    offered = ["its class", "its colour", "its age"]

    assert wrong_for("its type", offered) == ["its name", "its size", "its colour"]


def test_wrong_options_are_distinct_and_dressed_like_the_key():
    offered = ["goto", "for", "'if'", "def.", "'if'"]

    assert sorted(wrong_for("`for`", offered, glossary=Glossary(chunk_of(PADDING)))) == [
        "`def`",
        "`goto`",
        "`if`",
    ]


@pytest.mark.parametrize(
    ("key", "unfair"),
    [
        ("Saturn family rockets", "Saturn V rockets"),
        ("a flare", "a flare and a meteor"),
        ("tears and urine", "sweat and tears"),
        ("to hold data", "to store data"),
        ("'is'", "'is not'"),
        ("Oriental rat fleas", "Cat fleas, not a flea species"),
        ("King John", "King John's father"),
        ("left", "none of the above"),
        ("Lisbon", "a large port"),
        ("by fanning", "by sealingthewholehivewithwax"),
    ],
)
def test_an_option_that_may_be_true_or_is_out_of_place_is_left_out(key, unfair):
    assert wrong_for(key, [unfair], glossary=Glossary(chunk_of(PADDING))) == []


def test_names_that_only_begin_alike_are_fair():
    battles = ["Battle of Stamford Bridge", "Battle of Lewes"]

    assert wrong_for("Battle of Hastings", battles, glossary=Glossary(chunk_of(PADDING))) == battles


def test_an_option_that_the_article_makes_true_elsewhere_is_left_out():
    glossary = Glossary(chunk_of(f"{PADDING} Lice also carry the fever between towns. Ticks live on deer."))

    assert wrong_for("fleas", ["lice", "ticks"], "What carries the fever?", glossary) == ["ticks"]


@pytest.mark.parametrize(
    ("question", "key", "fault"),
    [
        ("How far was the herd cut?", "to 300", None),
        ("How many calves starved?", "300", "it asks about something else"),
        ("What cut the herd in the drought?", "drought", "the question gives away its key"),
        ("What are some causes of a cut herd?", "drought", "it has more answers than the source gives"),
        ("What cut this herd?", "drought", "it does not stand alone"),
    ],
)
def test_a_question_must_be_about_its_sentence(question, key, fault):
    fact = Fact(1, "The drought cut the herd from 900 to 300.", "")

    assert question_fault(Asked(question, key, "Elk"), fact, fact.text) == fault


def test_a_question_on_one_clause_does_not_take_its_key_from_another():
    fact = Fact(1, "Elk graze in the valleys, while wolves keep to the ridges.", "")

    assert question_fault(Asked("Where do elk graze?", "ridges", "Elk"), fact, fact.text)
    assert not question_fault(Asked("Where do elk graze?", "valleys", "Elk"), fact, fact.text)


@pytest.mark.parametrize("key", ["30–60%", "in 1343", "the 21st century", "450 million", "1,200 km", "2.5 m"])
def test_wrong_figures_are_written_like_the_key(key):
    wrong = figures.other_figures("How much?", key)

    assert len({key, *wrong}) == 4
    assert {figures.FIGURE.sub("N", option) for option in wrong} == {figures.FIGURE.sub("N", key)}


@settings(derandomize=True, max_examples=80)
@given(st.integers(0, 3000), st.integers(0, 60), st.sampled_from(["%", " km", ""]))
def test_no_wrong_figure_overlaps_the_key(low, width, unit):
    key = f"{low}–{low + width}{unit}" if width else f"{low}{unit}"

    wrong = figures.other_figures("How much?", key)

    assert key not in wrong and not any(figures.overlap(key, option) for option in wrong)


def test_the_key_is_as_often_the_least_figure_as_the_greatest():
    places = [
        sorted([key, *figures.other_figures("When?", key)]).index(key) for key in map(str, range(1300, 1700))
    ]

    assert all(70 < places.count(place) < 130 for place in range(4))
