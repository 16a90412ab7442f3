"""Lists every set of elements on a page that one selector finds. Any of them may be the cards."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from seekcat.discovery import outline, patterns
from seekcat.sources.elements import HEADINGS, as_card, before_next, columns, is_blank, runs, words
from seekcat.sources.selectors import AND_WHAT_FOLLOWS

if TYPE_CHECKING:
    from bs4 import Tag

_LARGEST_CARD = 600
_MOST_DIVIDERS = 20
_LONGEST_TITLE = 80
_IN_DIVIDERS = (*zip((*HEADINGS, "strong", "b", "a", "img", "hr")), ("h2", "h3"), ("h3", "h4"))
_ONLY_LABEL = re.compile(rf"(?:{'|'.join(patterns.LABELS.values())})\W*")
_LABEL = re.compile(r"^(\w{2,20})(?= ?[:\uff1a])")
_CARD_CLASS = re.compile(r"(?i)card|item|post|entry|tile|teaser|profile|result|box|animal|(?<![a-z])(pet|cat|tier)s?\b")
# All of today's animals may be of one kind, and tomorrow's of another.
_ONE_KIND = re.compile(r"(?i)category-|dog|kitten|pupp")


class Card(NamedTuple):
    element: "Tag"
    """A copy, where the page wraps nothing round the card."""
    start: "Tag"
    span: range
    """The places of its elements in the page."""


class Group(NamedTuple):
    css: str
    cards: list[Card]
    by_column: bool = False

    @property
    def is_run(self) -> bool:
        return self.css.endswith(AND_WHAT_FOLLOWS)


def on_page(elements: list["Tag"]) -> Iterator[Group]:
    sizes: Counter[int] = Counter()
    for element in reversed(elements):
        sizes[id(element.parent)] += sizes[id(element)] + 1
    spans = {id(one): range(place, place + sizes[id(one)] + 1) for place, one in enumerate(elements)}
    matches = _matches(elements)
    for css, found in matches.items():
        if any(sizes[id(one)] for one in found) and (cards := _apart(found, spans)):
            yield Group(css, cards)
            yield from _by_column(css, cards)
    # Each may copy most of the page, so only the commonest are tried.
    small = {css: found for css, found in matches.items() if all(len(spans[id(one)]) < _LARGEST_CARD for one in found)}
    for css, starts in sorted(_dividers(small), key=lambda one: -len(one[1]))[:_MOST_DIVIDERS]:
        cards = []
        for start, run in zip(starts, runs(starts), strict=True):
            last = next(spans[id(piece)] for piece in reversed(run) if id(piece) in spans)
            cards.append(Card(as_card(run), start, range(spans[id(start)].start, last.stop)))
        if all(one.span.stop <= following.span.start for one, following in pairwise(cards)):
            yield Group(css + AND_WHAT_FOLLOWS, cards)


def _apart(found: list["Tag"], spans: dict[int, range]) -> list[Card]:
    """None of them if one is too large for a card, or wraps another."""
    cards, every = [], set(map(id, found))
    for one, following in zip_longest(found, found[1:]):
        span, own = spans[id(one)], None
        if following is not None and spans[id(following)].start < span.stop:
            if not (own := before_next(one, every)):
                return []
            span = range(span.start, spans[id(following)].start)
        if len(span) > _LARGEST_CARD:
            return []
        cards.append(Card(as_card(own, one) if own else one, one, span))
    return cards


def _by_column(css: str, tables: list[Card]) -> Iterator[Group]:
    if not all(table.start.name == "table" and not table.start.find("table") for table in tables):
        return
    if not any(
        sum(bool(cell.find("img")) for cell in row.find_all("td")) > 1 for row in tables[0].start.find_all("tr")
    ):
        return
    cards = []
    for table in tables:
        found = [card for cells in columns(table.start) if not is_blank(card := as_card(cells))]
        # Columns cross each other, so each is given a share of its table's span.
        cards += [Card(card, table.start, table.span[place : place + 1]) for place, card in enumerate(found)]
    # Otherwise the photos are of one animal, above its facts and their labels.
    sexed = sum(bool(re.search(patterns.SEX, words(card.element))) for card in cards)
    labelled = any(_ONLY_LABEL.fullmatch(text) for card in cards[:1] for text in card.element.stripped_strings)
    if cards and (sexed >= 0.8 * len(cards) or not (sexed or labelled)):
        yield Group(css, cards, by_column=True)


def _matches(elements: list["Tag"]) -> dict[str, list["Tag"]]:
    """Each set under its plainest selector."""
    matches: dict[str, list[Tag]] = defaultdict(list)
    for element in elements:
        if re.fullmatch(r"[a-z][\w-]*", element.name) and (element.name in ("hr", "img") or not is_blank(element)):
            for css in dict.fromkeys(outline.selectors(element)):
                matches[css].append(element)
    distinct: dict[tuple[int, ...], str] = {}
    for css in sorted(matches, key=lambda css: _plainness(css, matches[css][0])):
        distinct.setdefault(tuple(map(id, matches[css])), css)
    return {css: matches[css] for css in distinct.values()}


def _plainness(css: str, first: "Tag") -> tuple[bool, float, bool, bool]:
    # One of several classes may be a category or a width that today's cards share. Their list is the safer guide.
    is_chancy = (
        "." in (own := css.rpartition(">")[2]) and len(outline.classes(first)) > 1 and not _CARD_CLASS.search(own)
    )
    return ":" in css, css.count(">") + 1.5 * is_chancy, bool(_ONE_KIND.search(css)), not patterns.ANIMAL.search(css)


def _dividers(matches: dict[str, list["Tag"]]) -> Iterator[tuple[str, list["Tag"]]]:
    """Titles, rules or photos that stand side by side, with other things between them."""
    seen = set()
    for css, found in matches.items():
        if not _are_siblings(found):
            continue
        holding = [{inner.name for inner in one.find_all(True)} for one in found]
        kinds = {css: found} | {
            f"{css}:has({', '.join(tags)})": [one for one, held in zip(found, holding, strict=True) if held & {*tags}]
            for tags in _IN_DIVIDERS
        }
        labels = [next(iter(_LABEL.findall(words(one))), "") for one in found if one.name not in HEADINGS]
        for label, _ in Counter(filter(None, labels)).most_common(2):  # As in "Name: Tom".
            kinds[f"{css}:-soup-contains('{label}')"] = [one for one in found if label in one.get_text()]
        for narrowed, starts in kinds.items():
            if (members := tuple(map(id, starts))) not in seen and _may_start_runs(starts):
                seen.add(members)
                yield narrowed, starts


def _may_start_runs(starts: list["Tag"]) -> bool:
    return (
        _are_siblings(starts)
        and starts[0].find_next_sibling() is not starts[1]
        and all(map(_is_title_or_photo, starts))
    )


def _are_siblings(elements: list["Tag"]) -> bool:
    return 0 < 2 * len({id(element.parent) for element in elements}) <= len(elements)


def _is_title_or_photo(element: "Tag") -> bool:
    if not (said := words(element)):
        return True
    return len(said) <= _LONGEST_TITLE and (element.name in ("p", "figure", *HEADINGS) or not element.find("img"))


def without_strangers(group: Group, likely: list[Card]) -> Iterator[Group]:
    """Where headings and notices are built like the cards, narrows the selector by a part that only cards have.

    That part is never the photo, or an animal that has none yet would be missed.
    """
    if group.is_run or group.by_column:
        return
    contents = [outline.inside(card.element) for card in likely]
    usual = [
        part
        for part, element in sorted(contents[-1].items(), key=lambda found: ":" in found[0])
        if not re.search(r">|(?<!^td):|:last", part) and words(element) and not element.find("img")
        if all(part in own for own in contents)
    ]
    held = [outline.inside(card.element).keys() & usual for card in group.cards]
    strangers = [own for own in held if len(own) < 0.8 * len(usual)]
    if strangers and (part := next((part for part in usual if all(part not in own for own in strangers)), None)):
        kept = [card for card, own in zip(group.cards, held, strict=True) if part in own]
        yield Group(f"{group.css}:has({part})", kept)


def overlaps(some: list[Card], others: list[Card]) -> list[tuple[int, int]]:
    """The pairs of places of the cards that share a part of the page."""
    pairs, here, there = [], 0, 0
    while here < len(some) and there < len(others):
        one, other = some[here].span, others[there].span
        if one.start < other.stop and other.start < one.stop:
            pairs.append((here, there))
        here, there = (here + 1, there) if one.stop <= other.stop else (here, there + 1)
    return pairs
