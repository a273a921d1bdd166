"""One call to a chat model, through the real SDKs."""

import asyncio
import json
from contextlib import aclosing
from datetime import date

import pytest
from pydantic import BaseModel

from syllabot.domain.errors import ModelError, OverBudget
from syllabot.models.backend import ModelUnavailable, ReplyEnd, Stop
from syllabot.models.call_queue import in_background
from syllabot.models.chat import ChatModel
from syllabot.models.profile import Profile
from syllabot.prompts import Prompt
from syllabot.run import Run
from tests.fakes.providers import (
    ANTHROPIC_KEY,
    DROP,
    HANG,
    OPENAI_KEY,
    VERIFIER,
    WRITER,
    Fault,
    Recorded,
    Reply,
)

PROMPT = Prompt("check", "Check the claim.", "Tides follow the moon.")
GOOD = {"notes": ["It says so."], "supported": True}
OLLAMA = "openai:qwen3:8b"


class Finding(BaseModel):
    notes: tuple[str, ...]
    supported: bool


async def ask(model, run=None):
    return await model.ask(run or Run(), PROMPT, Finding, max_tokens=200)


async def streamed(model, run=None):
    return [piece async for piece in model.stream(run or Run(), PROMPT, max_tokens=200)]


async def partials(model, run=None):
    return [item async for item in model.ask_partially(run or Run(), PROMPT, Finding, max_tokens=200)]


class Ledger:
    def __init__(self, room=1.0):
        self.room, self.settled = room, []

    async def reserve(self, cost):
        if cost.usd > self.room:
            raise OverBudget("no room")

    async def record(self, step, reserved):
        self.settled.append((step, reserved))


async def test_every_attempt_is_reserved_and_charged_as_the_provider_bills_it(server, model):
    server.script(Fault(503), "Sure!", GOOD)
    run = Run(ledger := Ledger())
    assert (await ask(model, run)).supported
    assert [step.ok for step in run.steps] == [False, False, True]
    assert [step.cost.usd for step in run.steps] == pytest.approx([call.usd for call in server.calls])
    assert all(reserved.usd > step.cost.usd for step, reserved in ledger.settled)


async def test_a_call_with_no_room_in_the_budget_is_never_sent(server, model):
    with pytest.raises(OverBudget):
        await ask(model, Run(Ledger(room=0)))
    assert not server.calls


async def test_the_catalogue_prices_known_models_and_others_count_in_tokens(server, open_model):
    server.always(GOOD)
    run = Run()
    await ask(open_model(WRITER, prices=""), run)
    await ask(open_model(OLLAMA), run)
    (known, unknown), (first, second) = run.steps, server.calls
    assert known.cost.usd == pytest.approx((first.input_tokens * 0.1 + first.output_tokens * 0.5) / 1e6)
    assert (unknown.cost.usd, unknown.cost.unpriced_tokens) == (0, second.input_tokens + second.output_tokens)


async def test_reasoning_and_a_fence_round_the_json_cost_no_second_call(server, model):
    server.script('<think>{"supported": false}?</think>\n```json\n{"notes": [], "supported": true}\n```')
    assert (await ask(model)).supported


async def test_a_verdict_in_quotes_is_not_a_verdict(server, model):
    server.always({"notes": [], "supported": "false"})
    with pytest.raises(ModelError, match="supported"):
        await ask(model)
    assert len(server.calls) == 2
    assert "supported: Input should be a valid boolean" in server.calls[1].user


async def test_a_reply_cut_short_is_asked_for_again_with_more_room(server, model):
    server.always(GOOD | {"notes": ["x" * 900]})
    assert (await ask(model)).supported
    assert [call.max_tokens for call in server.calls] == [200, 300]


@pytest.mark.parametrize("call", [ask, streamed])
async def test_a_refusal_fails_at_once(server, model, call):
    server.always(Reply("", "refused") if model.name == VERIFIER else Reply("I can't.", "refused"))
    with pytest.raises(ModelError, match="declined"):
        await call(model)
    assert len(server.calls) == 1


