"""`syllabot run` as a child process, with its clock set, talking to fakes that run in the benchmark's."""

import asyncio
import math
import os
import sys
from contextlib import asynccontextmanager

from benchmarks.fleet import environment_for


@asynccontextmanager
async def running_service(home, at, variables):
    own = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "SYLLABOT_LOG_LEVEL": "WARNING"}
    command = (sys.executable, "-m", "tests.journey.at_time", at.isoformat(), "run")
    # From the data folder, where there is no .env of the developer's.
    service = await asyncio.create_subprocess_exec(
        *command, env=environment_for(home, None, own, variables), cwd=home, stdout=sys.stderr
    )
    try:
        yield service
    finally:
        service.terminate()
        await service.wait()


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]
