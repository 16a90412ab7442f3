"""Makes an animal of what a card or a row says, so that facts mean the same on every platform."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from seekcat.domain import ages, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import clip, one_line
from seekcat.sources import markup

MAX_ID_LENGTH = 300
MAX_FACT_LENGTH = 300
MAX_DESCRIPTION_LENGTH = 10_000
MAX_PHOTOS = 20
_PLAIN_VALUES = (str, int, float)
_COMPANY_BY_FACT = {"good_with_cats": "cats", "good_with_dogs": "dogs", "good_with_children": "children"}
_SHORT_FACTS = frozenset(
    ["species", "sex", "neutered", "breed", "age", "birthday", "color", "location", "status", "reserved", "fee"]
).union(_COMPANY_BY_FACT)


def animal_from(
    space: str, base: str, facts: Mapping[str, object], photos: Iterable[object] = (), tags: Sequence[object] = ()
) -> Animal | None:
    """Cleans a card's facts into an animal, or returns None if the card has no id.

    `facts` has the keys of `settings.shelters.Places`, and `reserved`. Links are relative to `base`.
    """
    animal_id = as_text(facts.get("id"))
    if not animal_id or len(animal_id) > MAX_ID_LENGTH:
        return None
    # This runs for every card of every listing, so it does work only for the facts that a card has.
    fields: dict[str, Any] = _short_facts(facts)
    fields["neutered"] = _neutered(fields.get("neutered"), fields.get("sex"))
    if "reserved" in fields:
        fields["reserved"] = vocabulary.yes(fields["reserved"])
    if "birthday" in fields:
        fields.setdefault("age", _birthday_as_age(fields["birthday"]))
        fields["birthday"] = ages.birthday(fields["birthday"])
    if tags or not fields.keys().isdisjoint(_COMPANY_BY_FACT):
        for fact, company in _COMPANY_BY_FACT.items():
            fields[fact] = _good_with(company, fields.get(fact), tags)
    if "description" in facts:
        fields["description"] = _description(facts["description"])
    gallery = _gallery(base, [facts.get("photo"), *photos])
    if gallery:
        fields["photo_url"] = gallery[0]
    if len(gallery) > 1:
        fields["photos"] = tuple(gallery)
    fields["profile_url"] = markup.absolute(base, as_text(facts.get("link")))
    name = clip(as_text(facts.get("name")), MAX_FACT_LENGTH) or animal_id
    return Animal(space, animal_id, name, **fields)


def _short_facts(facts: Mapping[str, object]) -> dict[str, str]:
    """Returns the short facts as text, without those that say "Unknown" or the like."""
    stated = {}
    for fact, value in facts.items():
        if fact in _SHORT_FACTS and isinstance(value, _PLAIN_VALUES):
            text = _stated_text(value)
            if text:
                stated[fact] = text
    return stated


@lru_cache(maxsize=1_024, typed=True)  # A listing repeats a few breeds, ages and places.
def _stated_text(value: str | float) -> str | None:
    text = as_text(value)
    if vocabulary.is_unstated(text):
        return None
    return clip(text, MAX_FACT_LENGTH)


def _gallery(base: str, photos: list[object]) -> list[str]:
    addresses: list[str] = []
    for photo in photos:
        address = markup.absolute(base, as_text(photo))
        if address and address not in addresses and not vocabulary.is_placeholder_photo(address):
            addresses.append(address)
        if len(addresses) == MAX_PHOTOS:
            break
    return addresses


@lru_cache(maxsize=256)
def _neutered(answer: str | None, sex: str | None) -> bool | None:
    """Reads a card's own answer, or else a sex such as "Spayed Female"."""
    neutered = vocabulary.yes(answer)
    if neutered is None:
        neutered = vocabulary.neutered(answer)
    if neutered is None:
        neutered = vocabulary.neutered(sex)
    return neutered


def _birthday_as_age(born: str) -> str | None:
    """Returns a date of birth in the shelter's words, unless it is a count of days or seconds."""
    if born.isdecimal() and len(born) != len("2020"):
        return ages.birthday(born)
    return born


def _good_with(company: str, answer: str | None, tags: Sequence[object]) -> bool | None:
    is_good = vocabulary.yes(answer)
    if is_good is None:
        return vocabulary.good_with(company, [answer or "", *map(as_text, tags)])
    return is_good


def _description(value: object) -> str | None:
    return clip(markup.prose(as_text(value)), MAX_DESCRIPTION_LENGTH) or None


def as_text(value: object) -> str:
    """Returns a string or a number as one line. Anything else gives the empty text."""
    if not isinstance(value, _PLAIN_VALUES):
        return ""
    text = one_line(str(value))
    # An export may write the id 12 as 12.0, and it is still the same animal.
    if text.endswith(".0") and text[:-2].isdecimal():
        return text[:-2]
    return text


def joined(*values: object) -> str:
    """Joins two breeds or two colours into one."""
    stated = [text for text in map(as_text, values) if not vocabulary.is_unstated(text)]
    return "/".join(dict.fromkeys(stated))


def extract(text: str, regex: re.Pattern[str] | None) -> str:
    """Returns the regex's first group, or its whole match if it has none. With no regex, the text stays whole."""
    if regex is None:
        return text
    found = regex.search(text)
    if not found:
        return ""
    if regex.groups:
        return (found[1] or "").strip()
    return found[0].strip()
