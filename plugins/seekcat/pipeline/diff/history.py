"""Applies a shelter's new checks to its history: stays, facts and health."""

from itertools import takewhile
from typing import NamedTuple

from seekcat.domain.animals import Entry
from seekcat.domain.changes import compare
from seekcat.domain.clock import DAY, HOUR
from seekcat.domain.incidents import Incident, IncidentKind, shelter_subject
from seekcat.domain.stays import BELIEVE_AFTER, Check, Checkpoint, History, HistoryState, Visibility
from seekcat.logs import log
from seekcat.pipeline.diff.identity import REMEMBERED_FOR, CatFinder
from seekcat.store import Db, cats, checkpoints, checks, edits, incidents, listings, matching, shelters, stays
from seekcat.store.cats import CatKey
from seekcat.store.shelters import ShelterState

CHECKPOINT_EVERY = DAY


class Applied(NamedTuple):
    departures: int
    entries: dict[int, Entry]
    """The latest entry of each cat that has a new one."""
    doubtful: set[int]
    """New cats that resemble one that has just vanished."""


def apply_checks(db: Db, state: ShelterState, new: list[Check]) -> Applied | None:
    """Bring a shelter's stays and `state` up to date. Returns None if the checks changed nothing, as most do."""
    if not new:
        return None
    was_at = state.history.last_check_at if state.history else 0
    is_replay = new[0].at <= was_at  # A check came late, or was read again.
    known_before: set[int] = set()
    if is_replay:
        known_before = cats.listed_since(db, state.id, new[0].at - REMEMBERED_FOR)
        new = go_back(db, state, new[0].at)
    history_state = state.history = state.history or HistoryState()

    applied = None
    if all(history_state.is_unchanged_by(check) for check in new):
        history_state.last_check_at = new[-1].at if new else history_state.last_check_at
    else:
        shown = [] if is_replay else listings.load(db, history_state.listing_id).entry_ids
        finder = CatFinder(db, state.id, shown, known_before, has_moved=state.judged_under == shelters.CHANGED)
        history = _derive(db, state.id, history_state, new, finder)
        stays.save(db, state.id, history.changed.values())
        _follow_changes(db, state.id, history, finder)
        _count_failures(db, state, new, is_replay=is_replay)
        if history_state.last_check_at > was_at:
            _report_doubt(db, state, history)
        departures = sum((stay.gone_at or 0) > was_at for stay in history.changed.values())
        applied = Applied(departures, finder.after, finder.doubtful)
    if new:
        _make_checkpoint_if_due(db, state, history_state, new[-1])
    return applied


def go_back(db: Db, state: ShelterState, moment: float) -> list[Check]:
    """Take a shelter's history back to its last checkpoint before a time. Returns the checks since then."""
    checkpoint = checkpoints.go_back(db, state.id, moment)
    if checkpoint:
        state.history = checkpoint.state
        state.history.is_steady = False  # So that the next listing's facts are looked at again.
        state.checkpoint_at = checkpoint.state.last_check_at
        stays.forget_after(db, state.id, state.checkpoint_at)
        stays.save(db, state.id, checkpoint.open_stays)
    else:
        state.history = HistoryState()
        state.checkpoint_at = None
        stays.forget_after(db, state.id, 0)
    return checks.since(db, state.id, checkpoint)


def _derive(db: Db, shelter_id: int, state: HistoryState, new: list[Check], finder: CatFinder) -> History:
    history = History(state, stays.still_open(db, shelter_id))
    for check in new:
        if state.is_unchanged_by(check):
            state.last_check_at = check.at
        elif check.listing_id is None:
            history.miss(check)
        else:
            listing = listings.load(db, check.listing_id)
            listed = finder.cats_in(listing, history.present, check.at)
            history.recall(stays.ended(db, shelter_id, history.strangers(listed) & finder.before.keys()))
            history.see(check, listed, listing.unreadable)
    return history


def _follow_changes(db: Db, shelter_id: int, history: History, finder: CatFinder) -> None:
    """Note what has changed about known cats, and mark all that depends on it."""
    before = {}
    after = {}
    for cat_id, entry in finder.before.items():
        if entry.id != finder.after[cat_id].id:
            before[cat_id] = entry.animal
            after[cat_id] = finder.after[cat_id].animal
    now = history.state.last_check_at
    found = compare(before, after, now, len(history.present))
    cats.add_changes(db, found.timeline)
    stays.mark(db, shelter_id, found.changed, judged=False)
    edits.mark_stale(db, found.changed | {cat_id for cat_id, _ in history.changed})
    edits.mark_stale(db, before.keys() - found.changed, only_unsent=True)  # Their links and photos may expire.

    as_judged = []
    for cat in cats.with_keys(db, [CatKey(cat_id, shelter_id) for cat_id in before]):
        if cat.profile:
            cats.keep_profile(db, cat, cat.profile)  # What it adds to the search went with the old entry.
        if cat.cat_id in found.changed:
            as_judged.append(cat._replace(animal=before[cat.cat_id].with_profile(cat.profile)))
    matching.remember_judged_facts(db, as_judged)
    # Staff who name or photograph a cat have often described it too.
    matching.schedule_profiles(db, shelter_id, {change.cat_id for change in found.timeline}, now, at_once=True)


def _count_failures(db: Db, state: ShelterState, applied: list[Check], *, is_replay: bool) -> None:
    subject = shelter_subject(state.id)
    failed = [check.error for check in takewhile(lambda check: not check.listing_id, reversed(applied)) if check.error]
    has_worked = any(check.listing_id for check in applied)
    if has_worked and not failed:
        incidents.end(db, subject, state.name)
    if not failed:
        return
    earlier = 0 if has_worked else incidents.failures(db, subject)
    failures = max(earlier, len(failed)) if is_replay else earlier + len(failed)
    cause = f"{failed[0][:1].upper()}{failed[0][1:]}."
    incidents.save(db, Incident(subject, state.name, IncidentKind.FAILING, cause, failures))


def _report_doubt(db: Db, state: ShelterState, history: History) -> None:
    if history.state.visibility == Visibility.DOUBTED:
        log.warning("%s lists under half of its animals. For now, none of them counts as gone.", state.name)
    elif history.gave_up_doubting:
        advice = (
            f"It has been so for {BELIEVE_AFTER / HOUR:g} hours, and Seekcat now believes it. "
            "If the shelter's own site shows more, check the address in the settings."
        )
        title = f"⚠️ {state.name} lists few or no animals"
        incidents.save(db, Incident(f"short listing:{state.id}", title, IncidentKind.REMARK, advice))


def _make_checkpoint_if_due(db: Db, state: ShelterState, history: HistoryState, last: Check) -> None:
    if state.checkpoint_at is None:
        state.checkpoint_at = last.at
    elif last.at - state.checkpoint_at >= CHECKPOINT_EVERY:
        checkpoints.add(db, state.id, Checkpoint(last.id, history, stays.still_open(db, state.id)))
        state.checkpoint_at = last.at
