"""`python -m tests.journey.at_time MOMENT ARGUMENTS...` is `syllabot ARGUMENTS...` with its clock set."""

import sys
from datetime import datetime

import time_machine

from syllabot.cli.main import main

if __name__ == "__main__":
    with time_machine.travel(datetime.fromisoformat(sys.argv.pop(1)), tick=True):
        main()
