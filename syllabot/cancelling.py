"""Stopping a group of asyncio tasks."""

import asyncio
from collections.abc import Iterable
from typing import Any


async def cancel_all(tasks: Iterable[asyncio.Task[Any]], grace: float = 0) -> None:
    """Cancel what has not ended within `grace` seconds, and wait until it has. Errors are not raised."""
    tasks = list(tasks)
    if tasks and grace:
        await asyncio.wait(tasks, timeout=grace)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
