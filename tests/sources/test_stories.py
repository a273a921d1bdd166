import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.links import canonical, is_on, site, web_address
from syllabot.domain.stories import is_known, marks
from tests.standins.web import stories

ONE, OTHER = (story.text for story in stories("tides", 2))
TITLE = "Lisbon tests tidal turbines under its oldest bridge"
URL = "https://sea.example/news/turbines"


def story(title="Tides", url="https://other.example/x", text=OTHER, kind=SourceKind.FEED):
    return marks(Article(title=title, url=url, text=text, kind=kind))


@pytest.mark.parametrize(
    "again",
    [
        {"url": "http://www.sea.example/news/turbines/?utm_source=rss&fbclid=1#ref=feed"},
        {"url": "https://m.sea.example/news/turbines/amp"},
        {"title": "Lisbon Tests Tidal Turbines Under Its Oldest Bridge - The Daily Wave"},
        {"title": "Update: Lisbon tests tidal turbines under its oldest bridge"},
        {"text": f"LISBON (Wire) - {ONE[:-150].replace('percent', 'per cent', 1)} Follow us for more."},
    ],
)
def test_one_story_is_known_under_another_address_title_or_wording(again):
    assert is_known(story(**again), story(TITLE, URL, ONE))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"title": TITLE}, {"title": TITLE.replace("Lisbon", "Porto")}),
        ({"title": f"{TITLE} - Part 1"}, {"title": f"{TITLE} - Part 2"}),
        ({"title": "Weekly links"}, {"title": "Weekly links"}),
        ({"url": f"{URL}?id=1"}, {"url": f"{URL}?id=2"}),
        ({"url": f"{URL}#morning"}, {"url": f"{URL}#evening"}),
        ({"url": ""}, {"url": ""}),
    ],
)
def test_neighbouring_stories_stay_apart(first, second):
    assert not is_known(story(**second), story(**{"url": URL, "text": ONE, **first}))


def test_a_paper_is_one_story_in_every_version():
    assert canonical("https://arxiv.org/pdf/2101.12036v3.pdf") == canonical(
        "http://arxiv.org/abs/2101.12036v1"
    )


def test_a_muted_site_covers_its_subdomains_and_no_lookalike():
    muted = frozenset({site("https://www.sea.example/a")})
    assert is_on("https://blog.sea.example/", muted)
    assert not is_on("https://deepsea.example/", muted)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.sampled_from(["", "http://", "https://a.b/", "//", "http://["]),
    st.text("a.:/[]?#%@=&\\ 9℀", max_size=12),
)
def test_any_link_is_a_web_address_or_nothing(start, rest):
    address = web_address(start + rest, "https://sea.example/")
    assert address == "" or address.startswith(("http://", "https://"))
    assert is_known(story(url=start + rest, text="a"), story(url=start + rest, text="a"))
