import json
import logging

import pytest
import time_machine

from syllabot.cli.logs import start_logging
from syllabot.settings import Settings
from syllabot.tutor.runs import recorded

TOKEN = "4242:a-token-that-no-log-may-hold"


@pytest.fixture(autouse=True)
def usual_logging_afterwards():
    yield
    start_logging(Settings())


@pytest.mark.parametrize("form", ["text", "json"])
def test_no_secret_survives_in_a_message_a_traceback_or_a_library_s_own_handler(form, capsys):
    start_logging(Settings(telegram_bot_token=TOKEN, log_level="debug", log_format=form))
    library = logging.getLogger(f"some_library_{form}")
    library.addHandler(logging.StreamHandler())
    library.debug("GET /bot%s/getMe", TOKEN)
    try:
        raise ExceptionGroup("start", [ValueError(f"The token {TOKEN} was rejected")])
    except ExceptionGroup:
        library.exception("It failed")

    written = capsys.readouterr().err
    assert written.count("[secret]") == 4
    assert "no-log-may-hold" not in written


async def test_json_lines_name_their_run(tutor, capsys):
    start_logging(Settings(log_format="json"))
    async with recorded(tutor, "lesson", "tides", None) as run:
        logging.getLogger("syllabot.example").info("one\ntwo")
        logging.getLogger("httpx").info("a library's chatter")

    (line,) = map(json.loads, capsys.readouterr().err.splitlines())
    assert (line["run_id"], line["message"], line["level"]) == (run.id, "one\ntwo", "INFO")


async def test_a_scheduled_run_logs_how_it_ended_without_its_subject(tutor, capsys):
    start_logging(Settings())
    async with recorded(tutor, "lesson", "tides", None, scheduled=True) as run:
        pass

    line = capsys.readouterr().err
    assert run.id in line and "scheduled lesson: ok" in line and "tides" not in line


def test_outside_text_cannot_forge_a_line(capsys):
    start_logging(Settings())
    logging.getLogger("syllabot.example").warning("%s", "title\n2027 ERROR forged \x1b[2J")
    assert capsys.readouterr().err.endswith("syllabot.example: title\\n2027 ERROR forged \\x1b[2J\n")


def test_a_repeated_warning_is_written_once_a_minute(capsys):
    start_logging(Settings())
    for second, said in ((0, "down"), (1, "down"), (2, "slow"), (61, "down")):
        with time_machine.travel(second, tick=False):
            logging.getLogger("dbos.example").warning("%s. Retrying in %d s", said, second)
    assert [line.split()[3] for line in capsys.readouterr().err.splitlines()] == ["down.", "slow.", "down."]


@pytest.mark.parametrize(("level", "shown"), [("info", False), ("debug", True)])
def test_an_errors_message_is_logged_only_when_debugging(capsys, level, shown):
    start_logging(Settings(log_level=level))
    interest = "my illness"
    try:
        try:
            {}[interest]
        except KeyError as error:
            raise ExceptionGroup("lesson", [ValueError(interest), OSError(28, "No space left")]) from error
    except ExceptionGroup:
        logging.getLogger("syllabot.example").exception("It failed")
    written = capsys.readouterr().err
    assert (interest in written) == shown
    assert all(part in written for part in ("KeyError", "ValueError", "No space left", "test_logs.py"))
