"""Makes an animal of what a card or a row says, so that facts mean the same on every platform."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from seekcat.domain import ages, company, lazy_re, vocabulary
from seekcat.domain.animals import Animal, Profile
from seekcat.domain.text import clip, one_line
from seekcat.sources import markup, records

MAX_ID_LENGTH = 300
MAX_FACT_LENGTH = 300
MAX_DESCRIPTION_LENGTH = 10_000
MAX_PHOTOS = 20
MAX_TAGS = 40
MAX_TAG_LENGTH = 80
_PLAIN_VALUES = (str, int, float)
_COMPANY_BY_FACT = {"good_with_cats": "cats", "good_with_dogs": "dogs", "good_with_children": "children"}
_SHORT_FACTS = frozenset(
    ["species", "sex", "neutered", "breed", "age", "birthday", "color", "location", "status", "reserved", "fee"]
).union(_COMPANY_BY_FACT, ["bonded", "bonded_with", "intake_date"])
_RARE_FACTS = frozenset(["reserved", "birthday", "fee", "bonded", "bonded_with", "intake_date"])
_TAG_SEPARATOR = lazy_re.compile(r"[,;|]")
_NO_FEE = lazy_re.compile(r"\W*[A-Z]{0,3}\W*0+(?:[.,]0+)?\W*[A-Z]{0,3}")
_NO_CENTS = lazy_re.compile(r"(?<=\d)[.,]00?(?!\d)|(?<=\d)\.0000(?!\d)")
_TENS_OF_CENTS = lazy_re.compile(r"(?<=\d\.\d)$")
_WITH_PARTNER = lazy_re.compile(r"(?i)(?:yes\W+(?:with |to )?|(?:bonded )?(?:with|to) )(.+)")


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
    if not _RARE_FACTS.isdisjoint(fields):
        _read_rare_facts(fields)
    if tags or "tags" in facts or not fields.keys().isdisjoint(_COMPANY_BY_FACT):
        fields["tags"] = _tags([*tags, *_listed_tags(facts.get("tags"))])
        for fact, whom in _COMPANY_BY_FACT.items():
            fields[fact] = _good_with(whom, fields.get(fact), fields["tags"])
    if "apply_link" in facts:
        fields["apply_url"] = _apply_url(base, as_text(facts["apply_link"]))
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


def profile_of(animal: Animal) -> Profile:
    """Returns the facts that an animal's own page can add to its card."""
    facts = {fact: getattr(animal, fact) for fact in Profile.__struct_fields__}
    if animal.photo_url and not animal.photos:
        facts["photos"] = (animal.photo_url,)
    return Profile(**facts)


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


def _read_rare_facts(fields: dict[str, Any]) -> None:
    """Replaces the wording of the facts that few cards have with its meaning."""
    fields["reserved"] = vocabulary.yes(fields.get("reserved"))
    fields["intake_date"] = ages.intake_date(fields.get("intake_date"))
    if "birthday" in fields:
        fields.setdefault("age", _birthday_as_age(fields["birthday"]))
        fields["birthday"] = ages.birthday(fields["birthday"])
    if "fee" in fields:
        fields["fee"] = _fee(fields["fee"])
    fields["bonded"], fields["bonded_with"] = _bond(fields.get("bonded", ""), fields.get("bonded_with", ""))


def _fee(wording: str) -> str | None:
    """Writes "$75.00" as "$75". Zero is what a database holds where nobody has entered a fee."""
    if _NO_FEE.fullmatch(wording) or vocabulary.yes(wording) is not None:
        return None
    return _TENS_OF_CENTS.sub("0", _NO_CENTS.sub("", wording))


def _bond(answer: str, partner: str) -> tuple[bool | None, str | None]:
    """Reads whether an animal is bonded and with whom. Either field may hold a yes, a no or a name."""
    is_bonded = vocabulary.yes(answer)
    if is_bonded is None and "bond" in answer.lower():
        is_bonded = not vocabulary.is_negated(answer)
    named = _WITH_PARTNER.fullmatch(partner or answer)
    if named:
        partner = named[1]
    if is_bonded is False or vocabulary.yes(partner) is False:
        return is_bonded, None
    if not partner:
        return is_bonded, None
    is_name = vocabulary.yes(partner) is None and not partner.isdecimal()
    return True, partner if is_name else None


def _listed_tags(value: object) -> list[object]:
    """Returns the items of a list, or the parts of a text. An object in a list counts by its name."""
    if isinstance(value, dict):  # Flags, as in {"house_trained": true}, or a list with gaps from PHP.
        value = [key if item is True else item for key, item in value.items()]
    if not isinstance(value, list):
        return list(_TAG_SEPARATOR.split(as_text(value)))
    tags = []
    for item in value:
        if isinstance(item, dict):
            tags.append(records.at(item, "name") or records.at(item, "label") or records.at(item, "title"))
        else:
            tags.append(item)
    return tags


def _tags(values: list[object]) -> tuple[str, ...]:
    tags: dict[str, str] = {}
    for value in values:
        # A number is a tag's id, which tells a reader nothing.
        tag = markup.prose(value).strip("[]\"' ") if isinstance(value, str) else ""
        if not vocabulary.is_unstated(tag) and not tag.isdecimal():
            tags.setdefault(tag.casefold(), clip(tag, MAX_TAG_LENGTH))
    return tuple(tags.values())[:MAX_TAGS]


def _apply_url(base: str, link: str) -> str | None:
    is_address = not link.startswith("#") and re.search("[/.?]", link) and not vocabulary.is_unstated(link)
    return markup.absolute(base, link) if is_address else None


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


def _good_with(whom: str, answer: str | None, tags: tuple[str, ...]) -> bool | None:
    is_good = vocabulary.yes(answer)
    if is_good is None:
        return company.from_tags((answer or "", *tags), whom)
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
