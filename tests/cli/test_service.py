"""The commands as real processes."""

import asyncio
import json
import os
import re
import signal
import sys
from contextlib import suppress
from subprocess import PIPE

import httpx
import pytest

from tests.databases import on_both
from tests.fakes.telegram import TOKEN, FakeTelegram
from tests.postgres import Postgres

pytestmark = pytest.mark.real


async def syllabot(*arguments, cwd, **settings):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | settings
    return await asyncio.create_subprocess_exec(
        sys.executable, "-m", "syllabot", *arguments, cwd=cwd, env=environment, stdout=PIPE, stderr=PIPE
    )


async def first(pattern, stream):
    async for line in stream:
        if found := re.search(pattern, line.decode()):
            return found[0]
    raise AssertionError(f"The process ended before it said {pattern}")


@on_both
async def test_run_is_claimed_serves_its_console_is_backed_up_and_stops_cleanly(
    database_url, providers, tmp_path
):
    async with FakeTelegram(rates=False) as telegram:
        console = {"SYLLABOT_CONSOLE": "1", "SYLLABOT_CONSOLE_PORT": "0"}
        service = await syllabot("run", cwd=tmp_path, **providers.env() | telegram.env() | console)
        try:
            owner = telegram.user()
            owner.send(await first(r"/start \S+", service.stdout))
            await telegram.until(lambda: owner.messages)
            owner.send("/invite")
            await owner.expect("lets one person in")
            address = await first(r"http://127.0.0.1:\d+", service.stderr)
            async with httpx.AsyncClient(base_url=address, trust_env=False) as client:
                assert [(await client.get(path)).status_code for path in ("/health", "/metrics")] == [
                    200,
                    401,
                ]
            printed, _ = await (await syllabot("backup", "copy.db", "--json", cwd=tmp_path)).communicate()
            assert json.loads(printed)["bytes"] == (tmp_path / "copy.db").stat().st_size
        finally:
            with suppress(ProcessLookupError):
                service.send_signal(signal.SIGTERM)
            _, log = await service.communicate()
            print(service.returncode, log.decode())  # shown if the test fails

    assert service.returncode == 0
    assert not re.search(f"ERROR|Traceback|{TOKEN}", log.decode())
    elsewhere = {"SYLLABOT_HOME": str(tmp_path / "new"), "SYLLABOT_DATABASE_URL": ""}
    for status in ("ok", "failed"):
        printed, _ = await (
            await syllabot("restore", "copy.db", "--json", cwd=tmp_path, **elsewhere)
        ).communicate()
        assert json.loads(printed)["status"] == status


async def test_a_worker_stops_without_waiting_for_a_database_that_is_down(providers, tmp_path):
    with Postgres() as server:
        worker = await syllabot(
            "worker", cwd=tmp_path, SYLLABOT_DATABASE_URL=server.database(), **providers.env()
        )
        try:
            await first("is running", worker.stderr)
            server.crash()
            await first("Database connection failed", worker.stderr)
        finally:
            worker.send_signal(signal.SIGTERM)
            _, log = await worker.communicate()
    assert worker.returncode == 0
    assert "does not answer" in log.decode() and "Stopping took" not in log.decode()


@pytest.mark.parametrize(
    ("token", "advice"), [("", "syllabot init"), ("4242:a-wrong-secret", "TELEGRAM_BOT_TOKEN")]
)
async def test_run_without_a_working_token_says_so_and_ends(token, advice, providers, tmp_path):
    async with FakeTelegram() as telegram:
        settings = (
            providers.env() | telegram.env() | {"TELEGRAM_BOT_TOKEN": token, "SYLLABOT_LOG_LEVEL": "DEBUG"}
        )
        service = await syllabot("run", cwd=tmp_path, **settings)
        _, log = await service.communicate()
    assert service.returncode == 2
    assert advice in log.decode().splitlines()[-1]
    assert "a-wrong-secret" not in log.decode()
