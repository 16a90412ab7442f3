"""Decides which of a shelter's listed cats are news, from all that any shelter knows of them.

This looks at state, not at events, so it gives the same answer however often and in whatever order
the history is worked out.
"""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from seekcat.domain.animals import Animal
from seekcat.domain.stays import HANDFUL


class Presence(NamedTuple):
    """A stay at any shelter."""

    start: float
    end: float | None


class ArrivalKind(StrEnum):
    NEWS = "news"
    DOUBT = "doubt"
    """One of many that may be known cats under new ids. They share a message."""
    SILENT = "silent"
    """The cat was there already, here or at another shelter."""
    IMPORTED = "imported"
    """Another watcher, or an older store, has told everybody."""


class Arrival(NamedTuple):
    cat_id: int
    shelter_id: int
    number: int
    """Of the announcement. It goes up each time the cat comes back after a long absence."""
    at: float
    kind: ArrivalKind

    @property
    def is_news(self) -> bool:
        return self.kind in (ArrivalKind.NEWS, ArrivalKind.DOUBT)


class Occasion(Enum):
    FIRST_LISTING = auto()
    NEW_SETTINGS = auto()
    USUAL = auto()


class ListedCat(NamedTuple):
    id: int
    presences: Sequence[Presence] = ()
    arrivals: Sequence[Arrival] = ()
    is_imported: bool = False
    """Another watcher has announced it."""
    is_doubtful: bool = False


class Classification(NamedTuple):
    arrivals: list[Arrival]
    is_baseline: bool
    """The listing gets a summary, and none of its cats a card."""


def classify_arrivals(
    cats: Sequence[ListedCat], shelter_id: int, at: float, occasion: Occasion, *, back_after: float, may_summarise: bool
) -> Classification:
    """Decide on each cat. On any occasion but the usual, `cats` must be the whole listing."""
    is_baseline = may_summarise and _is_baseline(cats, occasion)
    has_many_doubts = sum(cat.is_doubtful for cat in cats) > HANDFUL
    arrivals = []
    for cat in cats:
        number = announcement_number(cat, back_after)
        met_by = {arrival.shelter_id for arrival in cat.arrivals if arrival.number == number}
        if shelter_id in met_by:
            continue
        if cat.is_imported and not cat.arrivals:
            kind = ArrivalKind.IMPORTED
        elif is_baseline or (met_by and occasion != Occasion.USUAL):
            kind = ArrivalKind.SILENT
        elif cat.is_doubtful and has_many_doubts:
            kind = ArrivalKind.DOUBT
        else:
            kind = ArrivalKind.NEWS
        arrivals.append(Arrival(cat.id, shelter_id, number, at, kind))
    return Classification(arrivals, is_baseline)


def announcement_number(cat: ListedCat, back_after: float) -> int:
    if not cat.arrivals:
        return 1
    latest = max(cat.arrivals, key=lambda arrival: (arrival.number, arrival.at))
    if latest.at < last_long_absence(cat.presences, back_after):
        return latest.number + 1
    return latest.number


def last_long_absence(presences: Iterable[Presence], back_after: float) -> float:
    """Find when the cat's latest absence of `back_after` or more began."""
    began = -math.inf
    listed_until = None
    for start, end in sorted(presences, key=lambda presence: presence.start):
        if listed_until is not None and start > listed_until and start - listed_until >= back_after:
            began = listed_until
        listed_until = max(listed_until or -math.inf, math.inf if end is None else end)
    return began


def waiting_since(animal: Animal, first_seen: float) -> float:
    """Say since when a cat has waited: from the shelter's intake date, or else from when we first saw it."""
    if animal.intake_date is None:
        return first_seen
    return min(datetime.fromisoformat(animal.intake_date).replace(tzinfo=UTC).timestamp(), first_seen)


def _is_baseline(cats: Sequence[ListedCat], occasion: Occasion) -> bool:
    unknown = sum(not cat.arrivals for cat in cats)
    is_mostly_unknown = 2 * unknown > len(cats)
    if occasion == Occasion.FIRST_LISTING:
        return is_mostly_unknown or not cats
    return occasion == Occasion.NEW_SETTINGS and is_mostly_unknown and unknown > HANDFUL
