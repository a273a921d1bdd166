import re
import unicodedata
from datetime import time

_MORNING = r"a\.?\s?m\.?|(?:in the )?morning|오전|아침|새벽"
_LATER = r"p\.?\s?m\.?|(?:in the )?afternoon|noon|오후"
_NIGHT = r"(?:at )?night|(?:in the )?evening|저녁|밤"
_DAYTIME = "낮"
_PART = rf"{_MORNING}|{_LATER}|{_NIGHT}|{_DAYTIME}"
_FILLER = re.compile(
    r"^(?:(?:every ?day|each day|daily|every|at|around|about|매일) )+"
    r"|(?: ?정각)?(?:에|쯤|으?로)?(?:요| every ?day| daily| sharp| please| pls| ?(?:보내|해) ?(?:줘|주세요))*[.!]?$"
)
_NUMBER_WORDS = (
    ("one two three four five six seven eight nine ten eleven twelve", r"\b{}\b"),
    ("한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두", r"(?<!열){}(?= ?시)"),
)
_PAST = re.compile(r"^(?:a )?(half|quarter) past (\d\d?)")
_TIME = re.compile(
    rf"(?:(?P<before>{_PART})(?: at)?)?\s*(?P<hour>\d{{1,2}})"
    rf"(?:\s*[:.,h시]?\s*(?:(?P<minute>\d\d|\d(?=\s*분))\s*분?|(?P<half>반))|\s*(?:h|시|o['’]?clock))?"
    rf"\s*(?P<after>{_PART})?"
)
_NAMED = {"noon": time(12), "midday": time(12), "정오": time(12), "midnight": time(0), "자정": time(0)}
_EARLIEST_BARE_MORNING = 6
_LONGEST = 100


def read_time(text: str) -> tuple[time, ...]:
    """A bare `8` is the morning; a bare `3` could be either, so both come back."""
    phrase = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    phrase = _FILLER.sub("", phrase[:_LONGEST])
    for words, pattern in _NUMBER_WORDS:
        for number, word in enumerate(words.split(), 1):
            phrase = re.sub(pattern.format(word), str(number), phrase)
    phrase = _PAST.sub(lambda past: f"{past[2]}:{30 if past[1] == 'half' else 15}", phrase)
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
    if part == _DAYTIME and 9 <= hour < 12:
        return (hour,)
    if re.fullmatch(_NIGHT, part):
        small_hours = 1 if part.endswith(("evening", "저녁")) else _EARLIEST_BARE_MORNING
        if hour % 12 < small_hours and hour <= 12:
            return (hour % 12,)
    return (hour % 12 + 12,)
