import json

import pytest

from syllabot.cli.commands.ask.printing import print_answer
from syllabot.cli.commands.eval.printing import print_eval
from syllabot.domain.errors import BadInput
from tests.bot.features.questions.material import SPRING, TIDES

ARTICLES = [
    {"id": "sea", "title": "Tides", "url": "https://example.org/tides", "text": TIDES},
    {"id": 7, "title": "Stars", "text": "Stars shine because hydrogen fuses in their cores."},
]
QUESTIONS = [
    {"id": 1, "question": SPRING, "article_id": "sea", "answers": ["in one line"]},
    {"id": 2, "question": "Why do stars shine?", "article_id": 7, "answers": ["magic"]},
    {"id": 3, "question": "Who painted Guernica?", "article_id": "art", "answers": ["Picasso"]},
]


@pytest.fixture(autouse=True)
def hosted_models(providers, monkeypatch, tmp_path):
    for name, value in providers.env().items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / "articles.jsonl", tmp_path / "questions.jsonl"]
    for path, rows in zip(paths, (ARTICLES, QUESTIONS), strict=True):
        path.write_text("\n".join(map(json.dumps, rows)))
    return paths


async def test_ask_cites_its_source_and_keeps_nothing_for_the_next_call(files):
    answered = await print_answer(SPRING, [str(files[0])], None)
    first = answered.data["citations"][0]
    assert answered.ok and answered.data["run"]["status"] == "ok" and "[1]" in answered.data["text"]
    assert (first["n"], first["url"]) == (1, "https://example.org/tides") and first["quote"] in TIDES

    declined = await print_answer(SPRING, None, None)
    assert not declined.ok and declined.data["run"]["status"] == "insufficient" and declined.data["missing"]


@pytest.mark.parametrize(("question", "language"), [(" ", None), ("why " * 1100, None), ("Why?", "Korean")])
async def test_a_wrong_call_is_refused(question, language):
    with pytest.raises(BadInput):
        await print_answer(question, None, language)


async def test_eval_retrieval_scores_only_what_the_library_holds(files):
    report = (await print_eval("retrieval", files)).data
    assert report["items"][0]["passages"] == [{"article_id": "sea", "text": TIDES}]
    scores = report["scores"]
    assert (scores["labelled"], scores["answer_in_best_five"]) == (2, 0.5)


async def test_eval_answers_tells_right_from_wrong_and_declined(files):
    report = (await print_eval("answers", files)).data
    assert [item["status"] for item in report["items"]] == ["ok", "ok", "insufficient"]
    scores = report["scores"]
    assert [scores[key] for key in ("right_brief_and_cited", "outside_declined", "quotes_verbatim")] == [
        0.5,
        1,
        1,
    ]
