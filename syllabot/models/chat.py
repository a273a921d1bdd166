"""What agents may ask of a chat model, and the rules that every call obeys whoever serves it."""

import asyncio
import hashlib
import json
import random
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from pydantic import BaseModel

from syllabot.domain.errors import ModelError
from syllabot.domain.runs import DataSource, Step
from syllabot.models.backend import (
    Backend,
    Ending,
    ModelUnavailable,
    OptionRefused,
    PassingFault,
    Request,
    Stop,
    Usage,
)
from syllabot.models.prices import Listing, cost_of, estimate_tokens
from syllabot.models.profile import Profile
from syllabot.models.replies import BadReply, Shape, parse, parse_so_far, without_reasoning
from syllabot.models.schema import wire_schema
from syllabot.models.turns import GaveWay, Turns
from syllabot.prompts import Prompt, render
from syllabot.run import Run
from syllabot.settings.models import StatedPrice

RETRIES = 2
REASONING_TOKENS = 4000  # extra room for a model that turns out to reason whatever it is told


@dataclass
class _Call:
    """One call, through all its attempts."""

    run: Run
    prompt: Prompt
    shape: type[BaseModel] | None
    max_tokens: int
    streamed: bool
    key: str = ""
    seconds_left: float = 0.0
    retries: int = 0
    repaired: bool = False
    shown: bool = False  # the caller has been handed some of the reply
    text: str = ""  # of the latest attempt


