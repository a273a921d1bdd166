"""The same pipeline, with the smaller jobs that an embedded writer gets."""

from dataclasses import replace

import pytest

from syllabot.agent.cards.claims import card_text
from syllabot.agent.courses.plan import plan_course
from syllabot.agent.exercises.programs import untaught
from syllabot.agent.exercises.rules import literal
from syllabot.agent.lessons.make import make_lesson
from syllabot.agent.models import load_models
from syllabot.agent.verify.embedded import EmbeddedVerifier
from syllabot.compute.python import run_python
from syllabot.domain.articles import Article, Receipt, SourceKind
from syllabot.domain.courses import Chapter
from syllabot.domain.errors import UnsupportedLanguage
from syllabot.domain.exercises import ExerciseKind
from syllabot.domain.lessons import ExampleKind, LessonSpec
from syllabot.settings.models import ModelSettings
from syllabot.sources.python_primer import PythonPrimer
from syllabot.text.blocks import blocks
from syllabot.text.chunks import cut
from tests.agent.lessons.material import Shelf, articles, long_article, spec
from tests.fakes.entailment import RULED_OUT, Scripted
from tests.fakes.replies.lesson import is_program, is_short_card

WITH_A_REASON = "Pilots avoid the thin water near the bar because a gale may drive them on it. " * 5


async def first_python_lesson(run, models):
    sources = [PythonPrimer()]
    first = (await plan_course(run, models, sources, "Python", "en")).chapters[0]
    return await make_lesson(
        run, models, sources, LessonSpec(interest="Python", chapter=first, level=first.level)
    )


def flat_text():
    """It gives no reason, date or term, so code can build no exercise on it."""
    text = "Tides tables and logging remove fatigue before work begins for nurses. " * 8
    return Shelf(articles(count=1, text=text))


async def test_a_small_writer_makes_one_card_and_three_quizzes_about_what_the_card_says(run, small_models):
    lesson = await make_lesson(run, small_models, [Shelf(articles())], spec())

    (card,) = lesson.cards
    assert len(lesson.exercises) == 3 and lesson.complete and lesson.objective
    assert card.examples[0].text in lesson.articles[0].text
    assert all(
        exercise.explanation in card_text(card) and exercise.card == 0 for exercise in lesson.exercises
    )


async def test_the_author_speaks_where_a_small_writer_strays(run, small_models, providers):
    first, second = "Tides tables mark the shoals.", "Pilots avoid thin water whenever a gale is forecast."
    shelf = Shelf(articles(count=1, text=f"{first} {second} {articles(count=1)[0].text[:900]}"))
    providers.script(f"{first} Pilots avoid invented water in a gale.", when=is_short_card)

    (card,) = (await make_lesson(run, small_models, [shelf], spec(exercises=0))).cards

    assert [(claim.text, claim.quoted) for claim in card.claims] == [(first, False), (second, True)]


async def test_text_that_a_small_writer_can_make_nothing_of_does_not_end_the_chapter(
    run, small_models, providers
):
    providers.script("Quite invented.", when=is_short_card)
    article = long_article(["tides"] * 3, kind=SourceKind.DOCUMENT)
    chapter = Chapter(title="Tides", material=tuple(chunk.id for chunk in cut(article)))

    lesson = await make_lesson(
        run, small_models, [Shelf([article], remote=False)], spec(chapter=chapter, exercises=0)
    )

    assert lesson.cards[0].source.section == "Section 2"
    assert [chunk.is_in(lesson.fingerprints) for chunk in cut(article)] == [True, True, False]


def test_what_a_session_shows_counts_as_taught_and_no_more():
    session = ">>> for word in ['cat']:\n...     print(len(word))"

    assert not untaught("for n in 'ab':\n    print(len(n))", session, session)
    assert untaught("if True:\n    print('a'.upper())", session, session) == {"If", "upper"}


async def test_a_key_that_runs_on_is_cut_to_the_length_of_the_others(run, small_models, providers):
    right = "Logging removes fatigue before work begins, and so it limits outages for nurses"
    wrong = ["not amber walrus gazebo trombone quartz lichen", "not zephyr", "not tundra"]
    providers.script({"question": "Why does it help?", "right": right}, when="ShortQuestion")
    providers.script({"wrong": wrong}, when="WrongAnswers")

    (exercise,) = (await make_lesson(run, small_models, [flat_text()], spec(exercises=1))).exercises

    assert exercise.options[exercise.answer] == "Logging removes fatigue before work begins"


