"""A subscriber's filters, as the settings give them. `domain.filters` applies them."""

import math
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, model_validator

from seekcat.domain import vocabulary
from seekcat.domain.filters import Filter
from seekcat.settings.values import AnyCase, Duration, Name, Section

T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
Companion = Annotated[Literal["cats", "dogs", "children"], AnyCase]
Fact = Annotated[Literal["species", "sex", "age", "breed", "color", "good_with", "description", "reserved"], AnyCase]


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
    bonded: bool | None = None
    must_state: OneOrMore[Fact] = ()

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

    @cached_property
    def filter(self) -> Filter:
        values = {name: getattr(self, name) for name in Wants.model_fields}
        values["species"] = tuple(vocabulary.species(species) or species for species in self.species)
        return Filter(**values)
