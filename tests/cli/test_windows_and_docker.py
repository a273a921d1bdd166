"""What Windows and Docker Compose need, as far as it can be told without them."""

import asyncio
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from syllabot.cli import output
from syllabot.settings import Settings


@pytest.mark.parametrize(
    ("system", "database", "selector"),
    [
        ("win32", "postgresql://ada@db.example/tutor", True),
        ("win32", "postgres://ada@db.example/tutor", True),
        ("win32", "sqlite:///tutor.db", False),
        ("linux", "postgresql://ada@db.example/tutor", False),
    ],
)
def test_postgresql_on_windows_gets_the_loop_that_its_driver_accepts(
    system, database, selector, monkeypatch, tmp_path
):
    class DefaultLoop(asyncio.SelectorEventLoop):
        """In place of Windows's proactor loop, which psycopg refuses."""

    async def work():
        loops.append(asyncio.get_running_loop())

    loops = []
    monkeypatch.chdir(tmp_path)
    Path(".env").write_text(f"SYLLABOT_DATABASE_URL={database}")
    monkeypatch.setattr(asyncio.events, "new_event_loop", DefaultLoop)
    monkeypatch.setattr(output, "sys", SimpleNamespace(platform=system))
    output.finish(work())
    assert isinstance(loops[0], DefaultLoop) is not selector


def test_under_compose_the_webhook_and_the_hosts_model_server_can_be_reached():
    written = (Path(__file__).parents[2] / "compose.yaml").read_text()
    services = yaml.safe_load(re.sub(r"\$\{\w+:-(\w+)\}", r"\1", written))["services"]
    port = Settings().telegram_webhook_port
    assert f"127.0.0.1:{port}:{port}" in services["bot"]["ports"]
    assert services["bot"]["environment"]["SYLLABOT_TELEGRAM_WEBHOOK_HOST"] == "0.0.0.0"
    for name in ("bot", "worker"):
        assert "host.docker.internal:host-gateway" in services[name]["extra_hosts"]
