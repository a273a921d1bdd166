"""`syllabot runs`: the latest runs, or one step by step."""

from typing import Annotated, Any

import typer

from syllabot.cli.output import AsJson, CommandResult, finish

commands = typer.Typer()


@commands.command()
def runs(
    run_id: Annotated[str | None, typer.Argument(help="Show this run step by step.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many of the latest runs to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show what recent runs did and cost."""
    finish(_runs(run_id, limit), as_json)


async def _runs(run_id: str | None, limit: int) -> CommandResult:
    from syllabot.cli.database import open_database
    from syllabot.cli.traces import run_line, run_report
    from syllabot.domain.errors import BadInput
    from syllabot.settings import load_settings
    from syllabot.storage.runs import latest_runs
    from syllabot.storage.schema import migrate

    async with open_database(load_settings()) as database:
        await migrate(database)
        async with database.read() as session:
            ids = [run_id] if run_id else [row.id for row in await latest_runs(session, limit)]
        reports = [report for found in ids if (report := await run_report(database, found))]
    if run_id and not reports:
        raise BadInput(f"There is no run {run_id}. `syllabot runs` lists the latest.")
    lines = [f"{r['started_at'][:16]}  {r['kind']:<16}{r['subject'][:40]:<42}{run_line(r)}" for r in reports]
    if run_id:
        lines += [*filter(None, [reports[0]["error"]]), *map(_step_line, reports[0]["trace"])]
    return CommandResult({"runs": reports}, "\n".join(lines) or "Nothing has run yet.")


def _step_line(step: dict[str, Any]) -> str:
    facts = [
        f"{step['seconds']:.2f} s",
        step["data_source"],
        step["items_returned"] is not None and f"{step['items_returned']} items",
        step["input_tokens"] and f"{step['input_tokens']}+{step['output_tokens']} tokens, ${step['usd']:.5f}",
        step["fallback_reason"],
    ]
    details = "".join(f"\n        {line}" for item in step["detail"].items() for line in _detail_lines(*item))
    outcome = "ok  " if step["ok"] else "FAIL"
    return (
        f"  {outcome}  {step['step']} [{step['tool']}] {', '.join(fact for fact in facts if fact)}{details}"
    )


def _detail_lines(name: str, value: object) -> list[str]:
    """A list of records, such as verdicts, gets a line for each. What is empty gets none."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [f"{name}:", *(f"  - {_in_words(record)}" for record in value)]
    return [f"{name}: {words}"] if (words := _in_words(value)) else []


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {words}" for key, item in value.items() if (words := _in_words(item)))
    if isinstance(value, list):
        return " | ".join(map(_in_words, value))
    return "" if value is None else str(value)
