"""Seconds until the first words of an answer are in Telegram. It, the providers and the web are simulated."""

import asyncio
import time
from statistics import median
from tempfile import TemporaryDirectory

from syllabot.cli.wiring import open_tutor
from syllabot.domain.articles import Article, SourceKind
from syllabot.settings import Settings
from syllabot.storage.articles import add_to_library, save_articles
from tests.bot.channels.service import Service
from tests.fakes.providers import Providers
from tests.fakes.telegram import FakeTelegram
from tests.fakes.web import BENCHMARK_DELAY, FakeWeb, stories

ANSWER_TOKENS = 488
SECONDS_BETWEEN_SEEDS = 3
READING_SECONDS = 3


async def measure(seeds=20):
    async with Providers(timed=True) as providers, FakeTelegram(rates=True) as telegram:
        providers.knobs["answer_tokens"] = ANSWER_TOKENS
        with FakeWeb(delay=BENCHMARK_DELAY) as web, TemporaryDirectory() as home:
            usual = {"home": home, "open_to_all": True, "embedder": "none"}
            settings = Settings(**providers.settings() | web.settings() | telegram.settings() | usual)
            async with open_tutor(settings) as tutor:
                await tutor.models.warm()
                service = Service(tutor)
                service.start()
                rows = await asyncio.gather(
                    *(_one_seed(service, telegram, web, seed) for seed in range(seeds))
                )
                await service.stop()
    assert not telegram.fouls
    return {key: round(median(row[key] for row in rows), 2) for key in rows[0]}


async def _one_seed(service, telegram, web, seed):
    """Learners and a subject of its own, so that no thread or cache helps. Seeds overlap, to save time."""
    await asyncio.sleep(seed * SECONDS_BETWEEN_SEEDS)
    greeter, reader, browser = (telegram.user() for _ in range(3))
    greeting, _ = await _timed(telegram, greeter, "hello")
    await _stock_library(service.tutor, await service.learner(reader), stories("tides", seed=seed))
    library, _ = await _timed(telegram, reader, "What are tides?")
    searched, final = await _timed(telegram, browser, f"What are volcanoes{seed}?")
    await asyncio.sleep(READING_SECONDS)
    follow_up, _ = await _timed(telegram, browser, "How are they measured?")

    queries = [request.query.split() for request in web.requests]
    assert not any("tides" in query for query in queries)
    assert ["measured", f"volcanoes{seed}"] in queries
    assert all("Show passages" in message.buttons for message in (*reader.messages, *browser.messages))
    return {
        "greeting_s": greeting,
        "library_s": library,
        "searched_s": searched,
        "follow_up_s": follow_up,
        "final_s": final,
    }


async def _stock_library(tutor, learner, found):
    articles = [Article(title=story.title, url="", text=story.text, kind=SourceKind.WEB) for story in found]
    async with tutor.db.write() as session:
        await add_to_library(session, learner.id, await save_articles(session, articles, learner.id))


async def _timed(telegram, user, text):
    """Until the first words, and until the final text. The stage and its queries do not count as words."""
    before, started = len(user.messages), time.perf_counter()
    user.send(text)
    await telegram.until(lambda: any("Searching…" not in message.text for message in user.messages[before:]))
    first_words = time.perf_counter() - started
    await telegram.until(lambda: "Cancel" not in user.messages[-1].buttons)
    return first_words, time.perf_counter() - started
