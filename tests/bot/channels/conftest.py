import pytest

from syllabot.bot.replies import reply
from syllabot.bot.routes import Command, all_routes
from tests.bot.channels.service import Note, Service
from tests.fakes.discord import FakeDiscord, aim_at
from tests.fakes.telegram import FakeTelegram


@pytest.fixture
async def telegram():
    async with FakeTelegram(rates=False) as server:
        yield server
    assert not server.fouls


@pytest.fixture
async def discord_server(monkeypatch):
    async with FakeDiscord() as server:
        aim_at(server.url, monkeypatch.setattr)
        yield server


@pytest.fixture
def overrides(telegram):
    return telegram.settings()


@pytest.fixture
def notes(monkeypatch):
    """Adds a notice that shows its argument."""

    async def note(tutor, learner, notice):
        return reply(notice.text) if notice.text else None

    monkeypatch.setitem(all_routes().notices, Note.kind, (Note, note))


@pytest.fixture
async def service(tutor, notes):
    running = Service(tutor)
    running.start()
    yield running
    await running.stop()


@pytest.fixture
def command(monkeypatch):
    """Makes a function the bot's /probe, for replies that no feature gives on demand."""

    def add(handle, **where):
        probe = Command(handle, "Probe", "text", in_groups=True, **where)
        monkeypatch.setitem(all_routes().commands, "probe", probe)

    return add