@pytest.mark.parametrize("stop", ["ends_early", "overloaded", "cut_short"])
async def test_text_that_stops_midway_is_an_error_and_still_charged(server, model, stop):
    server.always(Reply("The moon pulls", stop))
    with pytest.raises(ModelError):
        await streamed(model, run := Run())
    assert len(server.calls) == 1
    assert run.usd > 0


async def test_partial_json_grows_and_a_second_attempt_gives_only_its_result(server, model):
    server.knobs["piece_characters"] = 3
    server.script(Reply('{"notes": ["one", "tw', "ends_early"), GOOD)
    assert await partials(model) == [{"notes": []}, {"notes": ["one"]}, Finding(**GOOD)]


async def test_streamed_reasoning_is_never_shown(server, model):
    server.knobs["piece_characters"] = 2
    server.script("<think>secret</think>\nTides follow the moon.")
    pieces = await streamed(model)
    assert len(pieces) > 1
    assert "".join(pieces) == "Tides follow the moon."


async def test_an_unknown_server_streams_live_only_once_it_has_shown_where_its_reasoning_goes(
    server, open_model
):
    server.knobs["piece_characters"] = 2
    untagged, plain = open_model("openai:deepseek-r1"), open_model(OLLAMA)
    server.always("secret\n</think>\n\nThe moon.", when="deepseek-r1")
    server.always("The moon.", when="qwen3:8b")
    assert [await streamed(untagged) for _ in range(2)] == [["The moon."]] * 2
    assert [len(await streamed(plain)) for _ in range(2)] == [1, 5]


@pytest.mark.parametrize(
    "fault", [Fault(500), DROP, Recorded("<html>Hello</html>", "text/html"), Recorded("{}")]
)
async def test_passing_faults_are_retried_twice(server, model, fault):
    server.always(fault)
    with pytest.raises(ModelError, match="Try again later") as raised:
        await ask(model)
    assert len(server.calls) == 3
    assert not isinstance(raised.value, ModelUnavailable)


async def test_a_wait_beyond_the_deadline_is_not_sat_out(server, model):
    server.always(Fault(429, retry_after=40_000))
    with pytest.raises(ModelError, match="busy"):
        await ask(model)
    assert len(server.calls) == 1


@pytest.mark.parametrize(("call", "action"), [(ask, HANG), (streamed, Reply("The", "hangs"))])
async def test_a_hanging_model_meets_its_deadline(server, open_model, model_name, call, action):
    server.always(action)
    with pytest.raises(ModelError, match="in time"):
        await call(open_model(model_name, model_deadline_seconds=0.1), run := Run())
    assert run.usd > 0


@pytest.mark.parametrize("fault", [Fault(404), Fault(429, "Quota exceeded.", "insufficient_quota")])
async def test_a_dead_model_or_account_is_for_the_operator(server, model, fault):
    server.always(fault)
    with pytest.raises(ModelUnavailable):
        await ask(model, run := Run())
    assert [step.detail for step in run.steps] == [{"needs_operator": True}]


async def test_no_error_or_trace_repeats_a_key(server, open_model, model, model_name):
    run, wrong = Run(), "sk-wrong-0123456789"
    with pytest.raises(ModelUnavailable, match="_API_KEY") as refused:
        await ask(open_model(model_name, openai_api_key=wrong, anthropic_api_key=wrong), run)
    key = OPENAI_KEY if model_name == WRITER else ANTHROPIC_KEY
    server.script(Fault(400, f"Bad header: Bearer {key}"))
    with pytest.raises(ModelError, match="Bad header") as echoed:
        await ask(model, run)
    assert "sk-" not in f"{refused.value} {echoed.value} {run.steps}"


async def test_a_resumed_run_does_not_pay_again(server, model):
    server.script("not JSON", GOOD, "The moon.")
    first = Run()
    await ask(model, first), await streamed(model, first)
    resumed = Run(earlier=first.steps)
    assert await partials(model, resumed) == [Finding(**GOOD)]
    assert await streamed(model, resumed) == ["The moon."]
    assert (len(server.calls), resumed.usd) == (3, first.usd)


