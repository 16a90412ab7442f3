"""Lists every set of elements on a page that one selector finds. Any of them may be the cards."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import filterfalse, pairwise, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from seekcat.discovery import outline, patterns, weights
from seekcat.domain.wordlists import LABELS
from seekcat.sources.elements import HEADINGS, element_text, is_blank
from seekcat.sources.fragments import sibling_fragments, table_columns, unclosed_part
from seekcat.sources.selectors import AND_WHAT_FOLLOWS

if TYPE_CHECKING:
    from bs4 import Tag

_MAX_ELEMENTS_IN_CARD = 600
_MAX_DIVIDERS = 20
_MAX_TITLE_LENGTH = 80
_STEPS_FOR_CHANCE_CLASS = 1.5
_TAGS_IN_DIVIDERS = (*HEADINGS, "strong", "b", "a", "img", "hr", "h2, h3", "h3, h4")
_ONLY_LABEL = re.compile(rf"(?:{'|'.join(LABELS.values())})\W*")
_LABEL = re.compile(r"\w{2,20}(?= ?[:\uff1a])")
_CARD_CLASS = re.compile(r"(?i)card|item|post|entry|tile|teaser|profile|result|box|animal|(?<![a-z])(pet|cat|tier)s?\b")
_POSITIONAL_SELECTOR = re.compile(r">|(?<!^td):|:last")

Extents = dict[int, range]
"""By an element's `id()`: the positions, in the page's order, of the element and of all that it holds."""


class PossibleCard(NamedTuple):
    """A part of the page that may show one animal."""

    element: "Tag"
    """A copy, where the page wraps nothing round the card."""
    start: "Tag"
    """Its first element in the page itself."""
    extent: range


class CardGroup(NamedTuple):
    """The possible cards that one selector finds."""

    css: str
    cards: list[PossibleCard]
    by_column: bool = False

    @property
    def is_unwrapped(self) -> bool:
        return self.css.endswith(AND_WHAT_FOLLOWS)


class Overlap(NamedTuple):
    """Where two lists of cards share parts of the page. `left` and `right` are the indexes of those cards."""

    pairs: int
    left: set[int]
    right: set[int]


def on_page(elements: list["Tag"]) -> Iterator[CardGroup]:
    """Yields every group that can be made of a page's elements."""
    extents = _extents(elements)
    matches = _matches(elements)
    for css, matched in matches.items():
        if _largest_size(matched, extents) == 1:  # A card holds something.
            continue
        cards = _separate_cards(matched, extents)
        if not cards:
            continue
        yield CardGroup(css, cards)
        columns = _column_cards(cards)
        if columns and _is_one_animal_each(columns):
            yield CardGroup(css, columns, by_column=True)
    yield from _unwrapped_groups(matches, extents)


def _extents(elements: list["Tag"]) -> Extents:
    descendants: Counter[int] = Counter()
    for element in reversed(elements):
        descendants[id(element.parent)] += descendants[id(element)] + 1
    extents = {}
    for position, element in enumerate(elements):
        extents[id(element)] = range(position, position + descendants[id(element)] + 1)
    return extents


def _largest_size(elements: list["Tag"], extents: Extents) -> int:
    return max(len(extents[id(element)]) for element in elements)


def _matches(elements: list["Tag"]) -> dict[str, list["Tag"]]:
    """Maps selectors to their elements. Of those that find the same elements, only the plainest is kept."""
    matches: dict[str, list[Tag]] = defaultdict(list)
    for element in elements:
        if re.fullmatch(r"[a-z][\w-]*", element.name) and (element.name in ("hr", "img") or not is_blank(element)):
            for css in dict.fromkeys(outline.selectors_for(element)):
                matches[css].append(element)
    plainest: dict[tuple[int, ...], str] = {}
    for css in sorted(matches, key=lambda css: _complexity(css, matches[css][0])):
        plainest.setdefault(tuple(map(id, matches[css])), css)
    return {css: matches[css] for css in plainest.values()}


