"""For Prometheus. The figures come from the database, so one scrape covers every worker."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from syllabot.console.rendering import TheTutor
from syllabot.domain.schedule import midnight
from syllabot.storage.runs import outcomes_since
from syllabot.storage.stage_days import stages_since
from syllabot.tutor.operations.health import health

router = APIRouter()


@router.get("/metrics")
async def metrics(tutor: TheTutor) -> Response:
    now, settings, registry = tutor.now(), tutor.settings, CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="syllabot", registry=registry)

    async with tutor.db.read() as session:
        state = await health(session, settings, now)
        outcomes = await outcomes_since(session, midnight(now.date()))
        stages = await stages_since(session, now.date())
    gauge("workers", "Workers with a fresh heartbeat.").set(state.workers)
    gauge("spent_usd", "Spent or reserved since midnight UTC.").set(state.usd)
    gauge("cap_usd", "The daily cap.").set(settings.daily_budget_usd)
    gauge("spent_tokens", "Tokens of models with no price, since midnight UTC.").set(state.tokens)
    gauge("cap_tokens", "The daily cap on those tokens.").set(settings.daily_budget_tokens)
    gauge("broken_services", "Models or search services that need the operator.").set(len(state.broken))
    gauge("late_lessons", "Lessons 15 minutes past their hour, or lately given up.").set(state.late_lessons)
    gauge("waiting_messages", "Messages that are due and not sent.").set(state.waiting_messages)
    lag = now - (state.oldest_waiting or now)
    gauge("delivery_lag_seconds", "Age of the oldest of those.").set(lag.total_seconds())

    runs = gauge("runs", "Runs since midnight UTC.", "kind", "status")
    for kind, status, count in outcomes:
        runs.labels(kind, status).set(count)

    meanings = {
        "steps": "Steps",
        "failed": "Steps that failed or rejected a draft",
        "usd": "Cost",
        "checked": "Claims or exercises checked",
        "passed": "Claims or exercises passed",
    }
    for figure, meaning in meanings.items():
        by_stage = gauge(f"stage_{figure}", f"{meaning} since midnight UTC.", "stage")
        for stage in stages:
            by_stage.labels(stage.stage).set(getattr(stage, figure))
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
