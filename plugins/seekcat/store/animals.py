"""The latest facts about each animal, and how they have changed. Ids are kept for good."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import insert, select, update

from seekcat.domain.animals import Animal, Profile
from seekcat.domain.messages import reference
from seekcat.store.database import Db, batches, insert_new, upsert
from seekcat.store.tables import animals, changes

_WORTH_NOTING = ("name", "sex", "breed", "photo_url", "reserved", "fee")


class Change(NamedTuple):
    at: float
    fact: str
    before: str | None
    after: str | None


def remember(db: Db, found: Iterable[Animal], *, latest: bool) -> None:
    """Facts from an old listing never replace what is known."""
    rows = [{"key": a.key, "ref": reference(a.key), "search": _search_text(a), "facts": a} for a in found]
    (upsert if latest else insert_new)(db, animals, rows)


def _search_text(animal: Animal) -> str:
    return " ".join(filter(None, (animal.id, animal.name, animal.breed, animal.color))).casefold()


def note_changes(db: Db, altered: Iterable[Animal], before: Mapping[str, Animal], at: float) -> None:
    rows = [
        {
            "animal": animal.key,
            "at": at,
            "fact": fact,
            "before": str(old) if old else None,
            "after": str(new) if new else None,
        }
        for animal in altered
        if animal.key in before
        for fact in _WORTH_NOTING
        if (old := getattr(before[animal.key], fact) or None) != (new := getattr(animal, fact) or None)
    ]
    if rows:
        db.execute(insert(changes), rows)


def changes_of(db: Db, key: str) -> list[Change]:
    query = select(*(changes.c[name] for name in Change._fields)).where(changes.c.animal == key)
    return [Change(*row) for row in db.execute(query.order_by(changes.c.at.desc()).limit(100))]


def get(db: Db, keys: Collection[str]) -> dict[str, Animal]:
    return {
        row.key: row.facts.with_profile(row.profile)
        for batch in batches(keys)
        for row in db.execute(select(animals).where(animals.c.key.in_(batch)))
    }


def keep_profile(db: Db, key: str, profile: Profile) -> None:
    animal = db.scalars(select(animals.c.facts).where(animals.c.key == key)).one().with_profile(profile)
    db.execute(update(animals).where(animals.c.key == key).values(profile=profile, search=_search_text(animal)))


def called(db: Db, id_or_name: str) -> list[Animal]:
    wanted = id_or_name.strip().casefold()
    found = db.scalars(select(animals.c.facts).where(animals.c.search.contains(wanted, autoescape=True)))
    return [animal for animal in found if wanted in (animal.id.casefold(), animal.name.casefold())]
