"""Typed answers, pastes, forwards, albums, captions and mentions, through each platform's own library."""

import asyncio

import discord
import pytest
from simcord.backend import serializers
from sqlalchemy import select

from syllabot.bot.channels.telegram import parts
from syllabot.storage.articles import ArticleRow
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.questions import QuestionRow
from syllabot.storage.quizzes import Attempt, QuizItem
from syllabot.storage.sources import UserSourceRow
from syllabot.tutor.accounts.linking import link_code
from tests.bot.channels.on_discord import running_discord
from tests.bot.channels.people import OnDiscord, learner_on
from tests.bot.channels.service import eventually, texts
from tests.uploads import notes_on

everywhere = pytest.mark.parametrize("platform", ["telegram", "discord", "terminal"])
on_both_bots = pytest.mark.parametrize("platform", ["telegram", "discord"])

FORWARDED = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Zoe"}}
PHOTO = {"photo": [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]}
PASTE = "\n".join(f"Tide table {number} shows how the sea rose on that day." for number in range(400))


async def rows(tutor, column):
    async with tutor.db.read() as session:
        return list(await session.scalars(select(column)))


async def send_files(platform, person, files, caption="", folder=None):
    if platform == "telegram":
        album = {"media_group_id": "1"} if len(files) > 1 else {}
        for position, file in enumerate(files):
            person.user.send(None if position else caption, file=file, **album)
    elif platform == "discord":
        stored = person.server.env.backend.store_attachments(person.channel.id, files)
        await person.user.send_dm(caption, attachments=stored)
    else:
        ((name, content),) = files
        (folder / name).write_bytes(content)
        await person.send(f"'{folder / name}' {caption}".strip())


async def forward(platform, person, text):
    if platform == "telegram":
        person.user.send(text, **FORWARDED)
        return
    server = person.server
    channel = server.guild.create_text_channel("elsewhere")
    original = await server.guild.add_member(server.env.create_user("Zoe")).send(channel, text)
    if person.user.id not in server.env.backend.guilds[server.guild.id].members:
        server.guild.add_member(person.user)
    await person.user.send_dm(
        reference={"type": 1, "channel_id": str(channel.id), "message_id": str(original.id)}
    )


@everywhere
async def test_a_first_day_in_words(platform, tutor, telegram):
    async with learner_on(platform, tutor, telegram) as ada:
        for text, answer in [
            ("/start", "What would you like to learn?"),
            ("hi", "Name any subject"),
            ("tides", "Question 1 of"),
            ("AWST", "When should your lesson arrive?"),
            ("quarter to eight", "07:45, Australia/Perth"),
            ("B)", "Question 2 of"),
            ("give me a hint", "Hint 1"),
        ]:
            await ada.send(text)
            await ada.sees(answer)
    assert (await rows(tutor, EnrolmentRow.title), await rows(tutor, QuestionRow)) == (["tides"], [])


@everywhere
async def test_a_number_among_numbers_is_not_guessed(platform, tutor, telegram):
    async with learner_on(platform, tutor, telegram) as ada:
        for text, answer in [("/learn tides", "Question 1 of"), ("UTC", "When should"), ("8", "08:00, UTC")]:
            await ada.send(text)
            await ada.sees(answer)
        async with tutor.db.write() as session:
            question = await session.scalar(select(QuizItem).order_by(QuizItem.id))
            question.option_order, question.as_choice = (0, 1, 2, 3), True
            quiz = await session.get(ExerciseRow, question.exercise_id)
            quiz.body = quiz.body.model_copy(update={"options": ("2", "4", "1945", "16")})
        await ada.send("/today")
        await ada.sees("1945")
        await ada.send("2")
        await ada.sees("I marked nothing")
        assert await rows(tutor, Attempt) == []
        await ada.send("1945")
        await ada.sees("Question 2 of")
    assert await rows(tutor, Attempt.choice) == [2]


def cut_at_the_limit(text):
    return [text[start : start + 4096] for start in range(0, len(text), 4096)]


def cut_between_lines(text):
    lines = text.split("\n")
    return ["\n".join(lines[start : start + 50]) for start in range(0, len(lines), 50)]


