import argparse
import asyncio
import importlib
import json
import subprocess
import sys
from pathlib import Path

NAMES = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "async def measure(" in path.read_text("utf-8")
)


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Run a benchmark, or all of them."
    )
    parser.add_argument("name", choices=[*NAMES, "all"])
    parser.add_argument("options", nargs="*", metavar="OPTION=NUMBER", help="a smaller size, such as seeds=3")
    parser.add_argument("--json", action="store_true", help="print one flat JSON object")
    call = parser.parse_intermixed_args()
    if call.name == "all":
        # A process each, so that none inherits another's imports, caches or memory.
        commands = (
            [sys.executable, "-m", "benchmarks", name, *(["--json"] if call.json else [])] for name in NAMES
        )
        sys.exit(max(subprocess.run(command).returncode for command in commands))
    options = {
        name: json.loads(value) for name, _, value in (option.partition("=") for option in call.options)
    }
    figures = asyncio.run(importlib.import_module(f"benchmarks.{call.name}").measure(**options))
    rows = (f"{call.name:<10}{key:<28}{value}" for key, value in figures.items())
    print(json.dumps(figures) if call.json else "\n".join(rows))


if __name__ == "__main__":
    main()