async def test_an_abandoned_stream_is_charged_but_is_no_failure_and_is_never_replayed(server, model):
    server.script(Reply("The moon", "hangs"), "The sun.")
    async with aclosing(model.stream(run := Run(), PROMPT, max_tokens=200)) as pieces:
        await anext(pieces)
    assert [(step.ok, step.reply, step.cost.usd > 0) for step in run.steps] == [(True, None, True)]
    assert "".join(await streamed(model, Run(earlier=run.steps))) == "The sun."


async def test_a_model_that_must_reason_is_accommodated_once_and_for_all(server, model):
    def insist(call):
        off = call.body.get("reasoning_effort") == "none" or call.body.get("thinking") == {"type": "disabled"}
        return Fault(400, "This reasoning_effort or thinking.type is not supported.") if off else GOOD

    server.always(insist)
    await ask(model), await ask(model)
    assert [call.status for call in server.calls] == [400, 200, 200]


async def test_a_compatible_server_needs_no_key_and_no_schema_support(server, open_model):
    server.always(lambda call: Fault(400, "response_format is unavailable") if call.schema else GOOD)
    assert (await ask(open_model(OLLAMA, openai_api_key=None))).supported
    assert server.calls[-1].body["max_tokens"] == 200
    assert '"supported":{"type":"boolean"}' in server.calls[-1].system


async def test_a_job_too_large_is_refused_rather_than_silently_truncated(server, open_model):
    with pytest.raises(ModelError, match="SYLLABOT_CONTEXT_TOKENS"):
        await open_model(OLLAMA).ask(Run(), Prompt("big", "Read.", "word " * 15_000), Finding, max_tokens=200)
    assert not server.calls


async def test_a_hundred_calls_run_at_once(server, open_model):
    everyone = asyncio.Barrier(100)

    async def when_all_have_arrived(_):
        await everyone.wait()
        return GOOD

    server.always(when_all_have_arrived)
    model = open_model(WRITER)
    assert all(finding.supported for finding in await asyncio.gather(*(ask(model) for _ in range(100))))


async def test_a_model_can_be_checked_free_of_charge(server, model, model_name):
    assert await model.retirement() is None
    server.retirements[model_name.partition(":")[2]] = "2027-04-01"
    assert await model.retirement() == date(2027, 4, 1)
    server.models.clear()
    with pytest.raises(ModelUnavailable, match="no such model"):
        await model.retirement()
    assert not server.calls


async def test_background_work_gives_way_on_a_model_with_few_turns(server, open_model):
    model, arrived, release = open_model(OLLAMA, model_deadline_seconds=20), asyncio.Event(), asyncio.Event()

    async def slowly(_):
        arrived.set()
        await release.wait()
        return GOOD

    async def idly():
        in_background.set(True)
        return await streamed(model)

    server.script(slowly, GOOD, "Last.")
    first = asyncio.create_task(ask(model))
    await arrived.wait()
    background = asyncio.create_task(idly())
    await asyncio.sleep(0)
    await ask(model)
    release.set()
    assert (await first).supported and await background == ["Last."]


async def test_nobody_waits_for_an_embedded_reply_in_the_background_or_for_those_in_line_behind_it():
    finished, begun, awaited = [], asyncio.Event(), asyncio.Event()

    class Embedded:
        endpoint, calls_at_once, hides_reasoning = None, 1, True

        async def warm(self):
            pass

        async def generate(self, request):
            begun.set()
            await awaited.wait()
            for piece in json.dumps(GOOD):
                await asyncio.sleep(0)
                yield piece
            finished.append(request.user)
            yield ReplyEnd(Stop.COMPLETE)

    async def call(name, background):
        in_background.set(background)
        return await model.ask(Run(), Prompt("check", "Check.", name), Finding, max_tokens=100)

    model = ChatModel(
        "local:test", Embedded(), Profile(4000, small_jobs=True), deadline_seconds=10, retry_seconds=0
    )
    cycle = asyncio.gather(call("cycle", True), call("cycle", True))
    await begun.wait()
    awaited.set()
    await asyncio.create_task(call("learner", False))
    assert all(verdict.supported for verdict in await cycle)
    assert finished == ["learner", "cycle", "cycle"]
