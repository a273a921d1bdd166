"""The Discord client, and its failures in the channels' terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord
from discord.http import Route

from syllabot.bot.channels import channel
from syllabot.domain.errors import BadInput
from syllabot.outbound import proxy_for, tls_context
from syllabot.platforms import BOT_SETUP, Platform
from syllabot.settings import Settings

_REJECTED = BOT_SETUP[Platform.DISCORD].rejected
_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE, _OPENING_DMS_TOO_FAST = 10003, 10008, 40003
_DMS_CLOSED, _INTERACTION_EXPIRED, _NO_SHARED_SERVER = 50007, 50027, 50278
_LONGEST_OWN_WAIT_SECONDS = 30  # the least that the library allows; a longer wait is stored instead


class Client(discord.Client):
    """A client that needs no privileged intent, and notifies nobody whom a text happens to name."""

    def __init__(self) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=_LONGEST_OWN_WAIT_SECONDS,
            proxy=proxy_for(Route.BASE),
            connector=aiohttp.TCPConnector(limit=0, ssl=tls_context()),
        )

    async def log_in(self, token: str) -> None:
        if not token.isascii() or not token.isprintable():
            raise BadInput(_REJECTED)
        with translated():
            try:
                await self.login(token)
            except discord.LoginFailure:
                raise BadInput(_REJECTED) from None

    @property
    def invite_link(self) -> str:
        assert self.application_id
        return discord.utils.oauth_url(self.application_id, permissions=_PERMISSIONS)


async def invite_link(token: str, _settings: Settings) -> str:
    async with Client() as client:
        await client.log_in(token)
        return client.invite_link


@contextmanager
def translated(*, in_thread: bool = False) -> Iterator[None]:
    """Raise the library's errors as `ChannelError`s."""
    try:
        yield
    except discord.RateLimited as limit:
        raise channel.MustWait(limit.retry_after) from None
    except discord.HTTPException as refusal:
        raise _meaning(refusal, in_thread) from None
    # These errors' own words may hold an interaction's token.
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as fault:
        raise channel.Unavailable(f"no connection ({type(fault).__name__})") from None
    except (aiohttp.ClientError, OSError) as fault:
        raise channel.Unconfirmed(f"no answer ({type(fault).__name__})") from None


def _meaning(refusal: discord.HTTPException, in_thread: bool) -> channel.ChannelError:
    said = f"{refusal.text[:200]} ({refusal.code or refusal.status})"
    if refusal.status == HTTPStatus.TOO_MANY_REQUESTS or refusal.code == _OPENING_DMS_TOO_FAST:
        return channel.MustWait(float(refusal.response.headers.get("Retry-After", 10)))
    if refusal.code == _INTERACTION_EXPIRED:  # a 401, though the bot's own token is sound
        return channel.Refused(said)
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        return channel.TokenRejected(_REJECTED)
    if refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return channel.Unavailable(f"HTTP {refusal.status}")
    if refusal.code == _UNKNOWN_MESSAGE:
        return channel.CannotEdit(said)
    if refusal.status == HTTPStatus.FORBIDDEN or refusal.code in (
        _UNKNOWN_CHANNEL,
        _DMS_CLOSED,
        _NO_SHARED_SERVER,
    ):
        return channel.ThreadClosed(said) if in_thread else channel.Closed(said)
    return channel.Refused(said)
