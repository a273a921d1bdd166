from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syllabot.domain.articles import Article, SourceKind
from syllabot.text.fingerprints import Story, any_known, with_boilerplate
from syllabot.text.links import canonical, is_on, site, web_address
from tests.bot.features.sources.test_digests import FOOTER, prose
from tests.fakes.web import stories

ONE, OTHER = (story.text for story in stories("tides", 2))
TITLE = "Lisbon tests tidal turbines under its oldest bridge"
URL = "https://sea.example/news/turbines"
# What 0.1.0 stored for a post with this title and address, whose text is ONE and then FOOTER.
STORED = """
aa46ae45d24eb p02e58d31c269 p03c92a674d2e p04655399f72f p04a7450f73ad p04c0369fd16a p0737123427d0
p07ff2ef3ce67 p08159b1ef22d p09029939660b p0a12c83b2fb9 p0b54c8c44312 p0c8b13f85575 p0ddb6c87aa6a
p0ddc297e0108 p0f0303b718f4 p101c41f38485 s019a347d31f0 s027f187d8d21 s02beb94f0bf3 s1e2cb22f1c42
s2b70804fd9e6 sde7f699df33d t25436ad72b32
"""


def story(title="Tides", url="https://other.example/x", text=OTHER, kind=SourceKind.FEED):
    return Story(Article(title=title, url=url, text=text, kind=kind))


def is_known(later, earlier):
    return later.is_in(earlier.fingerprints)


@pytest.mark.parametrize(
    "again",
    [
        {"url": "http://www.sea.example/news/turbines/?utm_source=rss&fbclid=1#ref=feed"},
        {"url": "https://m.sea.example/news/turbines/amp"},
        {"text": ONE[: len(ONE) // 2]},
        {"text": f"{ONE}\n\n{FOOTER}"},
        {"text": f"LISBON (Wire) - {ONE[:-150].replace('percent', 'per cent', 1)} Follow us for more."},
    ],
)
def test_one_story_is_known_under_another_address_title_or_wording(again):
    assert is_known(story(**again), story(TITLE, URL, ONE, SourceKind.WEB))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"title": TITLE}, {"title": TITLE.replace("Lisbon", "Porto")}),
        ({"title": f"{TITLE} - Part 1"}, {"title": f"{TITLE} - Part 2"}),
        ({"title": TITLE}, {"title": TITLE}),
        ({"title": f"{TITLE} – Costs"}, {"title": f"{TITLE} – Wildlife"}),
        ({"text": f"{ONE}\n\n{FOOTER}"}, {"text": f"{OTHER[:400]}\n\n{FOOTER}"}),
        ({"url": URL}, {"url": URL}),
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
        return Story(Article(title="", url="", text=text, kind=SourceKind.FEED, published_at=dated))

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
    seen, sibling = story(TITLE, URL, ONE).fingerprints, story(TITLE).fingerprints
    assert not any_known(sibling | {"t1"}, seen | {"t1"})
    assert any_known(sibling | story(text=ONE).fingerprints, seen) and any_known(
        sibling | {"r1"}, seen | {"r1"}
    )


def test_the_names_and_figures_in_a_footer_are_no_event():
    today = datetime(2027, 5, 14, tzinfo=UTC)
    first, second = (
        Story(Article(title="", url="", text=f"{text}\n\n{FOOTER}", kind=SourceKind.WEB, published_at=today))
        for text in (prose("objects", 400), prose("naming", 400))
    )
    assert not is_known(second, first)


@given(st.integers(0, 999), st.integers(300, 1300), st.booleans(), st.booleans())
def test_a_sites_boilerplate_neither_makes_nor_hides_a_repeat(seed, length, header, footer):
    def post(number, text):
        parts = [FOOTER[::-1]] * header + [text[:length]] + [FOOTER] * footer
        return Article(title=TITLE, url=f"{URL}/{number}", text="\n\n".join(parts), kind=SourceKind.FEED)

    had, *others = (post(number, one.text) for number, one in enumerate(stories("tides", 3, seed)))
    seen, again = Story(had).fingerprints, had.model_copy(update={"url": URL})
    found = [Story(article).is_in(seen) for article in with_boilerplate([had, again, *others])]
    assert found == [True, True, False, False]


def test_marks_stored_by_the_first_release_still_stop_repeats_and_nothing_else():
    seen = frozenset(STORED.split())
    assert story(url=URL).is_in(seen) and story(text=f"Reprinted. {ONE}").is_in(seen)
    assert story(TITLE, URL, f"{ONE}\n\n{FOOTER}").was_had(seen)
    assert not story(TITLE, text=f"{OTHER}\n\n{FOOTER}").is_in(seen)
