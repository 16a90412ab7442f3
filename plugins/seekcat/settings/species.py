"""Reads the species that a shelter is watched for, or that a subscriber wants."""

from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator

from seekcat.domain import vocabulary
from seekcat.settings.lists import read_each
from seekcat.settings.values import ANY, plain_word, suggest

_CHOICES = ("any", *vocabulary.KNOWN_SPECIES, "other")


@lru_cache(maxsize=64)
def _read_species(given: str) -> str:
    """Read "any", "other" or a known species. A misspelt one would match nothing, in silence."""
    wording = plain_word(given).removeprefix("only ").removesuffix(" only")
    if wording in ANY:
        return "any"
    if wording in ("other", "others"):
        return "other"
    species = vocabulary.species(wording)
    if _says_more_than(species, wording):
        raise ValueError(f'"{given}" says more than a species. Name only those that you want, like "cat".')
    if species is None:
        raise ValueError(f'"{given}" is not a known species. {suggest(wording, _CHOICES)}')
    if species in ("cat", "dog") and vocabulary.species_of_tag(wording) is None:
        raise ValueError(
            f'"{given}" is a kind of {species}. Write "{species}" here, and the rest under breed or color.'
        )
    return species


def _says_more_than(species: str | None, wording: str) -> bool:
    """Tell "no dogs" and "black cat", of which the vocabulary reads one word, from "guinea pig"."""
    words = wording.split()
    if len(words) == 1 or species == "other":
        return False
    for word in words:
        named = vocabulary.species(word)
        if named in vocabulary.KNOWN_SPECIES and species in (named, None):
            return True
    return False


def _read_watched_species(given: object) -> str:
    named = read_each(given, _read_species)
    if len(named) != 1:
        raise ValueError('a shelter takes one species. Write "any" for several, and let each subscriber choose.')
    return named[0]


def _read_wanted_species(given: object) -> tuple[str, ...]:
    named = read_each(given, _read_species)
    if "any" in named:
        return ()
    return named


WatchedSpecies = Annotated[str, BeforeValidator(_read_watched_species)]
WantedSpecies = Annotated[tuple[str, ...], BeforeValidator(_read_wanted_species)]
