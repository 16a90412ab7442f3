"""Reads times of day, quiet hours, weekdays and schedules."""

import re
from datetime import UTC, datetime, time
from typing import Annotated

from croniter import CroniterBadDateError, croniter
from pydantic import AfterValidator, BeforeValidator

from seekcat.domain import lazy_re
from seekcat.settings.values import OFF, choose, plain_text, plain_word, says

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_NAMED_TIMES = {"noon": "12pm", "12 noon": "12pm", "midday": "12pm", "midnight": "12am", "12 midnight": "12am"}
_TIME = lazy_re.compile(
    r"(?P<hour>\d{1,2})(?:[:.h]?(?P<minute>[0-5]\d)(?::00)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?|h|o'clock)?"
)
_BETWEEN_TIMES = lazy_re.compile(r" ?(?:-+|[~〜]| to | until | till | and ) ?")
# Nobody who thinks in am and pm writes 07:00, 0:30 or 22.
_ON_24_HOUR_CLOCK = lazy_re.compile(r"0|(1[3-9]|2\d)(\d\d)?(?!\d)|\d{4}$")
_FULL_TIME = lazy_re.compile(r"\d\d:\d\d(:00)?")
# The most that a step such as */10 can count, in each field of a schedule.
_CRON_FIELDS = (("minutes", 60), ("hours", 24), ("days", 31), ("months", 12), ("weekdays", 7))


def _read_time_of_day(given: object) -> time:
    """Read "18:30", "6.30 pm", "0700", "7" or "noon"."""
    text = plain_word(given)
    found = _TIME.fullmatch(_NAMED_TIMES.get(text, text))
    if found:
        hour = int(found["hour"])
        minute = int(found["minute"] or 0)
        if found["half"] == "a" and 1 <= hour <= 12:
            return time(hour % 12, minute)
        if found["half"] == "p" and 1 <= hour <= 12:
            return time(hour % 12 + 12, minute)
        if not found["half"] and (hour, minute) <= (24, 0):
            return time(hour % 24, minute)
    raise ValueError(f'"{given}" is not a time of day. Write it like "08:00" or "6:30 pm".')


def _read_span_of_day(given: object) -> tuple[time, time] | None:
    """Read "22:00-07:00", "10pm to 7am" or a list of the two times."""
    if says(given, OFF):
        return None
    if isinstance(given, list | tuple):
        given = "-".join(plain_text(end) for end in given)
    text = re.sub("^(from|between) ", "", plain_word(given))
    ends = _BETWEEN_TIMES.split(text)
    if len(ends) != 2:
        raise ValueError(f'"{given}" is not one span of the day. Write it like "22:00-07:00".')
    start = _read_time_of_day(ends[0])
    end = _read_time_of_day(ends[1])
    if start == end:
        raise ValueError(f'"{given}" ends when it starts. Write it like "22:00-07:00".')
    minutes = ((end.hour - start.hour) * 60 + end.minute - start.minute) % (24 * 60)
    if minutes > 12 * 60 and _may_lack_pm(ends):
        raise ValueError(f'"{given}" could be morning or evening. Write it like "22:00-07:00" or "10pm-7am".')
    return start, end


def _may_lack_pm(ends: list[str]) -> bool:
    """Tell whether a span may be on the 12-hour clock with an am or pm left out, as "10-7" and "9-11pm" are."""
    if all(_FULL_TIME.fullmatch(end) for end in ends) or any(_ON_24_HOUR_CLOCK.match(end) for end in ends):
        return False
    return not all(end in _NAMED_TIMES or end.endswith(("m", "m.")) for end in ends)


def _read_weekday(given: object) -> str:
    """Read a weekday, in full, shortened or in the plural."""
    word = plain_word(given).removesuffix(".").removesuffix("s")
    for weekday in WEEKDAYS:
        if len(word) >= 3 and weekday.startswith(word):
            return weekday
    return choose(given, WEEKDAYS)


def _read_cron(given: str) -> str:
    """Read a cron schedule that fires, and as often as it seems to say."""
    schedule = plain_text(given)
    fields = schedule.split()
    if len(fields) not in (1, 5) or not croniter.is_valid(schedule):
        raise ValueError(f'"{given}" is not a cron schedule. Every ten minutes is "*/10 * * * *".')
    for field, (unit, most) in zip(fields, _CRON_FIELDS, strict=False):
        for step in re.findall(r"/(\d+)", field):
            if int(step) > most:
                raise ValueError(
                    f'"{given}" does not run every {step} {unit}: cron counts {most} at most. '
                    'Every two hours is "0 */2 * * *".'
                )
    try:
        croniter(schedule, datetime.now(UTC)).get_next()
    except CroniterBadDateError:
        raise ValueError(
            f'"{given}" never runs, as there is no such date. The order is minute, hour, day, month, weekday: '
            'every ten minutes is "*/10 * * * *".'
        ) from None
    return schedule


TimeOfDay = Annotated[time, BeforeValidator(_read_time_of_day)]
SpanOfDay = Annotated[tuple[time, time] | None, BeforeValidator(_read_span_of_day)]
Weekday = Annotated[str, BeforeValidator(_read_weekday)]
Cron = Annotated[str, AfterValidator(_read_cron)]
