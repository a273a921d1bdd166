"""The Delivery page: how promptly lessons arrive, and which messages failed."""

import math
from bisect import bisect_left
from collections import Counter

from fastapi import APIRouter, Request, Response

from syllabot.console import charts
from syllabot.console.rendering import TheTutor, page
from syllabot.storage.monitoring import delivery_report
from syllabot.tutor.operations.health import health

router = APIRouter()

_LAGS = {"within 5 s": 5, "5 to 30 s": 30, "30 s to 2 min": 120, "2 to 15 min": 900, "later": math.inf}


@router.get("/delivery")
async def delivery(request: Request, tutor: TheTutor) -> Response:
    async with tutor.db.read() as session:
        report = await delivery_report(session, tutor.now())
        state = await health(session, tutor.settings, tutor.now())
    limits = list(_LAGS.values())
    counts = Counter(bisect_left(limits, lag) for lag in report.lags)
    lags = charts.bars({label: counts[position] for position, label in enumerate(_LAGS)})
    return page(request, "delivery", report=report, state=state, lags=lags)
