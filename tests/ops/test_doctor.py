import json

import pytest

from syllabot.cli.diagnosis import diagnose
from tests.standins.telegram import TelegramStandIn
from tests.standins.trends import GITHUB, TrendsStandIn


@pytest.fixture
def web():
    with TrendsStandIn() as running:
        yield running


@pytest.fixture
async def installed(providers, web, database_url, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    async with TelegramStandIn() as telegram:
        for name, value in (providers.env() | web.environment() | telegram.env()).items():
            monkeypatch.setenv(name, value)
        yield


def graded(outcome, grade):
    checks = [check for check in outcome.data["checks"] if check["grade"] == grade]
    return {check["subject"]: f"{check['detail']} {check['fix']}" for check in checks}


async def test_a_sound_installation_passes_and_no_model_is_paid(installed, providers):
    outcome = await diagnose()
    assert outcome.ok, outcome.text
    assert {"Database", "Telegram", "Writer", "Planner and verifier", "Wikipedia", "Tavily"} <= set(
        graded(outcome, "ok")
    )
    assert not providers.calls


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
