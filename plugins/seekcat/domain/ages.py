"""Reads ages and dates, however a shelter spells them."""

import calendar
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from math import inf
from typing import NamedTuple

from seekcat.domain import lazy_re, wordlists
from seekcat.domain.animals import Animal
from seekcat.domain.clock import MONTH, YEAR
from seekcat.domain.wordlists import any_of


class AgeRange(NamedTuple):
    """The least and the most that an age can be, in seconds."""

    least: float
    most: float


_MAX_WORDING = 200
_NUMBER = r"\d{1,3}(?:[.,]\d{1,3})?"
# One group for each unit, in the order of AGE_UNITS.
_UNIT = "|".join(f"({any_of(*words)})" for words in wordlists.AGE_UNITS.values())
_AMOUNT = lazy_re.compile(
    rf"(?<![\d.])(?:({_NUMBER}) ?(?:[-\u2013~〜]|to|bis|à|\ba|tot|do) ?)?(-?{_NUMBER})\+?[ -]?(?:{_UNIT})(?![a-z])"
)
_UNDER = lazy_re.compile(
    r"\b(under|less than|up to|unter|moins d|menos? d|hasta|até\b|fino a|(minder|jonger) dan|onder|poniżej|mniej)"
    "|<|未満|以下"
)
_OVER = lazy_re.compile(
    r"\b(over|more than|older|über|plus d|(más|mais|più) d|oltre|(meer|ouder) dan|ponad|powyżej)|>|\+|以上"
)
# Shelters draw these lines in different places, so the ranges overlap.
_GROUP_RANGES = {
    "baby": AgeRange(0, YEAR - 1),
    "young": AgeRange(0, 3 * YEAR),
    "young adult": AgeRange(6 * MONTH, 4 * YEAR),
    "adult": AgeRange(YEAR, inf),
    "senior": AgeRange(7 * YEAR, inf),
}
_HALF = lazy_re.compile(r"(?<![\d/])(?:(\d+) +)?1/2(?![\d/])")
_SHORT_YEAR = lazy_re.compile(r"(?<![\d./])(\d\d?/\d\d?/|\d\d\.\d\d\.)([0-3]\d)(?![\d./])")
# Japanese offices count the years of an era. These are the years before each one's first.
_ERAS = {"令和": 2018, "平成": 1988}
_YEAR_OF_ERA = lazy_re.compile(rf"({'|'.join(_ERAS)})(\d\d?)")
_AND_A_HALF = lazy_re.compile(r"(?<=\d) (?:and a half|וחצי)")
_NUMBER_WORD = lazy_re.compile(rf"\b(?:{any_of(*wordlists.NUMBERS)})\b")
_MONTHS = (
    *("jan|jän", "feb|fév", "mar|mär", "apr|avr", "may|mai", "jun|juin"),
    *("jul|juil", "aug|aoû", "sep", "oct|okt", "nov", "dec|dez|déc"),
)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_UNIX_EPOCH = date(1970, 1, 1)
_EARLIEST_INTAKE = "1990-01-01"
_SLASHED_DATE = lazy_re.compile(r"(?<!\d)(\d\d?)/(\d\d?)/(\d{4})")
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[^\W\d]{{0,7}}\.?"
_DATES = [
    lazy_re.compile(rf"(?<!\d){pattern}")
    for pattern in (
        rf"{_YEAR}[-/.年](?P<month>\d\d?)(?!\d)(?:[-/.月](?P<day>\d\d?))?",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
        rf"(?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?:(?P<day>\d\d?)(?:\.|st|nd|rd|th|er)?[ -]?)?{_MONTH_NAME}[ -]{_YEAR}",
        rf"{_MONTH_NAME} (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
        _YEAR,
    )
]


def age_range(animal: Animal, now: float) -> AgeRange | None:
    """Returns how old an animal can be, if the shelter says. "2 years" lasts until the third birthday."""
    wording = _normalised(animal.age)
    if not animal.birthday:
        in_numbers = _range_of_amounts(wording)
        if in_numbers:
            return in_numbers
    days = _possible_days(animal.birthday or wording)
    if days:
        return AgeRange(_age_at(now, born=max(days)), _age_at(now, born=min(days)))
    return _range_of_groups(wording)


def birthday(wording: str | None) -> str | None:
    """Returns a date as YYYY-MM-DD, if the wording can mean only one day. 01/02/2024 can mean two."""
    if not wording:
        return None
    counted = _counted_day(wording)
    if counted:
        return counted.isoformat()
    days = _possible_days(_normalised(wording))
    if len(days) != 1:
        return None
    return min(days).isoformat()


def intake_date(wording: str | None) -> str | None:
    """Returns the day of an animal's arrival as YYYY-MM-DD. A database's stand-in, such as 1900-01-01, is none."""
    day = birthday(wording)
    return day if day and day >= _EARLIEST_INTAKE else None


