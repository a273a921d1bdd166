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
