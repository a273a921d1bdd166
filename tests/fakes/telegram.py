"""A strict Bot API server on loopback, for the real library in this process or in a child.

async with TelegramStandIn(rates=False) as telegram:  # Settings(**telegram.settings()), or telegram.env()
    ada = telegram.user("Ada")
    ada.send("/learn tides")
    await ada.expect("Question 1 of 5")
    ada.press("A")
    assert not telegram.fouls
"""

import asyncio
import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count

import aiohttp
from aiohttp import web

from tests.fakes import telegram_rules as rules
from tests.fakes.telegram_chats import BOT, Chat, Message, User
from tests.fakes.telegram_rules import Refusal, require, too_many

TOKEN = "4242:stand-in_token-that-no-log-may-hold"
SENDS = ("sendMessage", "sendDocument", "sendPhoto", "sendVoice")
EDITS = ("editMessageText", "editMessageMedia")


class Mishap(Enum):
    REPLY_LOST = auto()  # the call takes effect, and the connection drops
    REQUEST_LOST = auto()  # the connection drops first
    STALL = auto()  # the call takes effect, and no answer ever comes


@dataclass
class Call:
    method: str
    arguments: dict
    at: float
    status: int = 200

    @property
    def chat_id(self):
        return self.arguments.get("chat_id")


