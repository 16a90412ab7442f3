"""Any HTML page, read with the user's own CSS selectors."""

import re
from collections.abc import Iterator
from copy import copy
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from seekcat import facts
from seekcat.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings.shelters import Selector, Selectors
from seekcat.sources import markup, pager
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, cut
from seekcat.wording import one_line

if TYPE_CHECKING:
    from bs4 import Tag

# Pages that load photos late keep a stand-in in `src`.
_LATE = ("src", "lazy-src", "lazy", "lazyload", "original", "image", "thumbnail", "bg", "background-image")
PHOTO_ATTRIBUTES = (*(f"data-{name}" for name in _LATE), "src", "data-srcset", "srcset", "style")
_BACKGROUND = re.compile(r"url\(\s*['\"]?([^'\")]+)")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
AND_WHAT_FOLLOWS = " ~ *"
_HIDDEN = re.compile(r"(?<![\w-])(hidden|hide|d-none)(?![\w-])|invisible|display: ?none")
_BADGE_WORDS = 3


class BySelectors(Source):
    def __init__(self, selectors: Selectors, space: str) -> None:
        self._selectors = selectors
        self._space = space

    def cards(self, page: Page) -> Iterator[Animal | None]:
        soup, selectors = markup.soup(page), self._selectors
        start = selectors.card.removesuffix(AND_WHAT_FOLLOWS)
        found = soup.select(start) if start == selectors.card else runs(soup.select(start))
        # Grids are padded with empty cells.
        cards = [card for card in found if not is_blank(card) or value(card, selectors.id)]
        if not cards and not (selectors.empty and soup.select_one(selectors.empty)):
            raise ParseError(
                f'nothing on {markup.describe(page)} matches the card selector "{selectors.card}". '
                "If the shelter just has no animals, set selectors.empty"
            )
        base = base_address(soup, page)
        return (self._animal(card, base) for card in cards)

    def next_page(self, page: Page) -> str | None:
        if self._selectors.first_page_only:
            return None
        if not self._selectors.next_page:
            return pager.next_link(page)
        soup = markup.soup(page)
        link = value(soup, self._selectors.next_page, "link")
        return None if link.startswith("#") else markup.absolute(base_address(soup, page), link)

    def _animal(self, card: "Tag", base: str) -> Animal | None:
        said = {fact: value(card, selector, fact) for fact, selector in self._selectors.by_fact.items()}
        if "status" not in said:
            said["status"] = _badge(card)
        return animal_from(self._space, base, said)


def runs(starts: list["Tag"]) -> list["Tag"]:
    """Makes a card of each element and the siblings up to the next, for pages that wrap nothing round an animal."""
    from bs4 import Tag

    ends, cards = set(map(id, starts)), []
    for start in starts:
        card = Tag(name="div")
        following = takewhile(lambda sibling: id(sibling) not in ends, start.next_siblings)
        for piece in (start, *following):
            if start.name in HEADINGS and isinstance(piece, Tag) and piece.name in HEADINGS[: int(start.name[1]) - 1]:
                break
            card.append(copy(piece))
        cards.append(card)
    return cards


def is_blank(card: "Tag") -> bool:
    return not card.get_text(strip=True) and not card.find(["a", "img"])


def base_address(soup: "Tag", page: Page) -> str:
    base = soup.select_one("base[href]")
    return (base and markup.absolute(page.url, str(base["href"]))) or page.url


def value(card: "Tag", selector: Selector, fact: str = "") -> str:
    if (element := card.select_one(selector.css) if selector.css else card) is None:
        return ""
    if selector.attr or fact == "link":
        wording = attribute(element, selector.attr or "href")
    else:
        wording = photo_of(element) if fact == "photo" else one_line(element.get_text(" "))
    return cut(wording, selector.regex)


def attribute(element: "Tag", name: str) -> str:
    return one_line(" ".join(filter(None, element.get_attribute_list(name))))


def photo_of(element: "Tag") -> str:
    for name in filter(element.has_attr, PHOTO_ATTRIBUTES):
        link = attribute(element, name)
        link = cut(link, _BACKGROUND) if name == "style" or link.startswith("url(") else link
        if re.search("[./?]", link) and not link.startswith(("data:", "{")):
            return link.split()[0].rstrip(",") if name.endswith("srcset") else link
    return ""


def _badge(card: "Tag") -> str:
    """A visible "Adopted" or "Reserved" that stands alone, as opposed to one in a sentence."""
    texts = [(piece.parent, wording) for piece in card.find_all(string=True) if (wording := one_line(piece.get_text()))]
    texts += [(image, attribute(image, "alt")) for image in card.find_all("img", alt=True)]
    texts += [(card, name.replace("_", "-")) for name in attribute(card, "class").split() if name.count("-") < 2]
    for (element, wording), (_, following) in pairwise([*texts, (card, "")]):
        if len(wording.split()) <= _BADGE_WORDS and (facts.adopted(wording) or facts.reserved(wording)):
            is_question = wording.endswith((":", "?")) or facts.yes(following) is False
            if not is_question and not _is_hidden(element, card):
                return wording
    return ""


def _is_hidden(element: "Tag | None", card: "Tag") -> bool:
    while element is not None and element is not card:
        if "hidden" in element.attrs or _HIDDEN.search(f"{attribute(element, 'class')} {attribute(element, 'style')}"):
            return True
        element = element.parent
    return False
