"""Starts and stops llama.cpp's server, and connects to it.

It is a child process, so that a model that crashes or runs out of memory does not take the bots with it.
"""

import asyncio
import json
import os
import re
import secrets
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from syllabot.models import embedded_worker, hub
from syllabot.models.backend import ModelUnavailable, TransientError
from syllabot.models.openai_chat import OpenAIBackend
from syllabot.settings.models import ModelSettings

if TYPE_CHECKING:
    from openai import AsyncOpenAI

COMMAND = (sys.executable, "-P", embedded_worker.__file__)
# By default its threads spin while they wait for each other, and one busy core then costs nine tenths of the speed.
_ENVIRONMENT = {"OMP_WAIT_POLICY": "passive"}
_MARKER = re.compile(r"<.*[A-Za-z].*>|\[/?[A-Z_]+\]")  # <|im_end|>, <start_of_turn>, [INST]


class LlamaClient(OpenAIBackend):
    def _connect(self) -> "AsyncOpenAI":
        client = super()._connect()
        from openai import DefaultAsyncHttpxClient

        # With HTTP_PROXY set, the key and the learners' text would otherwise leave this machine.
        return client.with_options(http_client=DefaultAsyncHttpxClient(trust_env=False))

    async def escaped(self, text: str) -> str:
        """`text` with the model's control markers made harmless, so that a source cannot forge a turn."""
        client = await self._connected()
        with self._translated_errors():
            reply = await client.post(
                str(client.base_url.join("/tokenize")),
                body={"content": text, "with_pieces": True},
                cast_to=dict[str, list[dict[str, object]]],
            )
        for piece in {str(token["piece"]) for token in reply["tokens"]}:
            if _MARKER.fullmatch(piece):
                text = text.replace(piece, f"{piece[0]}\u200b{piece[1:]}")
        return text


class Server:
    def __init__(self, process: asyncio.subprocess.Process, client: LlamaClient) -> None:
        self.process, self.client = process, client

    @classmethod
    async def start(cls, model: Path, settings: ModelSettings) -> "Server":
        key = secrets.token_urlsafe()
        options = {
            "model": str(model),
            "key": key,
            "context_tokens": settings.context_tokens,
            "threads": settings.embedded_threads or _physical_cores(),
        }
        process = await asyncio.create_subprocess_exec(
            *COMMAND,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            env=_ENVIRONMENT | dict(os.environ),
            start_new_session=True,  # Ctrl-C is ours to handle
        )
        try:
            assert process.stdin
            process.stdin.write(f"{json.dumps(options)}\n".encode())
            client = LlamaClient(model.name, key, f"{await _address_of(process, model)}/v1", compatible=False)
            await client.warm()
        except BaseException:
            await _end(process)
            raise
        return cls(process, client)

    @property
    def is_running(self) -> bool:
        return self.process.returncode is None

    async def stop(self) -> None:
        await _end(self.process)
        await self.client.aclose()


async def _address_of(process: asyncio.subprocess.Process, model: Path) -> str:
    """Waits until the model is loaded, or raises with the reason why it was not."""
    assert process.stdout
    said = []
    async for raw in process.stdout:
        if (line := raw.decode(errors="replace").strip()).startswith(embedded_worker.READY):
            return line.removeprefix(embedded_worker.READY)
        said += [line] * bool(line)
    if (code := await process.wait()) == -signal.SIGILL:
        raise ModelUnavailable("this processor is too old for llama.cpp's wheel. Set a provider's key.")
    if code < 0 and not said:
        raise TransientError("its process ended while loading, perhaps for lack of memory.")
    reason = next((line for line in said if "error" in line.lower()), said[-1] if said else f"exit {code}")
    raise ModelUnavailable(
        f"{model} could not be loaded ({reason[-200:]}). "
        "If the file is damaged, delete it and fetch it again; otherwise choose another model."
    )


async def _end(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate(b"")


def _physical_cores() -> int:
    """The usable physical cores. A second thread on one core only slows llama.cpp down."""
    import psutil

    return min(hub.cpu_count(), psutil.cpu_count(logical=False) or hub.cpu_count())
