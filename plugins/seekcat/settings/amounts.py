"""Reads numbers, lengths of time and ages."""

import math
import re
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, PlainSerializer

from seekcat.domain import lazy_re
from seekcat.domain.clock import DAY, HOUR, MINUTE, MONTH, WEEK, YEAR
from seekcat.settings.values import ANY, OFF, plain_word

_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], MINUTE),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], HOUR),
    **dict.fromkeys(["d", "day", "days"], DAY),
    **dict.fromkeys(["w", "wk", "wks", "week", "weeks"], WEEK),
    **dict.fromkeys(["mo", "mos", "mon", "mth", "mths", "month", "months"], MONTH),
    **dict.fromkeys(["y", "yr", "yrs", "year", "years"], YEAR),
}
# Anywhere but in an age, "m" could be minutes.
_AGE_UNITS = _UNITS | {"m": MONTH, "yo": YEAR}
_LONGEST = 1_000 * YEAR
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
_DIGITS_BY_WORD = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())} | {"a": "1", "an": "1"}

_DECIMAL = lazy_re.compile(r"[-+]?(\d+(_\d+)*([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?")
_IN_THOUSANDS = lazy_re.compile(r"[1-9]\d{0,2}([, ']\d{3})+")
_THOUSANDS_OR_DECIMALS = lazy_re.compile(r"[1-9]\d{0,2}(,\d{3}|\.\d00)")
_FRACTION = lazy_re.compile(r"(?:(?P<whole>\d+) )?(?P<above>\d+)/(?P<below>[1-9]\d*)")
_AMOUNT_AND_UNIT = lazy_re.compile(
    r"(?P<amount>(?:\d+ )?\d+/\d+|\d*[.,]?\d+)[ -]?(?P<unit>[a-z]+)\.?"
    r"(?P<and_a_half> and 1/2$)?(?:,? and |, | ?[&+] ?| )?"
)
_RANGE = lazy_re.compile(r"\d[a-z ]*(-| to | or |~) ?\d|^between ")

_BELOW = lazy_re.compile(r"^(under|below|less than|younger than|<(?!=)) ?")
_AT_MOST = lazy_re.compile(
    r"^(up to|at most|max(imum|\.)?|no (more|older) than|<=|≤) ?| (or|and) (less|younger|under)$"
)
_AT_LEAST = lazy_re.compile(
    r"^(over|above|more than|older than|at least|from|min(imum|\.)?|>=?|≥) ?| (or|and) (more|older|over|up)$"
    r"|\+$|(?<=\d)\+(?= ?[a-z])"
)


def _read_number(given: object) -> float:
    """Read a number, with a decimal point or a decimal comma."""
    text = plain_word(given)
    if not _DECIMAL.fullmatch(text) or not math.isfinite(float(text.replace(",", "."))):
        raise ValueError("this should be a valid number. Write it like 20 or 0.5.")
    if "," in text:
        _refuse_doubtful_separator(text)
    return float(text.replace(",", "."))


def _refuse_doubtful_separator(text: str) -> None:
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        whole = re.sub("[.,]", "", text)
        decimal = float(text.replace(",", "."))
        raise ValueError(f'"{text}" can be read in two ways. Write {whole} or {decimal:g}.')


def _read_count(given: object) -> int:
    """Read a whole number, whose thousands may be set apart."""
    text = plain_word(given)
    if _IN_THOUSANDS.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    _refuse_doubtful_separator(text)
    if not _DECIMAL.fullmatch(text) or not _read_number(text).is_integer():
        raise ValueError(f'"{given}" is not a whole number. Write it in digits, like 250 or 200000.')
    return int(_read_number(text))


def _read_dollars(given: object) -> float:
    return _read_number(plain_word(given).strip("$ "))


def _read_seconds(given: object) -> float:
    """Read a number of seconds, or a length of time with its unit."""
    seconds = _add_up(_in_digits(given), _UNITS)
    if seconds is None:
        return _read_number(given)
    return seconds


def _read_duration(given: object) -> float:
    """Read a length of time, in seconds."""
    seconds = _add_up(_in_digits(given), _UNITS)
    if seconds is None:
        raise ValueError(f'"{given}" is not a length of time. Write it like "3 days" or "2 years 6 months".')
    return seconds


def _read_min_age(given: object) -> float:
    text = _in_digits(given)
    if _is_no_limit(given):
        return 0
    if _BELOW.search(text) or _AT_MOST.search(text):
        raise ValueError(f'"{given}" is an upper limit. Put it under max_age.')
    return _read_age(_AT_LEAST.sub("", text), given)


