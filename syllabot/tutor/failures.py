"""Catching what ends a job's run, so that its learner can be told the cause."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from syllabot.domain.errors import SyllabotError
from syllabot.storage.database import UNAVAILABLE

log = logging.getLogger(__name__)


@dataclass
class Failure:
    error: SyllabotError | None = None

    @property
    def cause(self) -> str | None:
        return self.error.cause if self.error else None


@contextmanager
def failure_noted(run_id: str) -> Iterator[Failure]:
    failure = Failure()
    try:
        yield failure
    except SyllabotError as error:
        # Its message may name what the learner is studying.
        log.info("Run %s came to nothing (%s). `syllabot runs %s` says why", run_id, error.cause, run_id)
        failure.error = error
    except UNAVAILABLE:
        raise  # the step is tried again, and resumes the same run
    except Exception:
        log.exception("Run %s failed", run_id)
        failure.error = SyllabotError()
