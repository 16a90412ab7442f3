"""Makes an animal of what a card or a row says, so that facts mean the same on every platform."""

import re
from collections.abc import Iterable, Mapping

from seekcat.domain import ages, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import clip, one_line
from seekcat.sources import markup

MAX_ID_LENGTH = 300
MAX_FACT, MAX_DESCRIPTION, MAX_PHOTOS = 300, 10_000, 20
_UNSTATED = {"", "-", "n/a", "null", "none", "unknown", "u", "no age", "age unknown", "unknown gender", "unbekannt"}
_PLACEHOLDER = re.compile(r"(?i)photo-not-available|/no[_-]?(pic|photo|image)[^/]*$|placeholder[^/]*$")


def animal_from(
    space: str, base: str, said: Mapping[str, object], photos: Iterable[object] = (), tags: Iterable[object] = ()
) -> Animal | None:
    """`said` has the keys of `settings.shelters.Places`, and `reserved`. Links are relative to `base`."""
    animal_id = text(said.get("id"))
    if not animal_id or len(animal_id) > MAX_ID_LENGTH:
        return None
    stated = {
        fact: clip(wording, MAX_FACT)
        for fact, value in said.items()
        if (wording := text(value)).casefold() not in _UNSTATED
    }
    links = (markup.absolute(base, text(photo)) for photo in (said.get("photo"), *photos))
    gallery = tuple(dict.fromkeys(link for link in links if link and not _PLACEHOLDER.search(link)))[:MAX_PHOTOS]
    labels = [text(tag) for tag in tags]

    def good_with(company: str) -> bool | None:
        wording = stated.get(f"good_with_{company}")
        return _first(vocabulary.yes(wording), vocabulary.good_with(company, [wording or "", *labels]))

    altered, born = stated.get("neutered"), stated.get("birthday", "")
    birthday = ages.birthday(born)
    return Animal(
        space,
        animal_id,
        name=clip(text(said.get("name")), MAX_FACT) or animal_id,
        species=stated.get("species"),
        sex=stated.get("sex"),
        neutered=_first(vocabulary.yes(altered), vocabulary.neutered(altered), vocabulary.neutered(stated.get("sex"))),
        breed=stated.get("breed"),
        age=stated.get("age") or (birthday if born.isdecimal() and len(born) != len("2020") else born or None),
        birthday=birthday,
        color=stated.get("color"),
        location=stated.get("location"),
        status=stated.get("status"),
        reserved=vocabulary.yes(stated.get("reserved")),
        fee=stated.get("fee"),
        good_with_cats=good_with("cats"),
        good_with_dogs=good_with("dogs"),
        good_with_children=good_with("children"),
        description=clip(markup.prose(text(said.get("description"))), MAX_DESCRIPTION) or None,
        photo_url=gallery[0] if gallery else None,
        photos=gallery if len(gallery) > 1 else (),
        profile_url=markup.absolute(base, text(said.get("link"))),
    )


def text(value: object) -> str:
    """A number or a string as one line. Anything else is not a wording."""
    wording = one_line(str(value)) if isinstance(value, str | int | float) else ""
    # An export may write the id 12 as 12.0, and it is still the same animal.
    return wording[:-2] if wording.endswith(".0") and wording[:-2].isdecimal() else wording


def joined(*values: object) -> str:
    """Two breeds or two colours as one."""
    return "/".join(dict.fromkeys(part for part in map(text, values) if part.casefold() not in _UNSTATED))


def cut(wording: str, regex: re.Pattern[str] | None) -> str:
    """The regex's first group, or its whole match if it has none."""
    if regex is None:
        return wording
    found = regex.search(wording)
    return (found[1 if regex.groups else 0] or "").strip() if found else ""


def _first(*answers: bool | None) -> bool | None:
    return next((answer for answer in answers if answer is not None), None)
