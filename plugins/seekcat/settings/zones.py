"""Reads a time zone as an IANA name, which is what Airflow needs."""

import difflib
import re
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator

from seekcat.domain import lazy_re
from seekcat.settings.values import fold, plain_text

_GENERAL_ADVICE = 'Write the region and city, like "America/Chicago" or "Europe/Berlin", or an offset like "UTC+8".'
_OFFSET = lazy_re.compile(r"(?i)\(?(?:etc/)?(?:utc|gmt)? ?(?P<sign>[-+]) ?(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?\)?")
_REGIONS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
# What people call a zone, where that is not the city in its name. A word may stand under several.
_OTHER_NAMES = {
    "America/New_York": "eastern, et, edt, boston, washington dc, philadelphia, atlanta, miami, nyc",
    "America/Chicago": "central, ct, cst, cdt, austin, dallas, houston, san antonio, minneapolis, texas",
    "America/Denver": "mountain, mt, mdt, salt lake city, colorado",
    "America/Los_Angeles": "pacific, pt, pst, pdt, san francisco, san diego, seattle, las vegas, la, california",
    "America/Anchorage": "alaska, akst, akdt",
    "America/Toronto": "ottawa",
    "America/St_Johns": "-3:30, -2:30, newfoundland",
    "Pacific/Honolulu": "hawaii",
    "Pacific/Marquesas": "-9:30",
    "Europe/London": "bst, uk, england, manchester, edinburgh",
    "Europe/Berlin": "cest, germany, munich, hamburg, frankfurt",
    "Europe/Madrid": "spain, barcelona",
    "Europe/Paris": "france",
    "Europe/Rome": "italy, milan",
    "Asia/Tehran": "+3:30",
    "Asia/Kabul": "+4:30",
    "Asia/Kolkata": "+5:30, ist, india, delhi, new delhi, mumbai, bangalore, bengaluru, chennai",
    "Asia/Kathmandu": "+5:45",
    "Asia/Yangon": "+6:30",
    "Asia/Shanghai": "cst, china, beijing, peking, shenzhen, guangzhou, chengdu, hangzhou, 北京, 上海",
    "Asia/Tokyo": "jst, osaka",
    "Asia/Seoul": "kst",
    "Australia/Eucla": "+8:45",
    "Australia/Darwin": "+9:30, acst",
    "Australia/Adelaide": "+9:30, +10:30, acst, acdt",
    "Australia/Sydney": "aest, aedt",
    "Pacific/Auckland": "nzst, nzdt, wellington, new zealand",
    "Pacific/Chatham": "+12:45",
}


def _read_time_zone(given: str) -> str:
    """Read a zone's name in any letter case, or an offset in whole hours. A guess is only ever advised."""
    text = plain_text(given)
    zone = _zone_named(text) or _zone_at_offset(text)
    if zone:
        return zone
    guesses = " or ".join(f'"{guess}"' for guess in guess_zones(text))
    if guesses:
        raise ValueError(f'"{given}" is not a time zone. Did you mean {guesses}?')
    raise ValueError(f'"{given}" is not a time zone. {_GENERAL_ADVICE}')


def _zone_named(text: str) -> str | None:
    try:
        return ZoneInfo(text).key
    except (KeyError, ValueError, OSError):
        return _zones_by_folded_name().get(fold(text))


def _zone_at_offset(text: str) -> str | None:
    offset = _OFFSET.fullmatch(text)
    if not offset or int(offset["minutes"] or 0):
        return None
    hours_ahead = int(offset["sign"] + offset["hours"])
    if hours_ahead == 0:
        return "UTC"
    return _zone_named(f"Etc/GMT{-hours_ahead:+}")  # IANA's signs are the reverse of everybody else's.


def guess_zones(text: str) -> list[str]:
    """List the zones that a city, an abbreviation, a misspelt name or an offset with minutes may stand for."""
    offset = _OFFSET.fullmatch(text)
    if offset:
        return _zones_also_called(f"{offset['sign']}{int(offset['hours'])}:{offset['minutes']}")
    place = re.sub(r"( standard| daylight)? time$", "", fold(text).rpartition("/")[2].strip())
    known = _zones_also_called(place)
    if known:
        return known
    by_city = {}
    for name, zone in _zones_by_folded_name().items():
        if zone.startswith(_REGIONS):
            by_city[name.rpartition("/")[2]] = zone
    # Any looser, and a city that has no zone of its own gets one on another continent.
    return [by_city[city] for city in difflib.get_close_matches(place, by_city, n=1, cutoff=0.85)]


def _zones_also_called(name: str) -> list[str]:
    return [zone for zone, names in _OTHER_NAMES.items() if name in names.split(", ")]


@cache
def _zones_by_folded_name() -> dict[str, str]:
    return {fold(zone): zone for zone in sorted(available_timezones())}


TimeZone = Annotated[str, AfterValidator(_read_time_zone)]