class FakeTelegram:
    """`trouble`, if set, is asked about every call, and gives an HTTP status, a `Refusal`, a `Mishap` or None."""

    def __init__(self, *, rates=True, latency=0.0):
        self.rates, self.latency = rules.Rates() if rates else None, latency
        self.chats, self.files, self.open_taps, self.menus = {}, {}, {}, {}
        self.calls, self.fouls, self.pending = [], [], []
        self.trouble = self.webhook = None
        self._ids, self._faults, self._watchers = count(1000), [], set()
        self._poller = None

    async def __aenter__(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.router.add_post("/bot{token}/{method}", self._serve)
        app.router.add_get("/file/bot{token}/documents/{file_id}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def settings(self):
        lifted = {"telegram_messages_per_second": 10_000, "telegram_chat_messages_per_second": 10_000}
        return {"telegram_bot_token": TOKEN, "telegram_api_url": self.url} | ({} if self.rates else lifted)

    def env(self):
        variables = {f"SYLLABOT_{name.upper()}": str(value) for name, value in self.settings().items()}
        return {"TELEGRAM_BOT_TOKEN": variables.pop("SYLLABOT_TELEGRAM_BOT_TOKEN")} | variables

    def new_id(self):
        return next(self._ids)

    def user(self, name="Ada", *, user_id=None, language="en"):
        user_id = user_id or self.new_id()
        return User(self, user_id, name, language, self.chats.setdefault(user_id, Chat(user_id, "private")))

    def group(self, *, kind="supergroup", forum=False):
        chat = Chat(-self.new_id(), kind, forum)
        return self.chats.setdefault(chat.id, chat)

    def join(self, user, group, *, admin=False, thread_id=None):
        if admin:
            group.admins.add(user.id)
        return replace(user, chat=group, thread_id=thread_id)

    def upgrade(self, member, *, tell=True):
        """Make the member's group a supergroup, and return that."""
        new = self.group()
        new.admins = member.chat.admins
        said = "Bad Request: group chat was upgraded to a supergroup chat"
        member.chat.refusal = Refusal(400, said, migrate_to_chat_id=new.id)
        if tell:
            member.send(migrate_to_chat_id=new.id)
        return new

    def shut_out(self, chat):
        why = "blocked by the user" if chat.kind == "private" else "kicked from the group chat"
        chat.refusal = Refusal(403, f"Forbidden: bot was {why}")

    def fail(self, fault, *, methods=SENDS, chat_id=None, times=1):
        """Have the next matching calls meet `fault`: anything that `trouble` may give."""
        self._faults += [(fault, methods, chat_id)] * times

    def push(self, **update):
        """Giving an earlier update's fields repeats it."""
        self.pending.append(update := {"update_id": self.new_id()} | update)
        self._changed()
        return update

    def calls_to(self, *methods):
        return [call for call in self.calls if call.method in methods]

    async def until(self, condition, timeout=60):  # noqa: ASYNC109
        """Wait until `condition()` gives something true, and return that."""
        self._watchers.add(changed := asyncio.Event())
        try:
            async with asyncio.timeout(timeout):
                while not (found := condition()):
                    await changed.wait()
                    changed.clear()
            return found
        finally:
            self._watchers.discard(changed)

    async def deliver(self, update, *, secret=None):
        """Post an update to the webhook, and return the status."""
        headers = {
            "X-Telegram-Bot-Api-Secret-Token": self.webhook["secret_token"] if secret is None else secret
        }
        async with aiohttp.request("POST", self.webhook["url"], json=update, headers=headers) as response:
            return response.status

    def _changed(self):
        for watcher in self._watchers:
            watcher.set()

    async def _serve(self, request):
        is_json = request.content_type == "application/json"
        fields = await request.json() if is_json else rules.decoded(await request.post())
        call = Call(request.match_info["method"], fields, time.monotonic())
        self.calls.append(call)
        fault = self._fault_for(call)
        try:
            if request.match_info["token"] != TOKEN:
                raise Refusal(401, "Unauthorized")
            if isinstance(fault, int | Refusal):
                raise fault if isinstance(fault, Refusal) else Refusal(fault, "Something went wrong")
            result = fault is not Mishap.REQUEST_LOST and await self._perform(call)
            body = {"ok": True, "result": result}
        except Refusal as refusal:
            call.status = refusal.status
            if refusal.foul:
                self.fouls.append(f"{call.method}: {refusal.description}")
            body = {"ok": False, "error_code": refusal.status, "description": refusal.description}
            body |= {"parameters": refusal.parameters} if refusal.parameters else {}
        self._changed()
        if fault is Mishap.STALL:
            await asyncio.Event().wait()
        if self.latency:
            await asyncio.sleep(self.latency)
        if isinstance(fault, Mishap) and request.transport:
            request.transport.abort()
        return web.json_response(body, status=call.status)

    def _fault_for(self, call):
        for position, (fault, methods, chat_id) in enumerate(self._faults):
            if call.method in methods and chat_id in (None, call.chat_id):
                del self._faults[position]
                return fault
        return self.trouble and self.trouble(call)

    async def _perform(self, call):
        name = "_do_" + re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), call.method)
        if not hasattr(self, name):
            raise Refusal(404, "Not Found", foul=True)
        rules.check_against_specification(call.method, call.arguments)
        require("parse_mode" not in call.arguments, "the stand-in takes entities only")
        arguments = dict(call.arguments)
        if "chat_id" in arguments:
            arguments["chat"] = chat = self.chats.get(arguments.pop("chat_id"))
            if chat is None or chat.refusal:
                raise chat.refusal if chat else Refusal(400, "Bad Request: chat not found")
            if self.rates and call.method in SENDS + EDITS:
                self.rates.count(chat.id, call.at)
        result = getattr(self, name)(**arguments)
        return await result if asyncio.iscoroutine(result) else result

    async def _download(self, request):
        if request.match_info["token"] != TOKEN:
            raise web.HTTPNotFound
        return web.Response(body=self.files[request.match_info["file_id"]])

    def _do_get_me(self):
        return BOT | {"can_join_groups": True}

    async def _do_get_updates(self, offset=0, timeout=0, limit=100, allowed_updates=None):  # noqa: ASYNC109
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        # The offset confirms only what has been handed out, so that a test can repeat an old update.
        self.pending[:] = [u for u in self.pending if u["update_id"] >= offset or not u.get("fetched")]
        self._poller = poller = object()
        self._changed()
        with suppress(TimeoutError):
            await self.until(lambda: self.pending or self._poller is not poller, timeout)
        if self._poller is not poller:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        batch = self.pending[:limit]
        self.pending[:limit] = [update | {"fetched": True} for update in batch]
        return [{name: value for name, value in update.items() if name != "fetched"} for update in batch]

    def _do_set_webhook(self, **webhook):
        require(
            re.fullmatch(r"[\w-]{1,256}", webhook.get("secret_token", "-"), re.ASCII), "wrong secret token"
        )
        self.webhook = webhook
        return True

    def _do_delete_webhook(self):
        self.webhook = None
        return True

    def _do_set_my_commands(self, commands, scope, language_code=""):
        for entry in commands:
            require(re.fullmatch(r"[a-z0-9_]{1,32}", entry["command"]), "BOT_COMMAND_INVALID")
            require(1 <= len(entry["description"]) <= 256, "command description is invalid")
        self.menus[scope["type"], language_code] = {c["command"]: c["description"] for c in commands}
        return True

    def _do_send_message(self, chat, text, entities=(), file=None, message_thread_id=None, **options):
        if message_thread_id in chat.closed_topics or (message_thread_id and not chat.forum):
            raise Refusal(400, "Bad Request: message thread not found")
        answering = options.get("reply_parameters", {}).get("message_id")
        message = Message(
            self.new_id(), chat, message_thread_id, options.get("disable_notification", False), answering
        )
        self._fill(message, text, entities, options.get("reply_markup", {}), file)
        chat.messages.append(message)
        return message.wire()

    def _do_send_document(self, chat, document, caption="", caption_entities=(), **options):
        is_voice = b"OpusHead" in document[1][:64] and not options.get("disable_content_type_detection")
        if is_voice and chat.voice_refusal:
            raise Refusal(400, f"Bad Request: {chat.voice_refusal}")
        return self._do_send_message(chat, caption, caption_entities, document, **options)

    def _do_send_voice(self, chat, voice, duration, **options):
        if isinstance(voice, str):
            require(voice in self.files, "wrong file identifier")
            file_id, voice = voice, ("voice.ogg", self.files[voice])
        else:
            self.files[file_id := f"file{self.new_id()}"] = voice[1]
        require(voice[1].startswith(b"OggS") and b"OpusHead" in voice[1][:64], "the voice is not Ogg Opus")
        sent = self._do_send_document(chat, voice, **options)
        return sent | {"voice": {"file_id": file_id, "file_unique_id": file_id, "duration": duration}}

    def _do_send_photo(self, chat, photo, **options):
        rules.check_photo(photo[1])
        return self._do_send_document(chat, photo, **options)

    def _do_edit_message_text(self, chat, message_id, text, entities=(), reply_markup=None, **_):
        message, markup = self._find(chat, message_id, "edit"), reply_markup or {}
        if message.file:
            raise Refusal(400, "Bad Request: there is no text in the message to edit")
        if (message.text, message.entities, message.keyboard) == (
            text,
            list(entities),
            markup.get("inline_keyboard", []),
        ):
            raise Refusal(
                400, "Bad Request: message is not modified: specified new message content is the same"
            )
        self._fill(message, text, entities, markup, None)
        message.edits += 1
        return message.wire()

    def _do_edit_message_media(self, chat, message_id, media, reply_markup=None, **attached):
        message, file = (
            self._find(chat, message_id, "edit"),
            attached[media["media"].removeprefix("attach://")],
        )
        self._fill(
            message, media.get("caption", ""), media.get("caption_entities", ()), reply_markup or {}, file
        )
        message.edits += 1
        return message.wire()

    def _do_delete_message(self, chat, message_id):
        chat.messages.remove(self._find(chat, message_id, "delete"))
        return True

    def _do_answer_callback_query(self, callback_query_id, text="", **_):
        require(len(text) <= 200, "MESSAGE_TOO_LONG")
        if (user := self.open_taps.pop(callback_query_id, None)) is None:
            raise Refusal(
                400, "Bad Request: query is too old and response timeout expired or query ID is invalid"
            )
        if text:
            user.toasts.append(text)
        return True

    def _do_get_chat_member(self, chat, user_id):
        user = {"id": user_id, "is_bot": False, "first_name": "Member"}
        return {
            "user": user,
            "status": "creator" if user_id in chat.admins else "member",
            "is_anonymous": False,
        }

    def _do_get_file(self, file_id):
        if len(self.files[file_id]) > 20 * 2**20:
            raise Refusal(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"documents/{file_id}"}

    def _find(self, chat, message_id, verb):
        if message := next((m for m in reversed(chat.messages) if m.id == message_id), None):
            return message
        raise Refusal(400, f"Bad Request: message to {verb} not found")

    def _fill(self, message, text, entities, markup, file):
        require(file or text.strip(), "message text is empty")
        rules.check_text(text, entities, 1024 if file else 4096)
        rules.check_keyboard(markup)
        message.text, message.entities, message.file = text, list(entities), file
        message.keyboard = markup.get("inline_keyboard", [])


__all__ = ["EDITS", "SENDS", "TOKEN", "FakeTelegram", "Mishap", "Refusal", "too_many"]
