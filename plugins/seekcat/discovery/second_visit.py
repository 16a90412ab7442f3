"""Fetches a list a second time, to see that its ids last, and changes to other ids where they do not."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from seekcat.discovery import Found, with_settings
from seekcat.discovery.ids import IdOption
from seekcat.domain.animals import Animal
from seekcat.errors import FetchError, ParseError
from seekcat.net.client import Client, Page
from seekcat.settings import Shelter
from seekcat.sources import read_listing
from seekcat.sources.download import download

_IDS_CHANGE = (
    "The list's ids change at each visit, and nothing else on it can stand in for them. Seekcat therefore knows its "
    "animals by name, photo and facts: one is known again as long as its other facts, and either its name or its own "
    "photo, stay."
)
# Between two visits, one "Kitten" may really take the place of another.
_TOLERATED_CHANGES = 1
_TOLERATED_SHARE_OF_CHANGES = 0.1

LayoutSettings = dict[str, Any]
"""The settings of a feed, or of one layout of cards. RSS has none."""
IdsByFacts = dict[tuple[str | None, ...], set[str]]


class _Visits(NamedTuple):
    first: Sequence[Page]
    second: Sequence[Page]


class _Comparison(NamedTuple):
    """How one choice of id did on two visits."""

    distinct_ids: int
    """On the first visit."""
    kept: int
    """Animals that were there both times, with the same id."""
    changed: int
    """Animals that were there both times, with another id."""

    @property
    def ids_last(self) -> bool:
        tolerated = max(_TOLERATED_CHANGES, _TOLERATED_SHARE_OF_CHANGES * self.kept)
        return self.changed <= min(tolerated, self.kept)


def confirm_ids(client: Client, found: Found) -> Found:
    """Returns the list with ids that are the same on a second visit, or else with a caution."""
    if found.listing.trusted_ids or not found.pages or not found.listing.animals:
        return found
    try:
        visits = _Visits(found.pages, download(client, found.shelter, {}).pages or [])
    except (FetchError, ParseError):
        return found  # The first visit has shown that the list can be read.

    layouts = _layouts(found.shelter)
    cautions = list(found.cautions)
    for index, layout in enumerate(layouts):
        current = _compare(found.shelter, layout, visits)
        if current.ids_last:
            continue
        options = found.id_options[index] if found.id_options else []
        if options and options[0].caution in cautions:  # It speaks of the id that has failed.
            cautions.remove(options[0].caution)
        option = _lasting_option(found.shelter, layout, options[1:], visits, current.distinct_ids)
        layout.update(option.settings)
        if option.caution and option.caution not in cautions:
            cautions.append(option.caution)
    shelter = _with_layouts(found.shelter, layouts)
    return found._replace(shelter=shelter, listing=read_listing(shelter, found.pages), cautions=cautions)


def _lasting_option(
    shelter: Shelter, layout: LayoutSettings, options: list[IdOption], visits: _Visits, animal_count: int
) -> IdOption:
    """Returns the first id that lasts and tells all the animals apart. If there is none, no setting changes."""
    for option in options:
        comparison = _compare(shelter, layout | option.settings, visits)
        if comparison.kept and comparison.ids_last and comparison.distinct_ids >= animal_count:
            return option
    return IdOption({}, _IDS_CHANGE)


def _compare(shelter: Shelter, layout: LayoutSettings, visits: _Visits) -> _Comparison:
    """Compares the ids of the animals that have the same facts on both visits, so turnover and order do not count."""
    before = _ids_by_facts(shelter, layout, visits.first)
    after = _ids_by_facts(shelter, layout, visits.second)
    kept = changed = 0
    for facts in before.keys() & after.keys():
        kept += len(before[facts] & after[facts])
        changed += min(len(before[facts] - after[facts]), len(after[facts] - before[facts]))
    return _Comparison(len(set().union(*before.values())), kept, changed)


def _ids_by_facts(shelter: Shelter, layout: LayoutSettings, pages: Sequence[Page]) -> IdsByFacts:
    ids: IdsByFacts = defaultdict(set)
    for animal in _readable_animals(_with_layouts(shelter, [layout]), pages):
        # An animal with no name goes by its id. The photo and the link are left out, since they may hold a token.
        is_nameless = animal.name == animal.id and "name" not in layout
        name = None if is_nameless else animal.name
        ids[name, animal.species, animal.sex, animal.breed, animal.age, animal.color].add(animal.id)
    return ids


def _readable_animals(shelter: Shelter, pages: Sequence[Page]) -> list[Animal]:
    animals: list[Animal] = []
    for page in pages:
        with suppress(ParseError):  # A layout need not be on every page, and the site may just have gone down.
            animals += read_listing(shelter, [page]).animals
    return animals


def _layouts(shelter: Shelter) -> list[LayoutSettings]:
    if shelter.selectors:
        main = shelter.selectors.model_dump(exclude_defaults=True)
        others = main.pop("also", ())
        return [main, *others]
    if shelter.feed:
        return [shelter.feed.model_dump(exclude_defaults=True)]
    return [{}]


def _with_layouts(shelter: Shelter, layouts: list[LayoutSettings]) -> Shelter:
    main, *others = layouts
    if shelter.selectors:
        return with_settings(shelter, selectors=main | {"also": others})
    if shelter.feed:
        return with_settings(shelter, feed=main)
    return shelter
