"""The same dialogues on every channel."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update
from telegram import Message, MessageEntity

from syllabot.bot.channels.splitting import utf16_length
from syllabot.bot.channels.telegram.parts import whole_text
from syllabot.bot.replies import Span, Style, bold, button, quote, reply
from syllabot.platforms import Platform
from syllabot.storage.learners import locked
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.tutor.exercises.quizzes import start_quiz
from syllabot.tutor.tick import tick
from tests.bot.channels.people import keep_options_on, learner_on, members_on
from tests.bot.channels.service import eventually
from tests.bot.features.exercises.samples import CODE, DOUBLE, OUTPUT

everywhere = pytest.mark.parametrize("platform", ["telegram", "discord", "terminal"])

AWKWARD = "snake_case_name a<b && c <b>x</b> **open @everyone <@1> [a](b) `tick ~~s~~ ||p|| \\n [red]"


async def attempts(tutor):
    async with tutor.db.read() as session:
        return await session.scalar(select(func.count()).select_from(Attempt))


@everywhere
async def test_from_an_interest_to_the_next_mornings_lesson(platform, tutor, telegram, clock):
    async with learner_on(platform, tutor, telegram) as ada:
        await ada.send("/start")
        await ada.sees("What would you like to learn?")
        await keep_options_on(tutor)
        await ada.send("tides")
        if platform != "terminal":  # there it is a script, for which nothing waits
            await ada.sees("How much of this do you know already?")
            await ada.press("Some background")
            await ada.sees("What is it for?")
            await ada.press("Just curious")
        await ada.sees("Question 1 of")
        assert "".join(ada.texts()).count("tides · ") == 1
        await ada.send("seoul")
        await ada.sees("When should your lesson arrive?")
        await ada.press("07:00")
        await ada.sees("arrives at 07:00, Asia/Seoul")
        if platform != "terminal":  # which has printed every card
            await ada.press("Next")
            await ada.sees("card 2 of 3")

        await ada.restart()
        await ada.press("A")
        await ada.sees("Question 2 of")
        await ada.send("How do tides work?")
        await eventually(lambda: re.search(r"\[1\].*report", ada.texts()[-1], re.DOTALL))
        await ada.press("B")
        await ada.sees("Question 3 of")
        assert await attempts(tutor) == 2

        clock.now += timedelta(hours=12)
        await tick(tutor, (Platform(platform),))
        await ada.sees("Question 1 of")
        await eventually(lambda: re.search(r"tides · .*Question 1 of", "".join(ada.texts()[-2:]), re.DOTALL))


@everywhere
async def test_a_quiz_is_typed_across_a_restart(platform, tutor, telegram):
    async with learner_on(platform, tutor, telegram) as ada:
        await ada.send("/review")
        await ada.sees("Nothing to review yet")
        async with tutor.db.write() as session:
            (await locked(session, 1)).awaiting = None
            quiz_id = await start_quiz(
                session, 1, [ExerciseRow(owner_id=1, body=one) for one in (OUTPUT, CODE)]
            )
            (await session.get(Quiz, quiz_id)).reviews_on = tutor.now().date()
            await session.execute(update(QuizItem).values(review=True))
        await ada.send("/review")
        await ada.sees("Question 1 of 2")
        await ada.send("7")
        await ada.sees("Hint 1")
        await ada.send("/h") if platform == "terminal" else await ada.press("Hint")
        await ada.sees("Hint 2")
        await ada.send("2")
        await ada.sees("Question 2 of 2")
        await ada.restart()
        await ada.send("/review")
        for message in [*DOUBLE.split("\n"), ""] if platform == "terminal" else [f"```py\n{DOUBLE}\n```"]:
            await ada.send(message)
        await ada.sees("You got 2 of 2")


@pytest.mark.parametrize(
    ("received", "style", "part", "typed"),
    [
        ("🙂 return a  2 + b  2", "bold", " 2 + b ", "🙂 return a ** 2 + b ** 2"),
        ("x2+2*x3", "bold", "2+2*x", "x**2+2*x**3"),
        ("def init(self):", "italic", "init", "def __init__(self):"),
        ("if a  b  c {", "spoiler", " b ", "if a || b || c {"),
        ("it is the moon I think", "spoiler", "the moon", "it is the moon I think"),
        ("it is very high", "bold", "very", "it is very high"),
        ("the main cause", "italic", "main", "the main cause"),
    ],
)
def test_code_gets_back_the_marks_that_telegram_took_for_styles(received, style, part, typed):
    entity = MessageEntity(style, utf16_length(received[: received.index(part)]), len(part))
    assert whole_text([Message(1, None, None, text=received, entities=[entity])]) == typed


@everywhere
async def test_text_is_shown_as_typed_and_a_long_reply_loses_nothing(platform, tutor, telegram, command):
    korean = " ".join(f"조석{number}은 달의 인력🌕 때문에 생긴다." for number in range(330))
    program = "\n".join(f"x_{number} = a * b  # `{number}`" for number in range(150))

    async def show(turn, _text):
        await turn.say(
            reply(AWKWARD, bold(AWKWARD), quote(AWKWARD), "# no heading\n> no quote\n2. two\n- dash")
        )
        await turn.say(
            reply(korean, Span(program, Style.CODE_BLOCK), "end", buttons=[[button("Hour", "hour?")]])
        )

    command(show)
    async with learner_on(platform, tutor, telegram) as ada:
        await ada.send("/probe")
        await ada.sees("end")
        everything = "".join(ada.texts())
        assert everything.count(AWKWARD) == 3
        assert "# no heading\n> no quote\n2. two\n- dash" in everything
        assert "".join((korean + program).split()) in "".join(everything.replace("```\n", "").split())
        await ada.press("Hour")
        await ada.sees("When should your lesson arrive?")


@pytest.mark.parametrize("platform", ["telegram", "discord"])
async def test_a_study_group(platform, tutor, telegram):
    async with members_on(platform, tutor, telegram, 30) as members:
        admin, ada = members[:2]
        await ada.send("/study chess")
        await eventually(lambda: "takes an admin" in "".join(ada.private_replies() + ada.texts()))
        await admin.send("/study tides at 9am")
        await ada.sees("Only you see your result")
        before, told = ada.texts(), [len(member.private_replies()) for member in members]

        for member in members:
            await member.press("1A")
            await member.press("1B")
        for member, earlier in zip(members, told, strict=True):
            await eventually(
                lambda member=member, earlier=earlier: len(member.private_replies()) == earlier + 2
            )
            assert "have answered" in member.private_replies()[-1]
        assert await attempts(tutor) == 30
        assert ada.texts() == before

        await ada.send("just chatting about tides")
        await ada.ask("How do tides work?")
        await eventually(lambda: re.search(r"\[1\].*report", ada.texts()[-1], re.DOTALL))
        assert len(ada.texts()) == len(before) + 1
