"""A small writer gets small jobs, and code makes the decisions."""

import pytest

from syllabot.agent.ideas.propose import propose_ideas
from syllabot.agent.models import load_models
from syllabot.bot.features.ideas.views import idea_body
from syllabot.bot.replies import reply
from syllabot.domain.ideas import IdeaSpec, Study
from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.sources.catalog import Catalog
from syllabot.sources.trends.search import TrendSearch
from syllabot.text.sentences import terms
from tests.fakes.providers import VERIFIER, WRITER
from tests.fakes.trends import KEYS, MOST_READ, FakeTrends, publish_recordings, repository
from tests.shared_data import needs_shared

STUDIES = (Study(topic="Python", chapter="Lists and loops"), Study(topic="Statistics", chapter="Averages"))


@pytest.fixture
def web():
    with FakeTrends() as running:
        yield running


async def ideas_from(settings, run):
    models, catalog = load_models(settings), Catalog(settings)
    try:
        return await propose_ideas(run, models, TrendSearch(catalog, settings), IdeaSpec(studies=STUDIES))
    finally:
        await models.aclose()
        await catalog.aclose()


async def test_a_small_model_only_sketches_and_estimates(providers, web):
    copy = {"pitch": "A vector search demo.", "title": "Vectors"}
    providers.script(copy, {"pitch": "A recipe box.", "title": "Recipes"}, when="Sketch")
    web.projects = lambda query: [repository("demo", "Demo of vector search")] if query == "vectors" else []
    run = Run()
    settings = Settings(**providers.settings() | web.settings(), small_models=(WRITER, VERIFIER))
    batch = await ideas_from(settings, run)

    assert {call.shape for call in providers.calls} == {"Sketch", "Feasibility"}
    [decision] = [step.detail for step in run.steps if step.decision]
    assert (decision["title"], decision["action"], decision["by"]) == (
        "Vectors",
        "generate_again",
        "the usual rule",
    )
    [stray] = [step.detail for step in run.steps if step.step == "ideas/rejected"]
    assert stray == {"title": "Recipes", "fault": "it has nothing to do with its trend"}
    assert len({idea.trends for idea in batch.ideas}) == 3
    assert {idea.practises for idea in batch.ideas} == set(STUDIES)


@pytest.mark.real
@pytest.mark.timeout(900)
@needs_shared
async def test_the_real_writer_makes_ideas_from_the_recorded_replies(web):
    publish_recordings(web)
    web.fail(MOST_READ)  # of which there is no recording
    batch = await ideas_from(Settings(**web.settings(tavily=False) | KEYS | {"youtube_api_key": None}), Run())

    print(*(reply(*idea_body(idea)).text for idea in batch.ideas), sep="\n\n\n")
    assert len(batch.ideas) == 3
    on_their_trend = [set(terms(i.trends[0].text)) & set(terms(f"{i.title} {i.pitch}")) for i in batch.ideas]
    assert all(on_their_trend)
    assert all(len(set(idea.estimate.first_steps)) == 3 for idea in batch.ideas)
