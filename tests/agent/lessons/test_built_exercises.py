"""What code builds or evens out for a small writer: derivatives, endings and options."""

import re

import pytest

from syllabot.agent.cards.steps import CardStep
from syllabot.agent.exercises import rules, short_options
from syllabot.agent.exercises.derivatives import drills
from syllabot.agent.exercises.kinds import KINDS, with_new_numbers
from syllabot.agent.exercises.material import Material
from syllabot.compute.evaluation import evaluate
from syllabot.compute.maths import expression_of
from syllabot.domain.articles import Article, Receipt, SourceKind
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.text.chunks import whole


def material(text):
    return Material(
        CardStep.on([whole(Article(title="Notes", url="", text=text, kind=SourceKind.DOCUMENT))]), None
    )


def is_slope_in_x(slope, function):
    slope, function, step = expression_of(slope.strip("$")), expression_of(function), 1e-6
    rise = evaluate(function, {"x": 1.3 + step, "y": 0.7}) - evaluate(function, {"x": 1.3 - step, "y": 0.7})
    return evaluate(slope, {"x": 1.3, "y": 0.7}) == pytest.approx(rise / (2 * step), rel=1e-5)


@pytest.mark.parametrize(
    "rule", ["power rule", "sum rule", "product rule", "chain rule", "partial derivative"]
)
async def test_only_the_key_of_a_drill_is_its_derivative_and_is_marked_right(rule):
    kind = KINDS[ExerciseKind.EXPRESSION]
    texts = (f"On day {seed} we differentiate by the {rule}." for seed in range(8))
    problems = [problem for text in texts for problem in kind.from_material(material(text))]

    assert len({problem.question for problem in problems}) > 5
    for problem in problems:
        function = re.search(r"\$(.+?)\$", problem.question)[1]
        exercise = Exercise(
            **problem._asdict(), answer=0, kind=kind.name, concept="", difficulty=2, receipt=Receipt.COMPUTED
        )
        marks = [await kind.marker.mark(exercise, option.strip("$")) for option in problem.options]
        assert [is_slope_in_x(option, function) for option in problem.options] == [True, False, False, False]
        assert [mark.is_right for mark in marks] == [True, False, False, False]
        assert rules.fault(exercise, "en") is None
        again = await with_new_numbers(exercise, seed=1)
        assert again.question != exercise.question
        assert is_slope_in_x(again.model_answer, re.search(r"\$(.+?)\$", again.question)[1])


def test_a_sentence_is_not_cut_inside_an_aside():
    sentence = "The sum of a matrix, obtained by adding all its entries, is one number."
    assert not list(KINDS[ExerciseKind.TEXT].from_material(material(sentence)))


def test_a_sentence_is_not_cut_inside_a_verb():
    sentence = "Oxygen is the most common element in the crust, making up almost half of its mass."
    assert not list(KINDS[ExerciseKind.TEXT].from_material(material(sentence)))


def test_the_rules_of_probability_bring_no_derivatives():
    assert not list(drills("The sum rule and the product rule give the chain rule of probability."))


@pytest.mark.parametrize(
    ("sentence", "key"),
    [
        ("The plague was less common in lands with little trade, such as Poland.", "little trade"),
        (
            "Variables in Rust are by default immutable, meaning their values stay put.",
            "their values stay put",
        ),
        ("The plague was less common in lands with little trade, such as Poland and Milan.", "little trade"),
        ("The new concept, which contrasted with fixed bandwidth, was met with little.", None),
        ("Images are represented as tensors with axes for height, width, and channel.", None),
        ("Each polygon is divided into triangles, and as their number grows, they thin.", None),
        ("The keywords of the language are all listed with their uses in Appendix A.", None),
    ],
)
def test_a_sentence_is_cut_before_the_phrase_that_makes_its_point(sentence, key):
    problems = KINDS[ExerciseKind.CHOICE].from_material(material(sentence))

    assert [problem.options for problem in problems] == ([(key,)] if key else [])


