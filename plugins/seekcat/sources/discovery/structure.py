"""Finds the animal cards on an unknown page: which list it is, the selector that has all of it, and other lists."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup, pager
from seekcat.sources.discovery import groups, naming, reading, signs
from seekcat.sources.discovery.groups import Card, Group, overlaps
from seekcat.sources.discovery.likeness import Look, Survey, likeness, sample
from seekcat.sources.discovery.reading import Reading

if TYPE_CHECKING:
    from bs4 import Tag

MAX_TAGS = 100_000
_FINALISTS, _ALTERNATIVES, _MOST_LAYOUTS = 20, 8, 4
_ENOUGH, _SURE = 0.24, 0.45
_UNSURE = "Little on these cards speaks of animals, so check that the table shows the right things."
_MORE_PAGES = (
    "The list seems to go on, but no link to a next page was found, so later animals would be missed. "
    "Use an address that shows all or the newest first, or set selectors.next_page."
)


class Proposal(NamedTuple):
    selectors: dict[str, Any]
    caution: str | None


class Candidate:
    def __init__(self, group: Group, survey: Survey) -> None:
        self.group, self.cards, self._survey = group, group.cards, survey
        self.shown = survey.looks(sample(group.cards))
        self.likeness = likeness(self.shown, survey.topic)
        self.score = self.likeness**2 * _weight(group, self.shown)

    @property
    def is_plain(self) -> bool:
        """Whether they are animals beyond much doubt."""
        shown = [look for look in self.shown if not look.is_apart and not look.of_other_things]
        described = sum(look.is_sexed and look.kinds_of_fact > 1 for look in shown)
        called = sum(bool(look.photos) and (look.of_animals or look.is_announced) for look in shown)
        is_full_list = len(shown) > 1 and self.likeness >= _SURE and called == len(self.shown)
        return described > 0.6 * len(self.shown) or (is_full_list and self.reading.fit >= 0.8)

    @cached_property
    def looks(self) -> list[Look]:
        return self._survey.looks(self.cards)

    @cached_property
    def reading(self) -> Reading:
        return reading.read(self.group, self.looks, self._survey.common_words) or Reading({}, None, 0, [], [])


def propose(page: Page) -> Proposal | None:
    if page.body.count(b"<") > MAX_TAGS:
        raise ParseError(f"the page has over {MAX_TAGS:,} tags, too many to search for cards. Write selectors")
    soup = markup.soup(page)
    candidates = sorted(_candidates(Survey(soup, page.url)), key=lambda one: -one.score)
    if not (best := _best(candidates)):
        return None
    lists = [_whole(best, candidates)]
    while len(lists) < _MOST_LAYOUTS and (another := _another(lists, candidates)):
        lists.append(another)
    first, *others = (one.reading for one in lists)
    cautions = [
        _UNSURE if best.likeness < _SURE and len(best.cards) > 1 else None,
        first.caution,
        _MORE_PAGES if _shows_more(soup) and not pager.next_link(page) else None,
    ]
    also = {"also": [other.selectors for other in others]} if others else {}
    return Proposal(first.selectors | also, " ".join(filter(None, cautions)) or None)


def _shows_more(soup: "Tag") -> bool:
    """Whether the page has a "2" to click, or a button that loads more."""
    wordings = (control.get_text(strip=True) for control in soup.find_all(["a", "button"]))
    return any(re.fullmatch(r"(?i)2|(load|show) more|mehr laden|もっと見る", wording) for wording in wordings)


def _candidates(survey: Survey) -> Iterator[Candidate]:
    for group in groups.on_page(survey.elements):
        whole = Candidate(group, survey)
        shown = list(zip(sample(group.cards), whole.shown, strict=True))
        likely = [card for card, look in shown if look.photos and look.words]
        if len(likely) in (0, len(shown)):
            likely = [card for card, look in shown if look.kinds_of_fact > 1]
        narrowed = groups.without_strangers(group, likely) if 1 < len(likely) < len(shown) else ()
        yield from (one for one in (whole, *(Candidate(part, survey) for part in narrowed)) if one.likeness)


def _weight(group: Group, shown: list[Look]) -> float:
    if len(group.cards) == 1:  # Round one card, all else is wrapping.
        return 1 / math.log2(1 + shown[0].size)
    # Of a card and its parts, the whole has the most to say. A grid's columns may later hold other things.
    fullness = math.log1p(fmean(len(look.words) for look in shown)) / 100
    is_named = bool(signs.ANIMAL.search(group.css) or re.search(r"(?i)(card|item)$", group.css))
    is_plain = ":has" not in group.css
    return math.log2(1 + len(group.cards)) * (1 + fullness + 0.001 * (is_named + is_plain) - 0.05 * group.is_run)


def _best(candidates: list[Candidate]) -> Candidate | None:
    best, bar = None, 0.0
    for one in [one for one in candidates if one.likeness >= _ENOUGH][:_FINALISTS]:
        if one.score > bar:
            animals = max(sum(one.reading.worth), 0)
            fit = one.reading.fit * math.log(1 + animals, 1 + len(one.cards))
            if one.likeness * math.sqrt(fit * one.reading.fit) >= _ENOUGH and one.score * fit > bar:
                best, bar = one, one.score * fit
    return best


def _whole(best: Candidate, candidates: list[Candidate]) -> Candidate:
    """The best list's cards are the most alike, but another selector may add its odd ones, or leave out a notice."""
    chosen, most = best, sum(best.reading.worth)
    alternatives: dict[tuple[int, int], list[tuple[Candidate, set[int]]]] = {}
    for one in (one for one in candidates if one.likeness >= 0.45 * best.likeness):
        pairs = overlaps(best.cards, one.cards)
        shared = {there for _, there in pairs}
        is_one_to_one = len(pairs) == len(shared) == len({here for here, _ in pairs})
        if pairs and is_one_to_one and not len(pairs) == len(best.cards) == len(one.cards):
            alternatives.setdefault((len(pairs), len(one.cards)), []).append((one, shared))
    for alike in list(alternatives.values())[:_ALTERNATIVES]:
        for one, shared in alike[:2]:
            if len(one.cards) > most and one.reading.fit >= 0.7 * best.reading.fit:
                worth = sum(
                    worth if place in shared or not worth or _belongs(one.looks[place], worth, best) else -1
                    for place, worth in enumerate(one.reading.worth)
                )
                if worth > most + 0.01:
                    chosen, most = one, worth
    return chosen


