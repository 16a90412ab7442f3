"""The second half of `diff`: decides which of a shelter's listed animals are news."""

from collections.abc import Callable

from seekcat.domain.animals import Listing
from seekcat.domain.arrivals import next_telling
from seekcat.logs import log
from seekcat.settings import Settings, Shelter
from seekcat.sources import parser_version
from seekcat.store import Db, archive, arrivals, checks, events, stays
from seekcat.store.arrivals import News
from seekcat.store.checks import CheckRow
from seekcat.store.shelters import ShelterState


def judge(
    db: Db, settings: Settings, shelter: Shelter, state: ShelterState, listings: Callable[[int], Listing]
) -> list[News]:
    first = state.settled_under != shelter.fingerprint
    waiting = stays.unjudged(db, state.id)
    check = _newest_if_good(db, shelter, state) if first or waiting else None
    if not (check and check.listing_id and (listed := listings(check.listing_id).by_key())):
        return []
    waiting = set(listed) if first else waiting & listed.keys()
    keys = [key for key in waiting if shelter.watches(listed[key])]
    earlier, imported = arrivals.of(db, keys), arrivals.imported(db, state.id)
    spans = stays.spans(db, earlier)
    taken_over = bool(imported) and state.settled_under is None
    mostly_unknown = 2 * len(earlier) < len(keys)
    baseline = first and mostly_unknown and not taken_over and settings.first_run == "summary"

    news: list[News] = []
    silent: list[News] = []
    for key in keys:
        if telling := next_telling(state.id, spans.get(key, ()), earlier.get(key, ()), settings.back_after):
            told_by_others = key not in earlier and listed[key].id in imported
            is_silent = baseline or told_by_others or (first and telling.known)
            (silent if is_silent else news).append(News(key, state.id, telling.number))
    arrivals.add(db, silent, check.at, announced_by=None)
    arrivals.add(db, news, check.at, announced_by=check.run)
    stays.mark(db, state.id, waiting, judged=True)
    state.settled_under = shelter.fingerprint
    if baseline:
        log.info("%s: the first listing has %d. They get a summary, not a card each.", state.name, len(keys))
        events.add_baseline(db, state.id)
    return news


def _newest_if_good(db: Db, shelter: Shelter, state: ShelterState) -> CheckRow | None:
    """Only the newest check that was fetched may announce, and only as today's settings read it."""
    if state.page_id is None or state.page_at is None:
        return None
    check = checks.at_moment(db, state.id, state.page_at)
    reading = archive.readings(db, [state.page_id]).get(state.page_id)
    current = reading is None or (reading.recipe, reading.listing_id) == (parser_version(shelter), check.listing_id)
    return check if current and check.todo is None else None
