"""Cuts cards out of pages that do not wrap each in an element."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest
from typing import Generic, TypeVar

from seekcat.sources import elements, nodes
from seekcat.sources.elements import HEADINGS, Element, children, descendants, name_of
from seekcat.sources.nodes import Node

_BELOW_ALL_HEADINGS = 7
_MAX_CAPTION_LENGTH = 40
E = TypeVar("E", bound=Element)


@dataclass
class Fragment(Generic[E]):
    """The elements and texts of a page that make up one card."""

    origin: E
    """The element that the card selector matched."""
    nodes: Sequence[Node]
    is_inside_origin: bool = False

    @property
    def parts(self) -> list[Element]:
        """What stands for the card in the page."""
        return [self.origin] if self.is_inside_origin else list(filter(nodes.is_element, self.nodes))

    def wrapped(self) -> E:
        """Returns a copy of the card, as one element."""
        return nodes.wrap(self.nodes, self.origin, has_its_tag=self.is_inside_origin)


def sibling_fragments(starts: Sequence[E]) -> list[Fragment[E]]:
    """Returns each element with the siblings that follow it, up to the next start or a higher heading."""
    start_ids = set(map(id, starts))
    return [Fragment(start, _with_siblings(start, start_ids)) for start in starts]


def _with_siblings(start: Element, start_ids: Container[int]) -> list[Node]:
    found: list[Node] = [start]
    card_level = _heading_level(start)
    if card_level is None and nodes.text_of(start):
        card_level = _BELOW_ALL_HEADINGS
    for sibling in nodes.following(start):
        level = _heading_level(sibling)
        is_higher_heading = level and card_level and level < card_level
        is_alike = nodes.is_element(sibling) and name_of(sibling) == name_of(start)
        if id(sibling) in start_ids or is_higher_heading or (is_alike and name_of(start) in HEADINGS):
            break
        found.append(sibling)
        # A card that starts with a photo takes the level of its first heading or text.
        card_level = card_level or level
        if card_level is None and len(nodes.text_of(sibling)) > _MAX_CAPTION_LENGTH:
            card_level = _BELOW_ALL_HEADINGS
    return found


def _heading_level(node: Node) -> int | None:
    """Returns 2 for an h2, or for an element whose first heading is one."""
    if not nodes.is_element(node):
        return None
    heading = node if name_of(node) in HEADINGS else next(descendants(node, *HEADINGS), None)
    if heading is None:
        return None
    return int(name_of(heading)[1])


def table_columns(table: E) -> list[Fragment[E]]:
    """Returns each animal's cells, where one row holds the photos of several, and another row their names."""
    rows = _rows_of_cells(table)
    with_photos = []
    for index, cells in enumerate(rows):
        if any(map(_has_photo, cells)):
            with_photos.append(index)
    # The rows repeat in bands, with the photos as far down each time. A row right under them has more of the same.
    band_starts = [index - with_photos[0] for index in with_photos if index - 1 not in with_photos] or [0]
    columns = []
    for start, stop in pairwise([*band_starts, len(rows)]):
        for column in zip_longest(*rows[start:stop]):
            columns.append(Fragment(table, [cell for cell in column if cell is not None]))
    return columns


def _has_photo(cell: Element) -> bool:
    return next(descendants(cell, "img"), None) is not None


def _names_above_photos(row: Element) -> list[Element]:
    """Returns a row's headings, if each stands right above a photo."""
    headings = children(row, "th")
    next_row = elements.next_in_page(row, "tr")
    below = [] if next_row is None else children(next_row, "td")
    return headings if len(headings) == len(below) and all(map(_has_photo, below)) else []


def _rows_of_cells(table: Element) -> list[list[Element]]:
    rows = []
    for row in descendants(table, "tr"):
        cells = children(row, "td") or _names_above_photos(row)
        if cells:
            rows.append(cells)
    # A row of one cell is a title that spans the table.
    return [cells for cells in rows if len(cells) > 1] or rows


def unclosed_part(card: E, card_ids: Container[int]) -> Fragment[E] | None:
    """Returns a card's own part, if end tags were forgotten and so it holds the cards after it."""
    before: list[Node] = []
    for child in nodes.contents(card):
        if nodes.is_element(child) and any(id(one) in card_ids for one in chain([child], descendants(child))):
            return Fragment(card, before, is_inside_origin=True) if any(map(_heading_level, before)) else None
        before.append(child)
    return None
