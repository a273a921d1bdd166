"""The pacer against the fake's rate limits, on a clock that skips every wait."""

import asyncio
import random
import selectors

import pytest

from syllabot.bot.channels import pacing
from syllabot.bot.channels.channel import MustWait, Priority, Unavailable
from syllabot.bot.channels.telegram.channel import TelegramChannel
from syllabot.bot.channels.telegram.updates import chat_address
from tests.fakes.telegram_rules import Rates


class SkippingSelector(selectors.DefaultSelector):
    now = 1000.0

    def select(self, timeout=None):
        self.now += timeout + 1e-6
        return []


class Simulation:
    def __init__(self, loop):
        self.loop, self.rates, self.random = loop, Rates(), random.Random(0)
        self.channel = TelegramChannel(None, pacing.Pacer(30), 1)

    async def call(self, chat_id, priority):
        """Seconds until it arrived. The fake's rules raise if it came too soon."""
        start = self.loop.time()
        async with self.channel.paced(chat_address(chat_id), priority):
            await asyncio.sleep(0.05 + self.random.choice([0] * 50 + [0.15]))
            self.rates.count(chat_id, arrived := self.loop.time())
            await asyncio.sleep(0.05)
        return arrived - start


@pytest.fixture
def simulation(monkeypatch):
    loop = asyncio.SelectorEventLoop(selector := SkippingSelector())
    loop.time = lambda: selector.now
    monkeypatch.setattr(pacing, "monotonic", loop.time)
    yield Simulation(loop)
    loop.close()


def test_pushes_fill_the_limit_without_passing_it_and_replies_go_first(simulation):
    async def lesson(chat_id):
        return sum([await simulation.call(chat_id, Priority.PUSH) for _ in range(2)])

    async def rush():
        pushes = asyncio.gather(*map(lesson, range(1, 451)))
        replies = []
        for chat_id in range(1000, 1030):
            await asyncio.sleep(0.7)
            replies.append(await simulation.call(chat_id, Priority.REPLY))
        return max(await pushes), max(replies)

    seconds, slowest_reply = simulation.loop.run_until_complete(rush())
    assert 930 / seconds > 0.9 * 30 and slowest_reply < 0.5


@pytest.mark.parametrize("chat_id", [7, -7])
def test_a_busy_chat_keeps_to_its_own_limit_and_holds_up_no_other(simulation, chat_id):
    async def flood():
        busy = [simulation.call(chat_id, priority) for priority in (Priority.REPLY, Priority.PUSH) * 20]
        *waits, other = await asyncio.gather(*busy, simulation.call(8, Priority.PUSH))
        return max(waits), other

    longest, other = simulation.loop.run_until_complete(flood())
    assert longest > (110 if chat_id < 0 else 35) and other < 0.5


def test_drafts_are_dropped_in_time_to_leave_room_for_the_final_edit(simulation):
    async def stream():
        outcomes = []
        for _ in range(40):
            outcomes += await asyncio.gather(simulation.call(7, Priority.DRAFT), return_exceptions=True)
            await asyncio.sleep(0.1)
        return outcomes, await simulation.call(7, Priority.REPLY)

    outcomes, final = simulation.loop.run_until_complete(stream())
    assert 4 <= sum(not isinstance(outcome, Unavailable) for outcome in outcomes) < 10 and final < 0.25


def test_a_chat_that_was_told_to_wait_is_not_called_again(simulation):
    async def told_to_wait():
        with pytest.raises(MustWait):
            async with simulation.channel.paced(chat_address(7), Priority.PUSH):
                raise MustWait(3600)
        with pytest.raises(MustWait):
            await simulation.call(7, Priority.REPLY)

    simulation.loop.run_until_complete(told_to_wait())
