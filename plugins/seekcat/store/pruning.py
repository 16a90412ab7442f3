"""Lets go of old messages, and of the details of cats that left long ago. What prevents a repeat stays.

The latest of both stay whatever their age, so a small watch keeps everything for years.
"""

import secrets

from msgspec.structs import replace
from sqlalchemy import delete, insert, select, update

from seekcat.domain import search
from seekcat.domain.animals import Animal
from seekcat.store import cats, marks
from seekcat.store.among import one_of
from seekcat.store.cats import CatKey, ShelterCat
from seekcat.store.database import Db
from seekcat.store.outbox import OPEN
from seekcat.store.tables import arrivals, changes, entries, outbox, shelter_cats, stays

MESSAGES_KEPT = 3_000
DEPARTURES_KEPT_WHOLE = 2_000
_SPENT_NOTICES = ("edit", "album", "digest", "list", "catch-up", "summary")
"""Nothing depends on these once they have gone. The topics of the others keep them from being sent twice."""
_SHORTENED_UNTIL = "cats shortened until"


def prune_messages(db: Db, gone_before: float) -> None:
    """Delete old notices, and the sent cards of cats that went before a time. `announcements` says who was told."""
    oldest_kept = db.scalar(select(outbox.c.id).order_by(outbox.c.id.desc()).offset(MESSAGES_KEPT - 1).limit(1))
    if oldest_kept is None:
        return
    old = delete(outbox).where(outbox.c.id < oldest_kept)
    db.execute(old.where(outbox.c.kind.in_(_SPENT_NOTICES), ~OPEN))

    is_recent = stays.c.gone_at.is_(None) | (stays.c.gone_at >= gone_before)
    was_here_lately = select(stays.c.cat_id).where(stays.c.cat_id == outbox.c.cat_id, is_recent).exists()
    # A card that may still go would be offered again to the addresses that have had theirs.
    still_owed = select(outbox.c.cat_id).where(outbox.c.cat_id.is_not(None), OPEN).correlate(None)
    is_sent_card = outbox.c.cat_id.is_not(None) & outbox.c.state.in_(("sent", "digested"))
    db.execute(old.where(is_sent_card, ~was_here_lately, outbox.c.cat_id.not_in(still_owed)))


def cats_to_shorten(db: Db, gone_before: float, limit: int) -> list[CatKey]:
    """Take the next departures before a time: about `limit` of them, since those of one moment go together."""
    departures = select(stays.c.gone_at).where(stays.c.gone_at.is_not(None))
    oldest_kept = db.scalar(departures.order_by(stays.c.gone_at.desc()).offset(DEPARTURES_KEPT_WHOLE - 1).limit(1))
    done_until = float(marks.get(db, _SHORTENED_UNTIL) or 0)
    is_new = stays.c.gone_at > done_until
    due = departures.where(is_new, stays.c.gone_at < min(gone_before, oldest_kept or 0))
    times = db.scalars(due.order_by(stays.c.gone_at).limit(limit)).all()
    if not times:
        return []
    marks.put(db, _SHORTENED_UNTIL, repr(times[-1]))
    taken = select(stays.c.cat_id, stays.c.shelter_id).where(is_new, stays.c.gone_at <= times[-1])
    later = stays.alias()
    came_back = select(later.c.cat_id).where(
        later.c.cat_id == stays.c.cat_id,
        later.c.shelter_id == stays.c.shelter_id,
        later.c.arrived_at > stays.c.arrived_at,
    )
    return [CatKey(*row) for row in db.execute(taken.where(~came_back.exists()))]


def shorten_cats(db: Db, keys: list[CatKey], announced_before: float) -> None:
    """Keep of these cats only the short facts, by which they are shown and known again."""
    for cat in cats.with_keys(db, keys):
        _shorten(db, cat)
    cat_ids = [key.cat_id for key in keys]
    is_listed = select(stays.c.cat_id).where(stays.c.cat_id == changes.c.cat_id, stays.c.gone_at.is_(None)).exists()
    db.execute(delete(changes).where(one_of(changes.c.cat_id, cat_ids), ~is_listed))
    # That a run announced the cat still counts, but no longer which.
    was_news = (one_of(arrivals.c.cat_id, cat_ids), arrivals.c.run.is_not(None))
    db.execute(update(arrivals).where(*was_news, arrivals.c.at < announced_before).values(run=""))


def _shorten(db: Db, cat: ShelterCat) -> None:
    """Write new rows, because SQLite makes poor use of the room that a shrinking row leaves.

    The whole entry goes with the last listing that has it. The short one has a digest that no listing will ask for.
    """
    facts = _short_facts(cat)
    entry = {"shelter_id": cat.shelter_id, "digest": secrets.randbits(63), "source_id": facts.id, "facts": facts}
    entry_id = db.scalar(insert(entries).returning(entries.c.id), entry | {"cat_id": cat.cat_id})
    own = (shelter_cats.c.cat_id == cat.cat_id, shelter_cats.c.shelter_id == cat.shelter_id)
    matching_key = db.scalar(delete(shelter_cats).where(*own).returning(shelter_cats.c.matching_key))
    row = {"entry_id": entry_id, "matching_key": matching_key, "search": search.searchable(facts)}
    db.execute(insert(shelter_cats), cat.key._asdict() | row)


def _short_facts(cat: ShelterCat) -> Animal:
    # The listing's photo, since that is the one that a return is compared with.
    return replace(cat.animal, photo_url=cat.listed.photo_url, description=None, photos=(), tags=(), apply_url=None)
