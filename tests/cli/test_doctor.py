import asyncio
import json
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from syllabot.cli.commands.doctor.checks import diagnose
from tests.fakes.providers import UNSCOPED_KEY, Fault
from tests.fakes.telegram import FakeTelegram
from tests.fakes.trends import GITHUB, FakeTrends


@pytest.fixture
def web():
    with FakeTrends() as running:
        yield running


@pytest.fixture
async def installed(providers, web, database_url, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    async with FakeTelegram() as telegram:
        for name, value in (providers.env() | web.environment() | telegram.env()).items():
            monkeypatch.setenv(name, value)
        yield


def graded(outcome, grade):
    checks = [check for check in outcome.data["checks"] if check["grade"] == grade]
    return {check["subject"]: f"{check['detail']} {check['fix']}" for check in checks}


async def test_a_sound_installation_passes_on_one_tiny_request_to_each_model(installed, providers):
    outcome = await diagnose()
    assert outcome.ok, outcome.text
    assert {"Database", "Telegram", "Writer", "Planner and verifier", "Wikipedia", "Tavily"} <= set(
        graded(outcome, "ok")
    )
    assert sorted(call.model for call in providers.calls) == ["claude-haiku-5-5", "gpt-6-luna"]
    assert all(call.schema for call in providers.calls) and providers.usd < 0.001


async def test_a_listed_model_that_takes_no_request_is_a_fault(installed, providers):
    providers.always(Fault(429, "You exceeded your current quota.", "insufficient_quota"), when="openai")
    assert "out of credit" in graded(await diagnose(), "fault")["Writer"]


async def test_a_server_that_lists_a_file_passes(installed, providers, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", providers.compatible("llamacpp")["openai_base_url"])
    monkeypatch.setenv("SYLLABOT_WRITER", "openai:qwen3")
    assert "openai:qwen3" in graded(await diagnose(), "ok")["Writer"]


async def test_a_key_that_needs_a_workspace_names_the_setting(installed, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", UNSCOPED_KEY)
    assert "ANTHROPIC_WORKSPACE_ID" in graded(await diagnose(), "fault")["Planner and verifier"]


@pytest.fixture
async def unknown_authority(tmp_path):
    """The address of a loopback server whose certificate nobody vouches for."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    (file := tmp_path / "server.pem").write_bytes(
        builder.sign(key, SHA256()).public_bytes(Encoding.PEM)
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    async with await asyncio.start_server(lambda _, out: out.close(), "127.0.0.1", 0, ssl=context) as server:
        yield f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def test_missing_ca_certificates_are_not_blamed_on_the_network(
    installed, unknown_authority, monkeypatch
):
    addresses = (
        "SYLLABOT_TELEGRAM_API_URL SYLLABOT_WIKIPEDIA_URL TAVILY_BASE_URL OPENAI_BASE_URL ANTHROPIC_BASE_URL"
    )
    for name in addresses.split():
        monkeypatch.setenv(name, unknown_authority)
    faults = graded(await diagnose(), "fault")
    for subject in ("Telegram", "Wikipedia", "Tavily", "Writer", "Planner and verifier"):
        assert "CA certificate" in faults[subject] and "network" not in faults[subject], subject


async def test_every_fault_is_found_in_one_go_and_names_its_fix(
    installed, providers, web, monkeypatch, tmp_path
):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", "4242:a-wrong-secret")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-a-wrong-secret")
    monkeypatch.setenv("SYLLABOT_SOURCES", str(tmp_path / "gone.md"))
    monkeypatch.setenv("SYLLABOT_DATABASE_URL", f"sqlite:///{tmp_path}/.env")
    (tmp_path / ".env").write_text("# not a database\n" * 99)
    (tmp_path / ".env").chmod(0o644)
    providers.retirements["gpt-6-luna"] = "2020-01-01"
    web.fail("tavily", status=401)

    outcome = await diagnose()

    faults, warnings = graded(outcome, "fault"), graded(outcome, "warning")
    assert not outcome.ok
    assert "TELEGRAM_BOT_TOKEN" in faults["Telegram"]
    assert "ANTHROPIC_API_KEY" in faults["Planner and verifier"]
    assert "TAVILY_API_KEY" in faults["Tavily"]
    assert "backup" in faults["Database"]
    assert any("gone.md" in subject for subject in faults)
    assert "SYLLABOT_WRITER" in warnings["Writer"]
    assert "chmod 600" in warnings["Privacy"]
    assert "wrong-secret" not in outcome.text + json.dumps(outcome.data)


async def test_a_trend_source_that_refuses_its_key_is_named(installed, web):
    web.fail(GITHUB, status=401)
    warnings = graded(await diagnose(), "warning")
    assert "credentials" in warnings["GitHub trends"]
    assert not {"Hacker News trends", "Reddit trends"} & set(warnings)


async def test_a_wrong_setting_is_a_finding(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYLLABOT_LOG_LEVEL", "loud")
    assert "SYLLABOT_LOG_LEVEL" in graded(await diagnose(), "fault")["Settings"]


async def test_an_embedded_writer_is_looked_for_as_a_gguf_file(installed, monkeypatch, tmp_path):
    monkeypatch.setenv("SYLLABOT_WRITER", f"local:{tmp_path}/missing.gguf")
    assert "missing.gguf" in graded(await diagnose(), "fault")["Writer"]
    (tmp_path / "missing.gguf").write_bytes(b"GGUF")
    assert "first use" not in graded(await diagnose(), "ok")["Writer"]
