import asyncio
import logging
import socket

import pytest
from pydantic import SecretStr

from syllabot.bot.channels.serve import serve_chats
from syllabot.bot.replies import File, bold, button, link, reply
from syllabot.domain.errors import BadInput
from tests.bot.channels.service import texts
from tests.fakes.telegram import TOKEN, Mishap, too_many


async def echo(turn, text):
    await turn.say(text)


async def test_the_menu_is_published_in_both_languages(service, telegram):
    await telegram.until(lambda: len(telegram.menus) == 4)
    english, korean = (telegram.menus["all_private_chats", language] for language in ("", "ko"))
    assert list(english)[:3] == ["start", "learn", "today"] and list(korean) == list(english)
    assert all(korean[name] != english[name] for name in english)
    assert "learn" not in telegram.menus["all_group_chats", ""]


async def test_a_repeated_update_is_ignored_even_after_a_restart(service, telegram, command):
    command(echo)
    ada = telegram.user()
    update = ada.send("/probe once")
    telegram.push(**update)
    await ada.expect("once")
    await service.restart()
    telegram.push(**update)
    ada.send("/probe later")
    await ada.expect("later")
    assert texts(ada) == ["once", "later"]


async def test_a_message_confirmed_but_not_answered_before_a_stop_is_answered_after_it(
    service, telegram, command, monkeypatch
):
    monkeypatch.setattr("syllabot.bot.channels.message_queue._GRACE_SECONDS", 0)
    command(lambda turn, text: asyncio.Event().wait())
    ada = telegram.user()
    ada.send("/probe still here")
    await telegram.until(lambda: not telegram.pending)
    await service.stop()
    command(echo)
    service.start()
    await ada.expect("still here")


async def test_a_slow_turn_holds_up_no_tap_and_nobody_else(service, telegram, command):
    released = asyncio.Event()

    async def slow(turn, _text):
        await turn.say(reply("working", buttons=[[button("Hour", "hour?")]]))
        await released.wait()

    command(slow)
    ada, bo = telegram.user(), telegram.user(language="ko-KR")
    ada.send("/probe")
    await ada.expect("working")
    ada.press("Hour")
    bo.send("/settings")
    await ada.expect("When should your lesson arrive?")
    await bo.expect("한국어")
    await telegram.until(lambda: not telegram.open_taps)
    released.set()


async def test_a_reply_outlasts_passing_faults(service, telegram, command):
    command(echo)
    telegram.fail(502, methods=("getMe", "getUpdates"), times=1)
    for fault in (500, Mishap.REQUEST_LOST, too_many(1)):
        telegram.fail(fault)
    ada = telegram.user()
    ada.send("/probe hello")
    await ada.expect("hello")
    assert texts(ada) == ["hello"]


async def test_a_message_grows_past_the_limit_and_shrinks_by_editing(service, telegram, command):
    long, shrink = "하나 둘 셋 🎉 " * 900, asyncio.Event()

    async def grow(turn, _text):
        message_id = await turn.say("…")
        await turn.chat.draft(message_id, reply(long[:5000]))
        await turn.chat.edit(message_id, reply(long, buttons=[[button("Done", "hour?")]]))
        await shrink.wait()
        await turn.chat.edit(message_id, reply("short"))

    command(grow)
    ada = telegram.user()
    ada.send("/probe")
    await telegram.until(lambda: ada.messages and ada.messages[-1].buttons)
    assert "".join(texts(ada)) == long
    assert [bool(message.buttons) for message in ada.messages] == [False, False, True]
    shrink.set()
    await telegram.until(lambda: texts(ada) == ["short"])


async def test_files_go_both_ways(service, telegram, command):
    async def send_back(turn, _text):
        upload = turn.incoming.upload
        await turn.say(reply("x" * 1500, file=File(upload.name, await upload.read())))
        chart = await turn.say("drawing")
        await turn.chat.edit(chart, reply("chart", file=File("chart.png", b"png", is_picture=True)))
        await turn.chat.edit(chart, reply("text again"))

    command(send_back)
    ada = telegram.user()
    ada.send("/probe", file=("내 노트.md", b"# Notes"))
    await ada.expect("text again")
    assert [(message.text[:5], message.file) for message in ada.messages] == [
        ("xxxxx", None),
        ("", ("내 노트.md", b"# Notes")),
        ("chart", ("chart.png", b"png")),
        ("text ", None),
    ]


