"""A subscriber's filters. A fact that the shelter does not state lets the animal through."""

import math
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from pydantic import BeforeValidator, model_validator

from seekcat.domain import ages, vocabulary
from seekcat.domain.animals import Animal
from seekcat.settings.values import AnyCase, Duration, Name, Section

T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
Companion = Annotated[Literal["cats", "dogs", "children"], AnyCase]


class Verdict(NamedTuple):
    against: list[str]
    """Why the animal does not match. Empty if it does."""
    unstated: tuple[str, ...]


class Wants(Section):
    shelters: OneOrMore[Name] = ()
    species: OneOrMore[Name] = ()
    sex: Annotated[Literal["female", "male"] | None, AnyCase] = None
    min_age: Duration = 0
    max_age: Duration = math.inf
    breed: OneOrMore[Name] = ()
    color: OneOrMore[Name] = ()
    good_with: OneOrMore[Companion] = ()
    words: OneOrMore[Name] = ()
    without: OneOrMore[Name] = ()
    reserved: bool = True

    @model_validator(mode="before")
    @classmethod
    def _accept_either_spelling(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {"color" if str(key).lower() == "colour" else key: value for key, value in given.items()}

    @model_validator(mode="after")
    def _leave_room(self) -> Self:
        if self.min_age > self.max_age:
            raise ValueError("min_age is above max_age, so nothing could match. Swap them.")
        return self

    def looks_at(self, shelter: str) -> bool:
        return not self.shelters or shelter.casefold() in map(str.casefold, self.shelters)

    def allow(self, animal: Animal, shelter: str, now: float) -> bool:
        return all(passes is not False for _, passes, _ in self._tests(animal, shelter, now))

    def verdict(self, animal: Animal, shelter: str, now: float) -> Verdict:
        tests = list(self._tests(animal, shelter, now))
        return Verdict(
            [f"{fact}: {found}" for fact, passes, found in tests if passes is False],
            tuple(dict.fromkeys(fact for fact, passes, _ in tests if passes is None)),
        )

    def _tests(self, animal: Animal, shelter: str, now: float) -> Iterator[tuple[str, bool | None, object]]:
        """Each filter that is set: the fact, whether it passes (None if not stated), and what was found."""
        if self.shelters:
            yield "shelter", self.looks_at(shelter), shelter
        if self.species:
            species = vocabulary.species(animal.species)
            yield "species", species in map(vocabulary.species, self.species) if species else None, animal.species
        if self.sex:
            yield "sex", sex == self.sex if (sex := vocabulary.sex(animal.sex)) else None, animal.sex
        if self.min_age or self.max_age < math.inf:
            age = ages.age_range(animal, now)
            yield "age", age and age[1] >= self.min_age and age[0] <= self.max_age, animal.age or animal.birthday
        for fact, wanted, stated in (("breed", self.breed, animal.breed), ("colour", self.color, animal.color)):
            if wanted:
                yield fact, any(_fold(one) in _fold(stated) for one in wanted) if stated else None, stated
        for companion in self.good_with:
            yield f"good with {companion}", getattr(animal, f"good_with_{companion}"), "no"
        if not self.reserved:
            yield "reserved", not animal.reserved, "yes"
        yield from self._word_tests(animal)

    def _word_tests(self, animal: Animal) -> Iterator[tuple[str, bool | None, object]]:
        if not (self.words or self.without):
            return
        text = " ".join(filter(None, (animal.name, animal.breed, animal.description)))
        lacking = False if animal.description else None
        for word in self.words:
            yield "description", _mentions(text, word) or lacking, f'lacks "{word}"'
        for word in self.without:
            yield "description", not _mentions(text, word), f'has "{word}"'


def _fold(text: str) -> str:
    """Shelters write Shorthair and Short Hair, Grey and Gray."""
    return re.sub(r"\W", "", text.casefold()).replace("grey", "gray")


def _mentions(text: str, word: str) -> bool:
    """As a whole word, in scripts that separate words: FIV is not in "five"."""
    return bool(re.search(rf"(?i)(?<![a-zà-ÿ]){re.escape(word)}(?![a-zà-ÿ])", text))
