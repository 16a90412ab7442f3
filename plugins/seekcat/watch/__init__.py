"""A project that is open: its settings, its store and its clock. Every step, command and page works with one."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from seekcat.domain.animals import Animal
from seekcat.domain.clock import MINUTE, Clock, Period, Rewind
from seekcat.errors import SettingsError
from seekcat.logs import log
from seekcat.settings import Settings, Shelter, Subscriber, load_settings, validate
from seekcat.settings.credentials import Credentials
from seekcat.settings.project import Project
from seekcat.store import Store, shelters, subscribers, timekeeping
from seekcat.watch import sync
from seekcat.watch.audience import Audience

CLOCK_SKEW = 5 * MINUTE
"""Workers' clocks may differ by this much."""
EARLIEST_TIME = 1_577_836_800
"""2020. A machine with no battery for its clock starts long before that."""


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
    _is_synced: bool = field(default=False, init=False)
    _audience: Audience | None = field(default=None, init=False)

    @classmethod
    def open(
        cls,
        project: Project,
        credentials: Credentials | None = None,
        settings: Settings | None = None,
        store: Store | None = None,
    ) -> "Watch":
        """Open a project. Whatever is not given comes from its files and the environment."""
        settings = settings or load_settings(project.settings_file)
        credentials = credentials or Credentials.from_environment(project)
        return cls(project, settings, credentials, store or Store(credentials.database_url))

    def sync(self) -> None:
        """Get the store ready for writing. A command or page that only reads never calls this."""
        self._check_clock()
        if self._is_synced:
            return
        with self.store.reading() as db:
            rows = shelters.rows(db)
        if not sync.shelters_agree(self.settings.shelters, rows):
            with self.store.writing() as db:
                sync.sync_shelters(db, self.settings.shelters, self.clock.now())
                rows = shelters.rows(db)
        self.shelters = sync.pair_shelters(self.settings.shelters, rows)
        self._is_synced = True

    def _check_clock(self) -> None:
        with self.store.reading() as db:
            latest = timekeeping.latest(db)
        if -CLOCK_SKEW <= self.clock.now() - latest <= MINUTE:
            return
        with self.store.writing() as db:
            latest = timekeeping.latest(db)
            now = self.clock.now()
            if now < EARLIEST_TIME:
                raise SettingsError(f"This machine's clock says {self.settings.show_time(now)}. Set it right.")
            if latest - now > CLOCK_SKEW:
                was = self.settings.show_time(latest)
                log.warning("The clock has gone back from %s. What was stamped later counts as just now.", was)
                timekeeping.rewind(db, Rewind(now, latest))
            timekeeping.set_latest(db, now)

    @cached_property
    def shelters(self) -> dict[int, Shelter]:
        """The configured shelters, by their ids. Before `sync`, those that the store has yet to hear of are missing."""
        with self.store.reading() as db:
            return sync.pair_shelters(self.settings.shelters, shelters.rows(db))

    def shelters_called(self, names: list[str]) -> dict[int, Shelter]:
        """Pick shelters by name. No names means all."""
        if not names:
            return self.shelters
        keys = {shelter.key for shelter in self.settings.shelters_called(names)}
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

    def sync_audience(self) -> None:
        """Get the store ready for queueing and sending. Only the steps that do so know the default chat."""
        self.sync()
        if self._audience:
            return
        with self.store.reading() as db:
            rows = subscribers.rows(db)
        if not sync.subscribers_agree(self.subscribers, rows):
            with self.store.writing() as db:
                sync.sync_subscribers(db, self.subscribers, self.clock.now())
                rows = subscribers.rows(db)
        self._audience = Audience(sync.pair_subscribers(self.subscribers, rows), rows)

    @property
    def audience(self) -> Audience:
        assert self._audience, "`sync_audience` comes first"
        return self._audience

    def time_for(self, subscriber: Subscriber) -> datetime:
        return self.settings.local_time(self.clock.now(), subscriber.timezone)
