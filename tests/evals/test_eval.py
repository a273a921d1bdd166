import asyncio
import json
import os
import sys

import pytest

from syllabot.cli.commands.eval.printing import print_eval
from syllabot.domain.errors import BadInput
from tests.fakes.providers import Fault
from tests.shared_data import SHARED, needs_shared

SOURCE = "The cache answers in 12 ms. It keeps hot keys in memory."
SUMMARIES = [
    {
        "id": "plain",
        "source": SOURCE,
        "summary": "Here is a summary in 9 words:\n1. Hot keys stay in memory.",
        "faithful": True,
    },
    {
        "id": 2,
        "source": SOURCE,
        "summary": "Hot keys stay in memory. It was invented for banks.",
        "faithful": False,
    },
    {"id": "number", "source": SOURCE, "summary": "It answers in 200 ms.", "faithful": False},
    {"id": "missed", "source": SOURCE, "summary": "It is slow.\u2028It is café-sized.", "faithful": False},
    {"id": "empty", "source": SOURCE, "summary": ""},
]
LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in SUMMARIES)
QUESTION = {"id": "q", "passage": SOURCE, "question": "Where?", "options": ["Disk", "In memory"], "answer": 1}


@pytest.fixture
def evaluate(providers, monkeypatch, tmp_path):
    for name, value in providers.env().items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)

    async def on(kind, content):
        path = tmp_path / "rows.jsonl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return await print_eval(kind, [path])

    return on


@pytest.mark.parametrize(
    "saved",
    [
        LINES,
        f"\n{LINES}\n\n".replace("\n", "\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(SUMMARIES, indent=1),
    ],
    ids=["plain", "notepad", "powershell", "array"],
)
async def test_faithfulness_is_scored_however_the_file_was_saved(evaluate, saved):
    data = (await evaluate("faithfulness", saved)).data
    accepted = {item["id"]: item["accepted"] for item in data["items"]}
    assert accepted == {"plain": True, 2: False, "number": False, "missed": True, "empty": False}
    assert data["scores"] == {
        "labelled": 4,
        "balanced_accuracy": pytest.approx(5 / 6, abs=1e-3),
        "faithful_accepted": 1,
        "unfaithful_accepted": 0.3333,
    }
    assert (data["run"]["status"], data["run"]["model_calls"]) == ("ok", 3)


async def test_a_quiz_is_scored_on_its_key_alone(evaluate, providers):
    providers.knobs["quiz_pass_rate"] = 0  # the verifier calls every question a definition
    rows = [
        QUESTION | {"key_is_right": True},
        QUESTION | {"answer": 0, "option_kinds": ["unsupported", "correct"]},
    ]
    outcome = await evaluate("quiz", json.dumps(rows))
    assert [item["accepted"] for item in outcome.data["items"]] == [True, False]
    assert "right_keys_accepted: 1.0\nwrong_keys_accepted: 0.0" in outcome.text


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("quizz", "", "no eval called “quizz”.*faithfulness"),
        ("quiz", "\n", "holds no rows"),
        ("quiz", "id,passage\n1,text", "line 1: Invalid JSON.*one JSON object a line"),
        ("quiz", LINES, "line 1: “passage”: Field required"),
        ("quiz", json.dumps([QUESTION, QUESTION | {"answer": 2}]), "row 2: “answer” counts from 0"),
        ("faithfulness", f"{LINES}\n7", "line 6: a row must be a JSON object"),
        ("faithfulness", LINES.replace("\u2028", " ").encode("cp1252"), "Save it as UTF-8"),
    ],
    ids=range(7),
)
async def test_a_bad_file_is_refused_before_anything_is_spent(evaluate, providers, kind, content, message):
    with pytest.raises(BadInput, match=message):
        await evaluate(kind, content)
    assert not providers.calls


async def test_a_row_that_the_model_failed_on_is_not_scored_as_a_rejection(evaluate, providers):
    providers.always(Fault(500), when=lambda call: "slow" in call.user)
    outcome = await evaluate("faithfulness", LINES)
    assert (outcome.data["status"], outcome.data["skipped"]) == ("partial", 1)
    assert "missed" not in [item["id"] for item in outcome.data["items"]]


async def test_the_daily_cap_stops_an_eval_and_keeps_what_was_paid_for(evaluate, providers, monkeypatch):
    monkeypatch.setenv("SYLLABOT_DAILY_BUDGET_USD", "0.01")
    outcome = await evaluate("quiz", json.dumps([QUESTION | {"id": n} for n in range(200)]))
    assert (outcome.ok, outcome.data["status"]) == (False, "over_budget")
    assert 0 < len(outcome.data["items"]) == 200 - outcome.data["skipped"] < 200
    assert providers.usd <= 0.01


@pytest.mark.real
@pytest.mark.timeout(900)
@needs_shared
@pytest.mark.parametrize(("name", "least"), [("summedits_scitldr", 0.7), ("klue_nli_ko", 0.8)])
async def test_the_command_on_the_real_verifier_and_public_rows(tmp_path, name, least):
    rows = (SHARED / "data" / "faithfulness" / f"{name}.jsonl").read_bytes().splitlines()
    (tmp_path / "rows.jsonl").write_bytes(b"\n".join(rows[:: len(rows) // 44]))
    command = (
        "-c",
        "from syllabot.cli.main import main; main()",
        "eval",
        "faithfulness",
        "rows.jsonl",
        "--json",
    )
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        *command,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdout=asyncio.subprocess.PIPE,
    )
    printed = json.loads((await process.communicate())[0])
    assert process.returncode == 0
    assert printed["scores"]["balanced_accuracy"] >= least
