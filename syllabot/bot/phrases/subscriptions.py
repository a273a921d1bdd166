"""What follows /study: a topic, then perhaps an hour, then perhaps a zone."""

import re
from collections.abc import Sequence
from datetime import time
from typing import NamedTuple

from syllabot.bot.phrases.times import ENGLISH_NUMBER, KOREAN_NUMBER, read_time
from syllabot.bot.phrases.zones import Zones, find_zones

# "at Noon" with a capital is more likely the end of a title.
_SIGN_OF_A_TIME = re.compile(
    r"(?i:\bat \d\d?\b|\d\s*[ap]\.?m|\d:\d\d|\d\s*시)|\bat (?:noon|midnight)|오[전후] |매일 "
    rf"|\bat (?:(?:a )?quarter|half|{ENGLISH_NUMBER})|{ENGLISH_NUMBER} (?:[ap]m\b|o['’]?clock)"
    rf"|^(?:아침 |저녁 |밤 )?(?![일이삼사오육칠팔구십영]|[한두세네열]시$){KOREAN_NUMBER}"
)
_BARE_HOUR = re.compile(r"\d\d?(?:[.h]\d\d)?")  # and not a year
_LONGEST_TIME, _LONGEST_ZONE = 9, 4  # words


class StudyRequest(NamedTuple):
    interest: str
    times: Sequence[time] = ()
    zones: Zones | None = None


def read_subscription(text: str) -> StudyRequest:
    """The topic, and any hour and zone after it.

    `tides at 9` and `tides 9am KST` name an hour; `Apollo 13` and `France, 1848` do not.
    """
    words = text.split()
    for end in range(len(words), max(len(words) - _LONGEST_ZONE - 1, 0), -1):
        for start in range(max(end - _LONGEST_TIME, 0), end):
            head, hour, place = (" ".join(part) for part in (words[:start], words[start:end], words[end:]))
            set_apart = not place and (not head or head.endswith(",")) and _BARE_HOUR.fullmatch(hour)
            if (set_apart or _SIGN_OF_A_TIME.search(hour)) and (times := read_time(hour.rstrip(","))):
                zones = find_zones(place.strip("()")) if place else None
                if zones is None or zones.names:
                    return StudyRequest(head.rstrip(","), times, zones)
    return StudyRequest(text)