async def test_a_key_that_cannot_be_cut_gets_longer_options_at_a_second_try(run, small_models, providers):
    reply = {"question": "What does it touch?", "right": "logging, fatigue, and outages"}
    providers.script(reply, when="ShortQuestion")
    providers.script({"wrong": ["not a", "not bb", "not ccc"]}, when="WrongAnswers")

    (exercise,) = (await make_lesson(run, small_models, [flat_text()], spec(exercises=1))).exercises

    assert exercise.model_answer == reply["right"] != max(exercise.options, key=len)
    assert len(providers.calls_for("WrongAnswers")) == 2


def given(text):
    """A document and the spec of a lesson on all of it."""
    article = Article(title="Notes", url="", text=text, kind=SourceKind.DOCUMENT)
    chapter = Chapter(title="Notes", material=tuple(chunk.id for chunk in cut(article)))
    return [Shelf([article], remote=False)], spec(chapter=chapter)


ANNOUNCEMENT = (
    "This chapter covers the ideas that every pilot needs. None of them is new. "
    "We’ll discuss each of them in the setting of a small harbour, with its own customs.\n\n"
    "You’ll learn about tables, shoals and gales. Learning them early gives a strong core to start from.\n\n"
)


@pytest.mark.parametrize("heading", ["", "## Tables\n\n"])
async def test_what_only_announces_a_chapter_is_passed_over(run, small_models, heading):
    sources, wanted = given(f"## Start\n\n{ANNOUNCEMENT}{heading}{articles(count=1)[0].text[:700]}")

    lesson = await make_lesson(run, small_models, sources, wanted)

    assert "pilot" not in card_text(lesson.cards[0]) and "strong core" not in card_text(lesson.cards[0])
    assert cut(sources[0].holds[0])[0].is_in(lesson.fingerprints)


RULES = r"""A derivative gives the slope of a function at each of its points. It is found by a few rules, in turn.

```python
def f(x):
    return 3 * x ** 2
```

The power rule gives the derivative of any power:

$$\frac{d}{dx} x^n = n x^{n-1},$$

where $n$ is any number but zero. Terms are taken one by one, by the sum rule

$$\frac{d}{dx} [f(x) + g(x)] = f'(x) + g'(x).$$
"""


async def test_a_card_on_rules_shows_each_formula_and_its_quiz_applies_them(run, small_models):
    lesson = await make_lesson(run, small_models, *given(RULES))

    power, adding = (example.text for example in lesson.cards[0].examples)
    assert power.startswith("The power rule") and power.endswith("but zero.") and "g'(x)" in adding
    assert [exercise.kind for exercise in lesson.exercises].count(ExerciseKind.EXPRESSION) == 2


async def test_a_listing_that_cannot_be_run_comes_with_the_output_that_its_author_shows(run, small_models):
    lead = "Without `mut` it gives this:"
    listing = f"```rust\nlet mut x = 5;\nx = 6;\n```\n\n{lead}\n\n```console\nerror: cannot assign twice\n```"

    lesson = await make_lesson(run, small_models, *given(f"{articles(count=1)[0].text[:500]}\n\n{listing}"))

    assert [(one.text, one.language) for one in lesson.cards[0].examples] == [("", "rust"), (lead, "console")]


async def test_a_programs_output_alone_makes_no_lesson(run, small_models):
    output = "The error says so:\n\n```console\n" + "error: mismatched types in the line above\n" * 20 + "```"

    lesson = await make_lesson(
        run, small_models, *given(f"{output}\n\n## Tables\n\n{articles(count=1)[0].text[:900]}")
    )

    assert lesson.cards[0].source.section == "Tables" and "mismatched" not in lesson.cards[0].source.quote


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("How do we keep these tables?", "In a dry drawer"),
        ("What do tables remove before work begins?", "They remove it before work"),
        ("Which type must logging have?", "`u32`"),
        ("How did the tables reach Antioch?", "They reached Antioch in 1348"),
    ],
)
async def test_a_question_that_needs_its_card_or_holds_its_key_is_not_asked(
    run, small_models, providers, question, right
):
    providers.script({"question": question, "right": right}, when="ShortQuestion")

    lesson = await make_lesson(run, small_models, [flat_text()], spec(exercises=1))

    assert question not in [exercise.question for exercise in lesson.exercises]
    assert any(
        step.detail["draft"][0] == question for step in run.steps if step.step == "lesson/quiz-rejected"
    )


