"""Tells the changes to a cat that matter from the addresses that some sites make anew at each visit."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from seekcat.domain.animals import Animal
from seekcat.domain.traits import photo_name

_WORTH_NOTING = ("name", "sex", "breed", "reserved", "fee")


class Change(NamedTuple):
    """A line in a cat's timeline."""

    cat_id: int
    at: float
    fact: str
    before: str | None
    after: str | None


class Comparison(NamedTuple):
    changed: set[int]
    timeline: list[Change]


def compare(before: Mapping[int, Animal], after: Mapping[int, Animal], at: float, listed: int) -> Comparison:
    """Compare some cats' old and new facts, at a shelter that has `listed` cats in all."""
    changed = set()
    timeline = []
    new_photos = set()
    new_links = set()
    for cat_id, old in before.items():
        new = after[cat_id]
        if _without_addresses(old) != _without_addresses(new):
            changed.add(cat_id)
        if photo_name(old.photo_url) != photo_name(new.photo_url):
            new_photos.add(cat_id)
        if old.profile_url != new.profile_url:
            new_links.add(cat_id)
        timeline += [_change(cat_id, at, fact, old, new) for fact in _WORTH_NOTING]

    too_many = max(listed / 4, 2 if listed == 2 else 3)  # Not every cat has a photo or a link.
    replaced_photos = {cat_id for cat_id in new_photos if before[cat_id].photo_url and after[cat_id].photo_url}
    if len(replaced_photos) >= too_many:
        new_photos -= replaced_photos
    if len(new_links) < too_many:
        changed |= new_links
    timeline += [_change(cat_id, at, "photo_url", before[cat_id], after[cat_id]) for cat_id in new_photos]
    return Comparison(changed | new_photos, [change for change in timeline if change.before != change.after])


def _without_addresses(animal: Animal) -> Animal:
    return replace(animal, space="", id="", photo_url=None, photos=(), profile_url=None, apply_url=None)


def _change(cat_id: int, at: float, fact: str, old: Animal, new: Animal) -> Change:
    before = getattr(old, fact)
    after = getattr(new, fact)
    return Change(cat_id, at, fact, str(before) if before else None, str(after) if after else None)
