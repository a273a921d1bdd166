"""Keeping numpy's linear algebra to one core."""

import threading

import numpy  # noqa: F401  (the controller finds only a BLAS that is already loaded)
from threadpoolctl import ThreadpoolController


class _OneCore:
    """Holds BLAS to one thread while anyone is inside.

    Its threads spin as they wait for each other, which made these small models ten times slower or worse
    whenever another core was busy.
    """

    def __init__(self) -> None:
        self._pools = ThreadpoolController()
        self._lock = threading.Lock()
        self._inside = 0

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._limit = self._pools.limit(limits=1, user_api="blas")

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


one_core = _OneCore()
