import asyncio

import pytest

from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.sources.catalog import Catalog
from syllabot.sources.trends.search import TrendSearch
from tests.fakes.trends import GITHUB, HACKER_NEWS, KEYS, FakeTrends, publish_recordings
from tests.shared_data import needs_shared

CHANNEL = "UCK8sQmJBp8GCxrOtXWBpyEA"


@pytest.fixture
def web():
    with FakeTrends() as running:
        yield running


@pytest.fixture
async def trend_search(web):
    catalogs = []

    def with_settings(**extra):
        settings = Settings(**web.settings(tavily=False) | extra)
        catalogs.append(Catalog(settings))
        return TrendSearch(catalogs[-1], settings)

    yield with_settings
    await catalogs[0].aclose()


@needs_shared
async def test_each_adapter_reads_its_recorded_reply(trend_search, web):
    publish_recordings(web)
    search = trend_search(**KEYS | {"youtube_api_key": None, "youtube_channels": CHANNEL})
    trends, gaps = await search.scan(Run())
    first = {
        trend.source: (trend.title, trend.score) for trend in reversed(trends) if trend.source != "Wikipedia"
    }

    assert not gaps
    assert first == {
        "Hacker News": ("Germany plans 3B in AI investments", None),
        "GitHub": ("tetris-c64", 7),
        "Reddit": ("[PRAW][OAuth2Util] Problem using get_banned() : raise Forbidden(_raw=response)", 0),
        "YouTube": ("The Google app: Questions Title", None),
    }
    found = await search.look_for(Run(), "tetris")
    assert found.projects[0].url == "https://github.com/user4/tetris-c64"


async def test_credentials_open_reddit_and_youtube_and_stay_out_of_the_trace(trend_search, web):
    run = Run()
    trends, gaps = await trend_search(**KEYS, github_token="github-secret").scan(run)

    assert not gaps
    assert [trend.score for trend in trends if trend.source == "YouTube"] == [9000]
    assert sum(trend.source == "Reddit" for trend in trends) == 4  # the fifth is for adults
    assert web.asked(GITHUB)[0].headers["authorization"] == "Bearer github-secret"
    assert not any("secret" in step.model_dump_json() for step in run.steps)


async def test_refused_credentials_are_named(trend_search):
    _, [gap] = await trend_search(**KEYS | {"reddit_client_secret": "stale"}).scan(Run())
    assert (gap.source, gap.failed) == ("Reddit", True)
    assert "HTTP 401" in gap.reason


async def test_scans_at_the_same_moment_share_one_request(trend_search, web):
    search, runs = trend_search(), [Run() for _ in range(5)]
    await asyncio.gather(*map(search.scan, runs))
    origins = [step.data_source for run in runs for step in run.steps if step.tool == "Hacker News"]
    assert (sorted(origins), len(web.asked(HACKER_NEWS))) == (["cache"] * 4 + ["real_api"], 1)


async def test_offline_nothing_is_asked(trend_search, web):
    trends, gaps = await trend_search(offline=True, **KEYS).scan(Run())
    assert (trends, len(gaps), web.requests) == ([], 5, [])


async def test_keywords_cannot_become_search_operators_and_a_missing_search_is_named(trend_search, web):
    found = await trend_search().look_for(Run(), 'user:me NOT "C++" and more words')
    assert web.asked(GITHUB)[0].params["q"] == "user me not c++"
    assert (found.searched, found.not_searched) == (("GitHub",), ("web",))
