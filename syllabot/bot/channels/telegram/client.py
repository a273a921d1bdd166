"""The Bot API client, and its failures in the channels' terms."""

import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from http import HTTPStatus
from typing import Any

import aiohttp
from telegram import Bot, error
from telegram.request import BaseRequest, RequestData

from syllabot.bot.channels import channel
from syllabot.domain.errors import BadInput
from syllabot.domain.limits import FILE_BYTES
from syllabot.outbound import proxy_for, tls_context
from syllabot.platforms import BOT_SETUP, Platform
from syllabot.settings import Settings

# The library writes its token into logs and errors, so it gets this one, and `_Transport` has the real one.
_PLACEHOLDER = "TOKEN"
_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
_REPLY_SECONDS = 15
_UPLOAD_SECONDS = 90
_CANNOT_EDIT = (
    "message to edit not found",
    "can't be edited",
    "no text in the message",
    "message_id_invalid",
)
_THREAD_CLOSED = ("thread not found", "topic_closed", "topic_deleted")
_CLOSED = ("chat not found", "not enough rights to send text", "have no rights", "chat_write_forbidden")
_REJECTED = BOT_SETUP[Platform.TELEGRAM].rejected


@asynccontextmanager
async def connect(token: str, api_url: str) -> AsyncIterator[Bot]:
    """A logged-in bot. Raises `BadInput` for a wrong token, and `ChannelError` if Telegram cannot be reached."""
    if not _TOKEN.fullmatch(token):
        raise BadInput(_REJECTED)
    connector = aiohttp.TCPConnector(limit=256, ssl=tls_context())
    async with aiohttp.ClientSession(connector=connector, proxy=proxy_for(api_url)) as http:
        transport = _Transport(http, token)
        bot = Bot(
            _PLACEHOLDER,
            f"{api_url}/bot",
            f"{api_url}/file/bot",
            request=transport,
            get_updates_request=transport,
        )
        try:
            with translated():
                await bot.initialize()
        except channel.TokenRejected:
            raise BadInput(_REJECTED) from None
        yield bot


async def invite_link(token: str, settings: Settings) -> str:
    async with connect(token, settings.telegram_api_url) as bot:
        return bot.link


@contextmanager
def translated() -> Iterator[None]:
    """Raise the library's errors as `ChannelError`s."""
    try:
        yield
    except _Failed as failure:
        raise failure.fault from None
    except error.InvalidToken:
        raise channel.TokenRejected(_REJECTED) from None
    except error.ChatMigrated as moved:
        raise channel.Moved(str(moved.new_chat_id)) from None
    except error.Forbidden as refusal:
        raise channel.Closed(refusal.message) from None
    except error.BadRequest as refusal:
        said = refusal.message.lower()
        if "is not modified" in said:
            return
        kinds = {
            _CANNOT_EDIT: channel.CannotEdit,
            _THREAD_CLOSED: channel.ThreadClosed,
            _CLOSED: channel.Closed,
        }
        kind = next((kinds[signs] for signs in kinds if any(sign in said for sign in signs)), channel.Refused)
        raise kind(refusal.message) from None
    except error.TelegramError as fault:
        raise channel.Unavailable(fault.message[:200]) from None


class _Failed(error.TelegramError):
    """Carries a fault through the library, which lets only its own errors pass."""

    def __init__(self, fault: channel.ChannelError) -> None:
        super().__init__(str(fault))
        self.fault = fault


class _Transport(BaseRequest):
    """HTTP for the library. Unlike its own, this tells a request that never left from one that may have arrived."""

    def __init__(self, http: aiohttp.ClientSession, token: str) -> None:
        self._http, self._token = http, token

    @property
    def read_timeout(self) -> float:
        return _REPLY_SECONDS

    async def initialize(self) -> None: ...

    async def shutdown(self) -> None: ...

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        *_: Any,
        **__: Any,
    ) -> tuple[int, bytes]:
        content = _content_of(request_data) if request_data else None
        usual = (
            _UPLOAD_SECONDS if isinstance(content, aiohttp.FormData) or method == "GET" else _REPLY_SECONDS
        )
        seconds = read_timeout if isinstance(read_timeout, int | float) else usual
        try:
            async with self._http.request(
                method,
                url.replace(f"/bot{_PLACEHOLDER}/", f"/bot{self._token}/", 1),
                data=content,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=seconds, connect=_REPLY_SECONDS / 2),
            ) as response:
                if (response.content_length or 0) > FILE_BYTES:
                    raise _Failed(channel.Refused("the file is too large"))
                status, body = response.status, await response.read()
        # These errors' own words may hold the address, and with it the token.
        except (
            aiohttp.ClientConnectorError,
            aiohttp.ConnectionTimeoutError,
            aiohttp.ClientHttpProxyError,
        ) as fault:
            raise _Failed(channel.Unavailable(f"no connection ({type(fault).__name__})")) from None
        except (aiohttp.ClientError, TimeoutError) as fault:
            raise _Failed(channel.Unconfirmed(f"no answer ({type(fault).__name__})")) from None
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            body = body.replace(self._token.encode(), _PLACEHOLDER.encode())
            _raise_for(status, body)
        return status, body


def _content_of(request: RequestData) -> aiohttp.JsonPayload | aiohttp.FormData:
    if not request.contains_files:
        return aiohttp.JsonPayload(request.parameters)
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, content, media_type) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=media_type)
    return form


def _raise_for(status: int, body: bytes) -> None:
    if status == HTTPStatus.GATEWAY_TIMEOUT:
        raise _Failed(channel.Unconfirmed("no answer (504)"))
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        raise _Failed(channel.Refused("the request is too large"))
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or not body.startswith(b"{"):
        raise _Failed(channel.Unavailable(f"HTTP {status}"))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise _Failed(channel.MustWait(json.loads(body).get("parameters", {}).get("retry_after", 1)))
