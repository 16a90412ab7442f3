"""Step 3: work out who arrived, left or came back."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import dropwhile

from seekcat import logs
from seekcat.domain.animals import Listing
from seekcat.domain.stays import BELIEVE_AFTER, Check, History, Progress
from seekcat.domain.text import clip, some
from seekcat.logs import log
from seekcat.pipeline.diff.arrivals import judge
from seekcat.store import Db, animals, archive, arrivals, checks, edits, events, incidents, shelters, stays
from seekcat.store.arrivals import News
from seekcat.store.database import batches
from seekcat.store.incidents import Subject
from seekcat.store.shelters import ShelterState
from seekcat.watch import Outcome, Run, Watch

Listings = Callable[[int | None], Listing]


def diff(watch: Watch, run: Run) -> Outcome:
    log.info("Comparing each shelter's checks with what was known.")
    configured = watch.shelters
    with watch.store.reading() as db:
        waiting = (checks.shelters_to_diff(db) | stays.shelters_to_judge(db)) & configured.keys()
    news: set[News] = set()
    left = 0
    for batch in batches(sorted(waiting), 50):
        with watch.store.writing() as db:
            listings = lru_cache(maxsize=4)(partial(archive.listing, db))
            states = shelters.states(db, batch)
            taken = checks.take_undiffed(db, batch)
            unjudged = stays.shelters_to_judge(db)
            for state in states.values():
                moved, gone = _catch_up(db, state, taken.get(state.id, []), listings)
                left += gone
                if moved or state.id in unjudged or state.settled_under != configured[state.id].fingerprint:
                    news.update(judge(db, watch.settings, configured[state.id], state, listings))
            shelters.save(db, states.values(), "progress", "settled_under")
    return _report(watch, run, news, left)


def _catch_up(db: Db, state: ShelterState, new: list[Check], listings: Listings) -> tuple[bool, int]:
    """Apply checks to a shelter's stays. Returns whether any may have changed, and how many animals left."""
    progress = state.progress = state.progress or Progress()
    shown, failures, through = progress.listing_id, progress.failures, progress.through
    if new and new[0].at <= through:
        # A check came late or was read again, so everything is derived afresh, in order of fetch time.
        stays.forget(db, state.id)
        progress = state.progress = Progress()
        new = checks.history(db, state.id)
    new = list(dropwhile(progress.skip, new))
    if not new:
        return False, 0

    history = _fold(db, state, progress, new, listings)
    stays.save(db, state.id, history.changed.values())
    edits.mark_stale(db, {animal for animal, _ in history.changed} if shown else ())
    if progress.listing_id != shown:
        _update_facts(db, state.id, listings(shown), listings(progress.listing_id), progress.through)
    _tell_operator(db, state, progress, was_failing=failures > 0, is_later=progress.through > through)
    return True, sum(stay.gone for stay in history.changed.values()) if new[0].at > through else 0


def _update_facts(db: Db, shelter_id: int, old: Listing, new: Listing, at: float) -> None:
    before = old.by_key()
    altered = [animal for animal in new.animals if animal != before.get(animal.key)]
    animals.remember(db, altered, latest=True)
    if known := [animal for animal in altered if animal.key in before]:
        animals.note_changes(db, known, before, at)
        edits.mark_stale(db, [animal.key for animal in known])
        # A corrected species can turn an old stay into news.
        stays.mark(db, shelter_id, [animal.key for animal in known], judged=False)
    for animal in known:
        if before[animal.key].reserved and not animal.reserved:
            arrivals.release(db, shelter_id, animal.key)


def _fold(db: Db, state: ShelterState, progress: Progress, new: list[Check], listings: Listings) -> History:
    known = stays.still_open(db, state.id)
    met = {stay.animal for stay in known}
    last = next((check.listing_id for check in reversed(new) if check.listing_id), None)
    history = History(progress, known)
    for check in new:
        if progress.skip(check):
            continue
        if check.listing_id is None:
            history.fail(check)
            continue
        listing = listings(check.listing_id)
        listed = listing.by_key()
        if strangers := listed.keys() - met:
            met |= strangers
            history.recall(stays.ended(db, state.id, strangers))
            if check.listing_id != last:
                animals.remember(db, (listed[key] for key in strangers), latest=False)
        history.see(check, listed, listing.unreadable)
    return history


def _tell_operator(db: Db, state: ShelterState, progress: Progress, *, was_failing: bool, is_later: bool) -> None:
    subject = Subject(f"shelter:{state.id}", state.name)
    if progress.failures:
        cause = str(progress.cause)
        incidents.fail(db, subject, f"{cause[:1].upper()}{cause[1:]}.", failures=progress.failures)
        return
    if was_failing:
        incidents.recover(db, subject)
    if progress.doubted_since:
        log.warning("%s lists under half of its animals. For now, none of them counts as gone.", state.name)
    elif progress.shrunk and is_later:
        events.add_alert(
            db,
            f"⚠️ {state.name} lists few or no animals",
            f"It has been so for {BELIEVE_AFTER // 3_600} hours, and Seekcat now believes it. "
            "If the shelter's own site shows more, check the address in the settings.",
        )


def _report(watch: Watch, run: Run, news: set[News], left: int) -> Outcome:
    with watch.store.reading() as db:
        found = sorted(news.union(arrivals.announced_by(db, run.id)))
        facts = animals.get(db, [one.animal for one in found])
        places = shelters.states(db, {one.shelter_id for one in found})
    if not found:
        return Outcome(f"Nothing new; {left} no longer listed.")
    rows = [
        [
            "back" if one.telling > 1 else "new",
            cat.id,
            clip(cat.name, 40),
            cat.sex,
            cat.age,
            cat.breed,
            places[one.shelter_id].name,
        ]
        for one in found
        for cat in [facts[one.animal]]
    ]
    logs.table(["What", "Id", "Name", "Sex", "Age", "Breed", "Shelter"], rows)
    headline = f"{len(facts):,} new: {some([clip(cat.name, 40) for cat in facts.values()], 6)}"
    return Outcome(
        f"{headline}; {left} no longer listed.", headline=headline, arrived=tuple({facts[one.animal] for one in news})
    )
