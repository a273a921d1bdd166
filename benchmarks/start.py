"""How fast the command line answers, and what the service weighs at rest with both bots up."""

import asyncio
import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.fleet import environment_for, until
from tests.fakes.discord import TOKEN as DISCORD_TOKEN
from tests.fakes.discord import FakeDiscord
from tests.fakes.providers import Providers
from tests.fakes.telegram import FakeTelegram

# discord.py has no setting for its address, so the child is pointed at the fake before it starts.
_RUN = "import sys; from tests.fakes.discord import aim_at; aim_at(sys.argv.pop()); import syllabot.__main__"


async def measure(repeats=15, rest_seconds=20):
    help_s = median(_help_seconds() for _ in range(repeats))
    with TemporaryDirectory() as home:
        async with Providers() as providers, FakeTelegram() as telegram, FakeDiscord() as discord:
            own = {
                "DISCORD_BOT_TOKEN": DISCORD_TOKEN,
                "PYTHONPATH": os.pathsep.join(sys.path),
                "SYLLABOT_EMBEDDER": "",
            }
            environment = environment_for(home, None, providers.env(), telegram.env(), own)
            await (
                await _child(home, environment, "-m", "syllabot", "runs")
            ).wait()  # not the very first start
            started = time.monotonic()
            service = await _child(home, environment, "-c", _RUN, "run", discord.url)
            try:
                await until(lambda: discord.identified and telegram.calls_to("getUpdates"))
                up_s = time.monotonic() - started
                await asyncio.sleep(rest_seconds)
                process = psutil.Process(service.pid)
                process.cpu_percent()
                await asyncio.sleep(10)
                return {
                    "help_s": round(help_s, 3),
                    "idle_mb": round(
                        sum(p.memory_info().rss for p in (process, *process.children(True))) / 1e6
                    ),
                    "idle_cpu_percent": process.cpu_percent(),
                    "bots_up_s": round(up_s, 1),
                }
            finally:
                service.terminate()
                await service.wait()


def _help_seconds():
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "syllabot", "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


async def _child(home, environment, *arguments):
    return await asyncio.create_subprocess_exec(
        sys.executable, *arguments, cwd=home, env=environment, stdout=subprocess.DEVNULL
    )
