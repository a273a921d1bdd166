"""A chat model that runs in this process, on mistralrs."""

import asyncio
import json
import os
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from typing import Any

from syllabot.domain.errors import ModelError
from syllabot.models import hub
from syllabot.models.backend import Ending, ModelUnavailable, Request, Stop, Usage

FILES = ("*config.json", "tokenizer.json", "model*.safetensors*")
# Left free, a small model spends its slow tokens on indentation, and can write white space for ever.
_ONE_LINE = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}


class EmbeddedBackend:
    endpoint: str | None = None
    calls_at_once = 1
    deadline_seconds = 600.0
    hides_reasoning = True

    def __init__(self, hub_id: str) -> None:
        self._hub_id = hub_id
        self._runner: Any = None
        self._thread = ThreadPoolExecutor(1, "embedded-chat")  # a runner may be used by one thread only

    async def warm(self) -> None:
        if self._runner is None:
            folder = await hub.download(self._hub_id, FILES)
            await asyncio.get_running_loop().run_in_executor(self._thread, self._load, folder)

    def _load(self, folder: Path) -> None:
        if self._runner is not None:
            return
        os.environ.setdefault("RAYON_NUM_THREADS", str(hub.cpu_count()))
        os.environ.setdefault("RUST_LOG", "error")
        from mistralrs import Runner, Which

        try:
            which: Any = Which.Plain(model_id=str(folder))
            self._runner = Runner(
                which, in_situ_quant="Q8_0", max_seqs=1, prefix_cache_n=4, token_source="none"
            )
        except Exception as error:
            raise ModelUnavailable(f"it could not be loaded ({error}). Choose another model.") from error

    async def generate(self, request: Request) -> AsyncGenerator[str | Ending, None]:
        loop = asyncio.get_running_loop()
        pieces: asyncio.Queue[str | Ending | None] = asyncio.Queue()
        abandoned = threading.Event()

        def emit(piece: str | Ending) -> None:
            loop.call_soon_threadsafe(pieces.put_nowait, piece)

        work = loop.run_in_executor(self._thread, self._generate, request, emit, abandoned)
        work.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while (piece := await pieces.get()) is not None:
                yield piece
            await work
        finally:
            abandoned.set()
            work.cancel()

    def _generate(
        self, request: Request, emit: Callable[[str | Ending], None], abandoned: threading.Event
    ) -> None:
        from mistralrs import ChatCompletionRequest

        call = ChatCompletionRequest(
            model="default",
            messages=[
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.user},
            ],
            max_tokens=request.max_tokens,
            temperature=0.0,
            stream=True,  # dropping a stream is the only way to stop the engine
            enable_thinking=False,
            grammar=json.dumps(request.schema | _ONE_LINE) if request.schema else None,
            grammar_type="json_schema" if request.schema else None,
        )
        try:
            for chunk in self._runner.send_chat_completion_request(call):
                if abandoned.is_set():
                    return
                choice, usage = chunk.choices[0], chunk.usage
                emit(choice.delta.content or "")
                if choice.finish_reason:
                    stop = Stop.COMPLETE if choice.finish_reason == "stop" else Stop.CUT_SHORT
                    emit(Ending(stop, usage and Usage(usage.prompt_tokens, usage.completion_tokens)))
        except Exception as error:
            raise ModelError(f"it failed ({str(error)[:200]}).") from error

    async def retirement(self) -> date | None:
        if not hub.has_local_extra():
            raise ModelUnavailable("its runtime is not installed. Install syllabot[local].")
        return None

    async def aclose(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, setattr, self, "_runner", None)
