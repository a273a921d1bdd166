"""Discord's messages and interactions as the conversation's `Incoming`."""

import re
from pathlib import PurePosixPath

import discord

from syllabot.bot.channels.channel import ChannelError
from syllabot.bot.channels.discord.client import translated
from syllabot.bot.channels.discord.markup import action_in
from syllabot.bot.incoming import Incoming, Quoted, Upload
from syllabot.bot.language import language_code
from syllabot.domain.accounts import Address, Sender
from syllabot.domain.errors import SourceError
from syllabot.domain.limits import VOICE_NOTE_SECONDS
from syllabot.domain.requests import is_picture
from syllabot.platforms import Platform


def read_message(message: discord.Message, bot_id: int) -> Incoming | None:
    """The message as an `Incoming`, or None if it is not meant for the bot."""
    in_group = message.guild is not None
    # The mention picker also offers the role that Discord makes for the bot, under the same name.
    role = message.guild.self_role if message.guild else None
    by_role = role is not None and role in message.role_mentions
    # In a server, Discord shows the bot only what mentions it, as a reply does unless its ping is switched off.
    by_name = any(user.id == bot_id for user in message.mentions)
    if message.author.bot or message.is_system() or (in_group and not (by_name or by_role)):
        return None
    forward = next(iter(message.message_snapshots), None)
    mention = rf"!?{bot_id}|&{role.id}" if role else rf"!?{bot_id}"
    text = re.sub(rf"<@(?:{mention})>[,:]? ?", "", (forward or message).content).strip()
    earlier, quoted = message.reference and message.reference.resolved, None
    if not forward and isinstance(earlier, discord.Message) and earlier.author.id == bot_id:
        shown = earlier.content or "\n".join(embed.description or "" for embed in earlier.embeds)
        quoted = Quoted(str(earlier.id), shown)
    uploads = [
        _upload(file)
        for file in (forward or message).attachments
        if file.is_voice_message() or is_picture(file.filename) or not in_group
    ]
    return Incoming(
        _sender(message.author, "en"),
        address_of(message.channel.id, message.channel),
        text,
        replied_to=quoted,
        upload=next(iter(uploads), None),
        other_uploads=tuple(uploads[1:]),
        in_group=in_group,
        forwarded=forward is not None,
        text_withheld=by_role and not message.content,
    )


def read_interaction(interaction: discord.Interaction, command: str = "") -> Incoming:
    assert interaction.channel_id
    return Incoming(
        _sender(interaction.user, interaction.locale.value),
        address_of(interaction.channel_id, interaction.channel),
        command,
        action=None if command else action_in(str(dict(interaction.data or {}).get("custom_id", ""))),
        message_id=str(interaction.message.id) if interaction.message else None,
        in_group=interaction.guild_id is not None,
    )


def address_of(channel_id: int, channel: object = None) -> Address:
    if isinstance(channel, discord.Thread):
        return Address(platform=Platform.DISCORD, chat_id=str(channel.parent_id), thread_id=str(channel_id))
    return Address(platform=Platform.DISCORD, chat_id=str(channel_id))


def is_admin(event: discord.Message | discord.Interaction) -> bool:
    if isinstance(event, discord.Interaction):
        permissions = event.permissions
    elif isinstance(event.author, discord.Member):
        permissions = event.channel.permissions_for(event.author)
    else:
        return False
    return permissions.administrator or permissions.manage_guild or permissions.manage_channels


def _sender(user: discord.User | discord.Member, locale: str) -> Sender:
    return Sender(
        platform=Platform.DISCORD,
        user_id=str(user.id),
        name=user.display_name,
        language=language_code(locale),
    )


def _upload(attachment: discord.Attachment) -> Upload:
    async def read() -> bytes:
        try:
            with translated():
                return await attachment.read()
        except ChannelError as error:
            raise SourceError(f"Discord did not hand over the file: {error}") from None

    return Upload(
        _name_of(attachment), attachment.size, read, VOICE_NOTE_SECONDS * attachment.is_voice_message()
    )


def _name_of(attachment: discord.Attachment) -> str:
    """The name that the sender gave the file.

    Discord reduces `filename` to ASCII, or makes one up, and then keeps the name without its suffix in `title`.
    """
    if not attachment.title:
        return attachment.filename
    suffix = PurePosixPath(attachment.filename).suffix
    return attachment.title.removesuffix(suffix) + suffix
