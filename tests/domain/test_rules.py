import math
import random
from datetime import UTC, date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from syllabot.domain.courses import Level
from syllabot.domain.difficulty import Change, aim_after, change_made, is_past_the_scale, next_level
from syllabot.domain.experience import learner_level, xp_for_answer, xp_for_streak, xp_to_reach
from syllabot.domain.reviews import ReviewCandidate, choose_reviews, remembered
from syllabot.domain.schedule import DAY, local_date, moment
from syllabot.domain.streaks import Streak

MONDAY = date(2027, 1, 4)
ZONES = [
    "Europe/Berlin",
    "America/Los_Angeles",
    "Asia/Seoul",
    "Australia/Lord_Howe",
    "Pacific/Kiritimati",
    "UTC-11:00",
]
EVERY_DAY = frozenset()


def noon(day):
    return datetime.combine(MONDAY + DAY * day, time(12), UTC)


def after(*results):
    """Pairs of a day's number and whether the answer was right."""
    memory = None
    for day, correct in results:
        memory = remembered(memory, correct, noon(day), noon(day).date())
    return memory


def streak_of(days, days_off=EVERY_DAY):
    streak = Streak()
    for day in days:
        streak = streak.extended(noon(day), "UTC", days_off)
    return streak


def test_intervals_grow_with_recall_and_a_miss_comes_back_the_next_day():
    assert after((0, True)).due_on == MONDAY + 2 * DAY
    assert after((0, True), (2, True)).due_on == MONDAY + 13 * DAY
    assert after((0, True), (2, False)).due_on == MONDAY + 3 * DAY


def test_a_review_is_due_when_recall_has_fallen_to_ninety_percent():
    memory = after((0, True), (2, True), (13, True))
    assert memory.recall(memory.due_on) == pytest.approx(0.9, abs=0.005)


@given(st.lists(st.booleans(), min_size=1, max_size=6), st.integers(0, 24 * 60 - 1))
def test_five_right_repeats_earn_nothing_and_barely_move_the_interval_even_across_midnight(history, minute):
    memory, at = None, datetime.combine(MONDAY, time(*divmod(minute, 60)), UTC)
    for correct in history:
        at += memory.due_on - at.date() if memory else timedelta()
        memory = remembered(memory, correct, at, at.date())
    due_on = memory.due_on
    for _ in range(5):
        at += timedelta(minutes=20)
        assert xp_for_answer(memory, True, at, at.date()) == 0
        memory = remembered(memory, True, at, at.date())
    assert timedelta() <= memory.due_on - due_on <= DAY


def test_a_level_rises_with_delayed_recall_and_falls_with_a_miss_or_with_neglect():
    reviews = [(0, True), (2, True), (13, True), (59, True)]
    assert [after(*reviews[: n + 1]).level(noon(reviews[n][0]).date()) for n in range(4)] == [1, 2, 3, 4]
    assert after(*reviews[:3], (59, False)).level(noon(59).date()) == 0
    assert after(*reviews[:2]).level(noon(200).date()) == 0
    assert [after(reviews[0]).level(noon(day).date()) for day in (9, 30)] == [1, 0]


@given(st.integers(1, 500))
def test_learner_levels_begin_at_their_thresholds(level):
    assert learner_level(xp_to_reach(level)) == learner_level(xp_to_reach(level + 1) - 1) == level


def test_a_week_earns_a_freeze_that_covers_one_missed_day():
    assert streak_of([*range(6), 7]).length == 1
    assert (streak_of([*range(7), 8]).length, streak_of([*range(7), 8]).freezes) == (8, 0)
    assert (streak_of([*range(7), 9]).length, streak_of([*range(7), 9]).best) == (1, 7)
    assert streak_of(range(40)).freezes == 2


def test_days_off_break_no_streak():
    assert streak_of([3, 4, 7], days_off={5, 6}).length == 3
    assert streak_of([3, 7], days_off={5, 6}).length == 1


def test_a_milestone_pays_once():
    streak, paid = Streak(), []
    for day in [*range(8), 7, *range(20, 28)]:
        before, streak = streak, streak.extended(noon(day), "UTC", EVERY_DAY)
        paid.append(xp_for_streak(before, streak))
    assert [xp for xp in paid if xp] == [70]


@given(
    st.sampled_from(ZONES),
    st.sampled_from([date(2027, 3, 10), date(2027, 3, 24), date(2027, 3, 31), date(2027, 10, 27)]),
    st.lists(st.times(), min_size=2, max_size=12),
)
def test_answering_on_each_local_date_keeps_a_streak_through_clock_changes(zone, first, times):
    streak = Streak()
    for offset, at in enumerate(times):
        streak = streak.extended(moment(first + DAY * offset, at, zone), zone, EVERY_DAY)
    assert streak.length == len(times)
    assert streak.as_of(moment(first + DAY * (len(times) + 2), time(0, 1), zone), zone, EVERY_DAY).length == 0


@given(st.lists(st.tuples(st.sampled_from(ZONES), st.integers(1, 23)), min_size=1, max_size=25))
def test_a_traveller_who_answers_within_each_day_neither_loses_a_streak_nor_farms_one(stops):
    streak, at = Streak(), noon(0)
    for zone, hours in stops:
        at += timedelta(hours=hours)
        before, streak = streak, streak.extended(at, zone, EVERY_DAY)
        assert streak.length - before.length == (local_date(at, zone) > before.last_day)
        assert streak.freezes >= before.freezes
    assert streak.length <= (at - noon(0)).days + 3


def test_a_backlog_gives_each_topic_a_place_with_misses_first_and_one_for_the_oldest():
    due = [ReviewCandidate(n, 1, after((n, True))) for n in range(20)]
    due += [ReviewCandidate(20, 1, after((5, False))), ReviewCandidate(21, 2, after((3, True)))]
    assert [c.skill_id for c in choose_reviews(due, 5, noon(30).date())] == [20, 21, 19, 18, 0]
    assert choose_reviews(due, -2, noon(30).date()) == []


@pytest.mark.parametrize("ability", [3, 4, 5, 6])
def test_results_settle_between_eighty_and_ninety_percent(ability):
    chance, aim, results = random.Random(ability), 1.0, []
    for _ in range(400):
        level = next_level(aim, None, None)
        knowing = 1 / (1 + math.exp(level - ability))
        for _ in range(5):
            results.append(chance.random() < 0.25 + 0.75 * knowing)
            aim = aim_after(aim, results[-1], level, searching=all(results))
    assert 0.8 <= sum(results) / len(results) <= 0.9


@given(st.floats(1, 5), st.sampled_from(Level), st.sampled_from([Change.EASIER, Change.HARDER]))
def test_a_rating_is_always_granted_whatever_the_results(aim, last, wanted):
    level = next_level(aim, last, wanted)
    assert change_made(last, wanted, level, personal=True) is wanted
    assert (level == last) == is_past_the_scale(last, wanted)


def test_a_lesson_made_before_a_rating_does_not_claim_to_answer_it():
    assert change_made(Level(3), Change.HARDER, Level(3), personal=True) is None
    assert change_made(Level(3), Change.HARDER, Level(2), personal=False) is Change.STEP_DOWN
