"""A bot's token is revoked while the service runs."""

import socket
from types import SimpleNamespace

import discord
import httpx
import pytest
from pydantic import SecretStr

from syllabot.bot.channels import serve
from syllabot.bot.channels.channel import ChannelError
from syllabot.bot.channels.discord.client import translated
from syllabot.console.app import console_app
from syllabot.storage.workers import beat
from syllabot.tutor.operations.diagnostics import troubles
from syllabot.tutor.operations.health import health as health_of
from tests.bot.channels.service import Service, eventually
from tests.fakes import discord as on_discord
from tests.fakes import telegram as on_telegram

NEW_TOKEN = "4242:issued-in-place-of-the-revoked-one"
AUTHENTICATION_FAILED = 4004


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Running:
    def __init__(self, tutor, name, server, module, monkeypatch):
        self.tutor, self.service, self.server = tutor, Service(tutor), server
        self.setting, self.token = f"{name}_bot_token", module.TOKEN
        self.accept_only = lambda token: monkeypatch.setattr(module, "TOKEN", token)

    def set(self, **changes):
        self.tutor.settings = self.tutor.settings.model_copy(update=changes)

    async def health(self, status):
        transport = httpx.ASGITransport(console_app(self.tutor, "a-token-for-the-console"))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:

            async def reply():
                found = await client.get("/health")
                return found.status_code == status and found.json()

            return await eventually(reply)


@pytest.fixture(params=["polling", "webhook", "gateway closes", "gateway stays"])
async def running(request, tutor, clock, monkeypatch, caplog):
    # Polling and a closed gateway tell at once. Otherwise nothing would, until a message is sent.
    if request.param in ("webhook", "gateway stays"):
        monkeypatch.setattr(serve, "_CHECK_SECONDS", 0.05, raising=False)
    caplog.set_level("INFO", "syllabot")
    async with tutor.db.write() as session:
        await beat(session, "local", clock())
    async with on_telegram.FakeTelegram(rates=False) as telegram, on_discord.FakeDiscord() as gateway:
        on_discord.aim_at(gateway.url, monkeypatch.setattr)
        if request.param.startswith("gateway"):
            bot = Running(tutor, "discord", gateway, on_discord, monkeypatch)
        else:
            bot = Running(tutor, "telegram", telegram, on_telegram, monkeypatch)
        bot.set(telegram_api_url=telegram.url, **{bot.setting: SecretStr(bot.token)})
        if request.param == "webhook":
            bot.set(telegram_webhook_url="https://bot.example/hook", telegram_webhook_port=free_port())

        async def revoke():
            bot.accept_only(NEW_TOKEN)
            if request.param == "polling":
                telegram.user().send("/help")  # ends the poll in flight
            if request.param == "gateway closes":
                await gateway._socket.close(code=AUTHENTICATION_FAILED)

        bot.revoke = revoke
        bot.service.start()
        await eventually(lambda: gateway.identified or telegram.webhook or telegram.calls_to("getUpdates"))
        yield bot
        await bot.service.stop()


async def test_it_is_unhealthy_with_the_fix_until_a_new_token_is_set(running, caplog, clock):
    assert await running.health(200) == {"status": "ok"}
    await running.revoke()

    health = await running.health(503)
    assert health["status"] == "token rejected" and running.setting.upper() in health["fix"]
    assert health["fix"] in caplog.text and running.token not in caplog.text
    async with running.tutor.db.read() as session:
        (finding,) = troubles(
            await health_of(session, running.tutor.settings, clock()), running.tutor.settings
        )
    assert finding.detail == health["fix"]

    running.set(**{running.setting: SecretStr(NEW_TOKEN)})
    await running.service.restart()
    assert await running.health(200) == {"status": "ok"}


async def test_a_refusal_that_passes_needs_no_restart(running):
    await running.revoke()
    await running.health(503)
    running.accept_only(running.token)
    assert await running.health(200) and not running.service.task.done()


@pytest.mark.parametrize("running", ["polling"], indirect=True)
async def test_a_bot_that_is_given_up_is_no_longer_a_fault(running):
    await running.revoke()
    await running.health(503)
    running.set(telegram_bot_token=None)
    assert await running.health(200)


@pytest.mark.parametrize(("code", "kind"), [(50027, "Refused"), (0, "TokenRejected")])
def test_an_expired_interaction_is_not_a_revoked_token(code, kind):
    response = SimpleNamespace(status=401, reason="Unauthorized")
    with pytest.raises(ChannelError) as raised, translated():
        raise discord.HTTPException(response, {"code": code, "message": "No"})
    assert type(raised.value).__name__ == kind
