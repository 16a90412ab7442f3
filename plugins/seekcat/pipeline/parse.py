"""Step 2: turn archived pages into listings, or into a named failure."""

from typing import NamedTuple

from seekcat.domain.text import count, some
from seekcat.errors import ParseError
from seekcat.logs import log
from seekcat.settings import Shelter
from seekcat.sources import content_hash, parser_version, read_listing
from seekcat.store import Db, archive, checks
from seekcat.store.archive import Packed, ParseResult
from seekcat.store.checks import CheckRow
from seekcat.store.database import batches
from seekcat.watch import Outcome, Run, Watch


def parse(watch: Watch, run: Run) -> Outcome:
    chosen = watch.shelters_in(run)
    with watch.store.reading() as db:
        own = checks.archived(db, chosen, run.replay) if run.replay else checks.of_run(db, run.id)
        own = [check for check in own if check.shelter_id in chosen]
        work = {c.id: c for c in (*own, *checks.unparsed(db)) if c.page_id and c.shelter_id in watch.shelters}
    log.info("Reading the pages of %s.", count(len(work), "check"))
    parsed, errors = 0, {check.id: check.error for check in own}
    for batch in batches(work.values(), 100):
        fresh, results = _settle(watch, batch)
        parsed, errors = parsed + fresh, errors | results

    good = {check.shelter_id for check in own if not errors[check.id]}
    faults = {c.shelter_id: f"{chosen[c.shelter_id].label}: {errors[c.id]}" for c in own if errors[c.id]}
    for fault in faults.values():
        log.warning("%s.", fault)
    failed = sum(bool(errors.get(check_id)) for check_id in work)
    summary = f"Read {count(len(work), 'check')}: {count(parsed, 'page')} parsed, {failed} failed."
    failure = f"Every shelter failed. {some([*faults.values()], 3, '; ')}." if faults and not good else None
    return Outcome(summary, failure, flawed=bool(faults))


def _settle(watch: Watch, batch: list[CheckRow]) -> tuple[int, dict[int, str | None]]:
    """Returns how many pages had to be parsed, and each check's error."""
    shelter_of = {check.page_id: watch.shelters[check.shelter_id] for check in batch if check.page_id}
    with watch.store.reading() as db:
        readings = archive.readings(db, shelter_of)
        stale = [
            page_id for page_id, reading in readings.items() if reading.recipe != parser_version(shelter_of[page_id])
        ]
        fresh = {page_id: _read(db, shelter_of[page_id], page_id) for page_id in stale}

    outcomes: dict[int, tuple[int | None, str | None]] = {}
    with watch.store.writing() as db:
        for page_id, (listing, error, essence) in fresh.items():
            listing_id = archive.keep_listing(db, listing) if isinstance(listing, Packed) else listing
            readings[page_id] = ParseResult(parser_version(shelter_of[page_id]), listing_id, error)
            archive.keep_reading(db, page_id, readings[page_id], essence)
        for check in batch:
            reading = readings.get(check.page_id or 0)
            # Settings that suit a site's new layout must not erase what was read from its old one.
            if reading is None or (check.listing_id and not reading.listing_id):
                continue
            if (reading.listing_id, reading.error) != (check.listing_id, check.error):
                outcomes[check.id] = (reading.listing_id, reading.error)
        checks.set_outcomes(db, outcomes)
    return len(fresh), {check.id: outcomes.get(check.id, (None, check.error))[1] for check in batch}


class _Parsed(NamedTuple):
    listing: Packed | int | None
    """New, or the id of one that is stored."""
    error: str | None = None
    gist: str | None = None


def _read(db: Db, shelter: Shelter, page_id: int) -> _Parsed:
    if not (pages := archive.pages_of(db, page_id)):
        return _Parsed(None, "the page has been pruned")
    try:
        essence = content_hash(shelter, pages)
        known = essence and archive.listing_with_gist(db, essence)
        return _Parsed(known or archive.pack_listing(read_listing(shelter, pages)), gist=essence)
    except ParseError as error:
        return _Parsed(None, str(error))
    except Exception as error:  # One odd page must not stop the other shelters.
        log.exception("The parser failed on %s.", shelter.label)
        return _Parsed(None, f"the parser failed with {type(error).__name__}. Please report it")
