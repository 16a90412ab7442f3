"""Scores each group of elements as the page's list of animals."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean

from seekcat.discovery import groups, naming, patterns, reading
from seekcat.discovery.features import Look, Survey, sample
from seekcat.discovery.groups import Group
from seekcat.discovery.reading import Reading
from seekcat.discovery.scoring import likeness


class Candidate:
    def __init__(self, group: Group, survey: Survey) -> None:
        self.group, self.cards, self._survey = group, group.cards, survey
        self.shown = survey.looks(sample(group.cards))
        self.likeness = likeness(self.shown, survey.topic)
        self.pictured = fmean(bool(look.photos) for look in self.shown)
        self.score = self.likeness**2 * _weight(group, self.shown)

    @cached_property
    def looks(self) -> list[Look]:
        return self._survey.looks(self.cards)

    @cached_property
    def reading(self) -> Reading:
        """Slow, so it is asked of the likeliest only."""
        return reading.read(self.group, self.looks, self._survey.common_words) or Reading({}, None, 0, [], [])

    @cached_property
    def first_names(self) -> set[str]:
        return set(map(naming.first_word, self.reading.names)) - {""}


def ranked(survey: Survey) -> list[Candidate]:
    return sorted((one for one in _candidates(survey) if one.likeness), key=lambda one: -one.score)


def _candidates(survey: Survey) -> Iterator[Candidate]:
    for group in groups.on_page(survey.elements):
        yield (whole := Candidate(group, survey))
        shown = list(zip(sample(group.cards), whole.shown, strict=True))
        likely = [card for card, look in shown if look.photos and look.words]
        if len(likely) in (0, len(shown)):
            likely = [card for card, look in shown if look.kinds_of_fact > 1]
        if 1 < len(likely) < len(shown):
            yield from (Candidate(part, survey) for part in groups.without_strangers(group, likely))


def _weight(group: Group, shown: list[Look]) -> float:
    if len(group.cards) == 1:  # Round one card, all else is wrapping.
        return 1 / math.log2(1 + shown[0].size)
    # Of a card and its parts, the whole has the most to say. A grid's columns may later hold other things.
    fullness = math.log1p(fmean(len(look.words) for look in shown)) / 100
    is_named = bool(patterns.ANIMAL.search(group.css) or re.search(r"(?i)(card|item)$", group.css))
    is_plain = ":has" not in group.css
    # A few cards that state a sex outweigh many that might be anything.
    size = math.log2(1 + len(group.cards)) * (1 + 0.5 * fmean(look.is_sexed for look in shown))
    return size * (1 + fullness + 0.001 * (is_named + is_plain) - 0.05 * group.is_run)
