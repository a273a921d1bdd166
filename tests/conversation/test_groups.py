import asyncio
import re

import pytest
from sqlalchemy import func, select

from syllabot.bot.features.study import split_off_time
from syllabot.storage.rounds import Attempt
from tests.standins.replies.lesson import WRONG


@pytest.fixture
def overrides():
    return {"open_to_all": False, "owners": "telegram:1"}


@pytest.fixture
def group(school):
    return school.chat(chat_id="-100")


@pytest.fixture
async def admin(school, group):
    olive = school.person("Olive", user_id="1")
    await olive.send("/start")
    return school.member(group, "Olive", admin=True, of=olive)


def posted(group, notice):
    return [message for message in group.messages if message.notice == notice]


def choices(quiz, *, right):
    """One button for each question."""
    options = re.findall(r"^([A-D])  (.+)$", quiz.text, re.MULTILINE)
    fitting = {
        n // 4 + 1: letter for n, (letter, text) in enumerate(options) if text.startswith(WRONG) != right
    }
    return [quiz.buttons[f"{number}{letter}"] for number, letter in fitting.items()]


async def test_only_an_admin_with_access_subscribes_a_group(school, group, admin, providers):
    outsider, non_admin = school.member(group, "Eve", admin=True), school.member(group, "Olive", of=admin)
    for member in (outsider, non_admin):
        await member.send("/study tides")
        assert "takes an admin" in member.whispers[-1]
    await outsider.send("what are tides?")
    await outsider.send("/roll@dicebot")
    assert not group.messages and not providers.calls


async def test_thirty_members_tapping_at_once_are_each_graded_once(school, group, admin):
    await admin.send("/study tides at 9am")
    assert "09:00" in group.messages[0].text
    assert not posted(group, "room_cards")[0].buttons
    (quiz,) = posted(group, "room_quiz")
    before = quiz.text
    members = [school.member(group, f"Member {number}") for number in range(30)]
    taps = [choices(quiz, right=right)[0] for right in (True, False)]
    await asyncio.gather(*(member.tap(tap, quiz, wait=False) for member in members for tap in taps))

    async with school.tutor.db.read() as session:
        counts = await session.execute(select(func.count(), func.count(Attempt.learner_id.distinct())))
    assert counts.one() == (30, 30)
    assert all(sorted("have answered" in w for w in member.whispers) == [False, True] for member in members)
    assert all(len(whisper) <= 200 for member in members for whisper in member.whispers)
    assert quiz.text == before

    in_private = school.person(user_id=members[0].sender.user_id)
    assert "private" in (await in_private.send("/learn chess"))[0].text
    await members[0].send("/pause")
    await members[0].send("/topics")
    assert "takes an admin" in members[0].whispers[-2] and "direct message" in members[0].whispers[-1]
    elsewhere = school.member(school.chat(chat_id="-200"), "Olive", of=admin)
    await elsewhere.tap(taps[0], quiz)
    assert "not yours" in elsewhere.whispers[-1]


async def test_a_chapter_a_day_with_explanations_and_a_weekly_leaderboard(school, group, admin):
    await school.wait(days=5)  # to Saturday
    await admin.send("/study tides")
    ada, bo = school.member(group, "Ada"), school.member(group, "@everyone")
    (quiz,) = posted(group, "room_quiz")
    for tap in choices(quiz, right=True)[:2]:
        await ada.tap(tap, quiz)
    await bo.tap(choices(quiz, right=False)[0], quiz)

    await school.wait(days=1)
    assert "1 of 2 got it right" in posted(group, "room_answers")[0].text
    for tap in choices(quiz, right=True):
        await bo.tap(tap, quiz)  # after the explanations
    assert not posted(group, "room_leaderboard")

    await school.wait(days=1)
    assert [re.search(r"chapter (\d+)", cards.text)[1] for cards in posted(group, "room_cards")] == [
        "1",
        "2",
        "3",
    ]
    assert posted(group, "room_leaderboard")[0].text.endswith("🥇 Ada · 2/2\n🥈 @everyone · 0/1")


async def test_each_forum_topic_can_have_its_own_course(school, group, admin):
    thread = school.chat(chat_id="-100", thread_id="7")
    await admin.send("/study tides")
    await school.member(thread, "Olive", admin=True, of=admin).send("/study chess")
    assert [posted(chat, "room_cards")[0].text[:5] for chat in (group, thread)] == ["tides", "chess"]


@pytest.mark.parametrize(
    ("typed", "topic", "times"),
    [
        ("tides at 9", "tides", "09:00"),
        ("Apollo 13", "Apollo 13", ""),
        ("Apollo 13, 8", "Apollo 13", "08:00"),
        ("chess 7:30 pm", "chess", "19:30"),
        ("면역계 오전 8시", "면역계", "08:00"),
        ("life at sea", "life at sea", ""),
        ("at 3", "", "03:00 15:00"),
    ],
)
def test_a_topic_and_an_hour_in_one_line(typed, topic, times):
    interest, found = split_off_time(typed)
    assert (interest, " ".join(f"{at:%H:%M}" for at in found)) == (topic, times)
