"""What every step works with."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from seekcat.domain.animals import Animal
from seekcat.domain.clock import Clock, Period
from seekcat.errors import SettingsError
from seekcat.settings import Settings, Shelter, Subscriber, load_settings, validate
from seekcat.settings.credentials import Credentials
from seekcat.settings.project import Project
from seekcat.store import Store, shelters


@dataclass(frozen=True)
class Run:
    id: str
    scheduled: bool = False
    """Nobody asked for it, so failing shelters may rest."""
    replay: Period | None = None
    """Read the pages archived in this period, and request no listing."""
    only: list[str] = field(default_factory=list)
    """Names of shelters. Empty means all."""


@dataclass(frozen=True)
class Outcome:
    """How a step ended."""

    summary: str
    failure: str | None = None
    """Why the run should be red."""
    flawed: bool = False
    """Some shelter failed."""
    idle: bool = False
    """There is nothing for the next step to do."""
    headline: str | None = None
    """The news, for the list of runs."""
    arrived: tuple[Animal, ...] = ()
    """Those that this very step found. A rerun finds none."""


@dataclass
class Watch:
    project: Project
    settings: Settings
    credentials: Credentials
    store: Store
    clock: Clock = field(default_factory=Clock)
    offline: bool = False
    """Leave profile pages unread."""

    @classmethod
    def open(cls, project: Project, credentials: Credentials | None = None) -> "Watch":
        settings = load_settings(project.settings_file)
        credentials = credentials or Credentials.from_environment(project)
        return cls(project, settings, credentials, Store(credentials.database_url))

    @cached_property
    def shelters(self) -> dict[int, Shelter]:
        """The configured shelters, by their id in the store."""
        return self.register_shelters()

    def register_shelters(self) -> dict[int, Shelter]:
        with self.store.writing() as db:
            self.shelters = shelters.register(db, self.settings.shelters, self.clock.now())
        return self.shelters

    def shelters_in(self, run: Run) -> dict[int, Shelter]:
        if not run.only:
            return self.shelters
        keys = {shelter.key for shelter in self.settings.shelters_called(run.only)}
        return {shelter_id: shelter for shelter_id, shelter in self.shelters.items() if shelter.key in keys}

    @cached_property
    def subscribers(self) -> list[Subscriber]:
        if self.settings.subscribers is not None:
            return self.settings.subscribers
        if not self.credentials.telegram_chat:
            raise SettingsError(
                f"{self.project.settings_file}: subscribers: there is nobody to tell. Add a subscriber, or "
                'set TELEGRAM_CHAT_ID, or write "subscribers: []" to record without sending.'
            )
        default = {"name": "Home", "telegram": self.credentials.telegram_chat}
        return [validate(Subscriber, default, "TELEGRAM_CHAT_ID")]

    def time_for(self, subscriber: Subscriber) -> datetime:
        return self.settings.local_time(self.clock.now(), subscriber.timezone)

    @property
    def operators(self) -> list[Subscriber]:
        return [subscriber for subscriber in self.subscribers if subscriber.operator] or self.subscribers[:1]
