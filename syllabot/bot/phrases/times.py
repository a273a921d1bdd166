import re
import unicodedata
from datetime import time

_MORNING = r"a\.?\s?m\.?|(?:in the )?morning|오전|아침|새벽"
_LATER = r"p\.?\s?m\.?|(?:in the )?(?:afternoon|evening)|오후|저녁|낮"
_NIGHT = r"(?:at )?night|밤"
_PART = rf"{_MORNING}|{_LATER}|{_NIGHT}"
_TIME = re.compile(
    rf"(?:at |around |매일 )?(?P<before>{_PART})?\s*(?P<hour>\d{{1,2}})"
    rf"(?:\s*[:.h시]?\s*(?:(?P<minute>\d\d|\d(?=\s*분))\s*분?|(?P<half>반))|\s*(?:h|시|o['’]?clock))?"
    rf"\s*(?P<after>{_PART})?(?:에|쯤)?(?:요| please)?[.!]?"
)
_NAMED = {"noon": time(12), "midday": time(12), "정오": time(12), "midnight": time(0), "자정": time(0)}
_EARLIEST_BARE_MORNING = 6


def read_time(text: str) -> tuple[time, ...]:
    """A bare `8` is the morning; a bare `3` could be either, so both come back."""
    phrase = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if phrase in _NAMED:
        return (_NAMED[phrase],)
    found = _TIME.fullmatch(phrase)
    if found is None:
        return ()
    hour, minute = int(found["hour"]), 30 if found["half"] else int(found["minute"] or 0)
    if hour > 24 or minute > 59:
        return ()
    hours = _hours(hour, found["before"] or found["after"], padded=found["hour"].startswith("0"))
    return tuple(time(hour % 24, minute) for hour in hours)


def _hours(hour: int, part: str | None, padded: bool) -> tuple[int, ...]:
    if part is None:
        return (hour, hour + 12) if hour < _EARLIEST_BARE_MORNING and not padded else (hour,)
    if re.fullmatch(_MORNING, part):
        return (hour % 12,) if hour <= 12 else ()
    if re.fullmatch(_NIGHT, part) and hour % 12 < _EARLIEST_BARE_MORNING:
        return (hour % 12,)
    return (hour % 12 + 12,)
