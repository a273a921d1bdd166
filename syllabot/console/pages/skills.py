"""The Skills page: champions, learnings, and decisions that wait."""

from fastapi import APIRouter, Request, Response

from syllabot.console.rendering import RowId, TheTutor, Yes, back_to, page
from syllabot.domain.learnings import Ruling
from syllabot.tutor.improvement.decisions import decide, rule_on, waiting
from syllabot.tutor.improvement.overview import obstacles, overview

router = APIRouter()


@router.get("/skills")
async def skills(request: Request, tutor: TheTutor) -> Response:
    return page(
        request,
        "skills",
        skills=await overview(tutor),
        decisions=await waiting(tutor),
        obstacles=await obstacles(tutor),
    )


@router.post("/skills/decisions/{key}")
async def decision(tutor: TheTutor, key: str, yes: Yes) -> Response:
    await decide(tutor, key, accept=yes)
    return back_to("/skills")


@router.post("/skills/learnings/{row_id}")
async def keep_learning(tutor: TheTutor, row_id: RowId, yes: Yes) -> Response:
    await rule_on(tutor, row_id, Ruling.RESTORE if yes else Ruling.RETIRE)
    return back_to("/skills")
