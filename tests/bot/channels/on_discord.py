"""The Discord bot on simcord, an independent emulator of Discord."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from functools import cache

import discord
import simcord
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt

from syllabot.bot.channels.discord.service import Bot
from syllabot.bot.conversation import Conversation
from syllabot.cancelling import cancel_all
from tests.bot.channels.service import eventually
from tests.shared_data import SHARED


class Discord:
    def __init__(self, tutor, env):
        self.tutor, self.env = tutor, env
        self.guild = env.create_guild()

    async def start(self):
        synced = len(self.requests("PUT"))
        self.work = asyncio.create_task(self.env.bot.work(Conversation(self.tutor)))
        await eventually(lambda: len(self.requests("PUT")) > synced)

    async def restart(self):
        await cancel_all([self.work])
        await self.env.restart_bot(Bot())
        await self.start()

    def requests(self, method, path=""):
        return [call for call in self.env.http_requests if call.method == method and path in call.path]


@asynccontextmanager
async def running_discord(tutor):
    async with simcord.run(Bot(), approved_intents=discord.Intents.default(), settle_timeout=60) as env:
        server = Discord(tutor, env)
        await server.start()
        try:
            yield server
        finally:
            await cancel_all([server.work])
        for call in env.http_requests:
            check_request(call)


def shown(message):
    """A message's words as a Markdown reader shows them."""
    return rendered(message.content + "".join(embed.description for embed in message.embeds))


def rendered(markdown):
    def words(token):
        if token.children:
            return "".join(map(words, token.children)) + "\n"
        return "\n" if token.type.endswith("break") else token.content

    return "".join(map(words, MarkdownIt().parse(markdown))).replace("\u200b", "")


def labels(message):
    return [button.label for row in message.components for button in row.children]


def check_request(call):
    body = call.json.get("data", {}) if isinstance(call.json, dict) and "callback" in call.path else call.json
    if isinstance(body, dict) and (body.get("content") or body.get("embeds")):
        assert len(body.get("content") or "") <= 2000  # the specification allows 4,000, which bots do not get
        assert body["allowed_mentions"]["parse"] == [] and not body["allowed_mentions"].get("replied_user")
    if call.json is not None and specification():
        (template,) = [
            template
            for template, operations in specification()["paths"].items()
            if call.method.lower() in operations
            and re.fullmatch(
                re.sub(r"\{\w*token\}", "[^/]+", template).replace("{", "(?P<").replace("}", r">\d+)"),
                call.path,
            )
        ]
        # discord.py writes ids as numbers, which Discord takes and its specification leaves out.
        payload = json.loads(re.sub(r'(id": )(\d+)', r'\1"\2"', json.dumps(call.json)))
        validator(template, call.method.lower()).validate(payload)


@cache
def specification():
    path = SHARED / "specs" / "discord-openapi.json"
    return json.loads(path.read_bytes()) if path.exists() else None


@cache
def validator(template, method):
    schema = specification()["paths"][template][method]["requestBody"]["content"]["application/json"][
        "schema"
    ]
    return Draft202012Validator(schema | {"components": specification()["components"]})
