"""The file .env as people save and mistype it."""

import pytest

from syllabot.domain.errors import BadInput
from syllabot.settings import load_settings

TEXT = "SYLLABOT_DAILY_BUDGET_USD=0.5\n\n# 메모\nexport syllabot_contact = 'zoe@example.org'\nOTHER_TOOL=1\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load_from(data):
        (tmp_path / ".env").write_bytes(data)
        return load_settings()

    return load_from


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_any_unicode_form_gives_the_same_settings(load, encoding):
    settings = load(TEXT.replace("\n", "\r\n").encode(encoding))
    assert (settings.daily_budget_usd, settings.contact) == (0.5, "zoe@example.org")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"SYLLABOT_DAILY_BUDGET=1", "Line 7 .* Did you mean SYLLABOT_DAILY_BUDGET_USD"),
        (b"SYLLABOT_TAVILY_API_KEY=secret", "Did you mean TAVILY_API_KEY"),
        (b"OPENAI_API_KEY: secret", "Line 7 of .env is not NAME=value"),
        (b'OPENAI_API_KEY="secret', "Line 7 of .env is not NAME=value"),
        (b"secret", "Line 7 of .env is not NAME=value"),
        ("TAVILY_API_KEY=“secret”".encode(), "TAVILY_API_KEY: .* curly quotes"),
        (b"SYLLABOT_ARXIV_URL=mirror.example", "SYLLABOT_ARXIV_URL: .* starts with http"),
        ("# 메모".encode("cp949"), "Save it as UTF-8"),
    ],
)
def test_a_line_that_would_be_passed_over_or_fail_later_is_named(load, line, message):
    with pytest.raises(BadInput, match=message) as refusal:
        load(f"{TEXT}\n".encode() + line)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("SYLLABOT_DAILY_BUDGET", "SYLLABOT_DAILY_BUDGET_USD"),
        ("SYLLABOT_BUDGET", "BUDGET_USD"),
        ("syllabot_owner", "SYLLABOT_OWNERS"),
        ("SYLLABOT_DATABASE_URI", "SYLLABOT_DATABASE_URL"),
    ],
)
def test_a_mistyped_name_in_the_environment_is_named_too(load, monkeypatch, name, meant):
    monkeypatch.setenv(name, "secret")
    with pytest.raises(
        BadInput, match=rf"environment sets {name.upper()}.* Did you mean \w*{meant}"
    ) as refusal:
        load(b"")
    assert "secret" not in str(refusal.value)


def test_other_programs_variables_are_left_alone(load, monkeypatch):
    others = {
        "SYLLABOT_SHARED": "/data",
        "SYLLABOT_VERSION": "1",
        "SYLLABOT_SERVICE_HOST": "10.0.0.1",
        "SYLLABOT_PORT": "tcp://10.0.0.1:80",
        "SYLLABOT_CONSOLE_SERVICE_HOST": "10.0.0.1",
        "SYLLABOT_CONSOLE_SERVICE_PORT": "80",
        "SYLLABOT_CONSOLE_PORT_80_TCP_PORT": "80",
        "SYLLABOT_TELEGRAM_WEBHOOK_SERVICE_PORT_HTTP": "80",
        "SYLLABOT_DATABASE_PORT": "tcp://10.0.0.2:5432",
        "SYLLABOT_CONTACT_FILE": "/run/secrets/contact",
        "SYLLABOT_CONTACT": "zoe@example.org",
        "SYLLABOT_DAILY_BUDGET": "",
    }
    for name, value in others.items():
        monkeypatch.setenv(name, value)
    assert load(b"").contact == "zoe@example.org"
