"""`syllabot eval`: one kind of eval as a recorded run, so that the daily cap holds."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import JsonValue
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from syllabot.cli.output import CommandResult
from syllabot.cli.traces import run_line, run_report
from syllabot.cli.wiring import open_tutor
from syllabot.domain.errors import BadInput, OverBudget
from syllabot.domain.runs import RunStatus
from syllabot.evals.kind import Trial, kinds
from syllabot.tutor.runs import recorded


async def print_eval(name: str, files: list[Path]) -> CommandResult:
    kind = kinds().get(name.lower())
    if kind is None:
        raise BadInput(f"There is no eval called “{name}”. Choose one of: {', '.join(kinds())}.")
    if len(files) < kind.least_files:
        raise BadInput(f"eval {name} needs {kind.least_files} files: {kind.files}.")
    async with open_tutor() as tutor:
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(name, total=None)
            async with recorded(tutor, "eval", name, None) as run:
                trial = Trial(tutor, run)
                trial.progress = lambda done, total: bar.update(task, completed=done, total=total)
                report = await kind.evaluate(trial, [path.expanduser() for path in files])
                if trial.error:
                    cut_short = isinstance(trial.error, OverBudget) or not report.items
                    run.status = trial.error.status if cut_short else RunStatus.PARTIAL
        summary = await run_report(tutor.db, run.id)
        assert summary
        error = (
            tutor.settings.redact(f"{trial.skipped} rows have no result. {trial.error}")
            if trial.error
            else None
        )
    data = {
        "status": run.status,
        "error": error,
        "skipped": trial.skipped,
        **report.model_dump(),
        "run": summary,
    }
    lines = report.table.splitlines() or [*_score_lines(report.scores)]
    lines = lines or [json.dumps(item, ensure_ascii=False) for item in report.items]
    return CommandResult(
        data, "\n".join([*lines, *filter(None, [error]), run_line(summary)]), run.status.succeeded
    )


def _score_lines(scores: dict[str, JsonValue], indent: str = "") -> Iterator[str]:
    for name, value in scores.items():
        if isinstance(value, dict):
            yield f"{indent}{name}:"
            yield from _score_lines(value, f"{indent}  ")
        else:
            yield f"{indent}{name}: {'not measurable on these rows' if value is None else value}"
