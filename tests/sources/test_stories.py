from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.links import canonical, is_on, site, web_address
from syllabot.domain.stories import any_known, is_known, marks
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


FERRY = (
    "A ferry carrying 412 passengers ran aground off Madeira on Tuesday, and 37 people were hurt. "
    "The coast guard in Funchal said that the ship had lost power."
)
KOREAN_FERRY = "승객 412명을 태운 여객선이 제주 앞바다에서 좌초해 37명이 다쳤다. 해경은 경비정 12척을 보냈다."
MARKET = (
    "In New York the S&P 500 rose {}% and the Nikkei 225 fell {}% on May 14, 2027, as 10-year yields held."
)


@pytest.mark.parametrize(
    ("first", "second", "days_later", "same"),
    [
        (
            FERRY,
            "Rescuers from Funchal took 37 injured off a ship stuck near Madeira with 412 aboard.",
            1,
            True,
        ),
        (
            FERRY,
            "Rescuers from Funchal took 37 injured off a ship stuck near Madeira with 412 aboard.",
            9,
            False,
        ),
        (
            "Talks in Geneva between Chile and Peru ended in a deal, said the envoy Rojas.",
            "A border pact was signed by Peru and Chile, with Rojas presiding in Geneva.",
            0,
            True,
        ),
        (
            "Talks in Geneva between Chile and Peru ended in a deal, said the envoy Rojas.",
            "A match in Geneva saw Chile beat Peru, with a late goal by Vidal.",
            0,
            False,
        ),
        (FERRY, "Hotels in Funchal, the capital of Madeira, added 412 rooms and 85 suites.", 0, False),
        (FERRY, "A school in Oslo, the capital of Norway, has 412 pupils and 37 teachers.", 0, False),
        (KOREAN_FERRY, "제주 여객선 사고로 37명 부상. 경비정 12척이 412명 전원을 구조했다.", 0, True),
        (KOREAN_FERRY, "서울의 한 학교에는 학생 412명과 교사 37명이 있고 교실은 25개다.", 0, False),
        (
            MARKET.format(1.2, 0.8),
            "Shares in New York slid 2.1% on May 14, 2027; the Nikkei 225 lost 1.2%.",
            0,
            False,
        ),
    ],
)
def test_independent_reports_of_one_event_share_figures_names_and_day(first, second, days_later, same):
    def report(text, day):
        dated = datetime(2027, 5, day, tzinfo=UTC)
        return marks(Article(title="", url="", text=text, kind=SourceKind.FEED, published_at=dated))

    assert is_known(report(second, 14 + days_later), report(first, 14)) is same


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


def test_a_lesson_is_not_known_by_a_title_of_the_same_series():
    seen = marks(Article(title=TITLE, url=URL, text=ONE, kind=SourceKind.FEED))
    sibling = story(TITLE.replace("Lisbon", "Porto"))
    assert sibling & seen and not any_known(sibling, seen)
    assert any_known(sibling | story(url=URL), seen) and any_known(sibling | {"r1"}, seen | {"r1"})