@dataclass(eq=False)
class ChatModel:
    """Every call has a deadline and bounded retries, reserves its cost first, and is a step of `run`.

    Calls raise `ModelError` or `OverBudget`. Reasoning never appears in what they return.
    """

    name: str  # "openai:gpt-6-luna"
    backend: Backend
    profile: Profile
    deadline_seconds: float
    retry_seconds: float
    price: StatedPrice | Listing | None = None

    def __post_init__(self) -> None:
        # The pause is long enough to bridge the gap between two calls of one lesson.
        self._turns = Turns(self.backend.calls_at_once, pause=self.deadline_seconds / 60)
        self._reasons = False
        self._streams_safely = self.backend.hides_reasoning

    async def ask(self, run: Run, prompt: Prompt, shape: type[Shape], *, max_tokens: int) -> Shape:
        """A validated reply, after one repair at most."""
        call = _Call(run, prompt, shape, max_tokens, streamed=False)
        async for _ in self._growing_reply(call):
            pass
        return parse(call.text, shape)

    async def ask_partially(
        self, run: Run, prompt: Prompt, shape: type[Shape], *, max_tokens: int
    ) -> AsyncGenerator[dict[str, Any] | Shape, None]:
        """The JSON so far, without unfinished strings, each time it grows; last, the validated reply.

        If the reply had to be asked for again, the last item need not agree with those before it.
        """
        call = _Call(run, prompt, shape, max_tokens, streamed=True)
        latest: dict[str, Any] = {}
        async with aclosing(self._growing_reply(call)) as texts:
            async for text in texts:
                if (so_far := parse_so_far(text)) and so_far != latest:
                    latest, call.shown = so_far, True
                    yield so_far
        yield parse(call.text, shape)

    async def stream(self, run: Run, prompt: Prompt, *, max_tokens: int) -> AsyncGenerator[str, None]:
        """Pieces of plain text. A reply that is cut short ends in `ModelError`."""
        call = _Call(run, prompt, None, max_tokens, streamed=True)
        given = ""
        # Reasoning with no opening tag looks like the reply, so an unknown server's first is held back.
        live = self._streams_safely
        async with aclosing(self._growing_reply(call)) as texts:
            async for text in texts:
                if live and (reply := without_reasoning(text)) != given and reply.startswith(given):
                    piece, given, call.shown = reply[len(given) :], reply, True
                    yield piece
        reply = without_reasoning(call.text)
        self._streams_safely = self.backend.hides_reasoning or call.text.lstrip().startswith((reply, "<"))
        if not reply.startswith(given):
            raise ModelError(f"{self.name}: its reasoning ran into its reply. Try again.")
        if reply != given:
            yield reply[len(given) :]

    async def warm(self) -> None:
        """Get ready ahead of the first call. An embedded model is downloaded and loaded."""
        try:
            await self.backend.warm()
        except ModelError as error:
            raise self._named(error) from None

    async def retirement(self) -> date | None:
        """Check the key and the model free of charge. Returns the day the provider will withdraw it."""
        try:
            async with asyncio.timeout(min(self.deadline_seconds, 15)):
                return await self.backend.retirement()
        except TimeoutError:
            raise ModelError(f"{self.name}: {self.backend.endpoint} did not answer in time.") from None
        except ModelError as error:
            raise self._named(error) from None

    async def aclose(self) -> None:
        await self.backend.aclose()

    async def _growing_reply(self, call: _Call) -> AsyncGenerator[str, None]:
        """The text so far, until some attempt leaves a usable reply in `call.text`."""
        asked = (self.name, call.prompt.system, call.prompt.user, call.shape and wire_schema(call.shape))
        call.key = hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:32]
        if (paid := call.run.replay(call.key)) is not None:
            call.text = paid
            return
        await self.warm()
        while True:
            call.seconds_left = self.deadline_seconds
            with suppress(GaveWay):
                async with self._turns.take(), aclosing(self._attempts(call)) as texts:
                    async for text in texts:
                        if self.backend.endpoint is None and not call.shown:  # embedded: free to begin again
                            self._turns.give_way()
                        yield text
                return

    async def _attempts(self, call: _Call) -> AsyncGenerator[str, None]:
        while True:
            quietly = call.shown  # a second attempt's beginning would contradict the first's
            try:
                async with aclosing(self._attempt(call)) as texts:
                    async for text in texts:
                        if not quietly:
                            yield text
                return
            except (ModelError, BadReply) as fault:
                await self._recover(call, fault)

    async def _recover(self, call: _Call, fault: ModelError | BadReply) -> None:
        """Get `call` ready for another attempt, or raise."""
        if call.seconds_left > 0 and (call.shape or not call.shown):
            if isinstance(fault, OptionRefused):
                return
            if isinstance(fault, BadReply) and not call.repaired:
                call.repaired = True
                call.max_tokens += call.max_tokens // 2
                repair = render("models/repair", prompt=call.prompt, fault=fault, json=bool(call.shape))
                call.prompt = replace(repair, name=call.prompt.name)
                return
            if isinstance(fault, PassingFault) and call.retries < RETRIES:
                wait = max(fault.wait, self.retry_seconds * 3**call.retries * random.uniform(0.5, 1.5))
                if wait < call.seconds_left / 2:
                    call.retries += 1
                    call.seconds_left -= wait
                    await asyncio.sleep(wait)
                    return
        raise self._named(fault) from None

    def _named(self, fault: ModelError | BadReply) -> ModelError:
        if isinstance(fault, BadReply):
            return ModelError(f"{self.name}: its reply {fault}. Try again, or choose a stronger model.")
        if isinstance(fault, ModelUnavailable):
            return ModelUnavailable(f"{self.name}: {fault}")
        return ModelError(f"{self.name}: {fault}{' Try again later.' * isinstance(fault, PassingFault)}")

    def _request(self, call: _Call) -> tuple[Request, int]:
        """The next attempt's request, and an estimate of its input tokens."""
        schema = wire_schema(call.shape) if call.shape else None
        tokens = estimate_tokens(call.prompt.system + call.prompt.user) + 16
        room = self.profile.context_tokens - tokens * 7 // 8  # the estimate errs high
        if room < min(call.max_tokens, 256):
            raise ModelError(
                f"a job of about {tokens:,} tokens does not fit its context of "
                f"{self.profile.context_tokens:,}. If the model has more room, say so in SYLLABOT_CONTEXT_TOKENS."
            )
        limit = min(call.max_tokens + REASONING_TOKENS * self._reasons, room)
        request = Request(call.prompt.system, call.prompt.user, limit, schema, call.streamed)
        return request, tokens + (estimate_tokens(json.dumps(schema)) if schema else 0)

    async def _attempt(self, call: _Call) -> AsyncGenerator[str, None]:
        request, input_tokens = self._request(call)
        call.text = ""
        async with call.run.step(
            call.prompt.name,
            self.name,
            DataSource.LLM_INFERENCE,
            endpoint=self.backend.endpoint,
            reserve=cost_of(Usage(input_tokens, request.max_tokens), self.price),
        ) as step:
            ending = Ending(Stop.BROKE_OFF)
            try:
                async with aclosing(self._in_time(call, request)) as pieces:
                    async for piece in pieces:
                        if isinstance(piece, Ending):
                            ending = piece
                        elif piece:
                            call.text += piece
                            yield call.text
            except TimeoutError:
                raise PassingFault("it did not answer in time.") from None
            except ModelError as error:
                step.detail["needs_operator"] = isinstance(error, ModelUnavailable)
                ending = ending if call.text else Ending(Stop.BROKE_OFF, Usage(0, 0))  # errors are not billed
                raise
            finally:
                # A whole reply that we gave up on may still be written and billed, so its reserve stands.
                if ending.usage or call.text or call.streamed:
                    self._charge(step, ending.usage or Usage(input_tokens, estimate_tokens(call.text)))
            self._accept(call, ending)
            step.request_key, step.reply = call.key, without_reasoning(call.text)

    async def _in_time(self, call: _Call, request: Request) -> AsyncGenerator[str | Ending, None]:
        """An attempt gets half of the deadline, so that one that hangs leaves time for another."""
        clock = asyncio.get_running_loop().time
        started = clock()
        cutoff = started + min(call.seconds_left, self.deadline_seconds / 2)
        try:
            async with aclosing(self.backend.generate(request)) as pieces:
                while True:
                    # Never round a `yield`, where it would cancel the caller.
                    async with asyncio.timeout_at(cutoff):
                        piece = await anext(pieces, None)
                    if piece is None:
                        return
                    yield piece
        finally:
            call.seconds_left -= clock() - started

    def _charge(self, step: Step, usage: Usage) -> None:
        step.input_tokens, step.output_tokens = usage.input_tokens, usage.output_tokens
        step.cost = cost_of(usage, self.price)

    def _accept(self, call: _Call, ending: Ending) -> None:
        reply = without_reasoning(call.text)
        self._reasons |= ending.reasoned or reply != call.text.lstrip()
        if ending.stop is Stop.BROKE_OFF:
            raise PassingFault(f"its reply {ending.stop}.")
        if ending.stop is Stop.REFUSED:
            raise ModelError("it declined to write this.")
        if ending.stop is Stop.CUT_SHORT:
            raise BadReply(ending.stop)
        if not reply:
            raise BadReply("was empty")
        if call.shape:
            parse(reply, call.shape)
