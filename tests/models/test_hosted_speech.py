"""Reading aloud through OpenAI's realtime models."""

from contextlib import aclosing

import certifi
import pytest

from syllabot import outbound
from syllabot.domain.errors import ModelError
from syllabot.domain.voice import Utterance
from syllabot.models.speech.selection import Speech
from syllabot.run import Run
from syllabot.settings.models import ModelSettings
from tests.fakes.web_tunnel import Tunnel

SCRIPT = [Utterance("Tides."), Utterance("The moon pulls the sea towards it.")]


async def spoken(server, run, **changes):
    async with aclosing(Speech(ModelSettings(**server.settings() | changes))) as speech:
        return await speech.speakers[0].speak(run, SCRIPT, "en")


async def test_reasoning_does_not_use_up_the_room_for_speech(server):
    assert (await spoken(server, run := Run())).data.startswith(b"OggS")
    assert [step.ok for step in run.steps] == [True, True]


async def test_a_model_that_never_reasons_still_reads(server):
    await spoken(server, Run(), speaker="openai:gpt-realtime-1.5")
    assert sorted(server.speech.spoken) == sorted(utterance.text for utterance in SCRIPT)


@pytest.fixture
def no_system_certificates(monkeypatch, tmp_path):
    """As with python.org's Python on macOS."""
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("no_proxy", "localhost")
    outbound.tls_context.cache_clear()
    yield
    outbound.tls_context.cache_clear()


@pytest.mark.usefixtures("no_system_certificates")
async def test_the_socket_trusts_the_bundled_certificates(server, tmp_path, monkeypatch):
    async with Tunnel(server.url, tmp_path) as tunnel:
        secure = {"openai_base_url": f"{tunnel.url}/openai/v1"}
        with pytest.raises(ModelError, match="no CA certificate"):
            await spoken(server, Run(), **secure)
        monkeypatch.setattr(certifi, "where", lambda: str(tunnel.authority))
        outbound.tls_context.cache_clear()
        assert (await spoken(server, Run(), **secure)).seconds > 0
