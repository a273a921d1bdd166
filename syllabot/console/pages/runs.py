"""The Runs pages: the latest runs, and one run step by step."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from fastapi import APIRouter, HTTPException, Query, Request, Response

from syllabot.console import charts
from syllabot.console.rendering import TheTutor, page
from syllabot.domain.limits import LARGEST_ID
from syllabot.domain.runs import DataSource, RunStatus, Step
from syllabot.storage.monitoring import runs_page
from syllabot.storage.runs import RunRow, steps_of, totals_of

router = APIRouter()

_PAGE = 50
Count = Annotated[int, Query(ge=0, le=LARGEST_ID)]


class Rejection(NamedTuple):
    draft: str
    reason: str


@router.get("/runs")
async def runs(
    request: Request, tutor: TheTutor, status: RunStatus | None = None, learner: Count = 0, skip: Count = 0
) -> Response:
    async with tutor.db.read() as session:
        rows = await runs_page(session, _PAGE, status=status, learner_id=learner, skip=skip)
        totals = await totals_of(session, [row.id for row in rows])
    older = request.url.include_query_params(skip=skip + _PAGE).query if len(rows) == _PAGE else None
    return page(
        request, "runs", runs=rows, totals=totals, statuses=list(RunStatus), chosen=status, older=older
    )


@router.get("/runs/{run_id}")
async def run(request: Request, tutor: TheTutor, run_id: str) -> Response:
    async with tutor.db.read() as session:
        row, steps = await session.get(RunRow, run_id), await steps_of(session, run_id)
    if row is None:
        raise HTTPException(
            404, f"There is no such run. Traces are kept for {tutor.settings.trace_days} days."
        )
    return page(
        request,
        "run",
        run=row,
        usd=sum(step.cost.usd for step in steps),
        calls=sum(step.data_source is DataSource.LLM_INFERENCE for step in steps),
        timeline=charts.timeline(steps),
        rejections={found.draft: found.reason for step in steps for found in _rejections(step)},
    )


def _rejections(step: Step) -> Iterator[Rejection]:
    """Those of the verifier, and those of the checks that code makes before it is paid."""
    verdicts, rejected = step.detail.get("verdicts"), step.detail.get("rejected")
    listed = [entry for entries in (verdicts, rejected) if isinstance(entries, list) for entry in entries]
    for entry in [*listed, *([] if step.ok else [step.detail])]:
        match entry:
            case {"accepted": True}:
                pass
            case {"text": str(draft), "reason": str(reason)} | {"text": str(draft), "fault": str(reason)}:
                yield Rejection(draft, reason)
            case {"draft": list(parts), "fault": str(reason)}:
                yield Rejection(" · ".join(map(str, parts)), reason)
