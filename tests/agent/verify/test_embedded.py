"""The rules around the entailment model, on a scripted one; then the real one."""

import asyncio
import json

import pytest

from syllabot.agent.verify.choose import open_verifier
from syllabot.agent.verify.contract import KeyedQuestion, Statement
from syllabot.agent.verify.embedded import EmbeddedVerifier
from syllabot.domain.errors import ModelError
from syllabot.models import hub
from syllabot.models.profile import EMBEDDED_VERIFIER
from syllabot.run import Run
from syllabot.settings import Settings
from tests.fakes.entailment import Scripted

TIDES = (
    "Tides\n\nTides are caused mainly by the Moon's gravity. Spring tides come when the Sun and Moon line up, "
    "and they are stronger than neap tides. Most coasts see two high tides a day."
)
QUIZ = KeyedQuestion(
    question="When do spring tides come?",
    options=(
        "In April and May",
        "When the Sun and Moon line up",
        "After heavy rain",
        "When the wind is strong",
    ),
    answer=1,
    evidence=TIDES,
)


async def accepted(verifier, *claims, evidence=TIDES):
    verdicts = await verifier.check_claims(
        Run(), [Statement(text=text, evidence=evidence) for text in claims]
    )
    return [verdict.accepted for verdict in verdicts]


async def test_every_sentence_must_hold_and_doubt_is_a_rejection():
    verifier = EmbeddedVerifier(Scripted("english", pulls=0.99, maybe=0.55), Scripted("any"))
    claims = ("The Moon pulls the sea.", "The Moon pulls the sea. Fish like that.", "It is maybe so.")
    assert await accepted(verifier, *claims) == [True, False, False]


async def test_a_whole_sentence_of_the_source_needs_no_model_but_a_part_of_one_does():
    model = Scripted("english")
    verifier = EmbeddedVerifier(model, Scripted("any"))
    evidence = "Nobody holds that wind makes tides. The Moon does."
    assert await accepted(verifier, "The Moon does.", "wind makes tides.", evidence=evidence) == [True, False]
    assert [pair.hypothesis for pair in model.pairs] == ["wind makes tides."]


async def test_other_languages_go_to_the_multilingual_model_with_all_of_the_source():
    english, multilingual = Scripted("english"), Scripted("any", 달=0.99)
    article = "Gardens need water in the summer. " * 40 + TIDES
    assert await accepted(
        EmbeddedVerifier(english, multilingual), "달이 조석을 일으킨다.", evidence=article
    ) == [True]
    assert not english.pairs
    assert "Moon's gravity" in " ".join(pair.premise for pair in multilingual.pairs)


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        ({"line": 0.95}, ""),
        ({"line": 0.3}, "the source does not support its key"),
        ({"line": 0.95, "April": 0.9}, "another option fits the source as well"),
    ],
)
async def test_a_key_must_be_supported_and_well_ahead(scores, reason):
    [verdict] = await EmbeddedVerifier(Scripted("english", **scores), Scripted("any")).check_keys(
        Run(), [QUIZ]
    )
    assert (verdict.accepted, verdict.reason) == (not reason, reason)


async def test_an_option_is_read_in_its_blank():
    model = Scripted("english")
    cloze = QUIZ.model_copy(update={"question": "Tides follow ____ most.", "options": ("rain", "the Moon")})
    await EmbeddedVerifier(model, Scripted("any")).check_keys(Run(), [cloze])
    assert model.pairs[0].hypothesis == "Tides follow the Moon most."


async def test_a_model_of_another_kind_is_named_and_passes_nothing(monkeypatch, tmp_path):
    pytest.importorskip("tokenizers")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "llama"}))
    monkeypatch.setattr(hub, "download", lambda *_: asyncio.sleep(0, tmp_path))
    verifier = open_verifier("local:someone/chatty", Settings())
    assert await accepted(verifier, "The Moon pulls the sea.") == [False]
    with pytest.raises(ModelError, match="someone/chatty cannot be the verifier: it is not a DeBERTa-v3"):
        await verifier.warm()


@pytest.mark.real
@pytest.mark.timeout(900)
async def test_the_real_models_tell_support_from_invention():
    verifier = open_verifier(EMBEDDED_VERIFIER, Settings())
    expected = {
        "The Moon's pull is the main cause of tides.": True,
        "Neap tides are weaker than spring tides.": True,
        "Neap tides are stronger than spring tides.": False,
        "Spring tides are strong because the sea is warmer.": False,
        "Tides are caused by the Moon's gravity, " + "and by the Moon, " * 150 + "and by whales.": False,
        "조석은 주로 달의 중력 때문에 생긴다.": True,
        "조석은 주로 바람 때문에 생긴다.": False,
    }
    checking = asyncio.ensure_future(accepted(verifier, *expected))
    turns = 0
    while not checking.done():
        turns += 1
        await asyncio.sleep(0.01)
    assert dict(zip(expected, checking.result(), strict=True)) == expected
    assert turns > 20, "the event loop was blocked"

    tank = "The tank holds 10⁸ litres. It stands in room 108."
    claims = ("The tank holds 108 litres.", "The tank holds 10^8 litres.")
    assert await accepted(verifier, *claims, evidence=tank) == [False, True]

    keyed = [QUIZ.model_copy(update={"answer": answer}) for answer in range(4)]
    assert [v.accepted for v in await verifier.check_keys(Run(), keyed)] == [False, True, False, False]
