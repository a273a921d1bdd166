"""Every command of the command line, as a process of its own: the CPU time of all of it, and of its work after imports.

One that keeps running is stopped as soon as it is up. Models and the web are simulated, and answer at once.
"""

import asyncio
import compileall
import json
import os
import resource
import shlex
import sys
from pathlib import Path

import typer

import syllabot
from benchmarks.console import leave_things_to_decide
from benchmarks.fleet import environment_for
from benchmarks.meter import LIMIT_MS, databases, owned_by_first
from benchmarks.population import NOW, school_in
from syllabot.discovery import modules_in
from syllabot.platforms import Platform
from tests.fakes.telegram import FakeTelegram
from tests.fakes.web import stories

_ARGUMENTS = {
    "ask": "'What drives the tides?'",
    "backup": "backup.db",
    "eval": "quiz rows.jsonl",
    "lesson": "tides",
    "restore": "backup.db",
    "skills accept": "correction-{learnings}",
    "skills decline": "correction-{next_learning}",
    "skills edit": "1",
    "skills learn": "cards {page}",
    "skills restart": "cards",
    "skills restore": "{learnings}",
    "skills retire": "{learnings}",
    "skills show": "cards",
    "source preview": "{page}",
}
_IS_UP = {"console": b"The console is at", "run": b"Telegram is up", "worker": b"Syllabot is running"}
_READ_EVERYTHING = ("backup", "restore", "doctor")
_ROW = {
    "id": 1,
    "passage": "The Moon pulls.",
    "question": "What pulls?",
    "options": ["Moon", "Mars"],
    "answer": 0,
}


async def measure(learners=100_000, days=730, verbose=False, restore_crowd=False):
    """Restoring the large database takes over a minute, so it has to be asked for."""
    compileall.compile_dir(Path(syllabot.__file__).parent, quiet=1)  # as an installation has it
    files, figures = await databases(learners, days), {}
    for stage, file in files.items():
        costs = await _visit(file, but=("restore",) if stage == "crowd" and not restore_crowd else ())
        for name, (whole, work, outside) in costs.items() if verbose else ():
            print(f"{stage:8}{name:18}{whole:7} ms{work:7} ms", "with a stand-in" * outside, file=sys.stderr)
        own = {name: cost for name, cost in costs.items() if not cost[2] and name not in _READ_EVERYTHING}
        whole, work = (sorted(own, key=lambda name, part=part: own[name][part]) for part in (0, 1))
        figures |= {
            f"{stage}_timed": len(costs),
            f"{stage}_median_whole_ms": own[whole[len(own) // 2]][0],
            f"{stage}_median_work_ms": own[work[len(own) // 2]][1],
            f"{stage}_slowest_whole": f"{whole[-1]} {own[whole[-1]][0]} ms",
            f"{stage}_over_limit": ", ".join(f"{n} {own[n][1]} ms" for n in work if own[n][1] > LIMIT_MS),
            **{
                f"{stage}_{name}_s": round(costs[name][0] / 1000, 1)
                for name in _READ_EVERYTHING
                if name in costs
            },
        }
    return figures


def _commands():
    """Services come last, since their periodic tasks change what the others would find."""

    def below(path, command):
        if path and (command.invoke_without_command if hasattr(command, "commands") else True):
            yield " ".join(path)
        for name, child in getattr(command, "commands", {}).items():
            yield from below([*path, name], child)

    app = typer.Typer()
    for module in modules_in("syllabot.cli.commands"):
        app.add_typer(module.commands)
    return sorted(below([], typer.main.get_command(app)), key=_IS_UP.__contains__)


async def _visit(database, but):
    with owned_by_first(database, Platform.TERMINAL) as (home, _):
        async with school_in(home) as school, FakeTelegram() as telegram:
            names = await leave_things_to_decide(school.tutor)
            names["next_learning"] = names["learnings"] + 1
            names["page"] = school.web.page("/kelp", stories("kelp", 1)[0])
            (home / "rows.jsonl").write_text(json.dumps(_ROW))
            own = {"PYTHONPATH": os.pathsep.join(sys.path), "SYLLABOT_CONSOLE_PORT": "0"}
            own |= {"SYLLABOT_DAILY_BUDGET_USD": "1000", "SYLLABOT_LOG_LEVEL": "INFO"}
            environment = environment_for(
                str(home), None, school.providers.env(), school.web.environment(), telegram.env(), own
            )
            costs = {}
            for name in (name for name in _commands() if name not in but):
                seen = (school.providers.calls, school.web.requests)
                before = sum(map(len, seen))
                arguments = shlex.split(f"{name} {_ARGUMENTS.get(name, '')}".format(**names))
                elsewhere = {"SYLLABOT_HOME": str(home / "restored")} if name == "restore" else {}
                whole, work = await _run(home, environment | elsewhere, arguments, _IS_UP.get(name))
                costs[name] = (whole, work, sum(map(len, seen)) > before)
            return costs


async def _run(home, environment, arguments, is_up):
    before = _children_ms()
    pipes = {
        "stdin": asyncio.subprocess.DEVNULL,
        "stdout": asyncio.subprocess.PIPE,
        "stderr": asyncio.subprocess.STDOUT,
    }
    command = (sys.executable, "-m", "benchmarks.timed_command", NOW.isoformat(), *arguments)
    child = await asyncio.create_subprocess_exec(*command, cwd=home, env=environment, **pipes)
    if is_up:
        await child.stdout.readuntil(is_up)
        child.terminate()
    said = (await child.communicate())[0].decode()
    assert child.returncode == 0, (arguments, said)
    return round(_children_ms() - before), int(said.split()[-1])


def _children_ms():
    return 1000 * sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
