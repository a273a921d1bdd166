"""Answers with an embedded writer. Keyword overlap stands in for the cross-encoders."""

import pytest

from syllabot.domain.text import terms
from syllabot.models.profile import Profile
from tests.answer.material import SPRING, TIDES, quota_used


@pytest.fixture
async def ada(school, give, tutor):
    async def relevance(run, question, texts, *, english):
        asked = set(terms(question))
        return [10 * len(asked & set(terms(text))) / len(asked) - 6 for text in texts]

    async def answerability(run, question, text):
        return -9 if "never" in question else 9

    tutor.staff.writer.profile = tutor.staff.planner.profile = Profile(4096, small_jobs=True)
    tutor.library.reranker.relevance, tutor.library.reranker.answerability = relevance, answerability
    person = school.person()
    await give(
        person, TIDES + " It was installed in 1806. See www.ads.example for a tide gauge installed free."
    )
    return person


async def test_the_answer_is_the_sources_own_sentence_and_needs_no_model_or_web(ada, providers, web):
    [answer] = await ada.send(SPRING)
    assert answer.text.startswith("“Spring tides happen when the Sun and the Moon pull in one line.” [1]")
    assert providers.calls == [] and web.requests == []


async def test_a_follow_up_is_about_the_last_source_and_a_pronoun_brings_its_sentence(ada):
    await ada.send(SPRING)
    [answer] = await ada.send("When was it installed?")
    assert answer.text.startswith("“The tide gauge at Brest answers in 12 ms. It was installed in 1806.”")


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
