"""Step 1: request every shelter's listing, and archive what came."""

import math
import zlib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from seekcat.domain.clock import Period
from seekcat.domain.text import count, some
from seekcat.errors import FetchError
from seekcat.logs import log
from seekcat.net.client import Client
from seekcat.net.crawl import crawl
from seekcat.settings import Settings, Shelter
from seekcat.sources import parser_version
from seekcat.sources.download import download
from seekcat.store import Db, archive, checks, shelters
from seekcat.store.archive import Packed
from seekcat.store.incidents import TELL_AFTER
from seekcat.store.shelters import ShelterState
from seekcat.watch import Outcome, Run, Watch

MOST_SHARDS = 16
FIRST_REST, LONGEST_REST, LONGEST_RETRY_AFTER = 15 * 60, 55 * 60, 6 * 3_600


class Fetched(NamedTuple):
    state: ShelterState
    at: float
    content: Packed | None = None
    conditions: dict[str, str] | None = None
    error: FetchError | None = None


def shard_count(settings: Settings) -> int:
    hosts = {shelter.host for shelter in settings.shelters}
    return min(math.ceil(len(settings.shelters) / settings.fetch.shard_size), len(hosts), MOST_SHARDS)


def fetch(watch: Watch, run: Run, shard: tuple[int, int] | None = None) -> Outcome:
    """`shard` is (index, count). A host belongs to one shard, so that its pace holds."""
    chosen = watch.shelters_in(run)
    if run.replay:
        return _count_archive(watch, chosen, run.replay)
    if shard:
        chosen = {i: s for i, s in chosen.items() if zlib.crc32(s.host.encode()) % shard[1] == shard[0]}
    log.info("Fetching the listings of %s.", count(len(chosen), "shelter"))
    with watch.store.reading() as db:
        states = shelters.states(db, chosen)
        own = {check.page_id: check.shelter_id for check in checks.of_run(db, run.id) if check.page_id}
        reused = {own[page_id] for page_id in archive.readings(db, own)} & chosen.keys()
    wanted = [state for state in states.values() if state.id not in reused]
    resting = {s.id: _rest_note(watch, s) for s in wanted if run.scheduled and s.rest_until > watch.clock.now()}
    changed, errors = _request(watch, run, [state for state in wanted if state.id not in resting])
    with watch.store.writing() as db:
        pruned = archive.prune(db, watch.clock.now() - watch.settings.keep_pages)

    numbers = {
        "changed": changed,
        "unchanged": len(wanted) - len(resting) - len(errors) - changed,
        "failed": len(errors),
        "resting": len(resting),
        "archived earlier by this run": len(reused),
        "old pages pruned": pruned,
    }
    summary = ", ".join(f"{number} {what}" for what, number in numbers.items() if number) or "nothing to do"
    faults = [*errors, *resting.values()]
    # One shard cannot tell whether every shelter failed. `parse` can.
    failure = f"Every shelter failed. {some(faults, 3, '; ')}." if len(faults) == len(chosen) and not shard else None
    return Outcome(f"Fetched: {summary}.", failure)


def _count_archive(watch: Watch, chosen: dict[int, Shelter], period: Period) -> Outcome:
    span = f"from {watch.settings.show_time(period.start)} to {watch.settings.show_time(period.end)}"
    log.info("Replaying the pages archived %s. No listing is requested.", span)
    with watch.store.reading() as db:
        found = len(checks.archived(db, chosen, period))
    if not found:
        reason = "Seekcat fetched none then, or they are older than keep_pages"
        return Outcome(f"Nothing to replay: no page is archived {span}. {reason}.", idle=True)
    return Outcome(f"Found {count(found, 'archived check')}.")


def _rest_note(watch: Watch, state: ShelterState) -> str:
    cause = state.progress.cause if state.progress else "a failure"
    note = f"{state.name} rests until {watch.settings.show_time(state.rest_until)} after: {cause}"
    log.warning("%s", note)
    return note


def _request(watch: Watch, run: Run, states: Sequence[ShelterState]) -> tuple[int, list[str]]:
    """Returns how many pages changed, and the failures."""
    options = watch.settings.fetch
    jobs = ((state.host, state) for state in states)
    changed, errors = 0, []
    batch: list[Fetched] = []
    results = crawl(jobs, partial(_fetch_one, watch), delay=options.host_delay, timeout=options.timeout)
    for number, fetched in enumerate(results, 1):
        batch.append(fetched)
        if fetched.error:
            errors.append(f"{fetched.state.name}: {fetched.error}")
            log.warning("%s.", errors[-1])
        if number == len(states) or len(batch) == 50 or sum(len(f.content.plain) for f in batch if f.content) > 10**7:
            with watch.store.writing() as db:
                changed += _record(db, watch, run, batch)
            batch = []
    return changed, errors


def _fetch_one(watch: Watch, client: Client, state: ShelterState) -> Fetched:
    shelter, at = watch.shelters[state.id], watch.clock.now()
    conditions = state.conditions if state.conditions_recipe == parser_version(shelter) else None
    try:
        pages, conditions = download(client, shelter, conditions or {})
    except FetchError as error:
        return Fetched(state, at, error=error)
    return Fetched(state, at, Packed.of(pages) if pages else None, conditions)


def _record(db: Db, watch: Watch, run: Run, batch: list[Fetched]) -> int:
    states = shelters.states(db, [fetched.state.id for fetched in batch])
    rows, changed = [], 0
    for fetched in batch:
        state, page_id = states[fetched.state.id], None
        if fetched.error:
            state.fetch_failures += 1
            state.rest_until = fetched.at + _rest(state.fetch_failures, fetched.error.retry_after)
        else:
            state.fetch_failures, state.rest_until = 0, 0
            page_id = archive.keep_page(db, state.id, fetched.content) if fetched.content else fetched.state.page_id
            changed += page_id != state.page_id
            _move_on(db, state, page_id or 0, fetched, parser_version(watch.shelters[state.id]))
        error = str(fetched.error) if fetched.error else None
        rows.append({"shelter_id": state.id, "run": run.id, "at": fetched.at, "page_id": page_id, "error": error})
    checks.add(db, rows)
    columns = ("page_id", "page_at", "conditions", "conditions_recipe", "fetch_failures", "rest_until")
    shelters.save(db, states.values(), *columns)
    return changed


def _move_on(db: Db, state: ShelterState, page_id: int, fetched: Fetched, under: str) -> None:
    """Make the page the shelter's newest, unless an overlapping run has fetched a later one."""
    overtaken = fetched.at < (state.page_at or 0)
    if page_id != state.page_id:
        archive.set_superseded(db, page_id, state.page_at if overtaken else None)
        if state.page_id and not overtaken:
            archive.set_superseded(db, state.page_id, fetched.at)
    if not overtaken:
        state.page_id, state.page_at = page_id, fetched.at
        state.conditions, state.conditions_recipe = fetched.conditions, under


def _rest(failures: int, retry_after: float) -> float:
    backoff = min(FIRST_REST * (failures - TELL_AFTER + 1), LONGEST_REST)
    return max(backoff, min(retry_after, LONGEST_RETRY_AFTER))
