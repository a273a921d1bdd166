"""A stored run, as scripts and operators read it."""

from typing import Any

from syllabot.domain.runs import DataSource
from syllabot.storage.database import Database
from syllabot.storage.runs import RunRow, steps_of


async def run_report(database: Database, run_id: str) -> dict[str, Any] | None:
    """The `run` object of every command's JSON."""
    async with database.read() as session:
        row, steps = await session.get(RunRow, run_id), await steps_of(session, run_id)
    if row is None:
        return None
    return {
        "id": row.id,
        "kind": row.kind,
        "subject": row.subject,
        "status": row.status,
        "error": row.error,
        "started_at": row.started_at.isoformat(),
        "model_calls": sum(step.data_source is DataSource.LLM_INFERENCE for step in steps),
        "usd": round(sum(step.cost.usd for step in steps), 6),
        "seconds": round(row.seconds, 3),
        "trace": [
            step.model_dump(mode="json", exclude={"cost", "request_key", "reply"}) | {"usd": step.cost.usd}
            for step in steps
        ],
    }


def run_line(report: dict[str, Any]) -> str:
    figures = f"{report['model_calls']} model calls, ${report['usd']:.4f}, {report['seconds']:.1f} s"
    return f"Run {report['id']}: {report['status']}, {figures}"