def _complexity(css: str, first_match: "Tag") -> tuple[bool, float, bool, bool]:
    """Returns a sort key that puts first the selectors that are likeliest to last."""
    steps: float = css.count(">")
    last_step = outline.last_step(css)
    # One of several classes may be a category or a width that today's cards share. Their list is the safer guide.
    if "." in last_step and len(outline.lasting_classes(first_match)) > 1 and not _CARD_CLASS.search(last_step):
        steps += _STEPS_FOR_CHANCE_CLASS
    has_condition = ":" in css
    names_one_kind = bool(patterns.ONE_KIND_CLASS.search(css))
    names_no_animal = not patterns.ANIMAL.search(css)
    return has_condition, steps, names_one_kind, names_no_animal


def _separate_cards(matched: list["Tag"], extents: Extents) -> list[PossibleCard]:
    """Returns a card for each element, or none if one is too large for a card or wraps another."""
    cards = []
    matched_ids = set(map(id, matched))
    for element, following in zip_longest(matched, matched[1:]):
        card = PossibleCard(element, element, extents[id(element)])
        if following is not None and extents[id(following)].start < card.extent.stop:
            fragment = unclosed_part(element, matched_ids)
            if not fragment:
                return []
            extent = range(card.extent.start, extents[id(following)].start)
            card = PossibleCard(fragment.wrapped(), element, extent)
        if len(card.extent) > _MAX_ELEMENTS_IN_CARD:
            return []
        cards.append(card)
    return cards


def _column_cards(tables: list[PossibleCard]) -> list[PossibleCard]:
    """Returns a card for each column, if these are plain tables with photos side by side."""
    for table in tables:
        if table.start.name != "table" or table.start.find("table"):
            return []
    if not any(map(_has_several_photos, tables[0].start.find_all("tr"))):
        return []
    cards = []
    for table in tables:
        columns = filterfalse(is_blank, (column.wrapped() for column in table_columns(table.start)))
        for index, column in enumerate(columns):
            # Columns cross each other, so each is given a share of its table's extent.
            cards.append(PossibleCard(column, table.start, table.extent[index : index + 1]))
    return cards


def _has_several_photos(row: "Tag") -> bool:
    return len([cell for cell in row.find_all("td") if cell.find("img")]) > 1


def _is_one_animal_each(columns: list[PossibleCard]) -> bool:
    """Tells columns of animals from one animal's photos, above its facts and their labels."""
    with_sex = [column for column in columns if re.search(patterns.SEX, element_text(column.element))]
    if with_sex:
        return len(with_sex) >= weights.MIN_SHARE_OF_COLUMNS_WITH_SEX * len(columns)
    return not any(map(_ONLY_LABEL.fullmatch, columns[0].element.stripped_strings))


def _unwrapped_groups(matches: dict[str, list["Tag"]], extents: Extents) -> Iterator[CardGroup]:
    """Yields the groups in which a card is a divider and the siblings that follow it."""
    dividers: dict[tuple[int, ...], tuple[str, list[Tag]]] = {}
    for css, matched in matches.items():
        if not _are_siblings(matched) or _largest_size(matched, extents) >= _MAX_ELEMENTS_IN_CARD:
            continue
        for narrowed, starts in _narrowings(css, matched).items():
            members = tuple(map(id, starts))
            if members not in dividers and _are_dividers(starts):
                dividers[members] = (narrowed, starts)

    # Each may copy most of the page, so only the commonest are tried.
    for members in sorted(dividers, key=len, reverse=True)[:_MAX_DIVIDERS]:
        css, starts = dividers[members]
        cards = _unwrapped_cards(starts, extents)
        if all(card.extent.stop <= following.extent.start for card, following in pairwise(cards)):
            yield CardGroup(css + AND_WHAT_FOLLOWS, cards)


def _unwrapped_cards(starts: list["Tag"], extents: Extents) -> list[PossibleCard]:
    cards = []
    for start, fragment in zip(starts, sibling_fragments(starts), strict=True):
        last = next(node for node in reversed(fragment.nodes) if id(node) in extents)
        cards.append(PossibleCard(fragment.wrapped(), start, range(extents[id(start)].start, extents[id(last)].stop)))
    return cards