@pytest.mark.parametrize("cut", [cut_at_the_limit, cut_between_lines])
async def test_a_paste_that_telegram_splits_is_one_document(service, telegram, tutor, cut):
    ada = telegram.user()
    for part in cut(PASTE):
        ada.send(part)
        await asyncio.sleep(0.1)
    offer = await ada.expect("Added: Tide table 0")
    assert "Build a course from it" in offer.buttons and len(ada.messages) == 1
    (article,) = await rows(tutor, ArticleRow.body)
    assert article.private and article.text.split() == PASTE.split()
    assert await rows(tutor, QuestionRow) == []


async def test_an_ordinary_message_waits_for_nothing_and_joins_no_paste(
    service, telegram, tutor, monkeypatch
):
    monkeypatch.setattr(parts, "_GAP_SECONDS", 3600)
    ada, bob = telegram.user(), telegram.user()
    bob.send(PASTE[:4096])
    ada.send("/pause")
    await ada.expect("paused")
    bob.send(PASTE[4096:8192])
    bob.send("/pause")
    await bob.expect("paused")
    await bob.expect("Added")


async def test_a_paste_outlasts_a_restart_between_its_parts(service, telegram, tutor, monkeypatch):
    monkeypatch.setattr(parts, "_GAP_SECONDS", 3600)
    ada, (first, second, *rest) = telegram.user(), cut_at_the_limit(PASTE)
    ada.send(first)
    ada.send(second)
    await telegram.until(lambda: not telegram.pending)
    await service.restart()
    for part in [*rest, "/help"]:
        ada.send(part)
    await ada.expect("Added")
    assert (await rows(tutor, ArticleRow.body))[0].text.split() == PASTE.split()


async def test_a_paste_in_the_terminal_is_offered_too(tutor, telegram):
    async with learner_on("terminal", tutor, telegram) as ada:
        await ada.send(PASTE)
        await ada.sees("Build a course from it")


@on_both_bots
async def test_forwarded_text_is_no_command_code_or_answer(platform, tutor, telegram):
    async with learner_on(platform, tutor, telegram) as ada:
        await ada.send("/start")
        await ada.sees("What would you like to learn?")
        code = await link_code(tutor, (await rows(tutor, LearnerRow.id))[0])
        for sent, text in enumerate(["/pause", "chess", "cancel", code, f"Is {code} your code?"], 1):
            await forward(platform, ada, text)
            await eventually(lambda sent=sent: "".join(ada.texts()).count("That was forwarded") == sent)
        await forward(platform, ada, PASTE[:1500])
        await ada.sees("Added: Tide table 0")
        await ada.send("tides")
        await ada.sees("Question 1 of")
        await forward(platform, ada, "b")
        await eventually(lambda: "".join(ada.texts()).count("That was forwarded") == 6)
    assert (await rows(tutor, LearnerRow.paused), await rows(tutor, EnrolmentRow.title)) == (
        [False],
        ["tides"],
    )
    assert await rows(tutor, QuestionRow) == await rows(tutor, Attempt) == []


async def test_a_command_forwarded_into_a_group_is_passed_over(service, telegram, tutor):
    admin = telegram.join(telegram.user(), telegram.group(), admin=True)
    admin.send("/study tides at 9am")
    await admin.expect("Only you see your result")
    admin.send("/pause@thebot", **FORWARDED)
    admin.send("/zone Seoul")
    await admin.expect("09:00, Asia/Seoul")
    assert not any(await rows(tutor, LearnerRow.paused))


@pytest.mark.parametrize("photos", [3, 10])
async def test_an_album_of_photos_gets_one_reply(service, telegram, photos):
    ada = telegram.user()
    for _ in range(photos):
        ada.send(media_group_id="1", **PHOTO)
    ada.send("/pause")
    await ada.expect("paused")
    assert [text[:12] for text in texts(ada)] == ["Picture 1: P", "Lessons are "]


