"""From what follows `local:` to a GGUF file."""

import asyncio
import json
import shutil
from contextlib import aclosing

import gguf
import numpy as np
import pytest
from safetensors.numpy import load_file

from syllabot.domain.errors import ModelError
from syllabot.models.embedded_chat import EmbeddedBackend
from syllabot.models.gguf_files import choose_build
from syllabot.settings.models import ModelSettings

DEFAULT, READY = "HuggingFaceTB/SmolLM3-3B", "ggml-org/SmolLM3-3B-GGUF"


async def load(name):
    async with aclosing(EmbeddedBackend(str(name), ModelSettings())) as backend:
        await backend.warm()
        return await backend.file()


def files_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("files", "wanted", "chosen"),
    [
        ("a-f16.gguf a-Q8_0.gguf a-Q4_K_M.gguf README.md", "", "a-Q4_K_M.gguf"),
        ("a-Q4_K_M.gguf a-Q4_0_4_4.gguf a-Q4_0.gguf", "", "a-Q4_0.gguf"),
        ("a-Q4_0.gguf a-Q8_0.gguf", "q8_0", "a-Q8_0.gguf"),
        ("mmproj-q4_0.gguf gemma-f16.gguf", "", "gemma-f16.gguf"),
        (
            "q4-00002-of-00002.gguf q4-00001-of-00002.gguf",
            "",
            "q4-00001-of-00002.gguf q4-00002-of-00002.gguf",
        ),
        ("q4-00001-of-00002.gguf", "", ""),
        ("model.safetensors", "", ""),
    ],
)
def test_the_build_that_is_chosen(files, wanted, chosen):
    assert choose_build(files.split(), wanted) == chosen.split()


async def test_the_default_comes_ready_made_and_then_needs_no_network(hub, tiny_gguf):
    hub.repositories[READY] = {"SmolLM3-Q4_K_M.gguf": tiny_gguf.read_bytes(), "SmolLM3-f16.gguf": b"large"}
    file = await load(DEFAULT)
    hub.down = True
    assert await load(DEFAULT) == file and hub.downloads == ["SmolLM3-Q4_K_M.gguf"]


async def test_a_hub_with_only_the_original_has_it_converted_once(hub, checkpoint, tmp_path):
    hub.repositories[DEFAULT] = files_of(checkpoint)
    file = await load(DEFAULT)
    hub.down = True
    shutil.rmtree(tmp_path / "HF_HUB_CACHE")
    assert await load(DEFAULT) == file and hub.downloads.count("model.safetensors") == 1


async def test_a_folder_may_hold_a_gguf_or_the_original(hub, checkpoint, tiny_gguf):
    assert await load(tiny_gguf.parent) == tiny_gguf
    assert (await load(checkpoint)).read_bytes() == tiny_gguf.read_bytes()


def test_converted_weights_are_the_originals_with_rotary_pairs_side_by_side(checkpoint, tiny_gguf):
    original = load_file(checkpoint / "model.safetensors")
    tensors = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in gguf.GGUFReader(tiny_gguf).tensors}
    query = original["model.layers.0.self_attn.q_proj.weight"]
    assert np.abs(tensors["blk.0.attn_q.weight"][:4] - query[[0, 16, 1, 17]]).mean() < 0.1
    assert np.abs(tensors["token_embd.weight"] - original["model.embed_tokens.weight"]).mean() < 0.01


async def test_other_safetensors_get_their_replacement_before_any_weights_are_fetched(hub):
    config = json.dumps({"model_type": "qwen3", "vocab_size": 151936}).encode()
    hub.repositories["Qwen/Qwen3-4B"] = {"config.json": config, "model.safetensors": b"gigabytes"}
    with pytest.raises(ModelError, match="Name a GGUF build instead, such as local:Qwen/Qwen3-4B-GGUF"):
        await load("Qwen/Qwen3-4B")
    assert hub.downloads == ["config.json"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("models/absent.gguf", "no file or folder at /.*models/absent.gguf"),
        ("~/absent", "no file or folder"),
        ("nobody/nothing", "could not be fetched.*Check its name"),
        ("some/builds:Q2_K", "no GGUF file with Q2_K in its name. It has: a-Q4_0.gguf"),
    ],
)
async def test_a_wrong_name_is_explained(hub, name, message):
    hub.repositories["some/builds"] = {"a-Q4_0.gguf": b""}
    with pytest.raises(ModelError, match=message):
        await load(name)


async def test_disk_space_is_checked_first(hub):
    hub.repositories[READY], hub.claimed_size = {"a-Q4_0.gguf": b"x"}, 10**15
    with pytest.raises(ModelError, match=r"needs 1,000,000.2 GB in .* is free.*HF_HOME"):
        await load(DEFAULT)
    assert hub.downloads == []


async def test_an_interrupted_download_leaves_nothing_behind_and_can_be_repeated(hub, tiny_gguf, tmp_path):
    hub.repositories[READY], hub.stalls = {"a-Q4_0.gguf": tiny_gguf.read_bytes()}, True
    loading = asyncio.create_task(load(DEFAULT))
    await hub.stalled.wait()
    loading.cancel()
    await asyncio.wait([loading])
    assert not list(tmp_path.rglob("*.incomplete"))
    hub.stalls = False
    assert (await load(DEFAULT)).read_bytes() == tiny_gguf.read_bytes()
