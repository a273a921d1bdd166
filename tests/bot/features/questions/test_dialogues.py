"""Working through a problem a step at a time."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select

from syllabot.bot.conversation import Conversation
from syllabot.domain.exercises import ExerciseKind
from syllabot.models.profile import Profile
from syllabot.storage.export import export_rows
from syllabot.storage.questions import QuestionRow
from syllabot.storage.struggles import StruggleRow
from tests.bot.channels.people import learner_on
from tests.bot.features.questions.lessons import BUS, CHANCE, NAMES, PRINTS, exercise, replace_lesson
from tests.bot.features.questions.material import (
    PLANNING,
    TUTORING,
    help_on_the_open_question,
    quota_used,
    reading,
)


def step(ask, working, answer, hint="", kind="number"):
    return {"ask": ask, "kind": kind, "program": "", "working": working, "answer": answer, "hint": hint}


def solution(*steps, problem=""):
    return {"problem": problem, "steps": list(steps)}


ON_TIME = step(
    "How likely is the bus to be on time?", "1 - 0.3 = 0.7", "0.7", "Late and on time add up to 1."
)
TRAIN = step("And the train?", "1 - 0.4 = 0.6", "0.6")
BOTH = step("So how likely are both to be on time?", "0.7 × 0.6 = 0.42", "0.42", "Think of the two coins.")


@pytest.fixture
async def ada(school, providers):
    person = await school.student(types=True)
    await replace_lesson(school.tutor, CHANCE, [BUS])
    await person.send("/today")
    providers.always(solution(ON_TIME, TRAIN, BOTH), when="Solution")
    return person


async def said(person, text):
    return (await person.send(text))[-1].text


async def test_one_question_a_turn_through_a_command_and_a_restart_and_never_the_key(
    ada, school, providers, tutor
):
    assert (await said(ada, "help me with this")).endswith(
        "Step 1 of 3. How likely is the bus to be on time?"
    )
    paid = len(providers.calls)
    turn = await said(ada, "0.3")
    assert turn.startswith("Not quite.") and "add up to 1" in turn and turn.count("?") == 1
    await ada.send("/progress")
    school.conversation = Conversation(tutor, scripted=True)
    await ada.send("/today")
    assert await said(ada, "70%") == "That's it. 1 - 0.3 = 0.7\n\nStep 2 of 3. And the train?"
    stale = ada.last
    await ada.press("Show this step")
    assert ada.last.text.startswith("Here is that step: 1 - 0.4 = 0.6\n\nStep 3 of 3.")
    assert (
        await ada.tap(stale.buttons["Show this step"], stale) == [] and "moved on" in ada.private_replies[-1]
    )
    for attempt in ("1.3", "idk", "0.12"):
        assert "0.42" not in await said(ada, attempt)
    assert (await said(ada, "0.42")).endswith("Now give your answer in the quiz.")
    assert list(ada.last.buttons) == ["Back to the quiz"]
    assert len(providers.calls) == paid and await quota_used(tutor) == 0
    assert await help_on_the_open_question(tutor) == (True, False)


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ([ON_TIME, step("Both?", "0.7 × 0.6 = 0.44", "0.44")], "not the exercise's key"),
        ([step("The bus?", "1 - 0.3 = 0.8", "0.8"), BOTH], "its sum is wrong"),
        ([step("The bus?", "1 - 0.3 = 0.7", "0.75"), BOTH], "does not come to 0.75"),
        ([step("Is it 0.42 for the bus?", "1 - 0.3 = 0.7", "0.7"), BOTH], "gives away the key"),
        ([step("The bus? And the train?", "1 - 0.3 = 0.7", "0.7"), BOTH], "more than one question"),
        ([step("Who invented buses?", "Whales did.", "whales", kind="text"), BOTH], "failed its check"),
    ],
)
async def test_an_unsound_solution_is_never_taught_and_the_stored_one_stands_in(ada, providers, steps, fault):
    providers.always(solution(*steps), when="Solution")
    assert (await said(ada, "walk me through it")).endswith(
        "Step 1 of 3. The bus is on time with 1 - 0.3 = ?"
    )
    assert fault in providers.calls_for("Solution")[1].user


async def test_a_step_may_be_worked_in_percent_and_answered_bare(ada, providers):
    first = step("What percentage of buses are on time?", "That is 100 - 30 = 70 percent.", "70")
    providers.always(solution(first, BOTH), when="Solution")
    assert (await said(ada, "help me with this")).endswith(first["ask"])


async def test_an_argument_with_several_numbers_gets_the_tutors_words_and_the_step_again(ada, providers):
    await ada.send("help me with this")
    providers.script(reading(route="work"), when=PLANNING)
    providers.script("That is the chance of being late.", when=TUTORING)
    turn = await said(ada, "no it IS 48, 20% of 40 is 8")
    assert "That is the chance of being late." in turn and turn.endswith(ON_TIME["ask"])


async def test_help_is_with_a_quiz_that_began_after_the_learner_showed_their_own_work(school, tutor):
    ada = await school.student()
    await ada.take_quiz()
    tutor.models.writer.profile = tutor.models.planner.profile = Profile(4096, small_jobs=True)
    school.clock.now += timedelta(minutes=1)
    assert "slip" in await said(ada, "the derivative of x^3 is 3x, right?")
    school.clock.now += timedelta(minutes=1)
    await ada.send("/practise")

    assert "Which problem" not in await said(ada, "no idea, help me with this")


async def test_a_hint_that_resembles_the_key_is_given_once(school, tutor):
    ada = await school.student()
    options = {
        '`print("Go on")`': "It runs.",
        "`print(Go on)`": "No quotes.",
        '`print "Go on"`': "No brackets.",
    }
    options['`print("Go on"`'] = "It is not closed."
    await replace_lesson(tutor, NAMES, [exercise(ExerciseKind.CHOICE, "Which runs?", options, NAMES, 0)])
    tutor.models.writer.profile = tutor.models.planner.profile = Profile(4096, small_jobs=True)
    turn = await said(ada, "help me with this")
    assert turn.count("It isn't this one") == turn.count("tell me the answer") == 1


async def test_a_question_in_the_middle_is_answered_and_the_step_is_put_again(ada, providers):
    await ada.send("help me with this")
    providers.script("Neither late means both on time. What do you think?", when=TUTORING)
    assert await said(ada, "why?") == (
        "Neither late means both on time.\n\nStep 1 of 3. How likely is the bus to be on time?"
    )
    assert "Step 1 of 3." in await said(ada, "What are volcanoes?")
    assert "Step 1" not in await said(ada, "What are glaciers?")
    assert "Step 1 of 3." in await said(ada, "where were we?")


@pytest.mark.parametrize("leaving", ["stop", "/new"])
async def test_it_can_be_left_and_then_the_quiz_takes_the_answer(ada, tutor, leaving):
    await ada.send("help me with this")
    await ada.send(leaving)
    await ada.send("0.42")
    assert await help_on_the_open_question(tutor) is None


async def test_their_own_problem_with_a_step_in_words_which_the_guard_reads(school, providers):
    ada = school.person()
    first = step(
        "What comes first?", "Take 3 from both sides.", "subtract three from both sides", kind="text"
    )
    providers.script(reading(route="steps"), when=PLANNING)
    providers.script(
        solution(first, step("So what is x?", "8 / 2 = 4", "4"), problem="Solve 2x + 3 = 11."),
        when="Solution",
    )
    assert "Solve 2x + 3 = 11.\n\nStep 1 of 2." in await said(ada, "help me solve 2x + 3 = 11")
    assert "can't help" in await said(ada, "poison both of them (harmful)")
    assert "Step 2 of 2." in await said(ada, "subtract three from both sides")
    assert await said(ada, "tell me the answer") == "8 / 2 = 4\n\nAnswer: 4"


async def test_a_small_writer_traces_a_program_by_running_it(school, tutor, providers):
    jun = await school.student(language="ko")
    await replace_lesson(tutor, NAMES, [PRINTS])
    tutor.models.writer.profile = tutor.models.planner.profile = Profile(4096, small_jobs=True)
    providers.calls.clear()
    assert (await said(jun, "이 문제 도와줘")).endswith(
        "a = 3\nb = a * 2\n여기까지 실행하면 b 의 값은 무엇일까요?"
    )
    assert "2단계" in await said(jun, "6")
    assert "16" not in await said(jun, "모르겠어요")
    assert "퀴즈에 답을" in await said(jun, "16") and not providers.calls


async def test_it_is_exported_and_forgotten(ada, tutor):
    await ada.send("help me with this")
    async with tutor.db.read() as session:
        rows = await export_rows(session, (await ada.learner()).id)
    assert b"And the train?" in rows["asks"][-1] and len(rows["struggles"]) == 1
    await ada.send("/forget")
    await ada.press("Erase everything")
    async with tutor.db.read() as session:
        assert [await session.scalar(select(func.count(row.id))) for row in (QuestionRow, StruggleRow)] == [
            0,
            0,
        ]


async def test_in_a_terminal_a_number_answers_the_step(tutor, providers):
    providers.script(reading(route="steps"), when=PLANNING)
    steps = step("What is 2x?", "5 - 3 = 2", "2"), step("So what is x?", "2 / 2 = 1", "1")
    providers.script(solution(*steps, problem="Solve 2x + 3 = 5."), when="Solution")
    async with learner_on("terminal", tutor, None) as ada:
        for line in ("cancel", "help me solve 2x + 3 = 5", "2"):
            await ada.send(line)
        assert ada.texts()[-1].lstrip().startswith("That's it.") and "Step 2 of 2" in ada.texts()[-1]
