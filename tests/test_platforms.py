"""A platform that is registered in `platforms.py`, and nowhere else, is known everywhere."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import syllabot

CLIENT = """
async def invite_link(token, settings):
    return f"link for {token}"
"""
SERVICE = """
from syllabot.domain.errors import BadInput

async def serve(conversation, watch):
    raise BadInput(f"served with {conversation.tutor.settings.bot_tokens['pigeon']}")
"""
OPERATOR = """
import asyncio, json, sys

from syllabot.bot.channels.serve import serve_chats
from syllabot.cli.commands.init.steps import STEPS
from syllabot.cli.wiring import open_tutor
from syllabot.domain.accounts import Address, Sender
from syllabot.domain.errors import BadInput
from syllabot.tutor.accounts.access import admit
from syllabot.tutor.operations.tokens import how_to_mend, rejected_tokens
from syllabot.tutor.tick import tick

async def main():
    async with open_tutor() as tutor:
        [step] = [step for step in STEPS if step.title == "Pigeon"]
        owner = await admit(tutor, Sender(platform="pigeon", user_id="7"), Address(platform="pigeon", chat_id="7"))
        try:
            await serve_chats(tutor)
        except BadInput as error:
            served = str(error)
        async with tutor.db.read() as session:
            rejected = await rejected_tokens(session, tutor.settings)
        return {
            "init": [step.variable, step.guide, await step.check("typed", tutor.settings)],
            "role": owner.role,
            "served": tutor.settings.redact(served),
            "health": [how_to_mend(platform) for platform in rejected],
            "ticked": "pigeon" in tick.__defaults__[0],
            "libraries": sorted({"telegram", "discord"} & sys.modules.keys()),
        }

print(json.dumps(asyncio.run(main())))
"""


def test_a_new_platform_needs_only_the_registry_and_its_own_package(tmp_path):
    package = shutil.copytree(Path(syllabot.__file__).parent, tmp_path / "syllabot")
    registry = package / "platforms.py"
    entry = 'Platform.PIGEON: BotSetup("PIGEON_TOKEN", "Ask at the loft.", "Ask again."),'
    source = registry.read_text("utf-8").replace("    TERMINAL =", '    PIGEON = "pigeon"\n    TERMINAL =')
    registry.write_text(source.replace("BOT_SETUP = {", "BOT_SETUP = {" + entry), "utf-8")
    channel = package / "bot" / "channels" / "pigeon"
    channel.mkdir()
    for name, text in {"__init__": "", "client": CLIENT, "service": SERVICE}.items():
        (channel / f"{name}.py").write_text(text)

    variables = {"PYTHONPATH": str(tmp_path), "PIGEON_TOKEN": "a-long-secret", "SYLLABOT_OWNERS": "pigeon:7"}
    ran = subprocess.run(
        [sys.executable, "-c", OPERATOR],
        cwd=tmp_path,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == {
        "init": ["PIGEON_TOKEN", "Ask at the loft.", "link for typed"],
        "role": "owner",
        "served": "served with [secret]",
        "health": ["Ask again. Restart Syllabot after that."],
        "ticked": True,
        "libraries": [],
    }
