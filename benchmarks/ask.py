"""Seconds until the first words of an answer are in the chat, with simulated providers and a simulated web."""

import time
from datetime import UTC, datetime
from statistics import median
from tempfile import TemporaryDirectory

from syllabot.cli.wiring import open_tutor
from syllabot.domain.articles import Article, SourceKind
from syllabot.settings import Settings
from syllabot.storage.articles import keep_articles, shelve
from tests.school import Clock, School
from tests.standins.providers import Providers
from tests.standins.web import BENCHMARK_DELAY, WebStandIn, stories

ANSWER_TOKENS = 488


async def measure(seeds=20):
    async with Providers(timed=True) as providers:
        providers.knobs["answer_tokens"] = ANSWER_TOKENS
        with WebStandIn(delay=BENCHMARK_DELAY) as web, TemporaryDirectory() as home:
            usual = {"home": home, "open_to_all": True, "embedder": "none"}
            settings = Settings(**providers.settings(), **web.settings(), **usual)
            async with open_tutor(settings, Clock(datetime.now(UTC))) as tutor:
                await tutor.staff.warm()
                school = School(tutor, tutor.now)
                rows = [await _one_learner(school, providers, web, seed) for seed in range(seeds)]
    return {key: round(median(row[key] for row in rows), 4 if "usd" in key else 2) for key in rows[0]}


async def _one_learner(school, providers, web, seed):
    providers.seed = seed
    # A learner of each kind, and a subject of each seed's own, so that no thread or cache helps.
    reader, browser = school.person(), school.person()
    greeting, _ = await _timed(reader, "hello")
    await _stock_library(school.tutor, await reader.learner(), stories("tides", seed=seed))
    searches = len(web.requests)
    library, _ = await _timed(reader, "What are tides?")
    assert len(web.requests) == searches and "[1]" in reader.last.text

    spent = providers.usd
    searched, final = await _timed(browser, f"What are volcanoes{seed}?")
    spent = providers.usd - spent
    searches = len(web.requests)
    assert "[1]" in browser.last.text
    follow_up, _ = await _timed(browser, "How are they measured?")
    assert len(web.requests) > searches and "[1]" in browser.last.text
    return {
        "greeting_s": greeting,
        "library_s": library,
        "searched_s": searched,
        "follow_up_s": follow_up,
        "final_s": final,
        "searched_usd": spent,
    }


async def _stock_library(tutor, learner, found):
    articles = [Article(title=story.title, url="", text=story.text, kind=SourceKind.WEB) for story in found]
    async with tutor.db.write() as session:
        await shelve(session, learner.id, await keep_articles(session, articles, learner.id))


async def _timed(person, text):
    """Until the first words, and until the final text. The stage and its queries do not count as words."""
    moments = []

    def watching(deliver):
        async def watched(*arguments):
            if not arguments[-1].text.startswith("Searching…"):
                moments.append(time.perf_counter())
            return await deliver(*arguments)

        return watched

    person.say, person.edit, person.draft = map(
        watching, (person.chat.say, person.chat.edit, person.chat.draft)
    )
    started = time.perf_counter()
    await person.send(text, wait=False)
    return moments[0] - started, moments[-1] - started
