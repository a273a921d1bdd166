import pytest

pytestmark = pytest.mark.usefixtures("writer")


def notices(person, name):
    return [message for message in person.messages if message.notice == name]


async def test_five_topics_each_get_their_turn_within_the_chosen_size(school):
    ada, topics = await school.student(), ["tides", "chess", "jazz", "bees", "rome"]
    for topic in topics[1:]:
        await ada.send(f"/learn {topic}")
    await ada.send("/settings")
    await ada.press("Size")
    await ada.press("Short")
    await school.wait(days=5)
    assert [lesson.text.split()[0] for lesson in ada.lessons[5:]] == topics
    assert "Next" not in ada.cards.buttons and "Question 1 of 3" in ada.quiz.text


async def test_days_off_bring_nothing_and_one_day_must_stay(school):
    ada = await school.student()
    await ada.take_quiz()
    await ada.send("/settings")
    page = await ada.press("Days")
    for day in ("Mon", "Tue", "Wed", "Fri", "Sat", "Sun", "Thu"):
        await ada.press(f"✓ {day}")
    assert "✓ Thu" in page.buttons and "at least one day" in ada.private_replies[0]
    await school.wait(days=3)
    assert [f"{lesson.at:%a}" for lesson in ada.lessons] == ["Mon", "Thu"]
    assert "2-day streak" in (await ada.take_quiz()).text


async def test_one_reminder_comes_only_if_wanted_and_only_for_a_streak_at_risk(school):
    idle, busy, quiet = people = [await school.student() for _ in range(3)]
    for person in people:
        await person.press("I don't know")
    for person in (idle, busy):
        await person.send("/settings")
        await person.press("Reminder on")
    await school.wait(days=1)
    await busy.press("I don't know")
    await school.wait(hours=9, minutes=59)
    assert not notices(idle, "reminder")
    await school.wait(minutes=1)
    assert (
        "1-day streak" in idle.last.text and not notices(busy, "reminder") and not notices(quiet, "reminder")
    )
    await school.wait(days=1)
    assert len(notices(idle, "reminder")) == 1


async def test_seven_silent_days_stop_the_spending_until_any_message(school, writer):
    ada = await school.student()
    await ada.take_quiz(right=4)
    await school.wait(days=7, hours=22)
    await school.wait(days=30)
    assert len(writer.specs) == len(ada.lessons) == 8
    assert notices(ada, "dormant") == [ada.last] and f"{ada.last.at:%d %H:%M}" == "12 08:00"
    (recap,) = notices(ada, "recap")
    assert "Jan 4 to Jan 10\nDays studied: 1 of 7 · 4 of 5 right · +40 XP" in recap.text
    await ada.send("/help")
    await school.wait(days=1)
    assert len(ada.lessons) == 9 and len(notices(ada, "recap")) == 1


async def test_a_lesson_that_lost_its_quiz_is_not_handed_on_to_others(school, writer, monkeypatch):
    async def without_a_quiz(*arguments, **options):
        return (await writer.write(*arguments, **options)).model_copy(update={"exercises": ()})

    with monkeypatch.context() as outage:
        outage.setattr("syllabot.tutor.lessons.teaching.make_lesson", without_a_quiz)
        ada = await school.student()
    bo = await school.student()
    assert ada.lessons and not notices(ada, "quiz") and "Question 1 of 5" in bo.quiz.text
    assert "has no quiz" in ada.cards.text and "has no quiz" not in bo.cards.text
