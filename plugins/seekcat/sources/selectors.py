"""Any HTML page, read with the user's own CSS selectors."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings.shelters import Layout, Selector, Selectors
from seekcat.sources import badges, markup, pager, sections
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, cut
from seekcat.sources.elements import (
    Run,
    as_card,
    attribute,
    base_address,
    before_next,
    columns,
    is_blank,
    photo_of,
    runs,
    words,
)

if TYPE_CHECKING:
    from bs4 import Tag

AND_WHAT_FOLLOWS = " ~ *"


class BySelectors(Source):
    trusted_ids = False

    def __init__(self, selectors: Selectors, space: str) -> None:
        self._selectors = selectors
        self._space = space

    def cards(self, page: Page) -> Iterator[Animal | None]:
        soup, selectors = markup.soup(page), self._selectors
        found = [(layout, *one) for layout in (selectors, *selectors.also) for one in _cards(soup, layout)]
        if not found and not (selectors.empty and soup.select_one(selectors.empty)):
            raise ParseError(
                f'nothing on {markup.describe(page)} matches the card selector "{selectors.card}". '
                "If the shelter just has no animals, set selectors.empty"
            )
        base, by_section = base_address(soup, page), sections.stated(soup, [run for _, _, run in found])
        for (layout, card, _), implied in zip(found, by_section, strict=True):
            said = implied | {fact: value(card, selector, fact) for fact, selector in layout.by_fact.items()}
            if "status" not in said:
                said["status"] = badges.badge(card)
            if said["id"] not in layout.skip:
                yield animal_from(self._space, base, said)

    def next_page(self, page: Page) -> str | None:
        if self._selectors.first_page_only:
            return None
        if not self._selectors.next_page:
            return pager.next_link(page)
        soup = markup.soup(page)
        link = value(soup, self._selectors.next_page, "link")
        return None if link.startswith("#") else markup.absolute(base_address(soup, page), link)


def _cards(soup: "Tag", layout: Layout) -> list[tuple["Tag", Run]]:
    """Each card, with the pieces of the page that it is made of."""
    starts = soup.select(layout.card.removesuffix(AND_WHAT_FOLLOWS))
    if layout.by_column:
        found = [(as_card(cells), cells) for table in starts for cells in columns(table)]
    elif layout.card.endswith(AND_WHAT_FOLLOWS):
        found = [(as_card(run), run) for run in runs(starts)]
    else:
        every = set(map(id, starts))
        found = [(as_card(own, start) if (own := before_next(start, every)) else start, [start]) for start in starts]
    # Grids are padded with empty cells.
    return [(card, run) for card, run in found if not is_blank(card) or value(card, layout.id)]


def value(card: "Tag", selector: Selector, fact: str = "") -> str:
    if (element := card.select_one(selector.css) if selector.css else card) is None:
        return ""
    if selector.attr or fact == "link":
        wording = attribute(element, selector.attr or "href")
    else:
        wording = photo_of(element) if fact == "photo" else words(element)
    return cut(wording, selector.regex)
