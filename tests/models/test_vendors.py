"""Each vendor's habits, as the fakes play them."""

import asyncio
import json
import time
from contextlib import suppress

import pytest

from syllabot.agent.guard import screen
from syllabot.agent.models import load_models
from syllabot.agent.verify.contract import Statement
from syllabot.domain.errors import BadInput, ModelError
from syllabot.models.backend import ModelUnavailable
from syllabot.prompts import Prompt
from syllabot.run import Run
from syllabot.settings.models import ModelSettings
from tests.fakes.providers import UNSCOPED_KEY, VERIFIER, WORKSPACE, WRITER, Fault, Recorded, Reply
from tests.models.test_calls import GOOD, PROMPT, Finding, ask, partials, streamed

SONNET, MUST_REASON = "anthropic:claude-sonnet-5-6", "openai:gpt-6-astra"
SERVED = [
    ("azure", "tutor"),
    ("azure", "gpt-6-luna"),
    ("gemini", "gemini-3.8-flash"),
    ("openrouter", "openai/gpt-6-luna:nitro"),
    ("llamacpp", "qwen3"),
    ("ollama", "gemma3"),
]
REFUSAL = Reply("I can't.", "refused")


@pytest.fixture
async def models_of(server):
    hired = []

    def models_of(**changes):
        hired.append(load_models(ModelSettings(**server.settings() | changes)))
        return hired[-1]

    yield models_of
    for models in hired:
        await models.aclose()


async def test_a_key_for_any_workspace_works_once_one_is_named(server, open_model):
    server.always(GOOD)
    model = open_model(VERIFIER, anthropic_api_key=UNSCOPED_KEY, anthropic_workspace_id=WORKSPACE)
    assert (await ask(model)).supported
    assert await model.retirement() is None


@pytest.mark.parametrize("workspace", [None, "wrkspc_01SomebodyElses"])
async def test_a_missing_or_wrong_workspace_is_for_the_operator(open_model, workspace):
    model = open_model(VERIFIER, anthropic_api_key=UNSCOPED_KEY, anthropic_workspace_id=workspace)
    with pytest.raises(ModelUnavailable, match="ANTHROPIC_WORKSPACE_ID"):
        await ask(model)


@pytest.mark.parametrize("call", [ask, partials, streamed])
async def test_a_model_that_always_thinks_is_asked_for_little_effort(server, open_model, call):
    server.always(GOOD)
    await call(open_model(SONNET))
    (paid,) = server.calls_for(lambda call: call.status == 200)
    assert paid.body["output_config"]["effort"] == "low"


@pytest.mark.parametrize("planner", [SONNET, MUST_REASON])
async def test_the_guards_few_tokens_do_for_a_model_that_must_reason(server, models_of, planner):
    models = models_of(planner=planner)
    await asyncio.gather(*(screen(Run(), models, f"Teach me about tides, part {part}") for part in range(3)))
    assert len(server.calls_for(lambda call: call.status == 200)) == 3


async def test_an_error_for_a_limit_that_reasoning_used_up_gets_more_room(server, open_model):
    def only_its_own_effort(call):
        return (
            Fault(400, "Unsupported value: 'reasoning_effort'") if "reasoning_effort" in call.body else GOOD
        )

    server.always(only_its_own_effort)
    assert (await ask(open_model(MUST_REASON))).supported


async def test_openai_is_told_to_keep_nothing_and_cache_nothing(server, open_model):
    server.always(GOOD)
    await open_model(WRITER).ask(Run(), Prompt("check", "Check.", "tide " * 2000), Finding, max_tokens=99)
    assert [(call.body.get("store"), call.cache_write_tokens) for call in server.calls] == [(False, 0)]


async def test_an_older_model_is_spared_what_it_refuses_and_gets_no_room_to_reason(server, open_model):
    server.always(GOOD)
    assert (await ask(open_model("openai:gpt-4o-mini"))).supported
    assert (server.calls[-1].body["store"], server.calls[-1].max_tokens) == (False, 200)


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (Fault(403, "Country not supported", "unsupported_country_region_territory"), "does not serve the"),
        (Fault(400, "User location is not supported for the API use."), "does not serve the"),
        (Fault(403, "Request not allowed", "forbidden"), "permissions.*country"),
    ],
)
async def test_a_country_that_is_not_served_is_not_taken_for_a_wrong_key(server, model, fault, advice):
    server.always(fault)
    with pytest.raises(ModelUnavailable, match=advice):
        await ask(model)


