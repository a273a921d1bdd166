"""Chat Completions, from OpenAI or from any server that speaks it."""

import json
import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING, Any

from syllabot.models.backend import Ending, OptionRefused, Request, Stop, Usage
from syllabot.models.hosted import HostedBackend

if TYPE_CHECKING:
    from openai import AsyncOpenAI
    from openai.types import CompletionUsage

_STOPS = {
    None: Stop.BROKE_OFF,
    "stop": Stop.COMPLETE,
    "length": Stop.CUT_SHORT,
    "content_filter": Stop.REFUSED,
}
# Reasoning is slow and billed. Each model takes some of these, and says so only by refusing the others.
_LEAST_REASONING: tuple[dict[str, str], ...] = ({"reasoning_effort": "none"}, {"reasoning_effort": "low"}, {})


class OpenAIBackend(HostedBackend["AsyncOpenAI"]):
    key_variable = "OPENAI_API_KEY"

    def __init__(self, model: str, key: str | None, base_url: str | None, *, compatible: bool) -> None:
        """`compatible` is for a model that is not OpenAI's own, on Ollama, vLLM or the like."""
        super().__init__(model, key, base_url or "https://api.openai.com/v1")
        self._compatible = compatible
        self._reasoning = 0
        self._takes_schemas = True
        if compatible:
            # Such a server is often one slow machine, which queues what it cannot run.
            self.calls_at_once, self.deadline_seconds, self.hides_reasoning = 8, 600.0, False

    def _connect(self) -> "AsyncOpenAI":
        # The SDK looks into httpx if it is in sys.modules. This waits for a thread that is halfway through loading it.
        import httpx  # noqa: F401
        from openai import AsyncOpenAI

        client = AsyncOpenAI(
            api_key=self._key or "none", base_url=self._base_url, max_retries=0, timeout=None
        )
        _ = client.chat.completions, client.models  # each imports its types on first touch
        return client

    async def generate(self, request: Request) -> AsyncGenerator[str | Ending, None]:
        completions = (await self._connected()).chat.completions
        with self._translated_errors():
            if not request.streamed:
                whole = await completions.create(**self._parameters(request))
                choice = whole.choices[0]
                yield choice.message.content or ""
                refused, reasoned = bool(choice.message.refusal), _has_reasoning(choice.message)
                yield _ending(choice.finish_reason, whole.usage, refused, reasoned)
                return
            finish, usage, refused, reasoned = None, None, False, False
            options: dict[str, Any] = {"stream": True, "stream_options": {"include_usage": True}}
            async with await completions.create(**self._parameters(request) | options) as chunks:
                async for chunk in chunks:
                    usage = chunk.usage or usage
                    for choice in chunk.choices or ():
                        finish = choice.finish_reason or finish
                        if delta := choice.delta:
                            refused |= bool(delta.refusal)
                            reasoned |= _has_reasoning(delta)
                            yield delta.content or ""
            yield _ending(finish, usage, refused, reasoned)

    def _parameters(self, request: Request) -> dict[str, Any]:
        system = request.system
        parameters: dict[str, Any] = {"model": self._model, **_LEAST_REASONING[self._reasoning]}
        # OpenAI refuses the old name of the limit, and Ollama silently ignores the new one.
        parameters["max_tokens" if self._compatible else "max_completion_tokens"] = request.max_tokens
        if request.schema:
            schema = dict(request.schema)
            shape = {"name": schema.pop("title"), "strict": True, "schema": schema}
            if self._takes_schemas:
                parameters["response_format"] = {"type": "json_schema", "json_schema": shape}
            if self._compatible:
                # These servers turn a schema into a grammar, and never show it to the model.
                system += "\nJSON schema: " + json.dumps(schema, separators=(",", ":"), ensure_ascii=False)
        parameters["messages"] = [
            {"role": "system", "content": system},
            {"role": "user", "content": request.user},
        ]
        return parameters

    async def retirement(self) -> date | None:
        client = await self._connected()
        with self._translated_errors():
            if not self._compatible:
                day = (await client.models.retrieve(self._model)).shutdown_date
                return date.fromisoformat(day[:10]) if day else None
            served = {model.id async for model in client.models.list()}  # vLLM can list, but not retrieve
        if served.isdisjoint({self._model, f"{self._model}:latest"}):
            raise self._refusal(404, {}, None)
        return None

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        from openai import APIStatusError

        reasoning, took_schemas = self._reasoning, self._takes_schemas
        try:
            yield
        except APIStatusError as error:
            about = str(error.body) if error.status_code in (400, 422) else ""
            if _LEAST_REASONING[reasoning] and re.search("reasoning|think", about, re.IGNORECASE):
                self._reasoning = max(self._reasoning, reasoning + 1)
                raise OptionRefused("it does not take this reasoning effort.") from None
            if self._compatible and took_schemas and re.search("response_format|json_schema", about):
                self._takes_schemas = False
                raise OptionRefused("it does not take a JSON schema.") from None
            raise self._refusal(error.status_code, error.response.headers, error.body) from None
        except Exception as error:  # the SDK validates nothing, so a garbled reply can raise anything
            raise self._unreachable(error) from None


def _has_reasoning(message: object) -> bool:
    return bool(getattr(message, "reasoning", None) or getattr(message, "reasoning_content", None))


def _ending(finish: str | None, reported: "CompletionUsage | None", refused: bool, reasoned: bool) -> Ending:
    stop = Stop.REFUSED if refused else _STOPS.get(finish, Stop.BROKE_OFF)
    if not reported or not reported.prompt_tokens:
        return Ending(stop, None, reasoned)
    read, written = reported.prompt_tokens_details, reported.completion_tokens_details
    usage = Usage(
        reported.prompt_tokens,
        reported.completion_tokens or 0,
        (read and read.cached_tokens) or 0,
        (read and read.cache_write_tokens) or 0,
    )
    return Ending(stop, usage, reasoned or bool(written and written.reasoning_tokens))
