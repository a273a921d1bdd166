"""Lessons and an answer on the real embedded models, each from a cold process and with no network."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from syllabot.models.profile import EMBEDDED_VERIFIER, EMBEDDED_WRITER

ARTICLE = str(Path(__file__).with_name("tides.md"))
QUESTION = ("ask", "Why does the Mediterranean have such small tides?", "--source", ARTICLE)
MODELS = {"WRITER": EMBEDDED_WRITER, "PLANNER": EMBEDDED_WRITER, "VERIFIER": EMBEDDED_VERIFIER}
# The objective is printed with the first checked paragraph, and the source's name ends a card.
BEGUN, CARD_IS_WHOLE = "Today:", "Syllabot's primer"


class Timed(NamedTuple):
    result: dict
    seconds: float
    peak_mb: int
    said_at: dict  # each line of progress, and the seconds until it was shown

    @property
    def lesson_seconds(self):
        """None for a lesson that falls short."""
        has_example = any(card["examples"] for card in self.result["cards"])
        return (
            self.seconds
            if has_example and len(self.result["quizzes"] + self.result["problems"]) == 3
            else None
        )


async def measure(busy=True):
    """Loading the models is timed. Downloading them is not."""
    await _syllabot(*QUESTION)
    python = await _syllabot("lesson", "Python")
    shown = await _chat("/learn Python")
    article = await _syllabot("lesson", "Tides", "--source", ARTICLE)
    answer = await _syllabot(*QUESTION)
    figures = {
        "embedded_first_text_s": _first(shown, BEGUN),
        "embedded_first_card_s": _first(shown, CARD_IS_WHOLE),
        "embedded_lesson_s": python.lesson_seconds,
        "embedded_article_s": article.lesson_seconds,
        "embedded_answer_s": answer.seconds if _is_written(answer.result) else None,
        "passage_s": answer.said_at.get("Reading…"),
        "embedded_peak_mb": max(timed.peak_mb for timed in (python, article, answer)),
    }
    if busy:
        with _a_busy_core():
            figures["embedded_busy_s"] = (await _syllabot("lesson", "Python")).lesson_seconds
    return figures


def _first(shown, opening):
    return next((seconds for line, seconds in shown.items() if line.startswith(opening)), None)


def _is_written(answer):
    """As against quoted, which is what remains when the writer's words fail their check."""
    checks = (step["detail"] for step in answer["run"]["trace"] if step["step"] == "verify claims")
    return any(verdict["accepted"] for check in checks for verdict in check["verdicts"])


@contextmanager
def _a_busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinning:
        try:
            yield
        finally:
            spinning.kill()


async def _start(home, *arguments, **streams):
    others = {name: value for name, value in os.environ.items() if not name.startswith("SYLLABOT_")}
    own = {f"SYLLABOT_{name}": value for name, value in (MODELS | {"HOME": home, "OFFLINE": "1"}).items()}
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from syllabot.cli.main import main; main()", *arguments),
        stdout=subprocess.PIPE,
        env=others | own,
        cwd=home,
        **streams,
    )


async def _timed_lines(stream, started):
    return {line.decode().strip(): round(time.time() - started, 1) async for line in stream}


async def _chat(typed):
    """Each line that `syllabot chat` prints in answer, and the seconds until it was on the screen."""
    with TemporaryDirectory() as home:
        started = time.time()
        process = await _start(home, "chat", stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        process.stdin.write(f"{typed}\n".encode())
        process.stdin.close()
        shown = await _timed_lines(process.stdout, started)
        await process.wait()
    return shown


async def _syllabot(*arguments):
    with TemporaryDirectory() as home:
        started = time.time()
        process = await _start(home, *arguments, "--json", stderr=subprocess.PIPE)
        printed, said_at, peak = await asyncio.gather(
            process.stdout.read(), _timed_lines(process.stderr, started), _peak_mb(process)
        )
    return Timed(json.loads(printed), round(time.time() - started, 1), peak, said_at)


async def _peak_mb(process):
    """Of the process and its children together."""
    parent, peak = psutil.Process(process.pid), 0
    while process.returncode is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (parent, *parent.children(recursive=True))))
        await asyncio.sleep(0.2)
    return round(peak / 1e6)