@pytest.mark.parametrize(("vendor", "name"), SERVED)
async def test_a_compatible_server_works_and_its_listing_is_not_held_against_it(
    server, open_model, vendor, name
):
    model = open_model(f"openai:{name}", **server.compatible(vendor))
    assert await model.retirement() is None
    assert not server.calls
    await model.prove()
    server.always(GOOD)
    assert (await model.ask(Run(), PROMPT, Finding, max_tokens=30)).supported
    assert (await partials(model))[-1].supported
    assert json.loads("".join(await streamed(model))) == GOOD
    assert all(call.max_tokens < 5000 for call in server.calls)


@pytest.mark.parametrize(
    ("vendor", "name"), [("azure", "gpt-6.1-terra"), ("gemini", "x"), ("openrouter", "x"), ("ollama", "x")]
)
async def test_a_model_that_is_not_served_fails_its_proof_even_if_listed(server, open_model, vendor, name):
    with pytest.raises(ModelUnavailable, match="no such model"):
        await open_model(f"openai:{name}", **server.compatible(vendor)).prove()


@pytest.mark.parametrize(("vendor", "name"), SERVED)
async def test_a_wrong_key_fails_the_proof_however_it_is_reported(server, open_model, vendor, name):
    with pytest.raises(ModelUnavailable, match="OPENAI_API_KEY"):
        await open_model(f"openai:{name}", openai_api_key="wrong-key", **server.compatible(vendor)).prove()


async def test_openai_under_another_name_is_told_to_keep_nothing_too(server, open_model):
    await open_model("openai:tutor", **server.compatible("azure")).prove()
    assert server.calls[-1].body["store"] is False


async def test_thoughts_that_gemini_counts_only_in_its_total_are_charged(server, open_model):
    server.always(GOOD)
    await ask(open_model("openai:gemini-3.8-flash", **server.compatible("gemini")), run := Run())
    assert run.steps[-1].output_tokens == server.calls[-1].output_tokens > 60


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "openai:gemini-3.8-flash"),
        ("https://openrouter.ai/api/v1", "openai:anthropic/claude-haiku-5.5"),
    ],
)
def test_a_known_host_gives_its_models_a_price_and_their_whole_context(open_model, address, name):
    model = open_model(name, openai_base_url=address)  # nothing connects before a call
    assert model.price and model.profile.context_tokens > 100_000


@pytest.mark.parametrize("call", [ask, streamed])
async def test_an_error_that_openrouter_sends_under_a_200_is_read(server, open_model, call):
    error = json.dumps({"error": {"code": 402, "message": "Insufficient credits"}})
    server.always(Recorded(error) if call is ask else Recorded(f"data: {error}\n\n", "text/event-stream"))
    with pytest.raises(ModelUnavailable, match="credit"):
        await call(open_model("openai:openai/gpt-6-luna", **server.compatible("openrouter")))


@pytest.mark.parametrize("price", ["0.1/0.5", "2/10", "10/50"])
@pytest.mark.parametrize("name", [WRITER, SONNET, MUST_REASON])
async def test_a_proof_cannot_cost_a_cent_even_if_the_model_uses_all_its_room(
    server, open_model, name, price
):
    server.always("and so on " * 9000)
    with suppress(ModelError):
        await open_model(name, prices=f"{name}={price}").prove()
    price_in, price_out = map(float, price.split("/"))
    billed = [call for call in server.calls if call.status == 200] or server.calls[-1:]
    assert all(call.schema for call in billed)
    assert sum(call.input_tokens * price_in + call.max_tokens * price_out for call in billed) / 1e6 < 0.01


async def test_a_model_that_ignores_the_schema_fails_its_proof(server, model):
    server.always("Five, of course.")
    with pytest.raises(ModelError, match="not the JSON"):
        await model.prove()


@pytest.mark.parametrize("keys", [{}, {"openai_api_key": None, "openai_base_url": None}])
async def test_what_classifiers_refuse_goes_to_other_models_that_still_check_each_other(
    server, models_of, keys
):
    models, run = models_of(**keys), Run()
    for name in (models.writer.name, models.verifier.name):
        server.always(REFUSAL, when=name.partition(":")[2])
    server.script(
        GOOD, when=lambda call: call.shape == "Finding" and models.writer.name[-8:] not in call.model
    )
    assert (await ask(models.writer, run)).supported
    claim = "Buffer overflows overwrite memory."
    (verdict,) = await models.verifier.check_claims(run, [Statement(text=claim, evidence=claim)])
    assert verdict.accepted
    wrote, checked = (step.tool for step in run.steps if step.ok and step.reply)
    assert len({wrote, checked, models.writer.name, models.verifier.name}) == 4

    paid = len(server.calls)
    assert (await ask(models.writer, Run(earlier=run.steps))).supported
    assert len(server.calls) == paid


