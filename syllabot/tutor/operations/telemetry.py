"""Finished runs as OpenTelemetry traces. They are read from the database, so no lesson waits for the collector."""

import asyncio
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from syllabot.domain.runs import DataSource, Step
from syllabot.domain.schedule import DAY
from syllabot.settings import Settings
from syllabot.storage.database import Database
from syllabot.storage.leases import LeaseTaken, lease
from syllabot.storage.monitoring import mark_exported, unexported_runs
from syllabot.storage.runs import RunRow, steps_of
from syllabot.tutor.context import Tutor

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

Trace = tuple[RunRow, list[Step]]
Attributes = dict[str, str | int | float | bool | None]

_SETTLED_AFTER = timedelta(minutes=2)  # a lesson's reflection is added after its run has ended
_RUNS_AT_ONCE = 20


async def export_traces(tutor: Tutor) -> None:
    if not tutor.settings.otel_endpoint:
        return
    with suppress(LeaseTaken):
        async with lease(tutor.db, "telemetry"):
            while traces := await _unexported(tutor.db, tutor.now()):
                if not await asyncio.to_thread(_send, tutor.settings, traces):
                    return
                async with tutor.db.write() as session:
                    await mark_exported(session, [run.id for run, _ in traces])


async def _unexported(database: Database, now: datetime) -> list[Trace]:
    async with database.read() as session:
        runs = await unexported_runs(session, now - DAY, now - _SETTLED_AFTER, _RUNS_AT_ONCE)
        return [(run, await steps_of(session, run.id)) for run in runs]


def _send(settings: Settings, traces: list[Trace]) -> bool:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace.export import SpanExportResult

    given = settings.otel_headers.get_secret_value() if settings.otel_headers else ""
    headers = {
        name.strip(): value.strip()
        for name, _, value in (pair.partition("=") for pair in given.split(","))
        if value
    }
    endpoint = f"{settings.otel_endpoint}".rstrip("/").removesuffix("/v1/traces") + "/v1/traces"
    exporter = OTLPSpanExporter(endpoint, headers=headers, timeout=5)
    try:
        spans = [span for trace in traces for span in _spans(*trace, with_text=settings.otel_text)]
        return exporter.export(spans) is SpanExportResult.SUCCESS
    finally:
        exporter.shutdown()  # type: ignore[no-untyped-call]


def _spans(run: RunRow, steps: list[Step], *, with_text: bool) -> Iterator["ReadableSpan"]:
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import ReadableSpan
    from opentelemetry.trace import SpanContext, Status, StatusCode, TraceFlags

    resource = Resource({"service.name": "syllabot"})

    def context(position: int) -> SpanContext:
        """A span's ids. They follow from the run, so a trace that is sent twice is still one trace."""
        run_name = f"{run.id} {run.started_at}"
        trace_id, span_id = _number(run_name, size=16), _number(f"{run_name} {position}", size=8)
        return SpanContext(trace_id, span_id, is_remote=False, trace_flags=TraceFlags(TraceFlags.SAMPLED))

    def span(
        position: int, name: str, start: datetime, seconds: float, ok: bool, facts: Attributes
    ) -> ReadableSpan:
        return ReadableSpan(
            name,
            context(position),
            parent=context(0) if position else None,
            resource=resource,
            attributes={key: value for key, value in facts.items() if value is not None},
            status=Status(StatusCode.OK if ok else StatusCode.ERROR),
            start_time=int(start.timestamp() * 1e9),
            end_time=int((start.timestamp() + seconds) * 1e9),
        )

    facts: Attributes = {"syllabot.run.id": run.id, "syllabot.run.status": run.status.value}
    if with_text:
        facts |= {"input.value": run.subject, "syllabot.error": run.error}
    yield span(0, run.kind, run.started_at, run.seconds, run.status.succeeded, facts)
    for position, step in enumerate(steps, 1):
        facts = _figures(step) | (_text(step) if with_text else {})
        yield span(position, step.step, step.fetched_at, step.seconds, step.ok, facts)


def _figures(step: Step) -> Attributes:
    facts: Attributes = {
        "syllabot.data_source": step.data_source.value,
        "syllabot.items_returned": step.items_returned,
        "syllabot.usd": step.cost.usd,
    }
    if step.data_source is DataSource.LLM_INFERENCE:
        provider, _, model = step.tool.partition(":")
        facts |= {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": provider,
            "gen_ai.request.model": model,
            "gen_ai.usage.input_tokens": step.input_tokens,
            "gen_ai.usage.output_tokens": step.output_tokens,
        }
    return facts


def _text(step: Step) -> Attributes:
    """The attributes that could repeat a learner's words, or name their files and feeds."""
    return {
        "syllabot.tool": step.tool,
        "syllabot.endpoint": step.endpoint,
        "syllabot.error": step.fallback_reason,
        "syllabot.detail": json.dumps(step.detail, ensure_ascii=False) if step.detail else None,
        "output.value": step.reply,
    }


def _number(name: str, size: int) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=size).digest())
