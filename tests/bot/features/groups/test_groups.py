import asyncio
import json
import re

import pytest
from sqlalchemy import func, select

from syllabot.bot.phrases.subscriptions import read_subscription
from syllabot.domain.limits import GROUPS_PER_LEARNER
from syllabot.storage.courses import EnrolmentRow, Topic
from syllabot.storage.learners import owners
from syllabot.storage.questions import QuestionRow
from syllabot.storage.quizzes import Attempt
from syllabot.storage.reviews import Review
from syllabot.storage.runs import RunRow
from syllabot.tutor.accounts.chat_status import close, reopen
from syllabot.tutor.exercises.withdrawal import withdraw
from syllabot.tutor.operations.users import remove_access
from tests.databases import on_both
from tests.fakes.replies.lesson import WRONG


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


async def count(school, table):
    async with school.tutor.db.read() as session:
        return await session.scalar(select(func.count()).select_from(table))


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
        assert "takes an admin" in member.private_replies[-1]
    for text in ("what are tides?", "/help"):
        await outsider.send(text)
        assert "has no course" in outsider.private_replies[-1]
    await outsider.send("/roll@dicebot")
    assert not group.messages and not providers.calls


async def test_thirty_members_tapping_at_once_are_each_graded_once(school, group, admin):
    await admin.send("/study tides at 9am")
    assert "09:00" in group.messages[0].text
    assert all(label.startswith("More: ") for label in posted(group, "room_cards")[0].buttons)  # none pages
    (quiz,) = posted(group, "room_quiz")
    before = quiz.text
    members = [school.member(group, f"Member {number}") for number in range(30)]
    taps = [choices(quiz, right=right)[0] for right in (True, False)]
    await asyncio.gather(*(member.tap(tap, quiz, wait=False) for member in members for tap in taps))

    async with school.tutor.db.read() as session:
        counts = await session.execute(select(func.count(), func.count(Attempt.learner_id.distinct())))
    assert counts.one() == (30, 30)
    assert all(
        sorted("have answered" in w for w in member.private_replies) == [False, True] for member in members
    )
    assert all(len(send_private) <= 200 for member in members for send_private in member.private_replies)
    assert quiz.text == before

    in_private = school.person(user_id=members[0].sender.user_id)
    assert "private" in (await in_private.send("/learn chess"))[0].text
    await members[0].send("/pause")
    await members[0].send("/topics")
    assert (
        "takes an admin" in members[0].private_replies[-2]
        and "direct message" in members[0].private_replies[-1]
    )
    elsewhere = school.member(school.chat(chat_id="-200"), "Olive", admin=True, of=admin)
    await elsewhere.send("/study")
    await elsewhere.tap(taps[0], quiz)
    assert "not yours" in elsewhere.private_replies[-1]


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


async def test_a_withdrawn_question_is_not_explained_and_counts_against_nobody(school, group, admin):
    await school.wait(days=6)  # to Sunday
    await admin.send("/study tides")
    ada, bo, (quiz,) = school.member(group, "Ada"), school.member(group, "Bo"), posted(group, "room_quiz")
    await ada.tap(choices(quiz, right=False)[0], quiz)
    await ada.tap(choices(quiz, right=True)[1], quiz)
    async with school.tutor.db.write() as session:
        await withdraw(session, await session.scalar(select(Attempt.exercise_id).where(~Attempt.correct)))
    await bo.tap(choices(quiz, right=False)[0], quiz)
    assert "withdrawn" in bo.private_replies[-1]
    await school.wait(days=1)
    assert posted(group, "room_answers")[0].text.count("✅") == 4
    assert posted(group, "room_leaderboard")[0].text.endswith("🥇 Ada · 1/1")


