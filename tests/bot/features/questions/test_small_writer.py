"""Answers with a small writer. Keyword overlap stands in for the cross-encoders."""

import asyncio

import pytest

from syllabot.models.profile import Profile
from syllabot.text.sentences import terms
from tests.bot.features.questions.material import SPRING, TIDES, quota_used
from tests.fakes.providers import HANG, Fault

BRIEFLY = "short, full sentences"


@pytest.fixture
async def ada(school, give, tutor):
    async def relevance(run, question, texts, *, english):
        asked = set(terms(question))
        return [10 * len(asked & set(terms(text))) / len(asked) - 6 for text in texts]

    async def answerability(run, question, text):
        return -9 if "never" in question else 9

    tutor.models.writer.profile = tutor.models.planner.profile = Profile(4096, small_jobs=True)
    tutor.library.reranker.relevance, tutor.library.reranker.answerability = relevance, answerability
    person = school.person()
    await give(
        person, TIDES + " It was installed in 1806. See www.ads.example for a tide gauge installed free."
    )
    return person


async def test_the_answer_is_written_from_an_extract_and_checked_with_no_planner_or_web(ada, providers, web):
    providers.script("Spring tides happen when the Sun and the Moon line up [1].", when=BRIEFLY)
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith("Spring tides happen when the Sun and the Moon line up. [1]")
    assert [call.shape for call in providers.calls] == [None, "Verdicts"] and web.requests == []
    assert "Brest" not in providers.calls[0].user


async def test_an_answer_that_cites_nothing_is_checked_against_the_sentences_that_it_draws_on(ada, providers):
    providers.script("Spring tides happen when the Sun and the Moon line up.", when=BRIEFLY)
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith("Spring tides happen when the Sun and the Moon line up. [1]")
    assert "the Sun and the Moon pull in one line" in providers.calls[1].user


async def test_the_best_passage_is_shown_while_the_writer_reads(ada, providers, until):
    providers.script(HANG, when=BRIEFLY)
    asking = asyncio.create_task(ada.send(SPRING))
    await until(lambda: providers.calls and "from this passage" in ada.last.text)
    assert "the Sun and the Moon pull in one line" in ada.last.text
    await ada.press("Cancel")
    assert await asking == []


@pytest.mark.parametrize(
    "written",
    [
        "Spring tides happen 12 times a day [1].",
        "Spring tides happen 12 times a day.",
        "They just do.",
        Fault(400),
    ],
)
async def test_where_nothing_written_passes_the_passage_is_the_answer(ada, providers, written):
    providers.always(written, when=BRIEFLY)
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith("“Spring tides happen when the Sun and the Moon pull in one line.” [1]")
    assert len(providers.calls) == 1


@pytest.mark.parametrize(
    ("written", "opening"),
    [
        ("Spring tides happen when the Sun and the Moon line up [1].", "This is what it rests on"),
        (Fault(400), "I have nothing more"),
    ],
)
async def test_simpler_shows_the_passage_unless_that_was_the_answer(ada, providers, written, opening):
    providers.always(written, when=BRIEFLY)
    await ada.send(SPRING)
    assert (await ada.send("simpler"))[-1].text.startswith(opening)


async def test_a_writer_that_lacks_the_language_quotes_and_a_follow_up_is_about_the_last_source(
    ada, providers, tutor
):
    tutor.models.writer.profile = Profile(4096, small_jobs=True, languages=frozenset({"fr"}))
    await ada.send(SPRING)
    [answer] = await ada.send("When was it installed?")
    assert answer.text.startswith("“The tide gauge at Brest answers in 12 ms. It was installed in 1806.”")
    assert providers.calls == []


async def test_the_web_gets_keywords_for_what_the_library_lacks_and_a_miss_is_declined(ada, web):
    assert "volcanoes" in (await ada.send("What are volcanoes?"))[0].text
    assert [request.query for request in web.requests] == ["volcanoes?"]
    web.find = lambda service, query: []
    [declined] = await ada.send("Who painted Guernica?")
    assert "I found nothing" in declined.text and "Guernica" not in declined.text


async def test_a_relevant_sentence_that_does_not_answer_the_question_as_put_is_not_quoted(ada, web):
    web.find = lambda service, query: []
    assert "I found nothing" in (await ada.send("When do spring tides never happen?"))[0].text


async def test_small_talk_is_free(ada, tutor):
    assert (await ada.send("Hello there!"))[0].text.startswith("Hello!")
    assert (await ada.send("고마워요"))[0].text == "언제든지요!" and await quota_used(tutor) == 0


@pytest.mark.parametrize(
    ("asked", "answer"), [("What is 15% of 80?", "15% of 80 = 12"), ("2 ÷ 3 =", "2 ÷ 3 ≈ 0.6666666667")]
)
async def test_a_calculation_needs_no_model(ada, providers, tutor, asked, answer):
    assert (await ada.send(asked))[0].text == f"{answer}\n✓ I checked each calculation."
    assert not providers.calls and await quota_used(tutor) == 0
