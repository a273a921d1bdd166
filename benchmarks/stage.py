"""`syllabot run` as a child process, with its clock set, talking to stand-ins that run in the benchmark's."""

import asyncio
import math
import os
import sys
from contextlib import asynccontextmanager
from datetime import datetime

_OWN_VARIABLES = ("SYLLABOT_", "OPENAI_", "ANTHROPIC_", "TAVILY_", "TELEGRAM_", "DISCORD_")


@asynccontextmanager
async def running_service(home, at, variables, discord_url=""):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_OWN_VARIABLES)}
    environment |= {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "SYLLABOT_HOME": str(home),
        "SYLLABOT_OWNERS": "telegram:1",
        "SYLLABOT_EMBEDDER": "none",
        "SYLLABOT_LOG_LEVEL": "WARNING",
        "SYLLABOT_DAILY_BUDGET_USD": "1000",
    }
    command = (sys.executable, "-m", __name__, at.isoformat(), discord_url, "run")
    # From the data folder, where there is no .env of the developer's.
    service = await asyncio.create_subprocess_exec(
        *command, env=environment | variables, cwd=home, stdout=sys.stderr
    )
    try:
        yield service
    finally:
        service.terminate()
        await service.wait()


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]


if __name__ == "__main__":
    import time_machine

    from syllabot.cli.main import main

    moment, url = datetime.fromisoformat(sys.argv.pop(1)), sys.argv.pop(1)
    if url:
        from tests.standins.discord import aim_at

        aim_at(url)
    with time_machine.travel(moment, tick=True):
        main()