@pytest.mark.parametrize(
    ("question", "option", "left"),
    [
        ("By 1347 it came, possibly through …", "through the Red Sea", "the Red Sea"),
        ("It is layered. The skin protects us with …", "the skin protects us with mucus", "mucus"),
        ("The plague struck Egypt, causing …", "the plague in Egypt caused new trade", "new trade"),
        ("Rust is a static language, which means …", "Rust is a dynamic language, which means less", "less"),
        ("The plague struck Egypt, causing …", "floods that caused hunger", "floods that caused hunger"),
    ],
)
def test_an_ending_starts_where_its_sentence_stopped(question, option, left):
    assert short_options.ending_alone(option, question) == left


@pytest.mark.parametrize(
    ("question", "frame", "left"),
    [
        (
            "How did they detect the DNA in skeletons?",
            "They used {} to detect DNA in skeletons.",
            "They used {}",
        ),
        ("What does the Moon's pull cause?", "The Moon's pull causes {}", "{}"),
        (
            "How did they detect the DNA?",
            "They used {} to date the graves",
            "They used {} to date the graves",
        ),
        ("Why do rodents carry plague?", "Rodents carry plague because of {}", "because of {}"),
        ("How are composite numbers defined?", "Composite numbers are {}", "{}"),
        (
            "How does a vector's length differ from its order?",
            "A vector's length is {}, while its order is one",
            "A vector's length is {}, while its order is one",
        ),
        ("What does `let x = 5` bind?", "`let x = 5` binds {}", "{}"),
        ("What do constants represent?", "represent {}", "{}"),
        ("What follows `let mut x`?", "`let mut x = {}`", "`let mut x = {}`"),
    ],
)
def test_options_lose_the_questions_words_that_they_all_repeat(question, frame, left):
    answers = ["PCR tests", "radar", "a strong lens"]

    trimmed = short_options.without_shared_echo([frame.format(answer) for answer in answers], question)

    assert trimmed == [left.format(answer) for answer in answers]


@pytest.mark.parametrize(
    "key",
    [
        "Provides an immediate, but non-specific response",
        "It takes the ratio of the change in y to that in x",
        "A natural number over 1 with no divisors but 1 and itself",
        "Five has two divisors, while six has four of them",
        "The water of the oceans which faces the Moon",
    ],
)
def test_a_key_is_not_cut_where_the_rest_is_part_of_the_answer(key):
    assert short_options.cut_to_match(key, ["Provides a delayed, specific one"]) == key


@pytest.mark.parametrize(
    ("wrong", "left"),
    [
        ("By a farmer who caught it, not by traders", ["By a farmer who caught it"]),
        ("By the wind, which is not a carrier", ["By the wind"]),
        ("By Genoese traders is not the correct answer", []),
        ("By Genoese traders, and by their dogs", []),
        ("By Genoese traders, but not by ship", []),
        ("By traders, Genoese", []),
        ("By non-Genoese traders", ["By non-Genoese traders"]),
        ("by rats.", []),
    ],
)
def test_a_wrong_option_neither_owns_up_nor_repeats_another(wrong, left):
    step = material("Genoese traders brought the plague to the ports of Sicily.").step

    options = short_options.sifted("How did it come?", "By Genoese traders", ["By rats", wrong], step, "")

    assert options == ["By rats", *left]


def test_a_capital_does_not_tell_the_key():
    options = short_options.evened(
        "What do they do?", "Making fats", ["storing water", "mRNA repair", "`len` it"]
    )

    assert options == ("Making fats", "Storing water", "mRNA repair", "`len` it")


def test_two_questions_with_one_long_key_are_the_same_question():
    def asking(question, key):
        citation = material(question).step.cite_all()
        return Exercise(
            question=question,
            options=(key,),
            answer=0,
            reasons=("",),
            concept="",
            difficulty=1,
            citation=citation,
        )

    first = asking(
        "Variables are immutable, but you can change that by …", "adding `mut` in front of the name"
    )

    assert rules.repeats(first, asking("How is one made mutable?", "Add `mut` in front of the name"))
    assert not rules.repeats(first, asking("How is a constant made?", "Add `const` in front of the name"))

    tides = asking("What causes spring tides?", "The pull of the Sun and the Moon acting along one line")
    assert rules.repeats(tides, asking("When is the range largest?", "Sun and Moon pull along a single line"))
