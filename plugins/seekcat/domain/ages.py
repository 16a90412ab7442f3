"""Reads ages and dates of birth, however a shelter spells them."""

import calendar
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from math import inf

from seekcat.domain.animals import Animal
from seekcat.domain.clock import DAY, MONTH, WEEK, YEAR

Span = tuple[float, float]

_UNITS = {
    YEAR: "years?|yrs?|y/?o|y|jahren?|jahr|ans?|歳|才",
    MONTH: "months?|mths?|mos?|m|monaten?|monat|mois|[ヶケかカヵ]月",
    WEEK: "weeks?|wks?|w|wochen?|semaines?|週",
    DAY: "days?|d|tagen?|tag|jours?",
}
_NUMBER = r"\d{1,3}(?:[.,]\d{1,3})?"
_AMOUNT = re.compile(
    rf"(?<![\d.])(?:({_NUMBER}) ?(?:[-\u2013~〜]|to|bis|à) ?)?(-?{_NUMBER})\+?[ -]?"
    rf"(?:{'|'.join(f'({spellings})' for spellings in _UNITS.values())})(?![a-z])"
)
_UNDER = re.compile(r"\b(under|less than|up to|unter|moins d)|<|未満")
_OVER = re.compile(r"\b(over|more than|older|über|plus d)|>|\+|以上")
# Shelters draw these lines in different places, so the spans overlap.
_GROUPS = {
    r"young adult": (6 * MONTH, 4 * YEAR),
    r"kitten|puppy|baby|kätzchen|welpe|chaton|chiot|bébé|子猫|仔猫|子犬": (0.0, YEAR - 1),
    r"young(?! adult)|junior|juvenile|\bjung|jeune": (0.0, 3 * YEAR),
    r"(?<!young )adult|erwachsen|成猫|成犬": (YEAR, inf),
    r"s[eé]nior|geriatric|シニア|老猫": (7 * YEAR, inf),
}
_MONTHS = (
    *("jan|jän", "feb|fév", "mar|mär", "apr|avr", "may|mai", "jun|juin"),
    *("jul|juil", "aug|aoû", "sep", "oct|okt", "nov", "dec|dez|déc"),
)
# By number of digits: a spreadsheet's days, and Unix time in seconds or milliseconds.
_COUNTED = {5: (date(1899, 12, 30), DAY)} | {n: (date(1970, 1, 1), 1 if n < 12 else 0.001) for n in (9, 10, 12, 13)}
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_NAMED = rf"(?P<month>{'|'.join(_MONTHS)})[^\W\d]{{0,7}}\.?"
_DATES = [
    re.compile(rf"(?<!\d){pattern}")
    for pattern in (
        rf"{_YEAR}[-/.年](?P<month>\d\d?)(?!\d)(?:[-/.月](?P<day>\d\d?))?",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
        rf"(?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?:(?P<day>\d\d?)(?:\.|st|nd|rd|th|er)?[ -]?)?{_NAMED}[ -]{_YEAR}",
        rf"{_NAMED} (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
        _YEAR,
    )
]


def age_range(animal: Animal, now: float) -> Span | None:
    """The least and the most that the animal's age can be, in seconds. "2 years" lasts until the third birthday."""
    wording = _plain(animal.age)
    if not animal.birthday and (stated := _stated(wording)):
        return stated
    if days := _days(animal.birthday or wording):
        first, last = (calendar.timegm(day.timetuple()) for day in (min(days), max(days)))
        return max(now - last, 0), max(now - first, 0)
    spans = [span for spellings, span in _GROUPS.items() if re.search(spellings, wording)]
    return (min(least for least, _ in spans), max(most for _, most in spans)) if spans else None


def birthday(wording: str | None) -> str | None:
    """As YYYY-MM-DD, if the wording can mean only one day. 01/02/2024 can mean two."""
    if wording and (unit := _COUNTED.get(len(wording))) and wording.isdecimal():
        return (unit[0] + timedelta(seconds=int(wording) * unit[1])).isoformat()
    days = _days(_plain(wording))
    return days.pop().isoformat() if len(days) == 1 else None


def _plain(wording: str | None) -> str:
    text = unicodedata.normalize("NFKC", (wording or "")[:200].replace("½", " 1/2")).lower()
    return re.sub(r"(?<![\d/])(?:(\d+) +)?1/2(?![\d/])", lambda half: f"{half[1] or 0}.5", text)


def _stated(wording: str) -> Span | None:
    spans: list[Span] = []
    previous = least = most = 0.0
    for start, amount, *units in _AMOUNT.findall(wording):
        unit = next(unit for unit, spelt in zip(_UNITS, units, strict=True) if spelt)
        low, high = (float(number.replace(",", ".")) * unit for number in (start or amount, amount))
        # "11 YEARS -1 MONTHS" is real, but elsewhere a minus is only a dash.
        if unit < previous:
            least, most = least + low, most + high
            spans.pop()
        else:
            least, most = abs(low), abs(high)
        spans.append((least, most + unit - 1))
        previous = unit
    if not spans:
        return None
    least, most = max(min(spans)[0], 0), max(most for _, most in spans)
    if _UNDER.search(wording):
        return 0, least - 1
    return least, inf if _OVER.search(wording) else most


def _days(wording: str) -> set[date]:
    """The first and last day of everything that the wording can mean."""
    days: set[date] = set()
    for pattern in _DATES:
        for found in pattern.finditer(wording):
            days.update(_readings(found.groupdict()))
        wording = pattern.sub(" ", wording)
    return days


def _readings(parts: dict[str, str]) -> Iterator[date]:
    year, month, day = int(parts["year"]), parts.get("month"), parts.get("day")
    if "either" in parts:
        pairs = [(int(parts["either"]), int(parts["other"])), (int(parts["other"]), int(parts["either"]))]
    elif month:
        number = next((n for n, names in enumerate(_MONTHS, 1) if month in names.split("|")), 0) or int(month)
        pairs = [(number, int(day))] if day else [(number, first_or_last) for first_or_last in (1, 28, 29, 30, 31)]
    else:
        pairs = [(1, 1), (12, 31)]
    for pair in pairs:
        with suppress(ValueError):
            yield date(year, *pair)