def _narrowings(css: str, matched: list["Tag"]) -> dict[str, list["Tag"]]:
    """Maps a selector, and narrower forms of it, to their elements."""
    narrowings: dict[str, list[Tag]] = {css: matched}
    for tags in _TAGS_IN_DIVIDERS:
        narrowings[f"{css}:has({tags})"] = []
    labels: Counter[str] = Counter()
    for element in matched:
        inner_tags = {inner.name for inner in element.find_all(True)}
        for tags in _TAGS_IN_DIVIDERS:
            if inner_tags.intersection(tags.split(", ")):
                narrowings[f"{css}:has({tags})"].append(element)
        label = _LABEL.match(element_text(element))  # As in "Name: Tom".
        if label and element.name not in HEADINGS:
            labels[label[0]] += 1
    for word, _ in labels.most_common(2):
        narrowings[f"{css}:-soup-contains('{word}')"] = [element for element in matched if word in element.get_text()]
    return narrowings


def _are_dividers(elements: list["Tag"]) -> bool:
    """Whether these are titles, rules or photos that stand side by side, with other things between them."""
    if not _are_siblings(elements) or elements[0].find_next_sibling() is elements[1]:
        return False
    return all(map(_is_title_or_photo, elements))


def _are_siblings(elements: list["Tag"]) -> bool:
    parents = {id(element.parent) for element in elements}
    return 0 < len(parents) <= len(elements) / 2


def _is_title_or_photo(element: "Tag") -> bool:
    text = element_text(element)
    if not text:
        return True
    return len(text) <= _MAX_TITLE_LENGTH and (element.name in ("p", "figure", *HEADINGS) or not element.find("img"))


def without_notices(group: CardGroup, likely: list[PossibleCard]) -> CardGroup | None:
    """Narrows a group, in which notices are built like the cards, by a part that only the `likely` cards have."""
    if group.is_unwrapped or group.by_column:
        return None
    usual = _shared_text_parts(likely)
    parts_by_card = []
    notices = []
    for card in group.cards:
        parts = outline.parts_of(card.element).keys() & usual
        parts_by_card.append(parts)
        if len(parts) < weights.MIN_SHARE_OF_USUAL_PARTS * len(usual):
            notices.append(parts)
    if not notices:
        return None
    in_notices = set().union(*notices)
    for css in usual:
        if css not in in_notices:
            kept = [card for card, parts in zip(group.cards, parts_by_card, strict=True) if css in parts]
            return CardGroup(f"{group.css}:has({css})", kept)
    return None


def _shared_text_parts(cards: list[PossibleCard]) -> list[str]:
    """Returns the selectors of the texts that all the cards have, the plainest first."""
    parts_by_card = [outline.parts_of(card.element) for card in cards]
    shared = []
    for css, element in parts_by_card[-1].items():
        # Never the photo, or an animal that has none yet would be missed.
        if _POSITIONAL_SELECTOR.search(css) or not element_text(element) or element.find("img"):
            continue
        if all(css in parts for parts in parts_by_card):
            shared.append(css)
    return sorted(shared, key=lambda css: ":" in css)


def overlap(left_cards: list[PossibleCard], right_cards: list[PossibleCard]) -> Overlap:
    """Pairs the cards that share a part of the page. Both lists must be in the page's order."""
    paired_left = []
    paired_right = []
    left = right = 0
    while left < len(left_cards) and right < len(right_cards):
        left_extent = left_cards[left].extent
        right_extent = right_cards[right].extent
        if left_extent.start < right_extent.stop and right_extent.start < left_extent.stop:
            paired_left.append(left)
            paired_right.append(right)
        if left_extent.stop <= right_extent.stop:
            left += 1
        else:
            right += 1
    return Overlap(len(paired_left), set(paired_left), set(paired_right))