async def test_a_question_whose_key_is_a_purpose_asks_why(run, small_models, providers):
    reply = {"question": "How do nurses keep tables?", "right": "To remove fatigue"}
    providers.script(reply, when="ShortQuestion")

    (exercise,) = (await make_lesson(run, small_models, [flat_text()], spec(exercises=1))).exercises

    assert exercise.question == "Why do nurses keep tables?"


async def test_two_questions_that_differ_by_a_word_are_not_both_asked(run, small_models, providers):
    keys = {"Crimea": "Logging removes fatigue", "Europe": "Tables for nurses"}
    asking = "How did the plague spread from Central Asia to {}?"
    replies = [{"question": asking.format(place), "right": key} for place, key in keys.items()]
    providers.script(*replies, when="ShortQuestion")
    text = " ".join(
        f"Tides tables and logging remove fatigue before {work} begins for nurses." for work in "ABCD"
    )

    lesson = await make_lesson(run, small_models, *given(text))

    assert sum("plague" in exercise.question for exercise in lesson.exercises) == 1


@pytest.mark.parametrize(
    ("false_words", "offered"),
    [
        (["walrus", "gazebo"], ["the walrus sleeps under the keel", "a gazebo stands there"]),
        (["walrus"], None),
    ],
)
@pytest.mark.parametrize("storms", [0.99, 0.01], ids=["supported", "neither supported nor ruled out"])
async def test_an_option_that_may_be_true_is_left_out_while_two_wrong_ones_remain(
    run, small_models, providers, false_words, offered, storms
):
    wrong = ["the walrus sleeps under the keel", "a gazebo stands there", "storms are a danger"]
    providers.script({"wrong": wrong}, {"wrong": wrong}, when="WrongAnswers")
    model = Scripted("english", **dict.fromkeys(false_words, RULED_OUT), **{"danger": storms, " ": 0.99})
    models = replace(small_models, verifier=EmbeddedVerifier(model, model))

    lesson = await make_lesson(run, models, *given(WITH_A_REASON))

    asked = [(one.kind, set(one.options)) for one in lesson.exercises if one.question.endswith("because …")]
    kind = ExerciseKind.CHOICE if storms == 0.99 else ExerciseKind.TEXT
    assert asked == ([(kind, {"a gale may drive them on it", *offered})] if offered else [])


async def test_a_sentence_whose_question_failed_is_asked_about_more_plainly(run, small_models, providers):
    first = {"question": "How do we keep these tables?", "right": "In a dry drawer"}
    second = {"question": "What do tables and logging remove?", "right": "Fatigue"}
    providers.script(first, second, when="ShortQuestion")

    lesson = await make_lesson(run, small_models, [flat_text()], spec(exercises=1))

    assert [exercise.question for exercise in lesson.exercises] == [second["question"]]


async def test_a_sentence_that_only_names_the_cards_subjects_is_no_example(run, small_models, providers):
    told = "The tide rises because the Moon pulls the water of the Earth along its orbit."
    providers.script(told, when=is_short_card)
    text = f"{told} The water follows the Moon while the Earth turns. {articles(count=1)[0].text[:300]}."

    (card,) = (await make_lesson(run, small_models, *given(text))).cards

    assert card.examples and not any("Earth turns" in example.text for example in card.examples)


async def test_a_small_writers_title_and_aim_are_worded_for_the_learner(run, small_models, providers):
    outline = {
        "title": "Notes: Thin Water Near the Bar",
        "objective": "Students will be able to avoid the bar.",
    }
    providers.script(outline, when="ShortOutline")

    lesson = await make_lesson(run, small_models, *given(WITH_A_REASON))

    assert (lesson.cards[0].heading, lesson.objective) == ("Thin Water Near the Bar", "Avoid the bar")


async def test_a_card_that_is_named_by_its_first_words_has_no_heading(run, small_models, providers):
    providers.script({"title": "The gale of 1999", "objective": "Avoid the bar"}, when="ShortOutline")

    (card,) = (await make_lesson(run, small_models, *given(WITH_A_REASON))).cards

    assert card.title.endswith("…") and not card.heading


PILOTS = "Pilots at this port avoid thin water whenever a gale is forecast."
NURSES = "Logging removes fatigue before work begins for nurses at sea."


async def test_each_question_is_written_from_one_sentence_which_explains_it(run, small_models, providers):
    providers.script(f"{PILOTS} {NURSES}", when=is_short_card)

    lesson = await make_lesson(run, small_models, *given(f"{PILOTS} {NURSES} " * 4))

    shown = [(PILOTS in call.user, NURSES in call.user) for call in providers.calls_for("ShortQuestion")]
    assert set(shown) == {(True, False), (False, True)}
    assert {exercise.explanation for exercise in lesson.exercises} == {PILOTS, NURSES}


