"""A digest teaches each post once, whatever its site puts around it, and says what it left out."""

from datetime import timedelta
from email.utils import format_datetime
from pydoc_data.topics import topics

import pytest

from syllabot.domain.errors import SourceError
from syllabot.run import Run
from syllabot.sources.source import Query
from syllabot.tutor.sources.lesson_sources import UserFeeds
from syllabot.tutor.sources.polling import poll_due
from tests.fakes.web import Story, stories

SUBJECTS = {"objects": "Objects and Values", "import": "Importing Modules", "naming": "Names and Scopes"}
FOOTER = (
    "You are reading Margin Notes, which Priya Raman writes from Leeds with help from Tomas Berg. "
    "It goes out each morning to 12,400 programmers in 87 countries, and has done for 315 weeks.\n\n"
    "Members pay for the servers, and in return can search the archive, vote on coming subjects "
    "and join a monthly call. Our sponsor is Harbour Hosting, whose machines start within seconds.\n\n"
    "Corrections are always welcome, so answer this message if something looks wrong to you. "
    "To stop these letters, follow the link below, and nobody will ask you for a reason."
)


def prose(topic, length=1500):
    paragraphs = (
        " ".join(p.split()) for p in topics[topic].split("\n\n") if p[:1].isalpha() and len(p) > 150
    )
    text = "\n\n".join(p for p in paragraphs if "::=" not in p)
    return text[: text.index(". ", length) + 1]


class Blog:
    def __init__(self, school, web):
        self.school, self.web, self.posts, self.dates = school, web, [], []

    def publish(self, post):
        self.posts.insert(0, post)
        self.dates.insert(0, format_datetime(self.school.clock.now - timedelta(hours=1)))
        return self.web.feed("/feed.xml", self.posts, dates=self.dates)

    async def reader_of(self, first):
        ada = self.school.person()
        await ada.send(self.publish(first))
        await ada.press("Start a daily digest")
        await ada.send("UTC")
        await ada.send("8")
        return ada

    async def next_day(self, *posts):
        for post in posts:
            self.publish(post)
        await self.school.wait(hours=12)
        await poll_due(self.school.tutor, 0)
        await self.school.wait(hours=12)


async def details(person):
    await person.send("/sources")
    return (await person.press("Field Notes")).text


@pytest.mark.parametrize(
    ("title", "layout", "length"),
    [
        ("Python Language Internals Explained – {}", "{text}", 1500),
        ("Morning Python Language Reading", "{text}", 1500),
        ("Python: {}", "{text}\n\n{footer}", 1500),
        ("Python: {}", "{text}\n\n{footer}", 300),
        ("Python: {}", "{footer}\n\n{text}", 300),
    ],
)
async def test_each_post_is_taught_whatever_its_site_repeats(school, web, title, layout, length):
    first, *later = (
        Story(title.format(name), topic, layout.format(text=prose(topic, length), footer=FOOTER))
        for topic, name in SUBJECTS.items()
    )
    blog = Blog(school, web)
    ada = await blog.reader_of(first)
    for post in later:
        await blog.next_day(post)
    await blog.next_day()
    assert len(ada.lessons) == len(SUBJECTS)
    assert "repeat" not in await details(ada)


async def test_a_repeat_is_not_taught_and_is_listed_for_whoever_had_the_story(school, web):
    blog, text = Blog(school, web), prose("objects")
    ada = await blog.reader_of(Story("Objects and Values", "objects", f"{text}\n\n{FOOTER}"))
    await blog.next_day(Story("From the archive", "again", f"First sent in May. {text}\n\n{FOOTER}"))
    assert len(ada.lessons) == 1
    listed = await details(ada)
    assert "repeats of what you have had:\nFrom the archive" in listed and "Objects and Values" not in listed

    bo = school.person("Bo")
    (added,) = await bo.send(web.url + "/feed.xml")
    assert "repeat" not in added.text


@pytest.mark.parametrize("down", ["feed", "page"])
async def test_a_site_that_is_down_is_not_taken_for_one_with_nothing_new(school, web, down):
    ada, (post,) = school.person(), stories("kites", 1)
    await ada.send(web.feed("/feed.xml", [post], teasers=True))
    feeds = UserFeeds(school.tutor, (await ada.learner()).id, [1], frozenset(), digest=False)
    assert await feeds.search(Run(), Query(text="volcanoes")) == []

    web.fail("/feed.xml" if down == "feed" else f"/articles/{post.slug}", status=503)
    school.clock.now += timedelta(hours=2)
    await poll_due(school.tutor, 0)
    with pytest.raises(SourceError):
        await feeds.search(Run(), Query(text="volcanoes" if down == "feed" else "kites"))


async def test_a_fault_in_polling_keeps_the_feeds_address_out_of_the_log(school, web, monkeypatch, caplog):
    async def fail(url, *_, **__):
        raise ValueError(url)

    await school.person().send(web.feed("/feed-of-zanzibarite.xml", stories("kites", 1)))
    monkeypatch.setattr(school.tutor.catalog.intake, "poll", fail)
    school.clock.now += timedelta(hours=2)
    await poll_due(school.tutor, 0)
    assert "could not be polled" in caplog.text and "zanzibarite" not in caplog.text
