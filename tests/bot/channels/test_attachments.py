"""A file's path, typed or dragged into the terminal."""

import pytest

from syllabot.bot.channels.terminal.attachments import attachment


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("my notes.md", "chess"):
        (tmp_path / name).write_text("Tides.")


@pytest.mark.parametrize(
    "line", ["my notes.md", "'./my notes.md'", "/sources ~/my\\ notes.md", '/Learn "my notes.md"']
)
async def test_a_path_becomes_an_upload(line):
    upload = attachment(line)
    assert (upload.name, await upload.read()) == ("my notes.md", b"Tides.")


def test_other_lines_stay_text():
    lines = [
        "/learn chess",
        "what is in my notes.md",
        "gone.md",
        "why" * 999 + ".md",
        "~nobody-here/a.md",
        "\0.md",
    ]
    assert not any(map(attachment, lines))
