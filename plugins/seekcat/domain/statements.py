"""What a shelter states about a cat, in its tags or in plain prose. None means that it does not say.

The rules for prose take some milliseconds to compile, and a quiet check needs none, so each is imported at its use.
"""

from seekcat.domain import coats
from seekcat.domain import company as company_tags
from seekcat.domain.animals import Animal
from seekcat.domain.prose import Statement

__all__ = ["Statement", "bonded", "good_with", "has_breed", "has_color", "mention", "partner"]


def good_with(animal: Animal, company: str) -> Statement | None:
    """Reads whether a cat gets on with "cats", "dogs" or "children". A tag beats the prose."""
    from seekcat.domain import company_prose

    tagged = getattr(animal, f"good_with_{company}")
    if tagged is None:
        tagged = company_tags.from_tags(animal.tags, company)
    if tagged is not None:
        return Statement(tagged)
    if company_tags.is_limited(animal.tags, company):
        return None
    in_name = company_prose.read(animal.name).get(company)
    return in_name or company_prose.read(animal.description or "").get(company)


def bonded(animal: Animal) -> Statement | None:
    """Reads whether a cat must go to its new home with another."""
    from seekcat.domain import bonds

    if animal.bonded is not None:
        return Statement(animal.bonded)
    if animal.bonded_with:
        return Statement(True)
    bond = bonds.read(animal.name, animal.tags, animal.description or "")
    return bond.statement if bond else None


def partner(animal: Animal) -> str | None:
    """Gives the name of the cat that this one is bonded with."""
    from seekcat.domain import bonds

    statement = bonded(animal)
    if not statement or not statement.answer:
        return None
    bond = bonds.read(animal.name, animal.tags, animal.description or "")
    return animal.bonded_with or (bond.partner if bond else bonds.second_name(animal.name))


def mention(animal: Animal, word: str) -> Statement | None:
    """Reads whether the name, breed, tags or description affirm a word, or deny it."""
    from seekcat.domain import mentions

    return mentions.read((animal.name, animal.breed or "", *animal.tags), animal.description or "", word)


def has_breed(animal: Animal, wanted: str) -> bool | None:
    """Reads whether a cat is of a breed, wholly or in part."""
    return coats.is_breed(animal.breed, animal.color, wanted)


def has_color(animal: Animal, wanted: str) -> bool | None:
    """Reads whether a cat's coat has a colour or a pattern."""
    return coats.is_color(animal.color, animal.breed, wanted)
