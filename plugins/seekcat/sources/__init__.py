"""Turns pages into animals: one module per platform."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from seekcat.domain import ages, vocabulary
from seekcat.domain.animals import Animal, Listing
from seekcat.domain.traits import without_repeats
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.settings.shelters import Platform
from seekcat.sources import markup
from seekcat.sources.base import Source
from seekcat.sources.feed import ByColumns
from seekcat.sources.petango import Petango
from seekcat.sources.petango_xml import PetangoXml
from seekcat.sources.petconnect import Petconnect
from seekcat.sources.rescuegroups import RescueGroups
from seekcat.sources.rss import Rss
from seekcat.sources.selectors import BySelectors
from seekcat.sources.shelterbuddy import ShelterBuddy
from seekcat.sources.shelterluv import Shelterluv
from seekcat.sources.sheltermanager import ShelterManager

MAX_ANIMALS = 10_000
PLATFORMS: dict[Platform, Source] = {
    "petango": Petango(),
    "petango_xml": PetangoXml(),
    "24petconnect": Petconnect(),
    "shelterluv": Shelterluv(),
    "sheltermanager": ShelterManager(),
    "shelterbuddy": ShelterBuddy(),
    "rescuegroups": RescueGroups(),
    "rss": Rss(),
}


def source_at(url: str) -> Source | None:
    return next((source for source in PLATFORMS.values() if source.knows(url)), None)


def source_for(shelter: Shelter, page: Page | None = None) -> Source | None:
    """By the settings, or else the address, or else the page."""
    if shelter.selectors:
        return BySelectors(shelter.selectors, markup.host(shelter.url))
    if shelter.feed:
        return ByColumns(shelter.feed, markup.host(shelter.url))
    if shelter.platform:
        return PLATFORMS[shelter.platform]
    if (known := source_at(shelter.url)) or page is None:
        return known
    return source_at(page.url) or next((source for source in PLATFORMS.values() if source.recognises(page)), None)


def recipe(shelter: Shelter) -> str:
    """Names the parser and the settings. A page is read again when either has changed."""
    return f"{_parser_digest()}/{shelter.fingerprint}"


@cache
def _parser_digest() -> str:
    """Of the code, not the version number, which an upgrade from git may leave as it was."""
    files = [*sorted(Path(__file__).parent.glob("*.py")), Path(vocabulary.__file__), Path(ages.__file__)]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


def gist(shelter: Shelter, pages: Sequence[Page]) -> str | None:
    """Equal for pages that must give the same listing, such as two that differ in a hidden token."""
    source = source_for(shelter, pages[0])
    part = source.gist(pages[0]) if source and len(pages) == 1 else None
    return hashlib.sha256(f"{recipe(shelter)} {pages[0].url} ".encode() + part).hexdigest()[:32] if part else None


def read_listing(shelter: Shelter, pages: Sequence[Page]) -> Listing:
    source = source_for(shelter, pages[0])
    if source is None:
        raise ParseError(
            f"{markup.describe(pages[0])} is not a listing that Seekcat knows. If the site is not down for "
            "maintenance, remove the shelter from the settings and let `seekcat add` work out how to read it"
        )
    animals: dict[str | Animal, Animal] = {}
    cards = unreadable = 0
    for page in pages:
        for animal in source.cards(page):
            if (cards := cards + 1) > MAX_ANIMALS:
                raise ParseError(f"the listing has more than {MAX_ANIMALS:,} animals. Use a narrower address")
            if animal:
                # Cards that share an untrusted id may be different animals. `domain.identity` decides.
                animals.setdefault(f"{animal.space}:{animal.id}" if source.trusted_ids else animal, animal)
            else:
                unreadable += 1
    if unreadable and not animals:
        raise ParseError(f"none of the {unreadable} cards has an id. The layout may have changed")
    if (read := len(animals) + unreadable) < (total := source.total(pages[-1]) or 0):
        raise ParseError(f"the listing states {total} animals, but its pages hold {read}. It may have just changed")
    waiting = (
        animal
        for animal in without_repeats(list(animals.values()))
        if source.is_animal(animal) and not _is_adopted(animal)
    )
    return Listing(tuple(map(_mark_reserved, waiting)), unreadable, source.trusted_ids)


def _is_adopted(animal: Animal) -> bool:
    # Staff put the status in the name where a platform has no place for it.
    return vocabulary.adopted(animal.status) or vocabulary.adopted(animal.name)


def _mark_reserved(animal: Animal) -> Animal:
    return (
        replace(animal, reserved=True)
        if vocabulary.reserved(animal.status) or vocabulary.reserved(animal.name)
        else animal
    )
