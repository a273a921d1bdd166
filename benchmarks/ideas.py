"""From /ideas to three checked ideas, with no loop-back and nothing cached, on simulated providers."""

import statistics
import tempfile
import time

from syllabot.cli.wiring import open_tutor
from syllabot.settings import Settings
from tests.fakes.providers import Providers
from tests.fakes.trends import KEYS, FakeTrends
from tests.fakes.web import BENCHMARK_DELAY
from tests.school import Clock, School


async def measure(seeds=20):
    seconds, usd = zip(*[await one_request(seed) for seed in range(seeds)], strict=True)
    return {"ideas_s": round(statistics.median(seconds), 2), "ideas_usd": round(statistics.median(usd), 5)}


async def one_request(seed):
    """With a theme, which the guard must pass first, and with all five sources set up."""
    with FakeTrends(seed=seed) as web, tempfile.TemporaryDirectory() as home:
        async with Providers(seed=seed) as providers:
            own = {"home": home, "database_url": None, "open_to_all": True, "embedder": "none"}
            settings, clock = Settings(**providers.settings() | web.settings() | KEYS | own), Clock()
            async with open_tutor(settings, clock) as tutor:
                learner = await School(tutor, clock).student("statistics")
                providers.timed, web.delay, spent = True, BENCHMARK_DELAY, providers.usd
                started = time.perf_counter()
                [card] = await learner.send("/ideas sport")
                seconds = time.perf_counter() - started
                assert card.text.startswith("Idea 1 of 3"), card.text
                assert len(providers.calls_for("ConceptDrafts")) == 1
                return seconds, providers.usd - spent
