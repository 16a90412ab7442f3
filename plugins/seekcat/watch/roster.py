"""The animals that the settings watch, for people to look through."""

from collections.abc import Callable, Collection, Iterable, Iterator

from seekcat.settings import Subscriber
from seekcat.store import Db, catalog
from seekcat.store.catalog import Sighting, Status
from seekcat.watch import Watch

SEARCH_DEPTH = 3_000
"""How many animals one page looks through for those that pass a filter."""


def browse(
    db: Db,
    watch: Watch,
    status: Status = "listed",
    words: Collection[str] = (),
    shelter_id: int | None = None,
    *,
    oldest_first: bool = False,
    skip: int = 0,
) -> Iterator[Sighting]:
    """Each animal once, though two addresses list it."""
    seen: set[str] = set()
    for sighting in catalog.browse(db, status, words, shelter_id, oldest_first=oldest_first, skip=skip):
        shelter = watch.shelters.get(sighting.shelter_id)
        if shelter and shelter.watches(sighting.animal) and sighting.animal.key not in seen:
            seen.add(sighting.animal.key)
            yield sighting


def page(found: Iterable[Sighting], size: int, keep: Callable[[Sighting], bool]) -> tuple[list[Sighting], int | None]:
    """With the position that the next page starts from, if there may be one."""
    kept: list[Sighting] = []
    for looked_at, sighting in enumerate(found):
        is_kept = keep(sighting)
        if (is_kept and len(kept) == size) or looked_at == SEARCH_DEPTH:
            return kept, sighting.position
        kept += [sighting] * is_kept
    return kept, None


def suits(watch: Watch, subscriber: Subscriber, sighting: Sighting) -> bool:
    shelter = watch.shelters.get(sighting.shelter_id)
    if shelter is None or not shelter.watches(sighting.animal):
        return False
    return subscriber.wants.allow(sighting.animal, shelter.label, watch.clock.now())


def find(db: Db, watch: Watch, ref: str) -> Sighting | None:
    """An animal's present stay, or else its last."""
    known = [sighting for sighting in catalog.stays_of(db, ref) if sighting.shelter_id in watch.shelters]
    return min(known, key=lambda sighting: sighting.gone, default=None)
