"""A chat model that runs on this machine, on mistralrs.

It lives in a child process: loading holds the interpreter's lock for ten seconds, which in a thread would
still freeze every chat, and a model that runs out of memory should not take the bots with it.
"""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from syllabot.domain.errors import ModelError
from syllabot.models import embedded_worker, hub
from syllabot.models.backend import Ending, ModelUnavailable, PassingFault, Request, Stop, Usage
from syllabot.settings.models import ModelSettings

FILES = ("*config.json", "tokenizer.json", "model*.safetensors*")
STUCK_SECONDS = 240
# On a processor, mistralrs never evicts from its cache of prompts, and without that cache calls take four
# times as long. So the process is replaced when it holds this many blocks: 2.3 GB with the default writer.
MOST_CACHED_BLOCKS = 24
_BLOCK_TOKENS = 512


class _Engine:
    """The child process, spoken to with blocking calls."""

    def __init__(self, folder: Path) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", embedded_worker.__file__, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={"RAYON_NUM_THREADS": str(hub.cpu_count()), "RUST_LOG": "error", **os.environ},
            start_new_session=True,  # Ctrl-C is ours to handle
        )
        self.heard_at = time.monotonic()
        self.loaded = False
        self.cached_blocks = 0

    def tell(self, line: str) -> None:
        with suppress(OSError, ValueError):  # if it has gone, `hear` says so
            print(line, file=self.process.stdin, flush=True)

    def hear(self) -> dict[str, Any]:
        assert self.process.stdout
        if not (line := self.process.stdout.readline()).endswith("\n"):
            self.process.wait()
            raise PassingFault("its process ended, perhaps for lack of memory.")
        self.heard_at = time.monotonic()
        message: dict[str, Any] = json.loads(line)
        return message


class EmbeddedBackend:
    endpoint: str | None = None
    calls_at_once = 1
    deadline_seconds = 600.0
    hides_reasoning = True

    def __init__(self, hub_id: str, settings: ModelSettings) -> None:
        self._hub_id = hub_id
        self._folder: Path | None = None
        self._engine: _Engine | None = None
        self._thread = ThreadPoolExecutor(1, "embedded-chat")

    async def warm(self) -> None:
        if self._engine and self._engine.loaded and self._engine.process.poll() is None:
            return  # the thread may be busy with a reply, and a call must queue for its turn instead
        self._folder = self._folder or await hub.download(self._hub_id, FILES)
        await asyncio.get_running_loop().run_in_executor(self._thread, self._running)

    def _running(self) -> _Engine:
        if self._engine and self._engine.cached_blocks >= MOST_CACHED_BLOCKS:
            self._engine.process.kill()
            self._engine.process.communicate()
        if self._engine is None or self._engine.process.poll() is not None:
            assert self._folder
            self._engine = engine = _Engine(self._folder)
            if error := engine.hear().get("error"):
                engine.process.wait()
                raise ModelUnavailable(f"it could not be loaded ({error[:200]}). Choose another model.")
            engine.loaded = True
            return engine
        return self._engine

    async def generate(self, request: Request) -> AsyncGenerator[str | Ending, None]:
        loop, started = asyncio.get_running_loop(), time.monotonic()
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        abandoned = threading.Event()

        def emit(piece: str) -> None:
            loop.call_soon_threadsafe(pieces.put_nowait, piece)

        work = loop.run_in_executor(self._thread, self._generate, request, emit, abandoned)
        work.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while (piece := await pieces.get()) is not None:
                yield piece
            yield await work
        finally:
            abandoned.set()
            work.cancel()
            if self._engine and time.monotonic() - max(started, self._engine.heard_at) > STUCK_SECONDS:
                self._engine.process.kill()

    def _generate(self, request: Request, emit: Callable[[str], None], abandoned: threading.Event) -> Ending:
        engine = self._running()
        engine.tell(json.dumps(asdict(request)))
        while "text" in (message := engine.hear()):
            if abandoned.is_set():
                engine.tell("")
            else:
                emit(message["text"])
        engine.cached_blocks += 1 + sum(message.get("usage") or ()) // _BLOCK_TOKENS
        if "error" in message:
            raise ModelError(f"it failed ({message['error'][:200]}).")
        stop = {"stop": Stop.COMPLETE, "length": Stop.CUT_SHORT}.get(message["finish"], Stop.BROKE_OFF)
        return Ending(stop, message["usage"] and Usage(*message["usage"]))

    async def retirement(self) -> date | None:
        if not hub.has_local_extra():
            raise ModelUnavailable("its runtime is not installed. Install syllabot[local].")
        return None

    async def aclose(self) -> None:
        if engine := self._engine:
            self._engine = None
            engine.process.kill()
            await asyncio.get_running_loop().run_in_executor(self._thread, engine.process.communicate)
