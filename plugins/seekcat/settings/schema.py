"""Every setting, with its default. docs/settings.md explains them."""

from collections import Counter
from datetime import datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from seekcat.domain.clock import DAY
from seekcat.errors import SettingsError
from seekcat.settings.shelters import Shelter
from seekcat.settings.subscribers import Subscriber
from seekcat.settings.values import AnyCase, Cron, Duration, ModelName, Section, TimeZone, WebAddress, suggest


class Price(Section):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ModelChoice(Section):
    shorthand = "name"
    name: ModelName
    region: str | None = None
    base_url: WebAddress | None = None
    api_key_env: str | None = None
    price: Price | None = None
    options: dict[str, Any] = Field(default_factory=dict)


class Model(ModelChoice):
    fallbacks: list[ModelChoice] = Field(default_factory=list)
    deadline: float = Field(30, gt=0, le=900)
    daily_tokens: int = Field(200_000, ge=0)


class Fetch(Section):
    host_delay: float = Field(1, ge=0, le=600)
    timeout: float = Field(20, gt=0, le=300)
    shard_size: int = Field(250, ge=1)


class AssistantSettings(Section):
    pages: list[WebAddress] = Field(default_factory=list)
    embeddings: str = "local"
    daily_tokens_per_person: int = Field(50_000, ge=0)
    deadline: float = Field(60, gt=0, le=900)


class Settings(Section):
    shelters: list[Shelter] = Field(min_length=1)
    subscribers: list[Subscriber] | None = None
    schedule: Cron = "*/10 * * * *"
    timezone: TimeZone = "UTC"
    model: Model | None = None
    first_run: Annotated[Literal["summary", "all"], AnyCase] = "summary"
    heartbeat: Annotated[Literal["daily", "every_run", "never"], AnyCase] = "daily"
    back_after: Duration = 3 * DAY
    keep_pages: Duration = 30 * DAY
    fetch: Fetch = Fetch()
    bot: bool = False
    assistant: AssistantSettings = AssistantSettings()

    @field_validator("shelters")
    @classmethod
    def _list_each_address_once(cls, shelters: list[Shelter]) -> list[Shelter]:
        seen: dict[str, int] = {}
        for number, shelter in enumerate(shelters, 1):
            if (first := seen.setdefault(shelter.key, number)) != number:
                raise ValueError(f"entries {first} and {number} have the same address. Remove one.")
        return shelters

    @field_validator("subscribers")
    @classmethod
    def _name_each_once(cls, subscribers: list[Subscriber]) -> list[Subscriber]:
        for name, times in Counter(subscriber.name for subscriber in subscribers).items():
            if times > 1:
                raise ValueError(f'{times} subscribers are called "{name}". Give each their own name.')
        return subscribers

    @model_validator(mode="after")
    def _want_only_known_shelters(self) -> Self:
        labels = {shelter.label.casefold(): shelter.label for shelter in self.shelters}
        for number, subscriber in enumerate(self.subscribers or (), 1):
            for name in (
                name for wants in subscriber.wants for name in wants.shelters if name.casefold() not in labels
            ):
                advice = suggest(name, labels.values())
                raise ValueError(f'subscribers[{number}].wants.shelters: no shelter is called "{name}". {advice}')
        return self

    def shelters_called(self, names: list[str]) -> list[Shelter]:
        labels = {shelter.label.casefold(): shelter.label for shelter in self.shelters}
        for name in names:
            if name.casefold() not in labels:
                raise SettingsError(f'No shelter is called "{name}". {suggest(name, labels.values())}')
        wanted = {name.casefold() for name in names}
        return [shelter for shelter in self.shelters if shelter.label.casefold() in wanted]

    def local_time(self, moment: float, zone: str | None = None) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(zone or self.timezone))

    def show_time(self, moment: float, zone: str | None = None) -> str:
        return f"{self.local_time(moment, zone):%Y-%m-%d %H:%M %Z}"

    def read_time(self, text: str) -> float:
        """A date or time that a user typed, in the configured zone unless it names another."""
        try:
            moment = datetime.fromisoformat(text.strip())
        except ValueError:
            raise SettingsError(f'"{text}" is not a date. Write 2027-01-31 or 2027-01-31T18:00.') from None
        return moment.replace(tzinfo=moment.tzinfo or ZoneInfo(self.timezone)).timestamp()