def month_first(wording: str) -> str:
    """Rewrites a date that is known to be American, such as 1/2/2024, so that it can mean only one day."""
    return _SLASHED_DATE.sub(r"\3-\1-\2", wording)


@lru_cache(maxsize=1_024)
def _normalised(wording: str | None) -> str:
    """Returns a wording in lower case and plain digits, with "1 1/2" as 1.5."""
    text = (wording or "")[:_MAX_WORDING].replace("½", " 1/2")
    text = unicodedata.normalize("NFKC", text).lower()
    text = _NUMBER_WORD.sub(lambda word: str(wordlists.NUMBERS.index(word[0]) + 1), text)
    text = _SHORT_YEAR.sub(r"\g<1>20\2", text)
    text = _YEAR_OF_ERA.sub(lambda year: str(_ERAS[year[1]] + int(year[2])), text)
    text = _AND_A_HALF.sub(" 1/2", text)
    for word, amount in wordlists.AGES_IN_ONE_WORD.items():
        text = re.sub(rf"{word}\b", f" {amount}", text)
    return _HALF.sub(lambda half: f"{half[1] or 0}.5", text).replace("\u05d5-", "")  # Hebrew's "and".


def _age_at(now: float, born: date) -> float:
    return max(now - calendar.timegm(born.timetuple()), 0)


@lru_cache(maxsize=1_024)
def _range_of_amounts(wording: str) -> AgeRange | None:
    """Reads ages in numbers, such as "1 year 2 months", "6 - 8 years" and "under 1 year"."""
    ranges: list[AgeRange] = []
    previous_unit = low = high = 0.0
    for start, end, *unit_words in _AMOUNT.findall(wording):
        unit = next(unit for unit, word in zip(wordlists.AGE_UNITS, unit_words, strict=True) if word)
        if unit < previous_unit:  # It adds to the amount before. "11 YEARS -1 MONTHS" is real.
            ranges.pop()
            low += _number(start or end) * unit
            high += _number(end) * unit
        else:  # Here a minus is only a dash.
            low = abs(_number(start or end) * unit)
            high = abs(_number(end) * unit)
        ranges.append(AgeRange(low, high + unit - 1))
        previous_unit = unit
    age = _covering(ranges)
    if age and _UNDER.search(wording):
        return AgeRange(0, age.least - 1)
    if age and _OVER.search(wording):
        return AgeRange(age.least, inf)
    return age


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _range_of_groups(wording: str) -> AgeRange | None:
    """Reads ages in words, such as "Kitten" and "Senior"."""
    ranges = []
    for group, words in wordlists.AGE_GROUPS.items():
        wording, found = re.subn(any_of(*words), " ", wording)
        if found:
            ranges.append(_GROUP_RANGES[group])
    return _covering(ranges)


def _covering(ranges: list[AgeRange]) -> AgeRange | None:
    """Returns the one range that holds all of these, as for a pair with two ages."""
    if not ranges:
        return None
    return AgeRange(max(min(ranges).least, 0), max(age.most for age in ranges))


def _counted_day(wording: str) -> date | None:
    """Reads a spreadsheet's count of days, and Unix time in seconds or milliseconds, by the number of digits."""
    if not wording.isdecimal():
        return None
    if len(wording) == 5:
        return _SPREADSHEET_EPOCH + timedelta(days=int(wording))
    if len(wording) in (9, 10):
        return _UNIX_EPOCH + timedelta(seconds=int(wording))
    if len(wording) in (12, 13):
        return _UNIX_EPOCH + timedelta(milliseconds=int(wording))
    return None


@lru_cache(maxsize=1_024)
def _possible_days(wording: str) -> frozenset[date]:
    """Returns the first and the last day of everything that the dates in a wording can mean."""
    days: set[date] = set()
    for pattern in _DATES:
        for found in pattern.finditer(wording):
            for month, day in _months_and_days(found.groupdict()):
                with suppress(ValueError):  # No such day.
                    days.add(date(int(found["year"]), month, day))
        wording = pattern.sub(" ", wording)
    return frozenset(days)


def _months_and_days(parts: dict[str, str]) -> Iterator[tuple[int, int]]:
    if "either" in parts:
        yield int(parts["either"]), int(parts["other"])
        yield int(parts["other"]), int(parts["either"])
    elif parts.get("day"):
        yield _month_number(parts["month"]), int(parts["day"])
    elif parts.get("month"):
        for first_or_last_day in (1, 28, 29, 30, 31):
            yield _month_number(parts["month"]), first_or_last_day
    else:
        yield 1, 1
        yield 12, 31


def _month_number(month: str) -> int:
    for number, names in enumerate(_MONTHS, 1):
        if month in names.split("|"):
            return number
    return int(month)