async def test_a_member_who_loses_access_keeps_none_through_a_group_or_a_reopened_chat(school, group, admin):
    code = (await school.person(user_id="1").send("/invite"))[0].text.split()[-1]
    await (eve := school.person("Eve")).send(code)
    in_group = school.member(group, "Eve", admin=True, of=eve)
    await in_group.send("/study tides")
    await close(school.tutor, eve.chat.address, "blocked")
    await remove_access(school.tutor, (await eve.learner()).id)
    await reopen(school.tutor, eve.chat.address)
    assert (await eve.learner()).paused
    assert not await in_group.send("What are tides?")
    await school.wait(days=1)
    assert len(posted(group, "room_cards")) == 1
    await admin.send("/study tides")
    assert "chapter 2" in posted(group, "room_cards")[1].text


async def test_an_owner_met_only_in_a_group_is_not_written_to_in_private(school, group):
    await school.member(group, "Olive", admin=True, of=school.person(user_id="1")).send("/study")
    async with school.tutor.db.read() as session:
        assert await owners(session) == []


async def test_each_forum_topic_can_have_a_course_that_others_do_not_reach_into(school, group, admin):
    thread = school.chat(chat_id="-100", thread_id="7")
    await school.member(thread, "Olive", admin=True, of=admin).send("/study chess")
    assert "no lesson yet" in (await admin.send("/lesson"))[0].text
    await admin.send("/study tides")
    assert [posted(chat, "room_cards")[0].text[:5] for chat in (group, thread)] == ["tides", "chess"]


async def test_an_admin_changes_zone_and_language_and_anyone_sees_the_lesson_again(school, group, admin):
    assert "09:00, Asia/Seoul" in (await admin.send("/study tides every day at 9am KST"))[0].text
    ada = school.member(group, "Ada")
    cards, quiz = await ada.send("/lesson")
    assert (cards.text, quiz.buttons) == (
        posted(group, "room_cards")[0].text,
        posted(group, "room_quiz")[0].buttons,
    )
    assert not await ada.send("/zone Lima") and not await ada.send("/language German")
    assert "Asia/Kolkata, Asia/Jerusalem" in (await admin.send("/zone IST"))[0].text
    assert "09:00, Europe/Berlin" in (await admin.send("/zone Berlin"))[0].text
    assert (await admin.send("/language 한국어"))[0].text == "언어: 한국어"
    await school.wait(days=1)
    assert posted(group, "room_cards")[1].at.hour == 8
    assert "정답" in posted(group, "room_answers")[0].text
    assert ((await admin.learner()).zone, (await admin.learner()).language) == ("UTC", "en")


async def test_a_small_towns_zone_is_confirmed_before_a_group_studies_by_it(school, admin):
    (question,) = await admin.send("/study tides at 9am Ithaca")
    assert "Which do you mean: America/New_York?" in question.text
    assert await count(school, EnrolmentRow) == 0
    assert "09:00, America/New_York" in (await admin.send("/study tides at 9am America/New_York"))[0].text


async def test_a_lesson_that_failed_is_tried_again_with_study(school, group, admin, web):
    find, web.find = web.find, lambda service, query: []
    failure = (await admin.send("/study tides"))[-1]
    assert "with /study" in failure.text and list(failure.buttons) == ["Skip this chapter"]
    web.find = find
    school.tutor.catalog.forget_searches()
    for _ in range(2):
        await admin.send("/study tides")
    assert len(posted(group, "room_cards")) == 1
    assert "in words" in (await admin.send("/study https://example.org/notes"))[0].text


@pytest.mark.parametrize("hours_to_next_course", [1, 30])
async def test_the_last_quiz_of_a_course_is_explained_once(school, group, admin, hours_to_next_course):
    await admin.send("/study tides")
    async with school.tutor.db.write() as session:
        enrolment = await session.scalar(select(EnrolmentRow))
        enrolment.done = frozenset(chapter.id for chapter in enrolment.course.chapters[:-1])
        enrolment.chapter_id = enrolment.course.chapters[-1].id
    await school.wait(days=1)
    assert "/study" in posted(group, "course_finished")[0].text
    last = posted(group, "room_quiz")[-1]
    await school.member(group, "Ada").tap(choices(last, right=True)[0], last)
    await school.wait(hours=hours_to_next_course)
    await admin.send("/study chess")
    await school.wait(days=1)
    (explained,) = (message for message in group.messages if "1 of 1 got it right" in message.text)
    assert ("🥇 Ada" in explained.text) == (hours_to_next_course > 24)