async def test_a_name_pings_nobody_and_a_bad_link_costs_no_message(service, telegram, command):
    command(
        lambda turn, _: turn.say(
            reply(["🎉 ask @durov, a@b.org ", bold("now"), link(" here", "http://intranet/a b")])
        )
    )
    ada = telegram.user()
    ada.send("/probe")
    assert (await ada.expect("here")).entities == [
        {"type": "code", "offset": 7, "length": 6},
        {"type": "bold", "offset": 23, "length": 3},
    ]


async def test_in_a_group_only_what_is_meant_for_the_bot_gets_through(service, telegram, monkeypatch):
    heard = []

    async def listen(_self, incoming, chat):
        heard.append((incoming.text, incoming.address.thread_id, await chat.sender_is_admin()))
        await chat.say(reply(f"heard {incoming.text}"))

    monkeypatch.setattr("syllabot.bot.conversation.Conversation.handle", listen)
    forum = telegram.group(forum=True)
    ada = telegram.join(telegram.user(), forum, thread_id=7)
    for text in ("chatter", "/help@otherbot", "/weather", "@thebot_fan hi", "/help@TheBot"):
        ada.send(text)
    asked = ada.send("@thebot, why?")
    answer = await ada.expect("heard why?")
    assert answer.answering == asked["message"]["message_id"]
    ada.send("and then?", reply_to=answer)
    await ada.expect("heard and then?")
    ada.send("/pause", sender_chat=forum.wire())
    await ada.expect("heard /pause")
    assert heard == [
        ("/help@TheBot", "7", False),
        ("why?", "7", False),
        ("and then?", "7", False),
        ("/pause", "7", True),
    ]


async def test_no_log_holds_the_token(service, telegram, command, caplog):
    async def read(turn, _text):
        await turn.say((await turn.incoming.upload.read()).decode())

    for name in ("", "telegram", "aiohttp", "httpx"):
        caplog.set_level(logging.DEBUG, name or None)
    command(read)
    telegram.fail(Mishap.REQUEST_LOST)
    ada = telegram.user()
    ada.send("/probe", file=("a.txt", b"read"))
    await ada.expect("read")
    assert "sendMessage" in caplog.text and TOKEN.split(":")[1] not in caplog.text


@pytest.mark.parametrize("token", ["4242:revoked-token", "not a token"])
async def test_a_wrong_token_is_named_but_not_shown(tutor, token, caplog):
    tutor.settings = tutor.settings.model_copy(update={"telegram_bot_token": SecretStr(token)})
    with pytest.raises(BadInput, match="Telegram rejects TELEGRAM_BOT_TOKEN") as refusal:
        await serve_chats(tutor)
    assert token not in str(refusal.value) + caplog.text


class TestWebhook:
    @pytest.fixture
    def overrides(self, telegram):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        webhook = {"telegram_webhook_url": f"http://127.0.0.1:{port}/hook", "telegram_webhook_port": port}
        return telegram.settings() | webhook

    async def test_it_checks_the_secret_and_ignores_repeats(self, service, telegram, command):
        command(echo)
        await telegram.until(lambda: telegram.webhook)
        ada = telegram.user()
        forged, real, later = (ada.send(f"/probe {text}") for text in ("forged", "real", "later"))
        assert [await telegram.deliver(forged, secret=secret) for secret in ("", "guess", "é")] == [403] * 3
        assert [await telegram.deliver(junk) for junk in ([], {"message": 1})] == [400] * 2
        assert [await telegram.deliver(update) for update in (real, real, later)] == [200] * 3
        await ada.expect("later")
        assert texts(ada) == ["real", "later"]
        assert not telegram.calls_to("getUpdates")
