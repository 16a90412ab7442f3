"""Compares what two entries say, as evidence of whether they describe one cat."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from seekcat.domain import ages, lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.clock import YEAR

_NOTE_AFTER_NAME = lazy_re.compile(r"[(\[*\uff08]| [-\u2013\u2014|] ")
_STAND_IN_NAME = lazy_re.compile(r"((un|no|not)(name[d]?|known)|tb[ad]|stray|new|baby|litter|mama?|mom)?")
_IMAGE_FILE = lazy_re.compile(r"(?i)\.(jpe?g|png|webp|gif|avif)$")
_AGEING = YEAR
"""Two statements of one cat's age may be this far apart."""


class Traits(NamedTuple):
    """An entry's facts, in the form in which they are compared. An empty text is a fact that is not stated."""

    id: str
    name: str
    photo: str
    link: str
    species: str
    sex: str
    breed: str
    color: str
    birthday: str
    age: tuple[float, float] | None
    has_real_name: bool
    """Unlike "Kitten", it tells the cat from others."""
    id_follows_name: bool
    id_follows_photo: bool
    has_placeholder_id: bool


def traits_of(animal: Animal, now: float | None) -> Traits:
    """Describe an animal. Without the time, its age is left out."""
    traits = _lasting_traits(animal)
    return traits if now is None else traits._replace(age=ages.age_range(animal, now))


@lru_cache(maxsize=2_048)  # A backfill meets the same cats at each check.
def _lasting_traits(animal: Animal) -> Traits:
    name = _bare_name(animal.name)
    animal_id = unquote(animal.id)
    has_placeholder_id = vocabulary.is_placeholder_photo(animal.id)
    # The number of a record turns up in its photo's address too, and outlasts the photo.
    is_in_photo = animal.id in (animal.photo_url or "") and not animal.id.isdecimal()
    return Traits(
        id=f"{animal.space}:{animal.id}",
        name=name,
        photo=photo_name(animal.photo_url),
        link=animal.profile_url or "",
        species=vocabulary.species(animal.species) or "",
        sex=vocabulary.sex(animal.sex) or "",
        breed=_letters(animal.breed),
        color=_letters(animal.color),
        birthday=animal.birthday or "",
        age=None,
        has_real_name=_is_real_name(animal, name),
        id_follows_name=bool(name) and name in _letters(animal_id),
        id_follows_photo=is_in_photo or has_placeholder_id,
        has_placeholder_id=has_placeholder_id,
    )


def marks_of(animal: Animal) -> list[str]:
    """Give the id, the name and the photo as `Traits` has them. All that go by their ids have the same name."""
    name = _bare_name(animal.name)
    goes_by_id = bool(name) and name in _letters(unquote(animal.id)) and not _is_real_name(animal, name)
    return [f"{animal.space}:{animal.id}", "" if goes_by_id else name, *filter(None, [photo_name(animal.photo_url)])]


def differences(first: Traits, second: Traits) -> int:
    """Count the facts, other than name and photo, that both entries state and disagree on."""
    found = 0
    for fact in ("species", "sex", "breed", "color", "birthday"):
        if disagree(getattr(first, fact), getattr(second, fact)):
            found += 1
    if first.age and second.age:
        gap = max(first.age[0] - second.age[1], second.age[0] - first.age[1])
        if gap > _AGEING:
            found += 1
    return found


def disagree(first: str, second: str) -> bool:
    return bool(first and second) and first != second


def names_are_alike(first: Traits, second: Traits) -> bool:
    """Tell whether one name is the other with something added, as "Cleo" and "Cleo reserved" are."""
    if not (first.has_real_name and second.has_real_name):
        return False
    shorter, longer = sorted((first.name, second.name), key=len)
    added = longer.removeprefix(shorter)
    return longer.startswith(shorter) and not added[:1].isdecimal()  # "Tabby 1" is not "Tabby 12".


def _letters(text: str | None) -> str:
    return re.sub(r"[\W_]", "", (text or "").casefold())


def _bare_name(name: str) -> str:
    """Drop a note such as "(reserved)" or "- in foster"."""
    before_note = _NOTE_AFTER_NAME.split(name.lstrip("*( "), maxsplit=1)[0]
    return _letters(before_note) or _letters(name)


def _is_real_name(animal: Animal, name: str) -> bool:
    if animal.name == animal.id and re.search(r"\d", name):
        return False  # The card has no name, and its id stands in.
    words = re.findall(r"[^\W\d_]+", animal.name.casefold())
    own_words = [word for word in words if not _describes_any_cat(word)]
    is_number = not words and bool(name)
    return is_number or not _STAND_IN_NAME.fullmatch("".join(own_words))


def _describes_any_cat(word: str) -> bool:
    return (len(word) == 1 and word.isascii()) or vocabulary.species(word) == "cat" or bool(vocabulary.sex(word))


def photo_name(url: str | None) -> str:
    """Leave out what changes while the picture stays: the scheme, the host, and a file's signature or size."""
    if not url or vocabulary.is_placeholder_photo(url):
        return ""
    parts = urlsplit(url)
    if _IMAGE_FILE.search(parts.path):
        return parts.path
    return f"{parts.path}?{parts.query}"


def without_repeats(animals: Sequence[Animal]) -> list[Animal]:
    """Drop the cards that show an animal again, as a "cat of the month" does. Others may share an untrusted id."""
    by_id: dict[tuple[str, str], list[Animal]] = defaultdict(list)
    for animal in animals:
        by_id[animal.space, animal.id].append(animal)
    repeats: set[Animal] = set()
    for sharing in by_id.values():
        if len(sharing) > 1:
            repeats.update(_repeats(sharing))
    return [animal for animal in animals if animal not in repeats] if repeats else list(animals)


def _repeats(sharing: list[Animal]) -> Iterator[Animal]:
    described = {animal: traits_of(animal, None) for animal in sharing}
    names = {traits.name for animal, traits in described.items() if animal.name != animal.id}
    # One real name under an id that is not made from it: the cards may differ in size, and so in photo and link.
    id_is_enough = len(names) == 1 and any(t.has_real_name and not t.id_follows_name for t in described.values())
    kept: dict[Hashable, Traits] = {}
    for animal, traits in described.items():
        key = None if id_is_enough else (traits.name, traits.photo, traits.link, animal.age)
        first = kept.setdefault(key, traits)
        if first is not traits and not differences(first, traits):
            yield animal