async def test_a_reply_that_is_not_read_to_its_end_is_no_failure(run, small_models, providers):
    providers.script(
        " ".join(f"Pilots avoid thin water {'very ' * n}often." for n in range(9)), when=is_short_card
    )

    await make_lesson(run, small_models, *given(f"{PILOTS} {NURSES} " * 4))

    assert {step.ok for step in run.steps if step.step == "lesson/card"} == {True}


async def test_an_author_does_not_say_what_a_small_writer_goes_on_to_say(run, small_models, providers):
    providers.script(f"Pilots avoid invented thin water in 1999. {PILOTS} {NURSES}", when=is_short_card)

    (card,) = (await make_lesson(run, small_models, *given(f"{PILOTS} {NURSES} {ANNOUNCEMENT * 2}"))).cards

    assert [claim.text for claim in card.claims] == [f"{PILOTS} {NURSES}"]


async def test_an_author_does_not_speak_for_a_small_writer_in_words_that_point_back(
    run, small_models, providers
):
    first = "Pilots avoid thin water whenever a gale is forecast."
    second = "Whether or not this hypothesis holds, war and famine made the shoals deadly."
    providers.script(f"{first} War and famine made invented shoals deadly.", when=is_short_card)
    sources, wanted = given(f"{first} {articles(count=1)[0].text[:400]}. {second}")

    (card,) = (await make_lesson(run, small_models, sources, wanted)).cards

    assert [claim.text for claim in card.claims] == [first]


async def test_endings_that_are_copied_from_the_prompt_are_not_offered(run, small_models, providers):
    copied = ["the sound warns off hungry wasps", "not a gazebo", "not a walrus that sleeps on it"]
    providers.script({"wrong": copied}, when="WrongAnswers")

    lesson = await make_lesson(run, small_models, *given(WITH_A_REASON))

    offered = {option for exercise in lesson.exercises for option in exercise.options}
    assert offered.intersection(copied) == set(copied[1:])


async def test_a_text_with_no_example_of_its_own_gets_an_analogy(run, small_models):
    text = "Tides tables mark the shoals. Pilots avoid thin water whenever a gale is forecast. " * 4
    text += "\n\nThe rest was told in Chapter 2, under Neap Water."

    lesson = await make_lesson(run, small_models, [Shelf(articles(count=1, text=text))], spec(exercises=0))

    (example,) = lesson.cards[0].examples
    assert example.kind is ExampleKind.ILLUSTRATION and example.text.startswith("Imagine")


async def test_a_beginners_first_python_lesson_has_a_program_that_was_run(run, small_models):
    lesson = await first_python_lesson(run, small_models)

    (example,) = lesson.cards[0].examples
    assert (example.kind, example.output) == (ExampleKind.PROGRAM, "Hello, world!")
    programs = [exercise for exercise in lesson.exercises if exercise.receipt is Receipt.COMPUTED]
    assert lesson.complete and len(programs) >= 2
    assert programs[1].question.startswith("Which program prints")
    for exercise in programs[:1]:
        printed = await run_python(list(blocks(exercise.question))[1].content)
        assert literal(exercise.options[exercise.answer]) == printed.screen and all(exercise.reasons)


async def test_a_program_that_uses_what_the_card_did_not_teach_is_not_asked(run, small_models, providers):
    providers.script("print(len('tide'))", "for n in 1, 2:\n print(n)", when=is_program)

    lesson = await first_python_lesson(run, small_models)

    assert not any(
        "len(" in exercise.question or "for n" in exercise.question for exercise in lesson.exercises
    )


async def test_a_small_writer_says_that_it_cannot_teach_from_korean_text(run, small_models):
    text = "조석은 달의 인력 때문에 하루 두 번 일어난다. " * 20
    korean = Article(title="tides tables", url="", text=text, kind=SourceKind.WEB)

    with pytest.raises(UnsupportedLanguage, match="English"):
        await make_lesson(run, small_models, [Shelf([korean])], spec())


@pytest.mark.real
@pytest.mark.timeout(1200)
async def test_the_embedded_models_teach_python_with_no_network(run):
    models = load_models(ModelSettings())
    try:
        lesson = await first_python_lesson(run, models)
    finally:
        await models.aclose()

    assert lesson.cards[0].examples[0].output == "Hello, world!" and len(lesson.exercises) >= 2