@on_both_bots
async def test_files_get_one_reply_and_pictures_another_and_none_is_lost(platform, tutor, telegram):
    files = [
        ("tides.md", notes_on("tides")),
        ("a.png", b"\x89PNG"),
        ("b.png", b"\x89PNG"),
        ("bees.md", notes_on("bees")),
    ]
    async with learner_on(platform, tutor, telegram) as ada:
        await send_files(platform, ada, files)
        await ada.sees("Picture 2: I can't open that picture")
        assert len(ada.texts()) == 2
        await ada.press("bees")
        await ada.sees("You can ask me about it now")
    assert await rows(tutor, UserSourceRow.title) == ["tides", "bees"]


@everywhere
async def test_a_question_in_a_caption_is_answered_from_that_file(platform, tutor, telegram, tmp_path):
    def timetable(hour):
        return (
            f"The harbour ferry leaves at {hour} every weekday. " + "Tickets are sold on board. " * 10
        ).encode()

    async with learner_on(platform, tutor, telegram) as ada:
        await send_files(platform, ada, [("old.txt", timetable("six"))], folder=tmp_path)
        await ada.sees("Added: old")
        question = "When does the harbour ferry leave?"
        await send_files(platform, ada, [("new one.txt", timetable("nine"))], question, tmp_path)
        await ada.sees("leaves at nine")
        (answer,) = await eventually(lambda: answered(tutor))
    assert {citation.title for citation in answer.citations} == {"new one"}


@pytest.mark.parametrize("title", ["조석 노트 1.2", "조석 노트 1.2.txt"])
async def test_a_file_keeps_the_name_that_discord_reduced_to_ascii(tutor, telegram, title):
    async with learner_on("discord", tutor, telegram) as ada:
        file = ("c953b519a8c28c42.txt", PASTE[:1500].encode())
        (stored,) = ada.server.env.backend.store_attachments(ada.channel.id, [file])
        await ada.user.send_dm("", attachments=[stored | {"title": title}])
        await ada.sees("Added")
    assert await rows(tutor, UserSourceRow.title) == ["조석 노트 1.2"]


async def test_a_gif_is_not_taken_for_a_recording(service, telegram):
    ada, file = telegram.user(), {"file_id": "g", "file_unique_id": "g", "file_name": "cheers.gif.mp4"}
    ada.send(document=file, animation=file | {"width": 320, "height": 240, "duration": 2})
    await ada.expect("I can't read that")
    assert not telegram.calls_to("getFile")


async def answered(tutor):
    return list(filter(None, await rows(tutor, QuestionRow.answer)))


@on_both_bots
async def test_a_label_or_a_question_about_an_unreadable_file_costs_nothing(platform, tutor, telegram):
    async with learner_on(platform, tutor, telegram) as ada:
        await send_files(platform, ada, [("a.png", b"\x89PNG")], "What is this?")
        await ada.sees("I can't open that picture")
        await send_files(platform, ada, [("tides.md", notes_on("tides"))], "my notes")
        await ada.sees("Added")
        await ada.send("/pause")
        await ada.sees("paused")
    assert await rows(tutor, QuestionRow) == []


async def test_a_mention_of_the_bots_own_role_is_not_met_with_silence(tutor, monkeypatch):
    plain_role = serializers.role_payload

    async with running_discord(tutor) as server:

        def tagged_role(role):
            """Discord says whose a managed role is, and the emulator does not."""
            return plain_role(role) | (
                {"tags": {"bot_id": str(server.env.bot.user.id)}} if role.managed else {}
            )

        monkeypatch.setattr(serializers, "role_payload", tagged_role)
        guild = server.env.create_guild()
        others = guild.create_role("helpers", permissions=discord.Permissions(mention_everyone=True))
        ada = OnDiscord(
            server,
            guild.add_member(server.env.create_user("Ada"), roles=[others]),
            guild.create_text_channel("all"),
        )
        await ada.send(f"<@&{others.id}> How do tides work?")
        await ada.send(f"{server.env.bot.get_guild(guild.id).self_role.mention} How do tides work?")
        hint = await ada.sees("You mentioned my role")
        assert ada.texts() == [hint]
        await ada.user.send(ada.channel, "How do tides work?", reply_to=ada.messages()[-1])
        await ada.sees("[1]")
