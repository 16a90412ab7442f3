"""Any HTML page, read with the user's own CSS selectors."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Generic, NamedTuple, TypeVar

from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings.shelters import Layout, Selectors
from seekcat.sources import css, elements, fragments, frames, markup, pager, sections
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from
from seekcat.sources.elements import Element
from seekcat.sources.frames import Cards, Frame
from seekcat.sources.memo import Memo, as_bytes, require_few_enough
from seekcat.sources.selected_facts import read_facts, read_value, select

AND_WHAT_FOLLOWS = " ~ *"
# With one of these, a selector could read what `spans.without_tokens` leaves out.
_UNSEEN_ELEMENTS = ("input", "meta", "script", "style", "contains")
E = TypeVar("E", bound=Element, covariant=True)


class _Card(NamedTuple, Generic[E]):
    layout: Layout
    element: E
    """A copy, where the page wraps nothing round the card."""
    parts: Sequence[Element]
    """What it is made of in the page itself."""


class _PageFacts(NamedTuple):
    base: str
    species: str


class BySelectors(Source):
    """Reads with lxml, and with BeautifulSoup where a selector has no XPath."""

    trusted_ids = False

    def __init__(self, selectors: Selectors, space: str) -> None:
        self._selectors = selectors
        self._layouts = (selectors, *selectors.also)
        self._space = space
        self.html_cards = _html_cards(self._layouts, self._page_selectors())

    def _page_selectors(self) -> list[str]:
        next_page = self._selectors.next_page
        return list(filter(None, [self._selectors.empty, next_page.css if next_page else None]))

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        if self.html_cards:
            return frames.read_frame(page, self.html_cards, partial(self._read_frame, page, memo))
        return self._read_soup(page, memo)

    def _read_frame(self, page: Page, memo: Memo, frame: Frame) -> list[Animal | None]:
        are_single_elements = not _needs_fragments(self._layouts) and not frame.has_nested_cards()
        if not are_single_elements:
            frame.require_whole()
        cards = []
        for layout, matches in zip(self._layouts, frame.matches, strict=True):
            if are_single_elements:
                cards += [_Card(layout, one, [one]) for one in matches if frame.is_cut(one) or _is_card(one, layout)]
            else:
                cards += _cards_from(matches, layout)
        implied = self._implied_facts(frame.root, page, cards)
        page_facts = _page_facts(frame.root, page)
        numbers = {id(layout): number for number, layout in enumerate(self._layouts)}
        surroundings = css.surroundings(_fact_selectors(self._layouts))
        contents = []  # A card is read again when anything outside it that its reading depends on has changed.
        for card, facts in zip(cards, implied, strict=True):
            headings = elements.column_headings(card.element)
            outside = numbers[id(card.layout)], facts, headings, surroundings and surroundings(card.element)
            contents.append(as_bytes(outside) + frame.content(card.element))

        def read_new(indexes: list[int]) -> list[Animal | None]:
            with frame.filled(cards[index].element for index in indexes):
                return [self._animal(cards[index], implied[index], page_facts) for index in indexes]

        return _without_notices(cards, memo.read(range(len(cards)), contents, tuple(page_facts), read_new))

    def _read_soup(self, page: Page, memo: Memo) -> list[Animal | None]:
        soup = markup.soup(page)
        cards = []
        for layout in self._layouts:
            cards += _cards_from(soup.select(_card_selector(layout)), layout)
        implied = self._implied_facts(soup, page, cards)
        page_facts = _page_facts(soup, page)
        animals = [self._animal(card, facts, page_facts) for card, facts in zip(cards, implied, strict=True)]
        return _without_notices(cards, map(memo.cleaned, animals))

    def _implied_facts(self, root: Element, page: Page, cards: Sequence[_Card[Element]]) -> list[dict[str, str]]:
        require_few_enough(len(cards))
        empty = self._selectors.empty
        if not cards and not (empty and list(select(root, empty))):
            raise ParseError(
                f'nothing on {markup.describe(page)} matches the card selector "{self._selectors.card}". '
                "If the shelter just has no animals, set selectors.empty"
            )
        return sections.implied_facts(root, [card.parts for card in cards])

    def _animal(self, card: _Card[Element], implied: dict[str, str], page: _PageFacts) -> Animal | None:
        return animal_from(self._space, page.base, read_facts(card.element, card.layout, implied, page.species))

    def signs(self) -> tuple[str, ...]:
        next_page = self._selectors.next_page
        on_page = " ".join([*(layout.card for layout in self._layouts), *self._page_selectors()]).lower()
        if (next_page and next_page.attr not in (None, "href")) or any(name in on_page for name in _UNSEEN_ELEMENTS):
            return ()
        return () if _needs_fragments(self._layouts) else super().signs()

    def next_page(self, page: Page) -> str | None:
        if self._selectors.first_page_only:
            return None
        if not self._selectors.next_page:
            return pager.next_link(self.outside_cards(page), page) if pager.may_have_next_link(page) else None
        root = self.outside_cards(page) if self.html_cards else markup.soup(page)
        link = read_value(root, self._selectors.next_page, "link")
        if link.startswith("#"):
            return None
        return markup.absolute(elements.base_address(root, page), link)


def _fact_selectors(layouts: Sequence[Layout]) -> tuple[str, ...]:
    return tuple(selector.css for layout in layouts for selector in layout.by_fact.values() if selector.css)


def _html_cards(layouts: Sequence[Layout], others: Sequence[str]) -> Cards | None:
    """Returns how lxml finds the cards, if it can read them."""
    cards = _translated(tuple(map(_card_selector, layouts)), _fact_selectors(layouts), tuple(others))
    return cards._replace(may_be_cut=False) if cards and _needs_fragments(layouts) else cards


@cache
def _translated(cards: tuple[str, ...], facts: tuple[str, ...], others: tuple[str, ...]) -> Cards | None:
    if not all(map(css.can_translate, [*cards, *facts, *others])):
        return None
    asks_about_other_cards = any(one.looks_inside and one.questions_about_surroundings() for one in map(css.of, facts))
    return Cards(tuple(map(css.of, cards)), may_be_cut=not asks_about_other_cards, keeps_comments=True)


def _needs_fragments(layouts: Sequence[Layout]) -> bool:
    return any(layout.by_column or layout.card.endswith(AND_WHAT_FOLLOWS) for layout in layouts)


def _card_selector(layout: Layout) -> str:
    return layout.card.removesuffix(AND_WHAT_FOLLOWS)


def _cards_from(matches: Sequence[E], layout: Layout) -> list[_Card[E]]:
    if layout.by_column:
        found = [_copied(layout, cells) for table in matches for cells in fragments.table_columns(table)]
    elif layout.card.endswith(AND_WHAT_FOLLOWS):
        found = [_copied(layout, fragment) for fragment in fragments.sibling_fragments(matches)]
    else:
        found = []
        match_ids = set(map(id, matches))
        for match in matches:
            own_part = fragments.unclosed_part(match, match_ids)
            found.append(_copied(layout, own_part) if own_part else _Card(layout, match, [match]))
    return [card for card in found if _is_card(card.element, layout)]


def _copied(layout: Layout, fragment: fragments.Fragment[E]) -> _Card[E]:
    return _Card(layout, fragment.wrapped(), fragment.parts)


def _is_card(element: Element, layout: Layout) -> bool:
    """Grids are padded with empty cells."""
    return not elements.is_blank(element) or bool(read_value(element, layout.id))


def _page_facts(root: Element, page: Page) -> _PageFacts:
    return _PageFacts(elements.base_address(root, page), sections.page_species(root, page.url))


def _without_notices(cards: Sequence[_Card[Element]], animals: Iterable[Animal | None]) -> list[Animal | None]:
    return [
        animal for card, animal in zip(cards, animals, strict=True) if not animal or animal.id not in card.layout.skip
    ]
