import io
import signal
import stat

import pytest

from syllabot.cli.commands.init.wizard import set_up
from syllabot.domain.errors import BadInput
from syllabot.settings import load_settings
from tests.fakes import discord
from tests.fakes import telegram as telegram_standin
from tests.fakes.providers import ANTHROPIC_KEY, OPENAI_KEY, UNSCOPED_KEY, WORKSPACE, Fault
from tests.fakes.web import TAVILY_KEY

TELEGRAM_TOKEN = telegram_standin.TOKEN


@pytest.fixture
def init(monkeypatch, tmp_path, capsys, telegram, discord_server, providers, web):
    """Runs the set-up on typed lines, and gives all that it printed."""
    for name, value in (telegram.env() | providers.env() | web.environment()).items():
        if name.endswith("_URL"):
            monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    handler = signal.getsignal(signal.SIGINT)

    async def run(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        outcome = await set_up(tmp_path / ".env")
        return capsys.readouterr().out + outcome.text

    yield run
    signal.signal(signal.SIGINT, handler)


async def test_each_value_is_checked_kept_private_and_never_shown(init, tmp_path):
    right = (TELEGRAM_TOKEN, discord.TOKEN, OPENAI_KEY, ANTHROPIC_KEY, TAVILY_KEY)
    wrong = ("4242:revoked", "a.revoked.token", "sk-with a space", "sk-ant-revoked", "tvly-revoked")
    pasted = (f'TELEGRAM_BOT_TOKEN="{TELEGRAM_TOKEN}" ', f"“{discord.TOKEN}”\r", *right[2:])
    printed = await init(*(line for pair in zip(wrong, pasted, strict=True) for line in pair))

    assert (printed.count("✗"), printed.count("✓")) == (5, 5)
    assert not any(secret in printed for secret in right + wrong)
    assert "https://t.me/thebot" in printed and f"client_id={discord.APPLICATION_ID}" in printed
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
    loaded = load_settings()
    kept = (
        loaded.telegram_bot_token,
        loaded.discord_bot_token,
        loaded.openai_api_key,
        loaded.anthropic_api_key,
        loaded.tavily_api_key,
    )
    assert tuple(secret.get_secret_value() for secret in kept) == right


async def test_a_second_run_mends_one_key_and_keeps_the_rest(init, tmp_path):
    file = tmp_path / ".env"
    file.write_text(
        f"OPENAI_API_KEY=“broken”\r\n# mine\r\nTELEGRAM_BOT_TOKEN={TELEGRAM_TOKEN}\r\nSYLLABOT_DAILY_BUDGET_USD=5",
        "utf-16",
    )
    printed = await init("", "", OPENAI_KEY, ANTHROPIC_KEY)
    assert "https://t.me/thebot" in printed
    assert file.read_text().splitlines() == [
        f"OPENAI_API_KEY={OPENAI_KEY}",
        "# mine",
        f"TELEGRAM_BOT_TOKEN={TELEGRAM_TOKEN}",
        "SYLLABOT_DAILY_BUDGET_USD=5",
        f"ANTHROPIC_API_KEY={ANTHROPIC_KEY}",
    ]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_a_token_that_cannot_be_checked_is_kept_and_said_to_be_unchecked(init, telegram):
    telegram.trouble = lambda call: 502
    assert "could not be checked" in await init(TELEGRAM_TOKEN)
    assert load_settings().telegram_bot_token


async def test_a_key_for_any_workspace_is_followed_by_a_question_about_which(init):
    printed = await init("", "", "", UNSCOPED_KEY, "Default", "wrkspc_01SomebodyElses", WORKSPACE)
    assert (printed.count("✗"), printed.count("✓")) == (2, 1) and UNSCOPED_KEY not in printed
    loaded = load_settings()
    assert (loaded.anthropic_api_key.get_secret_value(), loaded.anthropic_workspace_id) == (
        UNSCOPED_KEY,
        WORKSPACE,
    )
    assert "✗" not in await init()


async def test_such_a_key_is_not_kept_without_its_workspace(init):
    assert "ANTHROPIC_WORKSPACE_ID" in await init("", "", "", UNSCOPED_KEY)
    assert load_settings().anthropic_api_key is None


async def test_a_key_is_proved_by_a_request_and_not_by_a_listing(init, providers):
    providers.always(Fault(429, "You exceeded your current quota.", "insufficient_quota"), when="openai")
    providers.always(Fault(503), when="anthropic")
    printed = await init("", "", OPENAI_KEY, "", ANTHROPIC_KEY)
    assert "out of credit" in printed and "could not be checked" in printed
    assert (load_settings().openai_api_key, bool(load_settings().anthropic_api_key)) == (None, True)


async def test_a_server_that_takes_no_key_is_proved_too(init, providers, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_BASE_URL", providers.compatible("ollama")["openai_base_url"])
    (tmp_path / ".env").write_text("SYLLABOT_WRITER=openai:qwen3:8b\nSYLLABOT_VERIFIER=openai:unpulled\n")
    printed = await init()
    assert "✓ openai:qwen3:8b works" in printed and "✗ openai:unpulled" in printed


@pytest.mark.parametrize("contact", ["ada@example.org", "https://example.org/#bot", "Ada <ada@example.org>"])
async def test_the_contact_for_wikipedia_is_asked_for_and_kept(init, contact):
    printed = await init(*[""] * 5, "yes", "에이다@example.org", contact)
    assert printed.count("✗") == 2 and load_settings().contact == contact


async def test_with_nothing_typed_nothing_is_written(init, tmp_path):
    assert "`syllabot chat` works without one" in await init()
    assert not (tmp_path / ".env").exists()


async def test_another_wrong_setting_is_named(init, tmp_path):
    (tmp_path / ".env").write_text("SYLLABOT_DAILY_BUDGET_USD=lots\n")
    with pytest.raises(BadInput, match="SYLLABOT_DAILY_BUDGET_USD"):
        await init(TELEGRAM_TOKEN)
