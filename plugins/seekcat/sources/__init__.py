"""Turns pages into animals: one module per platform."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from seekcat.domain import names, traits, vocabulary
from seekcat.domain.animals import Animal, Listing, Profile
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.settings.shelters import Platform
from seekcat.sources import markup, photos
from seekcat.sources.base import Source
from seekcat.sources.extent import coverage_of
from seekcat.sources.feed import ByColumns
from seekcat.sources.memo import Memo, Readings, require_few_enough
from seekcat.sources.petango import Petango
from seekcat.sources.petango_xml import PetangoXml
from seekcat.sources.petconnect import Petconnect
from seekcat.sources.petstablished import Petstablished
from seekcat.sources.rescuegroups import RescueGroups
from seekcat.sources.rescuegroups_toolkit import RescueGroupsToolkit
from seekcat.sources.rss import Rss
from seekcat.sources.secrets import AddressSecrets
from seekcat.sources.selectors import BySelectors
from seekcat.sources.shelterbuddy import ShelterBuddy
from seekcat.sources.shelterluv import Shelterluv
from seekcat.sources.sheltermanager import ShelterManager
from seekcat.sources.version import parser_version as parser_version

_ADOPTED = "Adopted"
PLATFORMS: dict[Platform, Source] = {
    "petango": Petango(),
    "petango_xml": PetangoXml(),
    "24petconnect": Petconnect(),
    "shelterluv": Shelterluv(),
    "sheltermanager": ShelterManager(),
    "shelterbuddy": ShelterBuddy(),
    "rescuegroups": RescueGroups(),
    "rescuegroups_toolkit": RescueGroupsToolkit(),
    "petstablished": Petstablished(),
    "rss": Rss(),
}


class Read(NamedTuple):
    listing: Listing
    readings: Readings


def source_at(url: str) -> Source | None:
    """Returns the platform that an address alone points to."""
    for source in PLATFORMS.values():
        if source.knows(url):
            return source
    return None


def source_for(shelter: Shelter, page: Page | None = None) -> Source | None:
    """Chooses how to read a shelter: by its settings, or else its address, or else the page."""
    if shelter.selectors:
        return BySelectors(shelter.selectors, markup.host(shelter.url))
    if shelter.feed:
        return ByColumns(shelter.feed, markup.host(shelter.url))
    if shelter.platform:
        return PLATFORMS[shelter.platform]
    source = source_at(shelter.url)
    if source or page is None:
        return source
    return source_at(page.url) or _source_recognising(page)


def _source_recognising(page: Page) -> Source | None:
    for source in PLATFORMS.values():
        if source.recognises(page):
            return source
    return None


def memo_for(shelter: Shelter, source: Source, urls: Iterable[str], known: Readings) -> Memo:
    secrets = AddressSecrets([shelter.url, *urls], keys_are_public=source.key_is_public)
    return Memo(known, lambda animal: _with_status(secrets.removed_from(animal)))


def read_listing(shelter: Shelter, pages: Sequence[Page]) -> Listing:
    """Reads the animals that wait for a home from all the pages of a listing, or raises ParseError."""
    return read_again(shelter, pages, {}).listing


def read_again(shelter: Shelter, pages: Sequence[Page], known: Readings) -> Read:
    """Does as `read_listing`, but reads no card that is `known` from an earlier listing."""
    source = source_for(shelter, pages[0])
    if source is None:
        raise ParseError(
            f"{markup.describe(pages[0])} is not a listing that Seekcat knows. If the site is not down for "
            "maintenance, remove the shelter from the settings and let `seekcat add` work out how to read it"
        )
    distinct: dict[Hashable, Animal] = {}
    unreadable = 0
    memo = memo_for(shelter, source, [page.url for page in pages], known)
    for animal in _all_cards(source, pages, memo):
        if animal is None:
            unreadable += 1
        else:
            distinct.setdefault(duplicate_key(animal, source.trusted_ids), animal)
    if unreadable and not distinct:
        raise ParseError(f"none of the {unreadable} cards has an id. The layout may have changed")
    _require_names(shelter, pages, distinct.values())
    coverage = coverage_of(shelter, source, pages, distinct.values(), unreadable)

    animals = photos.without_default_photos(traits.without_repeats(list(distinct.values())))
    waiting = [animal for animal in animals if animal.status != _ADOPTED and source.is_animal(animal)]
    return Read(Listing(tuple(waiting), unreadable, source.trusted_ids, coverage), memo.readings)


def _require_names(shelter: Shelter, pages: Sequence[Page], cards: Collection[Animal]) -> None:
    """Raises ParseError if the settings say where the names are, and several cards have none there."""
    reading = shelter.selectors or shelter.feed
    if not reading or not reading.name or len(cards) < 2 or any(card.name != card.id for card in cards):
        return
    # A card with no name goes by its id, but so does one whose id is its name.
    section = "selectors" if shelter.selectors else "feed"
    by_name = source_for(shelter.replace(**{section: reading.replace(id=reading.name)}))
    if by_name and not any(_all_cards(by_name, pages, Memo())):
        raise ParseError(
            f"none of the {len(cards)} cards has a name. The layout may have changed: mend or remove {section}.name"
        )


def duplicate_key(animal: Animal, trusted_ids: bool) -> Hashable:
    """Returns what two cards share if they only repeat each other."""
    if trusted_ids:
        return animal.space, animal.id
    # Cards that share an untrusted id may be different animals. `domain.identity` decides.
    return animal


def _all_cards(source: Source, pages: Sequence[Page], memo: Memo) -> list[Animal | None]:
    cards: list[Animal | None] = []
    for page in pages:
        cards += source.cards(page, memo)
        require_few_enough(len(cards))
    return cards


def _with_status(animal: Animal) -> Animal:
    """Marks an animal as adopted or reserved, if its status or its name says so."""
    in_name = names.status(animal.name)
    if in_name == "adopted" or vocabulary.adopted(animal.status):
        return replace(animal, status=_ADOPTED)
    return replace(animal, reserved=True) if in_name or vocabulary.reserved(animal.status) else animal


def profile_reader(shelter: Shelter, animal: Animal) -> Callable[[Page], Profile] | None:
    """Returns what reads the page at the animal's `profile_url`, if that page can add to what the listing says."""
    url = animal.profile_url or ""
    for platform in PLATFORMS.values():
        if platform.has_profile(url):
            return None if animal.description else platform.profile
    source = None if shelter.selectors or shelter.feed else source_for(shelter)
    if source and source.trusted_ids:
        return None  # Its listing says all that the platform has.
    from seekcat.sources import own_page  # Slow to import.

    if url and own_page.is_teaser(animal.description) and own_page.is_own_page(url, shelter.url):
        return partial(own_page.read_profile, animal, shelter.url)
    return None
