"""The conversation's commands as slash commands."""

from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands

from syllabot.bot.language import TRANSLATED, translations
from syllabot.bot.routes import Command, all_routes

OnCommand = Callable[[discord.Interaction, str], None]

_DESCRIPTION_LENGTH = 100
_DESCRIPTIONS = (
    app_commands.TranslationContextLocation.command_description,
    app_commands.TranslationContextLocation.parameter_description,
)


def command_tree(client: discord.Client, on_command: OnCommand) -> app_commands.CommandTree:
    """The slash commands. `on_command` gets each use of one written out, as `/learn chess`."""
    tree = app_commands.CommandTree(client, allowed_installs=app_commands.AppInstallationType(guild=True))
    for name, command in all_routes().commands.items():
        tree.add_command(_slash(name, command, on_command))
    return tree


class Descriptions(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if locale.value in TRANSLATED and context.location in _DESCRIPTIONS:
            text = translations(locale.value).gettext(string.message)
            return text[:_DESCRIPTION_LENGTH] if text != string.message else None
        return None


def _slash(name: str, command: Command, on_command: OnCommand) -> app_commands.Command[Any, ..., None]:
    summary = command.summary[:_DESCRIPTION_LENGTH]

    async def bare(interaction: discord.Interaction) -> None:
        on_command(interaction, f"/{name}")

    @app_commands.describe(text=summary)
    @app_commands.rename(text=command.takes or "text")
    async def with_text(interaction: discord.Interaction, text: str = "") -> None:
        on_command(interaction, f"/{name} {text}".rstrip())

    callback: Any = with_text if command.takes else bare
    where = app_commands.AppCommandContext(guild=True, dm_channel=command.in_private, private_channel=False)
    return app_commands.Command(name=name, description=summary, callback=callback, allowed_contexts=where)
