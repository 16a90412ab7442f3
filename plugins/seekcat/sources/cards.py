"""Makes an animal of what a card or a row says, so that facts mean the same on every platform."""

import re
from collections.abc import Iterable, Mapping

from seekcat.domain import ages, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import clip, one_line
from seekcat.sources import markup

MAX_ID_LENGTH = 300
MAX_FACT_LENGTH = 300
MAX_DESCRIPTION_LENGTH = 10_000
MAX_PHOTOS = 20
_NOT_SHORT_FACTS = frozenset({"id", "name", "description", "photo", "link"})


def animal_from(
    space: str, base: str, facts: Mapping[str, object], photos: Iterable[object] = (), tags: Iterable[object] = ()
) -> Animal | None:
    """Cleans a card's facts into an animal, or returns None if the card has no id.

    `facts` has the keys of `settings.shelters.Places`, and `reserved`. Links are relative to `base`.
    """
    animal_id = as_text(facts.get("id"))
    if not animal_id or len(animal_id) > MAX_ID_LENGTH:
        return None
    stated = _stated_facts(facts)
    gallery = _gallery(base, [facts.get("photo"), *photos])
    labels = list(map(as_text, tags))
    birthday = ages.birthday(stated.get("birthday"))
    return Animal(
        space,
        animal_id,
        name=clip(as_text(facts.get("name")), MAX_FACT_LENGTH) or animal_id,
        species=stated.get("species"),
        sex=stated.get("sex"),
        neutered=_neutered(stated.get("neutered"), stated.get("sex")),
        breed=stated.get("breed"),
        age=stated.get("age") or _birthday_as_age(stated.get("birthday")),
        birthday=birthday,
        color=stated.get("color"),
        location=stated.get("location"),
        status=stated.get("status"),
        reserved=vocabulary.yes(stated.get("reserved")),
        fee=stated.get("fee"),
        good_with_cats=_good_with("cats", stated.get("good_with_cats"), labels),
        good_with_dogs=_good_with("dogs", stated.get("good_with_dogs"), labels),
        good_with_children=_good_with("children", stated.get("good_with_children"), labels),
        description=_description(facts.get("description")),
        photo_url=gallery[0] if gallery else None,
        photos=gallery if len(gallery) > 1 else (),
        profile_url=markup.absolute(base, as_text(facts.get("link"))),
    )


def _stated_facts(facts: Mapping[str, object]) -> dict[str, str]:
    """Returns the short facts as text, without those that say "Unknown" or the like."""
    stated = {}
    for fact, value in facts.items():
        if fact not in _NOT_SHORT_FACTS:
            text = as_text(value)
            if not vocabulary.is_unstated(text):
                stated[fact] = clip(text, MAX_FACT_LENGTH)
    return stated


def _gallery(base: str, photos: list[object]) -> tuple[str, ...]:
    addresses: list[str] = []
    for photo in photos:
        address = markup.absolute(base, as_text(photo))
        if address and address not in addresses and not vocabulary.is_placeholder_photo(address):
            addresses.append(address)
        if len(addresses) == MAX_PHOTOS:
            break
    return tuple(addresses)


def _neutered(answer: str | None, sex: str | None) -> bool | None:
    """Reads a card's own answer, or else a sex such as "Spayed Female"."""
    neutered = vocabulary.yes(answer)
    if neutered is None:
        neutered = vocabulary.neutered(answer)
    if neutered is None:
        neutered = vocabulary.neutered(sex)
    return neutered


def _birthday_as_age(born: str | None) -> str | None:
    """Returns a date of birth in the shelter's words, unless it is a count of days or seconds."""
    if born and born.isdecimal() and len(born) != len("2020"):
        return ages.birthday(born)
    return born


def _good_with(company: str, answer: str | None, tags: list[str]) -> bool | None:
    is_good = vocabulary.yes(answer)
    if is_good is None:
        return vocabulary.good_with(company, [answer or "", *tags])
    return is_good


def _description(value: object) -> str | None:
    return clip(markup.prose(as_text(value)), MAX_DESCRIPTION_LENGTH) or None


def as_text(value: object) -> str:
    """Returns a string or a number as one line. Anything else gives the empty text."""
    if not isinstance(value, str | int | float):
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
