import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from datetime import timedelta
from importlib import import_module

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import delete, select

from syllabot.cli.wiring import open_tutor
from syllabot.domain.budget import DailyUsdCapReached
from syllabot.domain.runs import Cost, DataSource
from syllabot.settings import Settings
from syllabot.storage.runs import RunRow, StepRow
from syllabot.storage.schema import reshaping
from syllabot.storage.stage_days import QUIZ_CHECK, StageDay, stages_since
from syllabot.tutor.operations.pruning import prune
from syllabot.tutor.operations.telemetry import export_traces
from syllabot.tutor.runs import recorded
from tests.databases import on_both


async def a_run(tutor):
    async with recorded(tutor, "lesson", "my private interest", None) as run:
        async with run.step("card", "openai:luna", DataSource.LLM_INFERENCE, reserve=Cost(usd=0.25)) as step:
            step.input_tokens, step.reply = 120, "a private reply"
        async with run.step("search", "private.pdf", DataSource.LOCAL, endpoint="private.example") as step:
            step.fallback_reason = "a private reason"
        await run.note(QUIZ_CHECK, checked=5, passed=3, draft="a private draft")
    return run.id


@on_both
async def test_old_traces_go_and_their_figures_stay(tutor, clock):
    first_day = clock().date()
    for days in (0, 0, 89):
        clock.now += timedelta(days=days)
        latest = await a_run(tutor)
    clock.now += timedelta(days=2)

    await prune(tutor)

    async with tutor.db.read() as session:
        assert set(await session.scalars(select(RunRow.id).union(select(StepRow.run_id)))) == {latest}
        stages = {
            stage.stage: stage for stage in await stages_since(session, first_day) if stage.day == first_day
        }
    assert (stages["card"].usd, stages[QUIZ_CHECK].checked, stages[QUIZ_CHECK].passed) == (0.5, 10, 6)


@on_both
async def test_an_upgrade_adds_up_the_steps_of_days_that_had_not_been(tutor, clock):
    for days in (0, 1, 0):
        clock.now += timedelta(days=days)
        await a_run(tutor)
    sums = select(StageDay.__table__).order_by(StageDay.day, StageDay.stage)
    with reshaping(tutor.db) as connection, Operations.context(MigrationContext.configure(connection)):
        counted = connection.execute(sums).all()
        connection.execute(delete(StageDay).where(StageDay.day == clock().date()))
        import_module("syllabot.storage.migrations.versions.0003_operator_figures")._add_up_steps()
        assert connection.execute(sums).all() == counted and len(counted) == 6


@pytest.mark.parametrize("with_text", [False, True])
async def test_a_trace_is_exported_once_and_holds_text_only_if_asked(with_text, tutor, clock):
    wire = pytest.importorskip("opentelemetry.proto.collector.trace.v1.trace_service_pb2")
    received, statuses = [], [400, 200]

    async def collect(request):
        assert (request.path, request.headers["x-api-key"]) == ("/otel/v1/traces", "a=key")
        received.append(await request.read())
        return web.Response(status=statuses.pop(0))

    await a_run(tutor)
    clock.now += timedelta(minutes=3)
    async with RawTestServer(collect) as collector:
        chosen = {"otel_endpoint": str(collector.make_url("/otel")), "otel_headers": "x-api-key=a=key"}
        tutor.settings = Settings(**chosen, otel_text=with_text)
        for _ in range(3):
            await export_traces(tutor)

    _refused, accepted = received
    root, card, *_ = (
        wire.ExportTraceServiceRequest.FromString(accepted).resource_spans[0].scope_spans[0].spans
    )
    assert (root.name, card.name, card.parent_span_id) == ("lesson", "card", root.span_id)
    assert {fact.key: fact.value.int_value for fact in card.attributes}["gen_ai.usage.input_tokens"] == 120
    assert accepted.count(b"private") == (6 if with_text else 0)


@on_both
async def test_the_cap_holds_across_workers(settings, clock):
    async def spend(tutor):
        async with (
            recorded(tutor, "lesson", "tides", None, scheduled=True) as run,
            run.step("card", "model", DataSource.LLM_INFERENCE, reserve=Cost(usd=0.25)),
        ):
            pass

    async with AsyncExitStack() as stack:
        workers = [await stack.enter_async_context(open_tutor(settings, clock)) for _ in range(3)]
        outcomes = await asyncio.gather(*map(spend, workers * 6), return_exceptions=True)

    assert Counter(map(type, outcomes)) == {type(None): 8, DailyUsdCapReached: 10}
