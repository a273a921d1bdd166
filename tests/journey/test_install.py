"""Installed away from the checkout, the package still has its prompts, translations and migrations."""

import asyncio
import json
import os
import site
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.real

CHECKOUT = Path(__file__).parents[2]


def built_wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, CHECKOUT], check=True, capture_output=True
    )
    return next(folder.glob("*.whl"))


def git_url(_folder):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("origin", [built_wheel, git_url])
async def test_an_installed_copy_teaches_in_korean(origin, providers, web, tmp_path):
    target = tmp_path / "installed"
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        target,
        origin(tmp_path),
    ]
    await asyncio.to_thread(subprocess.run, install, check=True)
    # -S keeps an editable install of the checkout out of sight, and the path brings the libraries back.
    libraries = os.pathsep.join([str(target), *site.getsitepackages()])
    variables = os.environ | providers.env() | web.environment() | {"PYTHONPATH": libraries}

    def syllabot(*arguments, typed=""):
        command = [sys.executable, "-S", target / "bin" / "syllabot", *arguments]
        done = subprocess.run(
            command, input=typed, env=variables, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "문제 1/5" in await asyncio.to_thread(syllabot, "chat", "--language", "ko", typed="/learn tides\n")
    assert json.loads(await asyncio.to_thread(syllabot, "runs", "--json"))["runs"][0]["status"] == "ok"
