"""Finds the animal cards on an unknown page: which list it is, the selector that has all of it, and other lists."""

import math
import re
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from seekcat.discovery.candidates import Candidate, ranked
from seekcat.discovery.features import Look, Survey
from seekcat.discovery.groups import overlaps
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup, pager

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


def propose(page: Page) -> Proposal | None:
    if page.body.count(b"<") > MAX_TAGS:
        raise ParseError(f"the page has over {MAX_TAGS:,} tags, too many to search for cards. Write selectors")
    soup = markup.soup(page)
    candidates = ranked(Survey(soup, page.url))
    if not (best := _best(candidates)):
        return None
    lists = [_whole(_closest(best, candidates), candidates)]
    while len(lists) < _MOST_LAYOUTS and (another := _another(lists, candidates)):
        lists.append(another)
    first, *others = (one.reading for one in sorted(lists, key=lambda one: -len(one.cards)))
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


def _best(candidates: list[Candidate]) -> Candidate | None:
    best, bar = None, 0.0
    for one in [one for one in candidates if one.likeness >= _ENOUGH][:_FINALISTS]:
        if one.score > bar:
            animals = max(sum(one.reading.worth), 0)
            fit = one.reading.fit * math.log(1 + animals, 1 + len(one.cards))
            if one.likeness * math.sqrt(fit * one.reading.fit) >= _ENOUGH and one.score * fit > bar:
                best, bar = one, one.score * fit
    return best


def _closest(best: Candidate, candidates: list[Candidate]) -> Candidate:
    rivals = [one for one in candidates if len(one.cards) >= len(best.cards) and one.likeness >= 0.4 * best.likeness]
    closer = (one for one in rivals[:_FINALISTS] if _divides(one, best) or _is_indexed_by(one, best))
    return next((one for one in closer if _names_them_all(one, best)), best)


def _divides(one: Candidate, best: Candidate) -> bool:
    """A row of cards says more of animals than one card does, and so may score higher."""
    pairs = overlaps(best.cards, one.cards)
    if one.group.by_column and pairs and all(look.is_sexed for look in one.shown):
        return True
    if (
        not len({there for _, there in pairs}) == len(pairs) >= 1.3 * len(best.cards)
        or one.pictured <= 0.6 * best.pictured
    ):
        return False
    are_slides = one.reading.selectors.get("name", {}).get("attr")
    return not are_slides and sum(one.reading.worth) > 0.6 * len(one.cards)


def _is_indexed_by(one: Candidate, best: Candidate) -> bool:
    """A list may come with a row of thumbnails, which have no id."""
    is_beside = len(one.cards) == len(best.cards) and not overlaps(best.cards, one.cards)
    return bool(is_beside and best.reading.caution and not one.reading.caution)


def _names_them_all(one: Candidate, best: Candidate) -> bool:
    if one.group.by_column:  # A table's title is no animal's name.
        return sum(one.reading.worth) > len(best.cards)
    return (
        one.reading.fit >= 0.75 * best.reading.fit
        and len(one.first_names) >= 0.85 * len(one.cards)
        and len(one.first_names & best.first_names) >= 0.8 * len(best.first_names)
    )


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
            keeps_photos = one.pictured * len(one.cards) >= 0.8 * best.pictured * len(shared)
            if len(one.cards) > most and keeps_photos and one.reading.fit >= 0.7 * best.reading.fit:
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
    lacks_facts = not look.kinds_of_fact and all(known.kinds_of_fact > 1 for known in best.shown)
    if worth < 1 or not look.photos or lacks_facts:
        return False
    return look.of_animals or look.is_announced or look.heading in ("", *(known.heading for known in best.shown))


def _another(lists: list[Candidate], candidates: list[Candidate]) -> Candidate | None:
    """Animals in a second layout. With the list already found, only plain evidence counts."""
    taken = sorted((card for one in lists for card in one.cards), key=lambda card: card.span.start)
    apart = [one for one in candidates if not overlaps(taken, one.cards)]
    plain = islice(filter(_is_plain, apart), _FINALISTS)
    best = _best([one for one in plain if all(_adds_to(one, known) for known in lists)])
    return best and _whole(best, apart)


def _is_plain(one: Candidate) -> bool:
    shown = [look for look in one.shown if not look.is_apart and not look.of_other_things]
    if sum(look.is_sexed and look.kinds_of_fact > 1 for look in shown) > 0.6 * len(one.shown):
        return True
    if one.group.is_run:  # Any article has headings and photos.
        return False
    called = sum(bool(look.photos) and (look.of_animals or look.is_announced) for look in shown)
    return 1 < called == len(one.shown) and one.likeness >= _SURE and one.reading.fit >= 0.8


def _adds_to(one: Candidate, known: Candidate) -> bool:
    """Pop-ups and "cat of the month" show the same animals again."""
    photos = {photo for look in known.looks for photo in look.photos}
    if any(look.photos & photos for look in one.shown) or one.reading.fit < 0.6 or min(one.reading.worth) < 0:
        return False
    if len(one.cards) == len(known.cards) and not all(one.reading.names):
        return False  # The other halves of the same cards.
    openings = (re.findall(r"\w+", name.casefold())[:3] for name in one.reading.names)
    return fmean(not known.first_names.isdisjoint(opening) for opening in openings) < 0.3
