"""The numpy networks against what `transformers` computes from the same checkpoints, in 32 bits."""

import json
import math
from pathlib import Path

import pytest

from syllabot.models.embedding import Encoder
from syllabot.models.entailment import EntailmentModel, Pair

pytestmark = [pytest.mark.real, pytest.mark.timeout(900)]
REFERENCES = json.loads(Path(__file__).with_name("encoder_references.json").read_bytes())


@pytest.mark.parametrize("case", REFERENCES["embedding"])
async def test_embeddings(case):
    network = await Encoder(case["model"]).loaded()
    for vector in (network.embed(case["text"]), network.embed_phrases(["Other.", case["text"]])[1]):
        assert list(vector[:6]) == pytest.approx(case["first_values"], abs=0.001)


@pytest.mark.parametrize("case", REFERENCES["relevance"])
async def test_relevance(case):
    # A second text in the batch must change nothing.
    odds, _ = (await Encoder(case["model"]).loaded()).relevance(case["question"], [case["text"], "Other."])
    assert odds == pytest.approx(case["log_odds"], abs=0.02)


@pytest.mark.parametrize("case", REFERENCES["answerability"])
async def test_answerability(case):
    odds = (await Encoder(case["model"]).loaded()).answerability(case["question"], case["text"])
    assert odds == pytest.approx(case["log_odds"], abs=0.02)


@pytest.mark.parametrize("hub_id", sorted({case["model"] for case in REFERENCES["entailment"]}))
async def test_entailment(hub_id):
    cases = [case for case in REFERENCES["entailment"] if case["model"] == hub_id]
    relations = await EntailmentModel(hub_id).relations([Pair(c["premise"], c["hypothesis"]) for c in cases])
    found = [relation.follows for relation in relations]
    expected = [math.log(case["probability"]) for case in cases]
    # Our GELU is the tanh approximation, which over 24 layers moves a probability by up to 3% of itself.
    assert list(map(math.log, found)) == pytest.approx(expected, abs=0.05)
