"""What an action costs on each of three databases, and which actions cost too much.

Times are the process's CPU time, so a busy machine changes them little. A stall is the longest that the event loop went
without a turn. Growth is judged by the steps that SQLite takes, among 100,000 learners and alone.
"""

import asyncio
import gc
import sqlite3
import sys
import time
from contextlib import closing, contextmanager
from typing import NamedTuple

from sqlalchemy import event

from benchmarks.population import data_folder, population, user_id
from benchmarks.veteran import veteran
from syllabot.cli.wiring import TERMINAL
from syllabot.platforms import Platform

LIMIT_MS, FILE_LIMIT_MS, STALL_LIMIT_MS = 100, 1000, 50
_STEPS_AT_ONCE = 1000


class Cost(NamedTuple):
    ms: float
    stall_ms: float = 0
    steps: int = 0
    needs_model: bool = False  # then `ms` also holds the fakes' work, and has no limit


async def databases(learners, days):
    return {"empty": await veteran(0), "crowd": await population(learners), "veteran": await veteran(days)}


@contextmanager
def owned_by_first(database, platform):
    """A data folder whose first learner is the owner, and is taught on `platform`. Yields it, and their user id."""
    user = TERMINAL.chat_id if platform is Platform.TERMINAL else str(user_id(1))
    with data_folder(database) as home:
        with closing(sqlite3.connect(home / "syllabot.db")) as db, db:
            place = (platform.name, user)
            db.execute("UPDATE learners SET role = 'OWNER', platform = ?, chat_id = ? WHERE id = 1", place)
            db.execute("DELETE FROM accounts WHERE learner_id = 1")
            db.execute("INSERT INTO accounts (platform, user_id, learner_id) VALUES (?, ?, 1)", place)
        yield home, user


class Meter:
    """Keeps the worst cost under each name in `worst`."""

    def __init__(self, school, worst):
        self._school, self._worst, self._steps = school, worst, 0
        for engine in (school.tutor.db.reader, school.tutor.db.writer):
            event.listen(engine.sync_engine, "checkout", self._watch)
        event.listen(school.tutor.db.shared_commits.engine, "checkout", self._watch_plain)
        gc.set_threshold(20_000, 20, 20)  # with the freeze, as `syllabot run` has it
        gc.collect()
        gc.freeze()

    async def record(self, name, action):
        calls, self._steps, stall, started = self._calls(), 0, 0, time.process_time()
        task = asyncio.ensure_future(action)
        while not task.done():
            before = time.process_time()
            await asyncio.wait([task], timeout=0.005)
            stall = max(stall, time.process_time() - before)
        cost = Cost(1000 * (time.process_time() - started), 1000 * stall, self._steps, self._calls() > calls)
        self._worst[name] = Cost(*map(max, cost, self._worst.get(name, cost)))
        return await task

    def _calls(self):
        return len(self._school.providers.calls) + len(self._school.web.requests)

    def _watch(self, connection, record, _proxy):
        if record.info.get("meter") is not self:
            record.info["meter"] = self
            connection.run_async(lambda raw: raw.set_progress_handler(self._count, _STEPS_AT_ONCE))

    def _watch_plain(self, connection, _record, _proxy):
        connection.set_progress_handler(self._count, _STEPS_AT_ONCE)

    def _count(self):
        self._steps += _STEPS_AT_ONCE


def figures(stages, registered, *, make_a_file=(), verbose=False):
    """`stages` holds the costs on each database, and `registered` the name of everything that the program offers."""
    found = {}
    for stage, costs in stages.items():
        ranked = dict(sorted(costs.items(), key=lambda item: -item[1].ms))
        own = {name: round(cost.ms) for name, cost in ranked.items() if not cost.needs_model}
        plain = [name for name in own if name not in make_a_file]
        over = (name for name in own if own[name] > (LIMIT_MS if name in plain else FILE_LIMIT_MS))
        stalls = {name: round(costs[name].stall_ms) for name in own}
        found |= {
            f"{stage}_timed": len(costs),
            f"{stage}_median_ms": own[plain[len(plain) // 2]],
            f"{stage}_slowest": _listed(plain[:3], own),
            f"{stage}_files": _listed([name for name in own if name in make_a_file], own),
            f"{stage}_over_limit": _listed(over, own),
            f"{stage}_stalling": _listed([name for name in own if stalls[name] > STALL_LIMIT_MS], stalls),
        }
        for name, cost in ranked.items() if verbose else ():
            row = f"{stage:8}{name:44}{cost.ms:7.0f} ms{cost.stall_ms:7.0f} ms{cost.steps:13,}"
            print(row, "with a model or the web" * cost.needs_model, file=sys.stderr)
    alone, crowd = stages["empty"], stages["crowd"]
    grown = (name for name in crowd if name in alone and crowd[name].steps > 3 * alone[name].steps + 20_000)
    return found | {
        "grow_with_others": ", ".join(grown),
        "not_timed": ", ".join(
            sorted(name for name in registered if any(name not in s for s in stages.values()))
        ),
    }


def _listed(names, ms):
    return ", ".join(f"{name} {ms[name]} ms" for name in names)
