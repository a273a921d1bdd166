"""Logs go to standard error, name their run, and hold no token or key."""

import json
import logging
import re
import sys
import threading
import traceback
from datetime import UTC, datetime
from typing import Any

from syllabot.run import current_run_id
from syllabot.settings import Settings
from syllabot.storage.database import UNAVAILABLE, explain

# Even when debugging: these repeat learners' text, or write a line for every statement and tick.
_QUIET = {
    "aiosqlite": logging.WARNING,
    "apscheduler": logging.ERROR,
    "filelock": logging.WARNING,
    "matplotlib": logging.WARNING,
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class _ToStandardError(logging.Handler):
    """Writes to standard error, looked up for each line, since progress bars replace it while they are shown."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(f"{self.format(record)}\n")
        except (OSError, ValueError):
            self.handleError(record)

    def format(self, record: logging.LogRecord) -> str:
        at, run_id = datetime.fromtimestamp(record.created, UTC), current_run_id.get()
        if self._as_json:
            fields = {
                "time": at.isoformat(timespec="milliseconds"),
                "level": record.levelname,
                "logger": record.name,
                "run_id": run_id,
                "message": record.getMessage(),
                "traceback": record.exc_text,
            }
            return json.dumps({name: value for name, value in fields.items() if value})
        source = f"{record.name} [{run_id}]" if run_id else record.name
        lines = [f"{at:%Y-%m-%dT%H:%M:%SZ} {record.levelname} {source}: {record.getMessage()}"]
        lines += [f"  {line}" for line in (record.exc_text or "").splitlines()]
        # Outside text must not be able to forge a line or steer the terminal.
        return "\n".join(_CONTROL.sub(lambda found: repr(found[0])[1:-1], line) for line in lines)


class _OnceAMinute(logging.Filter):
    """Lets each warning through once a minute. In an outage, every thread and task repeats it each second."""

    def __init__(self) -> None:
        super().__init__()
        self._minute = 0
        self._said: set[tuple[str, str | None, str | None]] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        if (minute := int(record.created // 60)) != self._minute:
            self._minute, self._said = minute, set()
        # DBOS ends each line with a count of its tries.
        complaint = (record.getMessage().partition("Retrying in")[0], record.exc_text, current_run_id.get())
        is_new = complaint not in self._said
        self._said.add(complaint)
        return is_new


def _trace(error: BaseException, *, with_messages: bool) -> str:
    """A traceback. An error's message is optional, since it often repeats a value that may be a learner's text."""
    if with_messages:
        return "".join(traceback.format_exception(error))
    lines, waiting, seen = [], [error], set()
    while waiting:
        if id(each := waiting.pop()) not in seen:
            seen.add(id(each))
            reason = f": {each.strerror}" if isinstance(each, OSError) and each.strerror else ""
            lines += [*traceback.format_tb(each.__traceback__), f"{type(each).__name__}{reason}\n"]
            waiting += filter(None, [each.__cause__ or each.__context__])
            waiting += each.exceptions if isinstance(each, BaseExceptionGroup) else ()
    return "".join(lines) + "SYLLABOT_LOG_LEVEL=DEBUG adds the errors' messages."


def start_logging(settings: Settings) -> None:
    def redacted_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = logging.LogRecord(*args, **kwargs)
        try:
            message = record.getMessage()
        except (TypeError, ValueError, KeyError):
            message = f"{record.msg} {record.args}"
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, UNAVAILABLE):
            message = f"{message}: {explain(error)}"
        if error and (settings.log_level == "DEBUG" or not isinstance(error, UNAVAILABLE)):
            record.exc_text = settings.redact(_trace(error, with_messages=settings.log_level == "DEBUG"))
        record.msg, record.args, record.exc_info = settings.redact(message), (), None
        return record

    # Records are redacted as they are made, which also covers libraries that bring their own handlers.
    logging.setLogRecordFactory(redacted_record)
    root = logging.getLogger()
    root.handlers = [handler for handler in root.handlers if not isinstance(handler, _ToStandardError)]
    root.setLevel("WARNING" if settings.log_level == "INFO" else settings.log_level)
    handler = _ToStandardError(as_json=settings.log_format == "json")
    # Libraries speak from WARNING up unless debugging, also those that set a level of their own.
    handler.addFilter(lambda record: record.name.startswith("syllabot") or record.levelno >= root.level)
    handler.addFilter(_OnceAMinute())
    root.addHandler(handler)
    logging.getLogger("syllabot").setLevel(settings.log_level)
    for name, level in _QUIET.items():
        logging.getLogger(name).setLevel(level)
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _trace: root.critical("Syllabot failed", exc_info=error)
    threading.excepthook = lambda failure: root.error("A thread failed", exc_info=failure.exc_value)
