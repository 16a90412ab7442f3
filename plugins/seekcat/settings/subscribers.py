"""Who is told, and when."""

import re
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from seekcat.domain.filters import Filter
from seekcat.settings.values import AnyCase, ChatId, MailAddress, Name, Section, TimeZone
from seekcat.settings.wants import OneOrMore, Wants

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


def _time_of_day(given: Any) -> time:
    if isinstance(given, int):  # YAML reads 18:30 as a number of minutes.
        given = f"{given // 60}:{given % 60:02}" if given >= 60 else f"{given}:00"
    found = re.fullmatch(r"(?i)(\d{1,2})(?:[:.]([0-5]\d))? *([ap]m)?", str(given).strip())
    if not found or int(found[1]) > (12 if found[3] else 24):
        raise ValueError(f'"{given}" is not a time of day. Write it like "08:00".')
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "pm") if found[3] else int(found[1]) % 24
    return time(hour, int(found[2] or 0))


def _span_of_day(given: Any) -> tuple[time, time]:
    ends = re.split(r"[-\u2013]| to ", str(given))
    if len(ends) != 2 or _time_of_day(ends[0]) == _time_of_day(ends[1]):
        raise ValueError(f'"{given}" is not a span of the day. Write it like "22:00-07:00".')
    return _time_of_day(ends[0]), _time_of_day(ends[1])


def _variable_name(given: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", given):
        raise ValueError("an Apprise address is a secret. Put it in .env, and give the variable's name: NTFY_HOME.")
    return given


class Subscriber(Section):
    name: Name
    telegram: ChatId | None = None
    telegram_topic: int | None = Field(None, ge=1)
    email: MailAddress | None = None
    apprise: OneOrMore[Annotated[str, AfterValidator(_variable_name)]] = ()
    log: bool = False
    operator: bool = False
    language: Name = "en"
    wants: OneOrMore[Wants] = ()
    """Alternatives, of which one will do."""
    wishes: str = Field("", max_length=1_000)
    timezone: TimeZone | None = None
    quiet_hours: Annotated[tuple[time, time], BeforeValidator(_span_of_day)] | None = None
    digest: Annotated[Literal["daily", "weekly"] | None, AnyCase] = None
    digest_at: Annotated[time, BeforeValidator(_time_of_day)] = time(8)
    digest_day: Annotated[Weekday, AnyCase] = "monday"

    @model_validator(mode="after")
    def _be_reachable(self) -> Self:
        if not self.addresses:
            raise ValueError(f'{self.name} cannot be reached. Add "telegram: CHAT_ID" or "email: ADDRESS".')
        return self

    @cached_property
    def filters(self) -> tuple[Filter, ...]:
        return tuple(wants.filter for wants in self.wants) or (Filter(),)

    @property
    def addresses(self) -> dict[str, str]:
        """By channel. Each Apprise address is a channel of its own."""
        # Topic 1 is General, which Telegram wants left out.
        topic = f"/{self.telegram_topic}" if self.telegram_topic not in (None, 1) else ""
        given = {"telegram": self.telegram and self.telegram + topic, "email": self.email}
        given |= {f"apprise:{name}": name for name in self.apprise} | {"log": self.name if self.log else None}
        return {channel: address for channel, address in given.items() if address}

    def is_quiet(self, local: datetime) -> bool:
        if not self.quiet_hours:
            return False
        (start, end), now = self.quiet_hours, local.time()
        return start <= now < end if start < end else not end <= now < start

    def digest_time(self, local: datetime) -> datetime:
        """When the latest digest fell due, by the wall clock."""
        day = local.date() - timedelta(days=local.time() < self.digest_at)
        if self.digest == "weekly":
            day -= timedelta(days=(day.weekday() - get_args(Weekday).index(self.digest_day)) % 7)
        return datetime.combine(day, self.digest_at, local.tzinfo)
