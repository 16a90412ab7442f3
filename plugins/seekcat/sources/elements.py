"""Reads elements, of lxml or of BeautifulSoup alike, so that a rule serves both a check and discovery."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

from lxml import etree

from seekcat.domain import lazy_re
from seekcat.domain.text import one_line
from seekcat.net.client import Page
from seekcat.sources import markup

if TYPE_CHECKING:
    from bs4.element import PageElement, Tag

Element: TypeAlias = "Tag | etree._Element"
"""Compare one with None: lxml's is false if it has no children."""

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
NAVIGATION = lazy_re.compile(
    r"(?i)(?<![a-z])(?<!has-)(?<!no-)(?<!with-)(?<!content-)"
    r"(nav(bar|igation)?|[glr]?navi|(sub)?menu|footer|sidebar|breadcrumbs?"
    r"|pag(er|ination)|social|share|cookies?|sponsors?|partners?|related|testimonials?|comments?)(?![a-z])"
)
SOCIAL_NETWORKS = "facebook|instagram|tiktok|twitter|pinterest"
_MAX_ROWS_ABOVE_DATA = 3
_NOT_PROSE = frozenset(["script", "style", "template", "rt", "rp", etree.Comment])


def name_of(element: Element) -> str:
    return str(element.tag) if isinstance(element, etree._Element) else element.name


def parent_of(element: Element) -> "Element | None":
    return element.getparent() if isinstance(element, etree._Element) else element.parent


def ancestors(element: Element) -> Iterator[Element]:
    return element.iterancestors() if isinstance(element, etree._Element) else iter(element.parents)


def children(element: Element, *names: str) -> list[Element]:
    if isinstance(element, etree._Element):
        return list(element.iterchildren(names or etree.Element))
    return list(element.find_all(names or True, recursive=False))


def descendants(element: Element, *names: str) -> Iterator[Element]:
    if isinstance(element, etree._Element):
        return element.iterdescendants(names or etree.Element)
    return (node for node in element.descendants if _is_tag(node) and (not names or node.name in names))


def _is_tag(node: "PageElement") -> TypeGuard["Tag"]:
    return not isinstance(node, str)


def element_before(element: Element) -> "Element | None":
    if isinstance(element, etree._Element):
        return next(element.itersiblings(etree.Element, preceding=True), None)
    return element.find_previous_sibling()


def next_in_page(element: Element, name: str) -> "Element | None":
    if isinstance(element, etree._Element):
        return next(iter(element.xpath(f"descendant::{name}[1] | following::{name}[1]")), None)
    return element.find_next(name)


def text_before(element: Element) -> str:
    """Returns the bare text that ends where an element starts."""
    if not isinstance(element, etree._Element):
        return element.previous_sibling if isinstance(element.previous_sibling, str) else ""
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return previous.tail or ""
    return "" if parent is None else parent.text or ""


def text_after(element: Element) -> str:
    if isinstance(element, etree._Element):
        return element.tail or ""
    return element.next_sibling if isinstance(element.next_sibling, str) else ""


def texts(element: Element) -> list[tuple[str, Element]]:
    """Returns each piece of an element's text that is not blank, as one line, with the element that holds it."""
    pieces: list[tuple[str, Element]] = []
    if isinstance(element, etree._Element):
        _collect_texts(element, pieces)
    else:
        pieces = [(string, string.parent) for string in element.strings if string.parent]
    return [(line, holder) for text, holder in pieces if (line := one_line(text))]


def _collect_texts(element: etree._Element, pieces: list[tuple[str, Element]]) -> None:
    if (text := element.text) and not text.isspace():
        pieces.append((text, element))
    for child in element:
        if child.tag not in _NOT_PROSE:
            _collect_texts(child, pieces)
        if (text := child.tail) and not text.isspace():
            pieces.append((text, element))


def element_text(element: "PageElement | etree._Element | None") -> str:
    if element is None:
        return ""
    if not isinstance(element, etree._Element):
        return one_line(element.get_text(" "))
    if len(element):
        return " ".join([text for text, _ in texts(element)])
    return one_line(element.text or "")


def attribute_names(element: Element) -> list[str]:
    return element.keys() if isinstance(element, etree._Element) else list(element.attrs)


def attribute(element: Element, name: str) -> str:
    """Returns an attribute as one line, which is empty if the element does not have it."""
    value = element.get(name)
    if not value:
        return ""
    return one_line(value if isinstance(value, str) else " ".join(value))


def class_and_id(element: Element) -> str:
    return f"{attribute(element, 'class')} {attribute(element, 'id')}"


def is_blank(card: Element) -> bool:
    return next(descendants(card, "a", "img"), None) is None and not element_text(card)


def base_address(root: Element, page: Page) -> str:
    """Returns the address that a page's links are relative to."""
    for base in descendants(root, "base"):
        if base.get("href") is not None:
            return markup.absolute(page.url, str(base.get("href"))) or page.url
    return page.url


def column_headings(row: Element) -> list[str]:
    """Returns the heading above each of a row's cells, if it is a row of a table that has them."""
    if name_of(row) != "tr":
        return []
    table = next((ancestor for ancestor in ancestors(row) if name_of(ancestor) == "table"), None)
    if table is None:
        return []
    width = len(children(row, "th", "td"))
    for header in islice(descendants(table, "tr"), _MAX_ROWS_ABOVE_DATA):
        cells = children(header, "th", "td")
        if header is row:
            break
        if len(cells) == width:
            return list(map(element_text, cells))
    return []
