"""`python -m tests.journey.at_time MOMENT ARGUMENTS...` is `syllabot ARGUMENTS...` with its clock set."""

import os
import sys
from datetime import datetime

import time_machine

from syllabot.cli.main import main

if __name__ == "__main__":
    if url := os.environ.get("DISCORD_STAND_IN"):  # discord.py has no setting for its address
        from tests.fakes.discord import aim_at

        aim_at(url)
    with time_machine.travel(datetime.fromisoformat(sys.argv.pop(1)), tick=True):
        main()
