"""Reads what BeautifulSoup's elements hold."""

import re
from collections.abc import Container
from copy import copy
from itertools import pairwise, takewhile, zip_longest
from typing import TYPE_CHECKING

from seekcat.domain.text import one_line
from seekcat.net.client import Page
from seekcat.sources import markup
from seekcat.sources.cards import cut

if TYPE_CHECKING:
    from bs4.element import PageElement, Tag

# Pages that load photos late keep a stand-in in `src`.
_LATE = ("src", "lazy-src", "lazy", "lazyload", "original", "image", "thumbnail", "bg", "background-image")
PHOTO_ATTRIBUTES = (*(f"data-{name}" for name in _LATE), "src", "data-srcset", "srcset", "style")
_BACKGROUND = re.compile(r"url\(\s*['\"]?([^'\")]+)")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
Run = list["PageElement"]


def words(element: "PageElement") -> str:
    return one_line(element.get_text(" "))


def attribute(element: "Tag", name: str) -> str:
    return one_line(" ".join(filter(None, element.get_attribute_list(name))))


def marks(element: "Tag") -> str:
    return f"{attribute(element, 'class')} {attribute(element, 'id')}"


def photo_of(element: "Tag") -> str:
    for name in filter(element.attrs.__contains__, PHOTO_ATTRIBUTES):
        link = attribute(element, name)
        link = cut(link, _BACKGROUND) if name == "style" or link.startswith("url(") else link
        if re.search("[./?]", link) and not link.startswith(("data:", "{")):
            return link.split()[0].rstrip(",") if name.endswith("srcset") else link
    return ""


def is_blank(card: "Tag") -> bool:
    return not card.get_text(strip=True) and not card.find(["a", "img"])


def base_address(soup: "Tag", page: Page) -> str:
    base = soup.find("base", href=True)
    return (base and markup.absolute(page.url, str(base["href"]))) or page.url


def runs(starts: list["Tag"]) -> list[Run]:
    """Each element and its siblings, up to the next or a higher heading, for pages that wrap nothing round a card."""
    ends, found = set(map(id, starts)), []
    for start in starts:
        run: Run = [start]
        # A name that is no heading ranks below them all.
        title = _rank(start)
        rank = title or ("h7" if words(start) else None)
        for sibling in start.next_siblings:
            own = _rank(sibling)
            sibling_is_title = start.name in HEADINGS and getattr(sibling, "name", "") == title
            if id(sibling) in ends or (own and rank and own < rank) or sibling_is_title:
                break
            run.append(sibling)
            rank = rank or own or ("h7" if len(words(sibling)) > 40 else None)
        found.append(run)
    return found


def _rank(piece: "PageElement") -> str | None:
    from bs4 import Tag

    heading = isinstance(piece, Tag) and (piece if piece.name in HEADINGS else piece.find(HEADINGS))
    return heading.name if heading else None


def columns(table: "Tag") -> list[Run]:
    """The cells of each animal, where a row holds the photos of several, and another row their names."""
    rows = [cells for row in table.find_all("tr") if (cells := row.find_all("td", recursive=False))]
    rows = [cells for cells in rows if len(cells) > 1] or rows  # A title spans the table.
    pictured = [place for place, cells in enumerate(rows) if any(cell.find("img") for cell in cells)] or [0]
    # The rows repeat, with the photos as far down each time. A row right under them has more photos of the same.
    tops = [place - pictured[0] for place in pictured if place - 1 not in pictured]
    bands = (rows[top:bottom] for top, bottom in pairwise([*tops, len(rows)]))
    return [[cell for cell in column if cell] for band in bands for column in zip_longest(*band)]


def before_next(card: "Tag", cards: Container[int]) -> Run | None:
    """A card whose end tag was forgotten holds the cards after it, by their `id`. This is its own part."""
    own = list(takewhile(lambda child: id(child) not in cards, card.contents))
    is_unclosed = len(own) < len(card.contents) and any(map(_rank, own))
    return own if is_unclosed else None


def as_card(run: Run, like: "Tag | None" = None) -> "Tag":
    from bs4 import Tag

    card = Tag(name="div") if like is None else like.copy_self()
    card.extend([copy(piece) for piece in run])
    return card