def _belongs(look: Look, worth: float, best: Candidate) -> bool:
    """Themes build staff and advice like the cats."""
    if look.is_sexed or any(look.grid == known.grid for known in best.shown):
        return True
    if (
        worth < 1
        or not look.photos
        or (not look.kinds_of_fact and all(known.kinds_of_fact > 1 for known in best.shown))
    ):
        return False
    return look.of_animals or look.is_announced or look.heading in ("", *(known.heading for known in best.shown))


def _another(lists: list[Candidate], candidates: list[Candidate]) -> Candidate | None:
    """Animals in a second layout. With the list already found, only plain evidence counts."""
    taken: list[Card] = sorted((card for one in lists for card in one.cards), key=lambda card: card.span.start)
    apart = [one for one in candidates if not overlaps(taken, one.cards)]
    known = {thing for one in lists for look in one.looks for thing in look.photos}
    names = {naming.first_word(name) for one in lists for name in one.reading.names} - {""}

    def is_new(one: Candidate) -> bool:
        """Pop-ups and "cat of the month" show the same animals again."""
        if any(look.photos & known for look in one.shown) or one.reading.fit < 0.6 or min(one.reading.worth) < 0:
            return False
        if not all(one.reading.names) and len(one.cards) in {len(other.cards) for other in lists}:
            return False  # The other halves of the same cards.
        return names.isdisjoint(map(naming.first_word, one.reading.names))

    plain = [one for one in apart if one.is_plain]
    best = _best([one for one in plain[:_FINALISTS] if is_new(one)])
    return best and _whole(best, apart)
