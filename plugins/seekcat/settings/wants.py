"""A subscriber's filters, as the settings give them. `domain.filters` applies them."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Self

from pydantic import field_validator, model_validator

from seekcat.domain.filters import COMPANY, Filter
from seekcat.settings.amounts import MaxAge, MinAge
from seekcat.settings.lists import ANY_SEPARATOR, Item, read_each, read_items, split, unquote
from seekcat.settings.phrases import (
    NOTHING,
    Breeds,
    Colors,
    ShelterNames,
    SoughtWords,
    UnwantedWords,
    find_shelters,
    refuse_or,
)
from seekcat.settings.species import WantedSpecies
from seekcat.settings.values import ANY, OFF, MistakeAt, Section, choose, plain_word, read_yes_or_no, says

_SEXES = ("female", "male", "any")
_SEX_SYNONYMS = {
    **dict.fromkeys(["f", "females", "girl", "girls"], "female"),
    **dict.fromkeys(["m", "males", "boy", "boys"], "male"),
}
_COMPANY_SYNONYMS = {
    **dict.fromkeys(["cat", "other_cat", "other_cats"], "cats"),
    **dict.fromkeys(["dog", "other_dog", "other_dogs"], "dogs"),
    **dict.fromkeys(["child", "kid", "kids"], "children"),
}
_EVERYBODY = frozenset(["all", "everyone", "everybody"])
_FACTS = ("species", "sex", "age", "breed", "color", "good_with", "description", "reserved", "bonded")
_FACT_SYNONYMS = {"min_age": "age", "max_age": "age", "gender": "sex", "words": "description", "without": "description"}


class Wants(Section):
    """One set of filters, all of which a cat must pass."""

    shelters: ShelterNames = ()
    species: WantedSpecies = ()
    sex: str | None = None
    min_age: MinAge = 0
    max_age: MaxAge = math.inf
    breed: Breeds = ()
    color: Colors = ()
    good_with: tuple[str, ...] = ()
    words: SoughtWords = ()
    without: UnwantedWords = ()
    reserved: bool = True
    bonded: bool | None = None
    must_state: tuple[str, ...] = ()

    @field_validator("sex", mode="before")
    @classmethod
    def _read_sex(cls, given: object) -> str | None:
        if says(given, ANY):
            return None
        named = read_each(given, lambda word: choose(word, _SEXES, _SEX_SYNONYMS))
        if named in (("female",), ("male",)):
            return named[0]
        return None

    @field_validator("good_with", mode="before")
    @classmethod
    def _read_company(cls, given: object) -> tuple[str, ...]:
        if says(given, _EVERYBODY):
            return COMPANY
        if says(given, NOTHING):
            return ()
        return read_items(given, _company_in)

    @field_validator("reserved", mode="before")
    @classmethod
    def _read_reserved(cls, given: object) -> bool:
        return given == "" or says(given, ANY) or read_yes_or_no(given)

    @field_validator("bonded", mode="before")
    @classmethod
    def _read_bonded(cls, given: object) -> bool | None:
        if given == "" or says(given, ANY):
            return None
        return read_yes_or_no(given)

    @field_validator("must_state", mode="before")
    @classmethod
    def _read_facts(cls, given: object) -> tuple[str, ...]:
        if says(given, NOTHING | OFF):
            return ()
        return read_each(given, lambda word: choose(word, _FACTS, _FACT_SYNONYMS))

    @model_validator(mode="after")
    def _leave_room_for_a_cat(self) -> Self:
        if self.min_age > self.max_age:
            raise MistakeAt("min_age is above max_age, so nothing could match. Swap them.", "min_age")
        for word in self.words:
            if word.casefold() in map(str.casefold, self.without):
                raise MistakeAt(f'"{word}" is in `words` too, so nothing could match. Remove one.', "without")
        return self

    @model_validator(mode="after")
    def _wait_only_for_what_is_asked(self) -> Self:
        """Refuse a `must_state` that would have no effect."""
        if "good_with" in self.must_state and not self.good_with:
            raise MistakeAt('"good_with" does not say with whom. Add "good_with: dogs" or the like.', "must_state")
        if "reserved" in self.must_state and self.reserved:
            raise MistakeAt('"reserved" has no effect here. Add "reserved: false", or remove it.', "must_state")
        if "bonded" in self.must_state and self.bonded is None:
            raise MistakeAt('"bonded" has no effect here. Add "bonded: true" or "bonded: false".', "must_state")
        return self

    def among(self, labels: Mapping[str, str]) -> Self:
        """Give these filters with each of `shelters` as one shelter's label. `labels` has them by `plain_word`."""
        if all(labels.get(plain_word(name)) == name for name in self.shelters):
            return self
        found: list[str] = []
        for position, text in enumerate(self.shelters):
            try:
                named = find_shelters(text, labels)
            except ValueError as error:
                raise MistakeAt(str(error), "shelters", position) from None
            if not named:
                return self.replace(shelters=())
            found.extend(named)
        return self.replace(shelters=tuple(dict.fromkeys(found)))

    @cached_property
    def filter(self) -> Filter:
        """These filters in the form that judges a cat."""
        return Filter(**{name: getattr(self, name) for name in Wants.model_fields})


def _company_in(item: Item) -> list[str]:
    text = unquote(item.text)
    refuse_or(text, "good_with")
    return [choose(part, COMPANY, _COMPANY_SYNONYMS) for part in split(text, ANY_SEPARATOR)]
