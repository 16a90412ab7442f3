"""Which changes to a cat's facts are worth a line in its timeline."""

from collections.abc import Mapping
from typing import NamedTuple

from seekcat.domain.animals import Animal
from seekcat.domain.stays import HANDFUL

_WORTH_NOTING = ("name", "sex", "breed", "photo_url", "reserved", "fee")


class Change(NamedTuple):
    cat_id: int
    at: float
    fact: str
    before: str | None
    after: str | None


def changes_between(before: Mapping[int, Animal], after: Mapping[int, Animal], at: float, listed: int) -> list[Change]:
    """Compare the cats that are in both, of the `listed` that the shelter has."""
    found = []
    for cat_id in before.keys() & after.keys():
        for fact in _WORTH_NOTING:
            old = _as_text(getattr(before[cat_id], fact))
            new = _as_text(getattr(after[cat_id], fact))
            if old != new:
                found.append(Change(cat_id, at, fact, old, new))
    # Some sites give their photos a new address at each visit.
    new_photos = {change for change in found if change.fact == "photo_url" and change.before and change.after}
    if len(new_photos) >= max(listed / 2, min(listed, HANDFUL), 2):
        return [change for change in found if change not in new_photos]
    return found


def _as_text(value: object) -> str | None:
    return str(value) if value else None