def _read_max_age(given: object) -> float:
    text = _in_digits(given)
    if _is_no_limit(given):
        return math.inf
    if _AT_LEAST.search(text):
        raise ValueError(f'"{given}" is a lower limit. Put it under min_age.')
    if _BELOW.search(text):
        age = _read_age(_BELOW.sub("", text), given) - 1  # A cat of 2 years is not "under 2 years".
    else:
        age = _read_age(_AT_MOST.sub("", text), given)
    if age <= 0:
        raise ValueError(f'"{given}" would match no cat. Write an age such as "6 months", or leave max_age out.')
    return age


def _is_no_limit(given: object) -> bool:
    word = plain_word(given)
    return not word or word in ANY or word in OFF


def _read_age(text: str, given: object) -> float:
    seconds = _add_up(re.sub(r"[ -](old|of age)$", "", text), _AGE_UNITS)
    if seconds is not None:
        return seconds
    if _RANGE.search(text):
        raise ValueError(f'"{given}" is a range. Give its ends apart, like "min_age: 6 months" and "max_age: 2 years".')
    if text.isdecimal():
        raise ValueError(f'"{given}" has no unit. Write "{text} years" or "{text} months".')
    raise ValueError(f'"{given}" is not an age. Write it like "10 weeks", "6 months" or "2 years 6 months".')


def _in_digits(given: object) -> str:
    """Respell the numbers in a text: "1½" and "one and a half" both become "1 1/2"."""
    if not isinstance(given, str):
        return plain_word(given)
    return _text_in_digits(given)


@lru_cache(maxsize=256)
def _text_in_digits(given: str) -> str:
    spaced = re.sub("([¼-¾⅐-⅞])", r" \1", given)  # Or else 1½ would become 11/2.
    text = plain_word(spaced).replace("\u2044", "/")
    text = re.sub(r"\b(a )?half( an?\b)?", "1/2", text)
    text = re.sub(r"[a-z]+", lambda word: _DIGITS_BY_WORD.get(word[0], word[0]), text)
    return re.sub(r"(?<=\d) and 1/2", " 1/2", text)


def _add_up(text: str, units: dict[str, float]) -> float | None:
    """Add up a text made wholly of amounts with their units, the largest unit first. Any other text gives None."""
    if text == "0":
        return 0.0
    seconds = 0.0
    last_unit = math.inf
    position = 0
    while part := _AMOUNT_AND_UNIT.match(text, position):
        unit = units.get(part["unit"])
        amount = _amount(part["amount"])
        if unit is None or amount is None or unit >= last_unit:
            return None
        if part["and_a_half"]:
            amount += 0.5
        seconds += amount * unit
        last_unit = unit
        position = part.end()
    if position == 0 or position < len(text) or not seconds <= _LONGEST:
        return None
    return seconds


def _amount(text: str) -> float | None:
    """Read "2", "1,5" or "1 1/2". The likes of "11/2" and "6/12" are more likely a slip or a range."""
    if "/" not in text:
        _refuse_doubtful_separator(text)
        return float(text.replace(",", "."))
    fraction = _FRACTION.fullmatch(text)
    if not fraction or not float(fraction["above"]) < float(fraction["below"]) <= 4:
        return None
    return float(fraction["whole"] or 0) + float(fraction["above"]) / float(fraction["below"])


class Span(NamedTuple):
    number: int
    unit: str


def in_whole_units(seconds: float) -> Span:
    """Give a length of time in the largest unit that holds it exactly."""
    for unit in ("year", "month", "week", "day", "hour"):
        if round(seconds) % _UNITS[unit] == 0:
            return Span(int(round(seconds) // _UNITS[unit]), unit)
    return Span(round(seconds), "second")


def is_exclusive(max_age: float) -> bool:
    """Tell "under 2 years", which is kept as a second less, from "2 years"."""
    return in_whole_units(max_age + 1).unit != "second"


def _write_min_age(age: float) -> str:
    if not age:
        return "any"
    number, unit = in_whole_units(age)
    return f"1 {unit}" if number == 1 else f"{number} {unit}s"


def _write_max_age(age: float) -> str:
    if age == math.inf:
        return "any"
    if is_exclusive(age):
        return f"under {_write_min_age(age + 1)}"
    return _write_min_age(age)


Count = Annotated[int, BeforeValidator(_read_count)]
Dollars = Annotated[float, BeforeValidator(_read_dollars)]
Seconds = Annotated[float, BeforeValidator(_read_seconds)]
Duration = Annotated[float, BeforeValidator(_read_duration)]
MinAge = Annotated[float, BeforeValidator(_read_min_age), PlainSerializer(_write_min_age)]
MaxAge = Annotated[float, BeforeValidator(_read_max_age), PlainSerializer(_write_max_age)]
