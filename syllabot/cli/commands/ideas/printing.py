"""`syllabot ideas`: the ideas job, with its result printed in place of being sent."""

import sys

from syllabot.bot.features.ideas.views import idea_body
from syllabot.bot.replies import reply
from syllabot.cli.output import CommandResult
from syllabot.cli.traces import run_line, run_report
from syllabot.cli.wiring import TERMINAL, open_tutor, terminal_learner
from syllabot.domain.ideas import Idea, Lean, ProjectEffort, Wish
from syllabot.domain.schedule import Trigger
from syllabot.storage.ideas import IdeaOrderRow, ideas_in_order
from syllabot.tutor.ideas.orders import make_ideas, order_ideas


async def print_ideas(
    theme: str, difficulty: str | None, lean: str | None, exclude_existing: bool
) -> CommandResult:
    wish = Wish(
        theme=" ".join(theme.split()),
        lean=None if lean is None else Lean.named(lean),
        difficulty=None if difficulty is None else ProjectEffort.named(difficulty),
        exclude_existing=exclude_existing,
    )
    async with open_tutor() as tutor:
        learner = await terminal_learner(tutor)
        order, _ = await order_ideas(tutor, learner.id, TERMINAL, wish, Trigger.PRINTED)
        print("Scanning today's trends…", file=sys.stderr)
        await make_ideas(tutor, order.id)
        run = await run_report(tutor.db, order.run_id)
        assert run
        async with tutor.db.read() as session:
            gaps = (await session.get_one(IdeaOrderRow, order.id)).gaps
            ideas = [row.body for row in await ideas_in_order(session, learner.id, order.id)]
    data = {
        "ideas": [idea.model_dump(mode="json") for idea in ideas],
        "gaps": [gap.model_dump(mode="json") for gap in gaps],
        "run": run,
    }
    notes = [run["error"], *(f"Without {gap.source}: {gap.reason}." for gap in gaps), run_line(run)]
    text = "\n\n---\n\n".join([*map(_idea_text, ideas), "\n".join(filter(None, notes))])
    return CommandResult(data, text, ok=not run["error"])


def _idea_text(idea: Idea) -> str:
    return "".join(f"{s.text} <{s.url}>" if s.url else s.text for s in reply(*idea_body(idea)).spans)
