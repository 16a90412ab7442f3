"""Step 1: request every shelter's listing, and archive what came."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from seekcat.domain.clock import Period
from seekcat.domain.incidents import rest_seconds, shelter_subject
from seekcat.domain.text import count, one_line, some
from seekcat.errors import FetchError
from seekcat.logs import log
from seekcat.net.client import Client
from seekcat.net.crawl import crawl
from seekcat.settings import Settings, Shelter
from seekcat.sources import parser_version
from seekcat.sources.download import download
from seekcat.sources.memo import Readings
from seekcat.store import Db, archive, checkpoints, checks, incidents, readings, shelters
from seekcat.store.archive import PackedPages
from seekcat.store.checks import NewCheck
from seekcat.store.shelters import ShelterState
from seekcat.watch import Outcome, Run, Watch

MOST_SHARDS = 16
BATCH_SHELTERS = 50
BATCH_BYTES = 10_000_000
_COUNTED = ("changed", "unchanged", "failed", "resting", "archived earlier by this run", "old pages pruned")


class Shard(NamedTuple):
    """A share of the hosts. A host belongs to one shard, so that its pace holds."""

    number: int
    of: int

    def has(self, shelter: Shelter) -> bool:
        return zlib.crc32(shelter.host.encode()) % self.of == self.number


class Fetched(NamedTuple):
    state: ShelterState
    at: float
    content: PackedPages | None = None
    """None after an error, or when nothing has changed."""
    conditions: dict[str, Any] | None = None
    error: FetchError | None = None


class _Tally:
    def __init__(self) -> None:
        self.numbers: Counter[str] = Counter()
        self.faults: list[str] = []

    def add_fault(self, what: str, note: str) -> None:
        log.warning("%s.", note)
        self.numbers[what] += 1
        self.faults.append(note)

    def __str__(self) -> str:
        return ", ".join(f"{self.numbers[what]} {what}" for what in _COUNTED if self.numbers[what]) or "nothing to do"


def shard_count(settings: Settings) -> int:
    hosts = {shelter.host for shelter in settings.shelters}
    return min(math.ceil(len(settings.shelters) / settings.fetch.shard_size), len(hosts), MOST_SHARDS)


def fetch(watch: Watch, run: Run, shard: Shard | None = None) -> Outcome:
    watch.sync()
    chosen = watch.shelters_called(run.only)
    if run.replay:
        return _count_archive(watch, chosen, run.replay)
    if shard:
        chosen = {shelter_id: shelter for shelter_id, shelter in chosen.items() if shard.has(shelter)}
    log.info("Fetching the listings of %s.", count(len(chosen), "shelter"))

    tally = _Tally()
    _request(watch, run, _due(watch, run, chosen, tally), tally)
    tally.numbers["old pages pruned"] = _prune(watch, run)

    failure = None
    if len(tally.faults) == len(chosen) > 0 and not shard:  # One shard cannot tell. `parse` can.
        failure = f"Every shelter failed. {some(tally.faults, 3, '; ')}."
    return Outcome(f"Fetched: {tally}.", failure)


def _count_archive(watch: Watch, chosen: dict[int, Shelter], period: Period) -> Outcome:
    span = f"from {watch.settings.show_time(period.start)} to {watch.settings.show_time(period.end)}"
    log.info("Replaying the pages archived %s. No listing is requested.", span)
    with watch.store.reading() as db:
        found = len(checks.archived(db, chosen, period))
    if not found:
        reason = "Seekcat fetched none then, or they are older than keep_pages"
        return Outcome(f"Nothing to replay: no page is archived {span}. {reason}.", idle=True)
    return Outcome(f"Found {count(found, 'archived check')}.")


def _due(watch: Watch, run: Run, chosen: dict[int, Shelter], tally: _Tally) -> list[ShelterState]:
    """Leave out the shelters that are resting, and those whose page this run archived before it was cleared."""
    with watch.store.reading() as db:
        states = shelters.states(db, chosen)
        failing = incidents.current(db)
        shelter_by_page = {check.page_id: check.shelter_id for check in checks.of_run(db, run.id) if check.page_id}
        archived = {shelter_by_page[page_id] for page_id in archive.results(db, shelter_by_page)}
    due = []
    for state in states.values():
        if state.id in archived:
            tally.numbers["archived earlier by this run"] += 1
        elif run.scheduled and state.rest_until > watch.clock.now():
            incident = failing.get(shelter_subject(state.id))
            cause = incident.cause.removesuffix(".") if incident else "a failure"
            tally.add_fault(
                "resting", f"{state.name} rests until {watch.settings.show_time(state.rest_until)}: {cause}"
            )
        else:
            due.append(state)
    return due


def _request(watch: Watch, run: Run, states: Sequence[ShelterState], tally: _Tally) -> None:
    options = watch.settings.fetch
    jobs = [(state.host, state) for state in states]
    batch: list[Fetched] = []
    size = 0
    for fetched in crawl(jobs, partial(_fetch_one, watch), delay=options.host_delay, timeout=options.timeout):
        batch.append(fetched)
        size += len(fetched.content.plain) if fetched.content else 0
        if len(batch) == BATCH_SHELTERS or size > BATCH_BYTES:
            _record(watch, run, batch, tally)
            batch = []
            size = 0
    if batch:
        _record(watch, run, batch, tally)


def _fetch_one(watch: Watch, client: Client, state: ShelterState) -> Fetched:
    shelter = watch.shelters[state.id]
    at = watch.clock.now()
    conditions = state.conditions if state.conditions_version == parser_version(shelter) else None
    try:
        answer = download(client, shelter, conditions or {}, at, partial(_readings, watch, state.id))
        return Fetched(state, at, archive.pack(answer.pages) if answer.pages else None, answer.conditions)
    except FetchError as error:
        return Fetched(state, at, error=error)
    except Exception as error:  # One odd answer must not stop the other shelters.
        log.exception("The request to %s failed.", shelter.label)
        return Fetched(state, at, error=FetchError(f"the request failed with {type(error).__name__}. Please report it"))


def _readings(watch: Watch, shelter_id: int) -> Readings:
    with watch.store.reading() as db:
        return readings.load(db, shelter_id, parser_version(watch.shelters[shelter_id]))


def _record(watch: Watch, run: Run, batch: list[Fetched], tally: _Tally) -> None:
    with watch.store.writing() as db:
        states = shelters.states(db, [fetched.state.id for fetched in batch])
        failing = incidents.current(db)
        new_checks = []
        for fetched in batch:
            state = states[fetched.state.id]
            if fetched.error:
                tally.add_fault("failed", f"{state.name}: {fetched.error}")
                incident = failing.get(shelter_subject(state.id))
                failures = incident.failures + 1 if incident else 1
                state.rest_until = fetched.at + rest_seconds(failures, fetched.error.retry_after)
                new_checks.append(NewCheck(state.id, run.id, fetched.at, error=one_line(str(fetched.error))))
            else:
                page_id = archive.keep(db, state.id, fetched.content) if fetched.content else fetched.state.page_id
                assert page_id, "a request is conditional only when there is a page"
                tally.numbers["unchanged" if page_id == state.page_id else "changed"] += 1
                _make_newest(db, state, page_id, fetched, parser_version(watch.shelters[state.id]))
                new_checks.append(NewCheck(state.id, run.id, fetched.at, page_id))
        checks.add(db, new_checks)
        shelters.save(db, states.values(), "page_id", "page_at", "conditions", "conditions_version", "rest_until")


def _make_newest(db: Db, state: ShelterState, page_id: int, fetched: Fetched, version: str) -> None:
    """Make the page the shelter's newest, unless an overlapping run has fetched a later one."""
    state.rest_until = 0
    if state.page_at and fetched.at < state.page_at:
        if page_id != state.page_id:
            archive.set_superseded(db, page_id, state.page_at)
        return
    if page_id != state.page_id:
        archive.set_superseded(db, page_id, None)
        if state.page_id:
            archive.set_superseded(db, state.page_id, fetched.at)
    state.page_id = page_id
    state.page_at = fetched.at
    state.conditions = fetched.conditions
    state.conditions_version = version


def _prune(watch: Watch, run: Run) -> int:
    """Delete the pages, checks and listings that are older than `keep_pages`. Returns the number of pages."""
    with watch.store.writing() as db:
        before = checks.time_to_prune_by(db, run.id, watch.clock.now()) - watch.settings.keep_pages
        pruned = archive.prune(db, before)
        checkpoints.prune_history(db, before)
    return pruned
