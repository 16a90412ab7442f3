"""Step 2: turn archived pages into listings, or into a named failure."""

from typing import NamedTuple

from seekcat.domain.text import count, some
from seekcat.errors import ParseError
from seekcat.logs import log
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import parser_version, read_again
from seekcat.store import Db, archive, checks, listings, readings
from seekcat.store.archive import ParseResult
from seekcat.store.checks import CheckOutcome, CheckRow
from seekcat.store.database import batches
from seekcat.store.listings import HashedListing
from seekcat.watch import Outcome, Run, Watch

BATCH_SIZE = 100


class _Parsed(NamedTuple):
    """One page's listing, or an error."""

    listing: HashedListing | None = None
    error: str | None = None
    readings: dict[str, object] | None = None


class _BatchResult(NamedTuple):
    pages_parsed: int
    errors: dict[int, str | None]
    """By check."""


def parse(watch: Watch, run: Run) -> Outcome:
    watch.sync()
    chosen = watch.shelters_called(run.only)
    with watch.store.reading() as db:
        asked_for = checks.archived(db, chosen, run.replay) if run.replay else checks.of_run(db, run.id)
        left_over = checks.unparsed(db)
    asked_for = [check for check in asked_for if check.shelter_id in chosen]
    work = {}
    for check in (*asked_for, *left_over):
        if check.page_id and check.shelter_id in watch.shelters:
            work[check.id] = check
    log.info("Reading the pages of %s.", count(len(work), "check"))

    pages_parsed = 0
    errors = {check.id: check.error for check in asked_for}
    for batch in batches(work.values(), BATCH_SIZE):
        result = _parse_batch(watch, batch)
        pages_parsed += result.pages_parsed
        errors |= result.errors

    failed = sum(bool(errors[check_id]) for check_id in work)
    summary = f"Read {count(len(work), 'check')}: {count(pages_parsed, 'page')} parsed, {failed} failed."
    return _report(summary, [check._replace(error=errors[check.id]) for check in asked_for], chosen)


def _report(summary: str, asked_for: list[CheckRow], chosen: dict[int, Shelter]) -> Outcome:
    faults = {}
    for check in asked_for:
        if check.error:
            faults[check.shelter_id] = f"{chosen[check.shelter_id].label}: {check.error}"
    for fault in faults.values():
        log.warning("%s.", fault)
    failure = None
    if faults and all(check.error for check in asked_for):
        failure = f"Every shelter failed. {some(list(faults.values()), 3, '; ')}."
    return Outcome(summary, failure, flawed=bool(faults))


def _parse_batch(watch: Watch, batch: list[CheckRow]) -> _BatchResult:
    shelter_by_page = {check.page_id: check.shelter_id for check in batch if check.page_id}
    parsed = {}
    with watch.store.reading() as db:
        results = archive.results(db, shelter_by_page)
        for page_id, result in results.items():
            shelter_id = shelter_by_page[page_id]
            if result.parser_version != parser_version(watch.shelters[shelter_id]):
                parsed[page_id] = _parse_page(db, shelter_id, watch.shelters[shelter_id], page_id)

    errors = {check.id: check.error for check in batch}
    with watch.store.writing() as db:
        for page_id, page in parsed.items():
            shelter_id = shelter_by_page[page_id]
            listing_id = listings.keep(db, shelter_id, page.listing) if page.listing else None
            results[page_id] = ParseResult(parser_version(watch.shelters[shelter_id]), listing_id, page.error)
            archive.keep_result(db, page_id, results[page_id])
        latest = {shelter_by_page[page_id]: page.readings for page_id, page in parsed.items() if page.readings}
        readings.keep(db, latest.values())
        outcomes = {}
        for check in batch:
            if outcome := _new_outcome(check, results.get(check.page_id or 0)):
                outcomes[check.id] = outcome
                errors[check.id] = outcome.error
        checks.set_outcomes(db, outcomes)
    return _BatchResult(len(parsed), errors)


def _new_outcome(check: CheckRow, result: ParseResult | None) -> CheckOutcome | None:
    if result is None:
        return None
    if check.listing_id and not result.listing_id:
        return None  # Settings that suit a site's new layout must not erase what was read from its old one.
    if (result.listing_id, result.error) == (check.listing_id, check.error):
        return None
    return CheckOutcome(result.listing_id, result.error)


def _parse_page(db: Db, shelter_id: int, shelter: Shelter, page_id: int) -> _Parsed:
    pages = archive.pages_of(db, page_id)
    if not pages:
        return _Parsed(error="the page has been pruned")
    try:
        return _read_new_cards(db, shelter_id, shelter, pages)
    except ParseError as error:
        return _Parsed(error=str(error))
    except Exception as error:  # One odd page must not stop the other shelters.
        log.exception("The parser failed on %s.", shelter.label)
        return _Parsed(error=f"the parser failed with {type(error).__name__}. Please report it")


def _read_new_cards(db: Db, shelter_id: int, shelter: Shelter, pages: list[Page]) -> _Parsed:
    version = parser_version(shelter)
    known = readings.load(db, shelter_id, version)
    read = read_again(shelter, pages, known)
    row = None if read.readings.keys() == known.keys() else readings.as_row(shelter_id, version, read.readings)
    return _Parsed(listings.hash_listing(read.listing), readings=row)