@pytest.mark.parametrize(
    "refusal",
    [
        Reply('{"notes": ["One', "refused"),
        Fault(400, "The response was filtered.", "content_filter"),
        Fault(400, "Your prompt was flagged. See the guide to reasoning.", "invalid_prompt"),
        Fault(403, "This model requires moderation. Your input was flagged."),
    ],
)
async def test_a_refusal_in_any_form_is_tried_once_on_each_model(server, models_of, refusal):
    server.always(refusal)
    with pytest.raises(ModelError, match="declined") as raised:
        await partials(models_of().writer)
    assert [call.model for call in server.calls] == ["gpt-6-luna", "claude-haiku-4-5"]
    assert not isinstance(raised.value, ModelUnavailable)


async def test_text_that_has_been_shown_is_not_continued_by_another_model(server, models_of):
    server.always(Reply("The moon", "refused"))
    with pytest.raises(ModelError, match="declined"):
        await streamed(models_of().planner)
    assert len(server.calls) == 1


async def test_a_refused_text_goes_to_no_provider_that_the_operator_left_out(server, models_of):
    server.always(REFUSAL)
    with pytest.raises(ModelError, match="declined"):
        await ask(models_of(writer=WRITER, verifier="openai:gpt-6.1-terra").writer)
    assert not server.calls_for("anthropic")


@pytest.mark.parametrize(
    "named",
    [
        {"writer_fallback": VERIFIER},
        {"verifier_fallback": WRITER},
        {"writer_fallback": SONNET, "verifier_fallback": SONNET},
    ],
)
def test_a_fallback_that_would_check_its_own_work_is_refused(models_of, named):
    with pytest.raises(BadInput, match="_FALLBACK"):
        models_of(**named)


async def test_a_429_slows_all_of_a_providers_models_together_and_no_other_provider(server, open_model):
    server.always(GOOD)
    models = [open_model(name, model_retry_seconds=0.025) for name in (WRITER, "openai:gpt-6.1-terra")]
    other = open_model(VERIFIER)
    await asyncio.gather(*(model.warm() for model in (*models, other)))
    server.least_gap = 0.05  # a new account's one a second, twenty times as fast
    calls = asyncio.gather(*(ask(model) for model in models * 20))
    while not server.calls_for(lambda call: call.status == 429):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await ask(other)
    assert len(server.calls_for(lambda call: call.status == 200)) < 20
    assert all(finding.supported for finding in await calls)
    # The first forty go out before any answer is back. After them, few are turned away.
    assert len(server.calls_for(lambda call: call.status == 429)) < 40 + 20


async def test_the_wait_that_a_429_asks_for_holds_for_calls_that_begin_later(server, open_model):
    server.script(Fault(429, retry_after=0.4))
    arrivals = []
    server.always(lambda _: arrivals.append(time.monotonic()) or GOOD)
    writer, planner, run = open_model(WRITER), open_model("openai:gpt-6.1-terra"), Run()
    await planner.warm()
    started, first = time.monotonic(), asyncio.create_task(ask(writer, run))
    while not run.steps:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await asyncio.gather(first, ask(planner))
    assert min(arrivals) - started >= 0.4


async def test_calls_in_line_give_up_on_a_provider_that_takes_none(server, open_model):
    server.always(Fault(429, retry_after=0.1))
    model = open_model(WRITER, model_deadline_seconds=1, model_retry_seconds=0.5)
    await model.warm()
    async with asyncio.timeout(20):
        errors = await asyncio.gather(*(ask(model) for _ in range(40)), return_exceptions=True)
    assert all(isinstance(error, ModelError) and "Try again later" in str(error) for error in errors)


async def test_the_setting_limits_calls_at_once_across_a_providers_models(server, open_model):
    running, most = 0, 0

    async def counted(_):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0.05)
        running -= 1
        return GOOD

    server.always(counted)
    models = [open_model(name, model_calls_at_once=3) for name in (WRITER, "openai:gpt-6.1-terra")]
    await asyncio.gather(*(model.warm() for model in models))
    await asyncio.gather(*(ask(model) for model in models * 6))
    assert most == 3
