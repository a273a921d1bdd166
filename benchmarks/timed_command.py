"""`syllabot`, with its clock set to the first argument. Its last line is the CPU time, in ms, spent outside imports."""

import importlib._bootstrap as machinery
import sys
import threading
import time
from datetime import datetime

from syllabot.cli.main import main

_load, _importers, _import_seconds = machinery._find_and_load, set(), []


def _timed_load(*arguments):
    thread, started = threading.get_ident(), time.thread_time()
    if thread in _importers:
        return _load(*arguments)
    _importers.add(thread)
    try:
        return _load(*arguments)
    finally:
        _importers.remove(thread)
        _import_seconds.append(time.thread_time() - started)


if __name__ == "__main__":
    sys.modules["pytest"] = None  # or time_machine would load it
    import time_machine

    machinery._find_and_load = _timed_load  # every import of a new module passes through it
    with time_machine.travel(datetime.fromisoformat(sys.argv.pop(1)), tick=True):
        start = time.process_time()
        try:
            main()
        finally:
            print(round(1000 * (time.process_time() - start - sum(_import_seconds))), flush=True)
