"""Every setting, with its default. docs/settings.md explains them."""

from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationInfo, field_validator

from seekcat.domain.clock import DAY
from seekcat.errors import SettingsError
from seekcat.settings.amounts import Count, Dollars, Duration, Seconds
from seekcat.settings.lists import as_list
from seekcat.settings.providers import EmbeddingsName, KeyVariable, ModelName, ModelOptions, Region
from seekcat.settings.shelters import Shelter
from seekcat.settings.subscribers import Subscriber
from seekcat.settings.times import Cron
from seekcat.settings.values import OFF, MistakeAt, Section, WebAddress, YesOrNo, choose, plain_word, says, suggest
from seekcat.settings.zones import TimeZone


class Price(Section):
    """US dollars per million tokens."""

    input: Dollars = Field(ge=0)
    output: Dollars = Field(ge=0)


class ModelChoice(Section):
    """One model, and how to reach it."""

    shorthand = "name"
    name: ModelName
    region: Region | None = None
    base_url: WebAddress | None = None
    api_key_env: KeyVariable | None = None
    price: Price | None = None
    options: ModelOptions = Field(default_factory=dict)


class Model(ModelChoice):
    """The first model, with its fallbacks and the limits that they share."""

    fallbacks: list[ModelChoice] = Field(default_factory=list)
    deadline: Seconds = Field(30, gt=0, le=900)
    daily_tokens: Count = Field(200_000, ge=0)

    @field_validator("fallbacks", mode="before")
    @classmethod
    def _let_one_fallback_do(cls, given: object) -> list[object]:
        return as_list(given)


class Fetch(Section):
    """How the shelters' pages are requested."""

    host_delay: Seconds = Field(1, ge=0, le=600)
    timeout: Seconds = Field(20, gt=0, le=300)
    shard_size: Count = Field(250, ge=1)


class AssistantSettings(Section):
    """What the bot's assistant knows, and may spend."""

    pages: list[WebAddress] = Field(default_factory=list)
    embeddings: EmbeddingsName = "local"
    daily_tokens_per_person: Count = Field(50_000, ge=0)
    deadline: Seconds = Field(60, gt=0, le=900)

    @field_validator("pages", mode="before")
    @classmethod
    def _let_one_page_do(cls, given: object) -> list[object]:
        return as_list(given)


class Settings(Section):
    """The whole settings file."""

    shelters: list[Shelter] = Field(min_length=1)
    subscribers: list[Subscriber] | None = None
    schedule: Cron = "*/10 * * * *"
    timezone: TimeZone = "UTC"
    model: Model | None = None
    first_run: Literal["summary", "all"] = "summary"
    heartbeat: Literal["daily", "every_run", "never"] = "daily"
    back_after: Duration = 3 * DAY
    keep_pages: Duration = 30 * DAY
    fetch: Fetch = Fetch()
    bot: YesOrNo = False
    assistant: AssistantSettings = AssistantSettings()

    @field_validator("model", mode="before")
    @classmethod
    def _allow_no_model(cls, given: object) -> object:
        return None if says(given, OFF) else given

    @field_validator("first_run", mode="before")
    @classmethod
    def _read_first_run(cls, given: object) -> str:
        return choose(given, ("summary", "all"))

    @field_validator("heartbeat", mode="before")
    @classmethod
    def _read_heartbeat(cls, given: object) -> str:
        if says(given, OFF):
            return "never"
        return choose(given, ("daily", "every_run", "never"))

    @field_validator("shelters")
    @classmethod
    def _list_each_address_once(cls, shelters: list[Shelter]) -> list[Shelter]:
        positions: dict[str, int] = {}
        for position, shelter in enumerate(shelters):
            if shelter.key in positions:
                first = positions[shelter.key]
                raise MistakeAt(f"entries {first + 1} and {position + 1} have the same address. Remove one.", position)
            positions[shelter.key] = position
        return shelters

    @field_validator("subscribers")
    @classmethod
    def _name_each_once(cls, subscribers: list[Subscriber]) -> list[Subscriber]:
        names = set()
        for position, subscriber in enumerate(subscribers):
            if subscriber.name in names:
                message = f'two subscribers are called "{subscriber.name}". Give each their own name.'
                raise MistakeAt(message, position, "name")
            names.add(subscriber.name)
        return subscribers

    @field_validator("subscribers")
    @classmethod
    def _find_wanted_shelters(cls, subscribers: list[Subscriber], info: ValidationInfo) -> list[Subscriber]:
        if "shelters" not in info.data:  # They have a mistake of their own.
            return subscribers
        labels = {plain_word(shelter.label): shelter.label for shelter in info.data["shelters"]}
        result = []
        for position, subscriber in enumerate(subscribers):
            try:
                result.append(subscriber.among(labels))
            except MistakeAt as mistake:
                raise mistake.inside(position) from None
        return result

    def shelters_called(self, names: list[str]) -> list[Shelter]:
        """Pick the shelters that a user named."""
        labels = {shelter.label.casefold(): shelter.label for shelter in self.shelters}
        for name in names:
            if name.casefold() not in labels:
                raise SettingsError(f'No shelter is called "{name}". {suggest(name, labels.values())}')
        wanted = {name.casefold() for name in names}
        return [shelter for shelter in self.shelters if shelter.label.casefold() in wanted]

    def local_time(self, moment: float, zone: str | None = None) -> datetime:
        """Give a moment on the wall clock of a zone, by default the configured one."""
        return datetime.fromtimestamp(moment, ZoneInfo(zone or self.timezone))

    def show_time(self, moment: float, zone: str | None = None) -> str:
        """Write a moment for a person, with its zone."""
        return f"{self.local_time(moment, zone):%Y-%m-%d %H:%M %Z}"

    def read_time(self, text: str) -> float:
        """Read a date or time that a user typed, in the configured zone unless it names another."""
        try:
            moment = datetime.fromisoformat(text.strip())
        except ValueError:
            raise SettingsError(f'"{text}" is not a date. Write 2027-01-31 or 2027-01-31T18:00.') from None
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=ZoneInfo(self.timezone))
        return moment.timestamp()
