"""What scripts rely on: one JSON object on standard output, and the exit status."""

import asyncio
import json
import os
import sys
from pathlib import Path

import pytest

from tests.fakes.web_prose import stories


@pytest.fixture
def syllabot(providers, tmp_path):
    async def call(*arguments):
        variables = os.environ | providers.env() | {"PYTHONPATH": str(Path(__file__).parents[2])}
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "syllabot", *arguments, "--json", env=variables, cwd=tmp_path, stdout=-1
        )
        output, _ = await process.communicate()
        return process.returncode, json.loads(output)

    return call


async def test_a_lesson_from_a_folder_quotes_it_verbatim_and_is_traced(syllabot, tmp_path):
    (tmp_path / "notes").mkdir()
    texts = [story.text for story in stories("tides foundations")[:4]]
    for number, text in enumerate(texts):
        (tmp_path / "notes" / f"Tides {number}.txt").write_text(text)

    status, lesson = await syllabot("lesson", "tides", "--source", "notes")
    assert status == 0 and lesson["chapters"][0]["title"] and lesson["quizzes"]
    quotes = [claim["quote"] for card in lesson["cards"] for claim in card["claims"]]
    assert all(
        any(quote in text for text in texts) for quote in quotes + [q["quote"] for q in lesson["quizzes"]]
    )
    assert not any(quiz["options"][quiz["answer"]].startswith("not ") for quiz in lesson["quizzes"])
    assert lesson["run"]["model_calls"] > 0 and lesson["run"]["usd"] > 0
    fields = {
        "step",
        "tool",
        "ok",
        "data_source",
        "endpoint",
        "fetched_at",
        "items_returned",
        "fallback_reason",
    }
    assert all(fields <= step.keys() for step in lesson["run"]["trace"])
    assert await syllabot("runs") == (0, {"runs": [lesson["run"]]})


async def test_with_no_sources_nothing_is_taught(syllabot):
    status, lesson = await syllabot("lesson", "tides")
    assert (status, lesson["cards"], lesson["run"]["status"]) == (1, [], "insufficient")


@pytest.mark.parametrize(
    ("arguments", "named"), [(["lesson"], "topic"), (["lesson", "tides", "--source", "nowhere"], "nowhere")]
)
async def test_a_wrong_call_exits_with_2_and_still_prints_json(syllabot, arguments, named):
    status, output = await syllabot(*arguments)
    assert status == 2 and named in output["error"].lower()
