"""Time zones from a zone's name, an abbreviation, an offset or a place."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from syllabot.bot.phrases.gazetteer import Locality, LocalityKind, places_named, search_key

_OFFSET = re.compile(r"(?:utc|gmt)?\s*([-+−])\s*(\d{1,2})(?::?(00|30|45)|\.(5|30))?")
_FIXED = re.compile(r"UTC[-+](?:0\d|1[0-4]):(?:00|30|45)")
_FILLER = re.compile(
    r"^(?:(?:i am|i['’]?m|we are|we['’]?re|i|we) )?(?:(?:live|living|based) )?(?:in|on|from|near) "
    r"|^(?:저는|나는|전) |(?: standard| daylight| summer)? time(?: ?zone)?$|,? please$"
    r"|(?: ?(?:시간대?|표준시)|이요|이에요|예요|입니다|에? ?(?:살아요?|살고 있어요|삽니다)|에 있어요)$"
)
_KIND_OF_PLACE = re.compile(
    r"^(?:the )?(?:state|province|island|isle|city) of "
    r"| (?:state|province|prefecture|region|county|islands?|city|area)$"
    r"|(?<=\w\w) ?(?:특별시|광역시|제도|[주도시군현섬])$"
)
_PART_OF_A_PLACE = re.compile(
    r"^(?:the )?(?:(?:north|south)?[ -]?(?:east|west)?(?:ern)?|central|upstate|rural|greater)(?: of)? "
    r"| (?:[동서남북중]부|근처)$"
)
_KOREAN_ADDRESS = re.compile(r"([가-힣]+)(?: [가-힣]+[시군구읍면동])+")
_RIVAL_SHARE = 0.08  # a namesake with this share of the largest's weight is worth a question
_COUNTRYS_RIVAL_SHARE = 0.25
_WELL_KNOWN = 100_000  # a smaller town may share its name with an island or a word that the table lacks
# People name their city sooner than its region, and by its own name sooner than by another.
_WEIGHTS = {LocalityKind.REGION: 1 / 3, LocalityKind.COUNTY: 1 / 5}
_OTHER_NAMES_WEIGHT = 1 / 4
_LONGEST = 80


class Zones(NamedTuple):
    names: list[str]  # the likeliest first
    doubtful: bool = False  # even a single one should be confirmed

    @property
    def certain(self) -> str | None:
        """The zone, if it can be taken without asking."""
        return self.names[0] if len(self.names) == 1 and not self.doubtful else None


def is_zone(name: str) -> bool:
    return name in _zone_names() or _FIXED.fullmatch(name) is not None


def find_zones(text: str) -> Zones:
    phrase = " ".join(unicodedata.normalize("NFKC", text[:_LONGEST]).casefold().split()).rstrip(".!")
    phrase = _FILLER.sub("", re.sub(r" ?\(.*\)$", "", phrase))
    if offset := _OFFSET.fullmatch(phrase):
        sign, hours, minutes, half = offset.groups()
        name = f"UTC{'+' if sign == '+' else '-'}{int(hours):02}:{'30' if half else minutes or '00'}"
        return Zones([name] if is_zone(name) else [])
    if "/" in phrase:
        wanted = phrase.replace(" ", "_")
        return Zones([zone for zone in _zone_names() if zone.casefold() == wanted])
    return next((zones for zones in _readings(phrase) if zones.names), Zones([]))


def _readings(phrase: str) -> Iterator[Zones]:
    """The ways to read the text, from the most literal to the loosest."""
    if "," not in phrase:
        yield _named(phrase)
    yield _qualified(phrase)
    place, *around = (part.strip() for part in phrase.split(","))
    if around:
        yield _qualified(f"{place} {around[0]}")
        # A village that the table lacks still has its region's clock.
        yield _likely(_containers(around[0]))._replace(doubtful=bool(_places(place)))
        yield _named(place)._replace(doubtful=True)
    elif address := _KOREAN_ADDRESS.fullmatch(phrase):
        yield _named(address[1])
    elif (whole := _PART_OF_A_PLACE.sub("", phrase)) != phrase:
        yield (
            _likely(_places(whole), share=0) if _containers(whole) else _named(whole)._replace(doubtful=True)
        )


def _named(name: str) -> Zones:
    if listed := _listed_zones(name):
        return Zones(listed)
    if not places_named(name) and (listed := _listed_zones(_KIND_OF_PLACE.sub("", name))):
        return Zones(listed)
    return _likely(_places(name))


def _listed_zones(name: str) -> list[str]:
    return [
        zone for section in ("abbreviations", "areas") for zone in _listed(section).get(search_key(name), ())
    ]


def _places(name: str) -> list[Locality]:
    if country := _listed("countries").get(search_key(name)):
        return [place for place in places_named(country[0]) if place.kind is LocalityKind.COUNTRY]
    if places := places_named(name):
        return places
    places = places_named(_KIND_OF_PLACE.sub("", name))
    if re.search(r"state|province|주$", name):
        return [place for place in places if place.kind is LocalityKind.REGION] or places
    return places


def _containers(name: str) -> list[Locality]:
    return [place for place in _places(name) if place.kind in (LocalityKind.COUNTRY, LocalityKind.REGION)]


def _qualified(phrase: str) -> Zones:
    """A place with its region or country, after it as in "Paris Texas" or before it as in "캐나다 런던"."""
    words = phrase.replace(",", " ").split()
    for cut in range(len(words) - 1, 0, -1):
        left, right = " ".join(words[:cut]), " ".join(words[cut:])
        for name, around in ((left, right), (right, left)):
            if not (containers := _containers(around)):
                continue
            if listed := [zone for zone in _listed_zones(name) if zone in {c.zone for c in containers}]:
                return Zones(listed)
            if within := [place for place in _places(name) if any(map(place.lies_in, containers))]:
                # "CA" is California and Canada, and each has an Ontario.
                in_two = len({place.country for place in within}) > 1
                return Zones(_likely(within, _RIVAL_SHARE / 8 if in_two else _RIVAL_SHARE).names)
    return Zones([])


def _likely(places: Sequence[Locality], share: float = _RIVAL_SHARE) -> Zones:
    # A zone's own name counts only where no place has it: New York's zone would outweigh any namesake.
    places = [place for place in places if place.kind is not LocalityKind.CLOCK] or places
    if not places:
        return Zones([])
    countries = [place for place in places if place.kind is LocalityKind.COUNTRY and place.by_own_name]
    if countries:
        least = _COUNTRYS_RIVAL_SHARE * max(sum(map(_weight, countries)), _WELL_KNOWN)
        rivals = [place for place in places if place.kind is LocalityKind.REGION and _weight(place) >= least]
        zones = _by_weight(countries, share) + _by_weight(rivals, share)
    else:
        zones = _by_weight(places, share)
    best = max(countries or places, key=_weight)
    sure = (
        _weight(best) >= _WELL_KNOWN
        if best.kind in (LocalityKind.CITY, LocalityKind.COUNTY)
        else best.by_own_name
    )
    one_clock = len(set(map(_clock, zones))) == 1
    return Zones(zones[:1] if one_clock else list(dict.fromkeys(zones)), doubtful=not sure)


def _by_weight(places: Sequence[Locality], share: float) -> list[str]:
    """The places' zones, the likeliest first. Zones of one country that keep the same time count as one."""
    largest: dict[object, Locality] = {}
    for place in sorted(places, key=_weight, reverse=True):
        largest.setdefault((place.country, _clock(place.zone)), place)
    least = share * max(map(_weight, places), default=0)
    return [place.zone for place in largest.values() if _weight(place) >= least]


def _weight(place: Locality) -> float:
    return place.people * _WEIGHTS.get(place.kind, 1) * (1 if place.by_own_name else _OTHER_NAMES_WEIGHT)


@cache
def _clock(zone: str) -> tuple[timedelta | None, ...]:
    """A zone's offset on each day of the coming year."""
    today, rules = datetime.now(UTC).replace(hour=12), ZoneInfo(zone)
    return tuple((today + timedelta(days)).astimezone(rules).utcoffset() for days in range(365))


@cache
def _zone_names() -> frozenset[str]:
    return frozenset(available_timezones())


@cache
def _listed(section: str) -> dict[str, list[str]]:
    meanings = defaultdict(list)
    listing = tomllib.loads((files("syllabot.bot.phrases") / "zone_names.toml").read_text("utf-8"))
    for meaning, names in listing[section].items():
        for name in names.split(","):
            meanings[search_key(name)].append(meaning)
    return dict(meanings)
