"""The kinds of value that settings hold. Each error says what to write instead."""

import difflib
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, ClassVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from croniter import croniter
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    model_validator,
)

from seekcat.domain.clock import DAY, HOUR, MINUTE, MONTH, WEEK, YEAR
from seekcat.domain.text import one_line

_UNITS = {"second": 1.0, "minute": MINUTE, "hour": HOUR, "day": DAY, "week": WEEK, "month": MONTH, "year": YEAR}
_AMOUNT = re.compile(rf"(?i)(?<![\d.])(\d+(?:\.\d+)?)\s*({'|'.join(_UNITS)})s?\b")


def suggest(word: str, choices: Iterable[str]) -> str:
    known = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), known, n=1)
    return f'Did you mean "{known[close[0]]}"?' if close else f"Choose from: {', '.join(known.values())}."


class Section(BaseModel):
    """A mapping whose keys may come in any letter case, and may be left empty."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True, str_strip_whitespace=True)
    shorthand: ClassVar[str | None] = None
    """The key that a bare string stands for."""

    @model_validator(mode="before")
    @classmethod
    def _know_every_key(cls, given: Any) -> Any:
        if cls.shorthand and isinstance(given, str):
            return {cls.shorthand: given}
        if not isinstance(given, dict):
            raise ValueError(f'expected "key: value" lines. The keys are: {", ".join(cls.model_fields)}.')
        values = {re.sub("[- ]", "_", str(key).lower()): value for key, value in given.items()}
        for key in values.keys() - cls.model_fields.keys():
            raise ValueError(f'unknown key "{key}". {suggest(key, cls.model_fields)}')
        return {key: value for key, value in values.items() if value is not None}

    @cached_property
    def as_written(self) -> dict[str, Any]:
        """The values that are not defaults, as JSON would hold them."""
        return self.model_dump(mode="json", exclude_defaults=True)


def _duration(given: Any) -> float:
    text = str(given)
    amounts = _AMOUNT.findall(text)
    if not amounts or "-" in text or "," in text.replace(", ", ""):
        raise ValueError(f'"{given}" is not a length of time. Write it like "3 days" or "2 years 6 months".')
    return sum(float(amount) * _UNITS[unit.lower()] for amount, unit in amounts)


def web_address(given: str) -> str:
    """An address as people paste it: in quotes, with a trailing comma, or out of a page's source."""
    url = given.strip(" \t\n\"'<>,").replace("&amp;", "&")
    url = f"https:{url}" if url.startswith("//") else url
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f'"{url}" is not a web address. It must start with https:// or http://.')
    return url


def _choices(given: Any) -> list[str]:
    return [str(choice) for choice in (given if isinstance(given, list) else [given])]


def _cron(given: str) -> str:
    if len(given.split()) not in (1, 5) or not croniter.is_valid(given):
        raise ValueError(f'"{given}" is not a cron schedule. Every ten minutes is "*/10 * * * *".')
    return given


def _time_zone(given: str) -> str:
    try:
        return ZoneInfo(given).key
    except (KeyError, ValueError, OSError):
        close = difflib.get_close_matches(given.title(), available_timezones(), n=1, cutoff=0.4)
        example = close[0] if close else "America/Chicago"
        raise ValueError(f'"{given}" is not a time zone. Did you mean "{example}"?') from None


def _matching(pattern: str, advice: str) -> AfterValidator:
    def check(given: str) -> str:
        if not re.fullmatch(pattern, given):
            raise ValueError(advice)
        return given

    return AfterValidator(check)


def _css(given: str) -> str:
    import soupsieve  # Slow to import, and most settings hold no selector.

    try:
        soupsieve.compile(given)
    except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
        raise ValueError(f'"{given}" is not a CSS selector: {str(error).splitlines()[0]}.') from None
    return given


AnyCase = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)
Name = Annotated[str, StringConstraints(min_length=1, max_length=100), AfterValidator(one_line)]
Choices = Annotated[list[str], BeforeValidator(_choices)]
Duration = Annotated[float, BeforeValidator(_duration)]
WebAddress = Annotated[str, AfterValidator(web_address)]
Cron = Annotated[str, AfterValidator(_cron)]
TimeZone = Annotated[str, AfterValidator(_time_zone)]
Css = Annotated[str, AfterValidator(_css)]
ChatId = Annotated[str, _matching(r"-?\d+|@\w+", "expected a chat id such as 123456789. `seekcat init` finds yours.")]
MailAddress = Annotated[str, _matching(r"(?a)[\w.+'=-]+@[\w.-]+", "expected one address, such as home@example.org.")]
ModelName = Annotated[
    str,
    _matching(
        r"[a-z_]+:\S+",
        "expected provider:model, such as bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0.",
    ),
]
