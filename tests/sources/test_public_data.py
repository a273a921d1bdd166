"""The readers and adapters against what real publishers and services have sent."""

import json
import re
from collections import Counter
from statistics import harmonic_mean, mean

import pytest

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.errors import SourceError
from syllabot.run import Run
from syllabot.sources.intake import unless_blocked
from syllabot.sources.readers.formats import Payload, read
from syllabot.sources.source import Query
from syllabot.text.fingerprints import Story
from syllabot.tutor.sources.entries import as_articles, is_repeat
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_shared
DATA = SHARED / "data"


def reading(path):
    return read(Payload(path.read_bytes(), path.as_uri(), path.name))


def rows(path):
    return [json.loads(line) for line in (DATA / path).read_text().split("\n") if line]


def test_feeds_agree_with_every_established_figure():
    for name, expected in json.loads((DATA / "feeds/expected.json").read_text()).items():
        entries = reading(DATA / "feeds" / name).entries
        found = {"entries": len(entries), "first_title": entries[0].title, "first_link": entries[0].url}
        established = found.keys() & expected.keys()
        assert {key: found[key] or None for key in established} == {key: expected[key] for key in established}


def test_opml_exports_lose_no_feed():
    for name, expected in json.loads((DATA / "opml/expected.json").read_text()).items():
        feeds = reading(DATA / "opml" / name).feeds
        assert len(feeds) == expected.get("unique_feeds", expected.get("xmlUrl_attributes"))
        assert feeds[0].url == expected.get("first_url", feeds[0].url)


def test_the_main_text_of_pages():
    def shingles(text):
        words = re.findall(r"\w+", text)
        return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))

    precision, recall = [], []
    for row in rows("html_articles/expected.jsonl"):
        found = shingles(unless_blocked(reading(DATA / "html_articles" / row["file"])).entries[0].text)
        wanted = shingles(row["text"])
        precision.append((found & wanted).total() / found.total())
        recall.append((found & wanted).total() / wanted.total())
    assert harmonic_mean([mean(precision), mean(recall)]) >= 0.97


def test_different_articles_are_different_stories():
    seen = frozenset()
    for row in rows("corpus/articles.jsonl"):
        story = Story(Article(title=row["title"], url=row["url"], text=row["text"], kind=SourceKind.WEB))
        assert not story.is_in(seen), row["title"]
        seen |= story.fingerprints


@pytest.fixture
def replay(web, catalog):
    async def search(name, recording):
        body = (DATA / recording).read_bytes()
        if recording.endswith(".json"):
            body = json.dumps(json.loads(body)["response"]["body"])
        web.fail(name.lower(), status=200, body=body)
        source = next(source for source in catalog.public() if source.name == name)
        return await source.search(Run(), Query(text=recording, limit=10))

    return search


async def test_tavilys_recorded_reply(replay):
    articles = await replay("Tavily", "api_replies/tavily_search.json")
    assert len(articles) >= 2
    assert all("Pydantic" in article.text and article.url.startswith("https://") for article in articles)


async def test_wikipedias_recorded_replies(replay):
    (article,) = await replay("Wikipedia", "api_replies/wikipedia_page_extract.json")
    assert article.url.endswith("/wiki/Python_(programming_language)")
    assert article.text.startswith("Python is a high-level")
    assert "External links" not in article.text
    # This one has only snippets, which are no evidence.
    assert await replay("Wikipedia", "api_replies/wikipedia_search_default.json") == []


async def test_arxivs_recorded_replies(replay):
    papers = await replay("arXiv", "feeds/arxiv_search_page4.xml")
    assert (len(papers), papers[0].published_at.year) == (10, 2021)
    with pytest.raises(SourceError, match="incorrect id format"):
        await replay("arXiv", "feeds/arxiv_error_400.xml")


def test_no_post_of_a_real_feed_is_taken_for_a_repeat():
    for name in json.loads((DATA / "feeds/expected.json").read_text()):
        entries = [
            (entry, name) for entry in reading(DATA / "feeds" / name).entries if len(entry.text) >= 200
        ]
        seen = frozenset()
        for article in reversed(as_articles(entries)):
            assert not is_repeat(article, seen), article.title
            seen |= Story(article).fingerprints
