"""Pairs what the settings file names with the rows that the store has, so that an edit keeps the history."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence

Keys = Sequence[Sequence[Hashable]]
"""The ways to know one thing, best first. Each way may have several values."""


def pair_rows(configured: Sequence[Keys], rows: Mapping[int, Keys]) -> dict[int, int]:
    """Give the row's id for each place in `configured` that has one. Of equal rows, the first is preferred."""
    paired: dict[int, int] = {}
    taken: set[int] = set()
    ways = len(configured[0]) if configured else 0
    for way in range(ways):
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for row_id, keys in rows.items():
            for key in keys[way]:
                free[key].append(row_id)
        for place, keys in enumerate(configured):
            if place not in paired and (found := _take(free, keys[way], taken)):
                paired[place] = found
    return paired


def _take(free: dict[Hashable, deque[int]], keys: Sequence[Hashable], taken: set[int]) -> int | None:
    for key in keys:
        while free[key]:
            row_id = free[key].popleft()
            if row_id not in taken:
                taken.add(row_id)
                return row_id
    return None