async def test_a_guest_can_export_and_erase_what_is_theirs_and_do_nothing_else(
    school, group, admin, providers
):
    await admin.send("/study tides")
    voter, asker, (quiz,) = (
        school.member(group, "Ada"),
        school.member(group, "Bo"),
        posted(group, "room_quiz"),
    )
    await voter.tap(choices(quiz, right=True)[0], quiz)
    await asker.send("what are neap tides?")
    providers.calls.clear()
    ada, bo = (school.person(user_id=member.sender.user_id) for member in (voter, asker))
    assert "/forget erases" in (await ada.send("/learn chess"))[0].text
    assert len(json.loads((await ada.send("/export"))[-1].reply.file.content)["attempts"]) == 1
    for guest, asked in ((ada, []), (bo, ["what are neap tides?"])):
        data = json.loads((await guest.send("/export"))[-1].reply.file.content)
        assert [ask["text"] for ask in data["asks"]] == asked
    for guest in (ada, bo):
        await guest.send("/forget")
        assert not await guest.send("what is chess?") or "private" in guest.last.text
        assert "all erased" in (await guest.press("Erase everything")).text
        assert await guest.learner() is None
    assert (await count(school, Attempt), await count(school, QuestionRow), providers.calls) == (0, 0, [])


@on_both
async def test_erasing_a_group_leaves_members_their_own_progress(school, group, admin):
    await admin.send("/study tides")
    ada, (quiz,) = school.member(group, "Ada"), posted(group, "room_quiz")
    await ada.tap(choices(quiz, right=True)[0], quiz)
    await ada.send("what are neap tides?")
    await admin.send("/study chess")
    (stale,) = await admin.send("/erase")
    await school.wait(minutes=20)
    assert "erased nothing" in (await admin.press("Erase everything", stale)).text
    await admin.send("/erase")
    await ada.press("Erase everything")
    assert "takes an admin" in ada.private_replies[-1]
    assert "It is erased" in (await admin.press("Erase everything")).text

    before = len(group.messages)
    await school.wait(days=1)
    await ada.tap(choices(quiz, right=True)[1], quiz)
    assert len(group.messages) == before
    assert [await count(school, table) for table in (Attempt, Review, Topic, QuestionRow, RunRow)] == [
        1,
        1,
        1,
        0,
        0,
    ]
    assert "chapter 1 of" in (await admin.send("/study tides"))[-2].text


async def test_erasing_groups_gives_no_fresh_spending_caps(school, admin):
    bo = school.person("Bo")
    await bo.send((await school.person(user_id="1").send("/invite"))[0].text.split("/start")[-1])
    there = school.member(school.chat(), "Bo", admin=True, of=bo)
    for _ in range(GROUPS_PER_LEARNER):
        await there.send("/erase")
        await there.press("Erase everything")
    assert not (await there.send("/erase"))[0].buttons
    await school.wait(hours=25)
    assert (await there.send("/erase"))[0].buttons


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tides at 9", "tides 09:00"),
        ("Apollo 13", "Apollo 13"),
        ("Apollo 13, 8", "Apollo 13 08:00"),
        ("France, 1848", "France, 1848"),
        ("1945", "1945"),
        ("8", "08:00"),
        ("chess 7:30 pm", "chess 19:30"),
        ("면역계 매일 오전 8시에", "면역계 08:00"),
        ("life at sea", "life at sea"),
        ("tides at noon", "tides 12:00"),
        ("Darkness at Noon", "Darkness at Noon"),
        ("tides at 9am Seoul time", "tides 09:00 Asia/Seoul"),
        ("at 3", "03:00 15:00"),
    ],
)
def test_a_topic_an_hour_and_a_zone_in_one_line(typed, meant):
    interest, times, zones = read_subscription(typed)
    parts = [interest, *(f"{at:%H:%M}" for at in times), *(zones.names if zones else ())]
    assert " ".join(parts).strip() == meant
