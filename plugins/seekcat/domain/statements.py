"""What a shelter states about a cat, in its tags or in plain prose. None means that it does not say."""

import re
from typing import NamedTuple

from seekcat.domain.animals import Animal


class Statement(NamedTuple):
    answer: bool
    quote: str | None = None
    """The shelter's words, where the answer comes from prose."""


def good_with(animal: Animal, company: str) -> Statement | None:
    """Read whether a cat gets on with "cats", "dogs" or "children"."""
    tagged = getattr(animal, f"good_with_{company}")
    return None if tagged is None else Statement(tagged)


def bonded(animal: Animal) -> Statement | None:
    return None if animal.bonded is None else Statement(animal.bonded)


def partner(animal: Animal) -> str | None:
    """Give the name of the cat that this one is bonded with."""
    return animal.bonded_with


def mention(animal: Animal, word: str) -> Statement | None:
    """Read whether the name, breed, tags or description affirm a word, or deny it."""
    text = " ".join(filter(None, (animal.name, animal.breed, *animal.tags, animal.description)))
    return Statement(True) if re.search(rf"(?i)(?<![a-zà-ÿ]){re.escape(word)}(?![a-zà-ÿ])", text) else None


def has_breed(animal: Animal, wanted: str) -> bool | None:
    return _fold(wanted) in _fold(animal.breed) if animal.breed else None


def has_color(animal: Animal, wanted: str) -> bool | None:
    return _fold(wanted) in _fold(animal.color) if animal.color else None


def _fold(text: str) -> str:
    return re.sub(r"\W", "", text.casefold()).replace("grey", "gray")
