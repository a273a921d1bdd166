import pytest
from huggingface_hub import constants

from tests.fakes.hub import FakeHub, write_checkpoint


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    return write_checkpoint(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def tiny_gguf(checkpoint, tmp_path_factory):
    from syllabot.models.gguf_conversion import convert

    convert(checkpoint, file := tmp_path_factory.mktemp("gguf") / "tiny.gguf")
    return file


@pytest.fixture
async def hub(tmp_path, monkeypatch):
    """A model hub on loopback, and an empty cache, for this process and its children."""
    async with FakeHub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        for name in ("HF_HUB_CACHE", "HF_ASSETS_CACHE"):
            monkeypatch.setenv(name, str(tmp_path / name))
            monkeypatch.setattr(constants, name, str(tmp_path / name))
        yield server
