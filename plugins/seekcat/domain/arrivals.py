"""Decides whether a listed animal is news, from all that any address knows of it.

This looks at state, not at events, so it gives the same answer however often and in whatever order
the history is worked out.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """A stay at any address."""

    start: float
    end: float | None


class Arrival(NamedTuple):
    """A decision made earlier."""

    shelter_id: int
    telling: int
    at: float


class Telling(NamedTuple):
    number: int
    """Goes up each time the animal comes back after a long absence."""
    known: bool
    """Another address has met the animal since then."""


def last_long_absence(spans: Iterable[Span], back_after: float) -> float:
    """When the animal's latest absence of `back_after` or more began."""
    began, listed_until = -math.inf, None
    for start, end in sorted(spans, key=lambda span: span.start):
        if listed_until is not None and start > listed_until and start - listed_until >= back_after:
            began = listed_until
        listed_until = max(listed_until or -math.inf, math.inf if end is None else end)
    return began


def next_telling(
    shelter_id: int, spans: Iterable[Span], arrivals: Sequence[Arrival], back_after: float
) -> Telling | None:
    """None if this address has dealt with the animal since it last came back."""
    if not arrivals:
        return Telling(1, known=False)
    latest = max(arrival.telling for arrival in arrivals)
    recent = [arrival for arrival in arrivals if arrival.telling == latest]
    if max(arrival.at for arrival in recent) < last_long_absence(spans, back_after):
        return Telling(latest + 1, known=False)
    if any(arrival.shelter_id == shelter_id for arrival in recent):
        return None
    return Telling(latest, known=True)
