"""The process that parses: work comes in on standard input, and progress and results go out."""

import gc
import logging
import os
import pickle
import signal
import sys
from contextlib import suppress

from syllabot.child import way_back
from syllabot.domain.source_faults import Fault, Unusable

_MEMORY_BYTES = 1024 * 2**20
_PAGES_A_REPORT = 10


def serve() -> None:
    send = way_back()

    def report(done: int, total: int) -> None:
        if done % _PAGES_A_REPORT == 0:
            send((done, total))

    while True:
        work = pickle.load(sys.stdin.buffer)
        try:
            send(work(report))
        except Unusable as error:
            send(error)
        except (MemoryError, RecursionError):
            send(Unusable(Fault.TOO_COMPLEX))
        except Exception as error:  # parsers fail on damaged input in more ways than they document
            send(Unusable(Fault.DAMAGED, type(error).__name__))
        # Each sound leaves a resampler in a cycle, and the stacks of its threads count against the limit.
        gc.collect()
        gc.freeze()  # so that the next collection passes over the libraries


def _confine() -> None:
    logging.disable()
    gc.set_threshold(50_000)  # a book is millions of small objects, nearly none of them in a cycle
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        os.nice(10)
        with suppress(ValueError, OSError):  # already lower, or a system that has no such limit
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


if __name__ == "__main__":
    _confine()
    with suppress(EOFError, BrokenPipeError):
        serve()
