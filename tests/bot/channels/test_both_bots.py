import discord
import pytest

from tests.bot.channels.service import eventually
from tests.fakes.discord import TOKEN


@pytest.fixture
def overrides(telegram, discord_server, request):
    return telegram.settings() | {"discord_bot_token": getattr(request, "param", TOKEN)}


async def test_one_platforms_outage_leaves_the_other_running(discord_server, telegram, service):
    discord_server.down = True
    await service.restart()
    discord_server.identified.clear()
    await eventually(lambda: discord_server.refused)
    ada = telegram.user()
    ada.send("/start")
    await ada.expect("What would you like to learn?")

    telegram.trouble, discord_server.down = lambda call: 502, False
    await service.restart()
    await eventually(lambda: discord_server.identified and discord_server.commands)
    privileged = discord.Intents(members=True, presences=True, message_content=True)
    assert not discord_server.identified[0]["intents"] & privileged.value

    telegram.trouble = None
    ada.send("/settings")
    await ada.expect("Settings")


@pytest.mark.parametrize("overrides", ["a.revoked.token"], indirect=True)
async def test_one_wrong_token_is_reported_and_the_other_bot_runs(caplog, telegram, service):
    await service.restart()
    await eventually(lambda: "Discord rejects DISCORD_BOT_TOKEN" in caplog.text)
    ada = telegram.user()
    ada.send("/start")
    await ada.expect("What would you like to learn?")
    assert "a.revoked.token" not in caplog.text
