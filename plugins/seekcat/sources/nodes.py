"""Goes through a page's elements and bare texts in order, and copies them, with lxml or BeautifulSoup alike."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, TypeVar, cast

from lxml import etree

from seekcat.domain.text import one_line
from seekcat.sources import markup
from seekcat.sources.elements import Element, element_text

if TYPE_CHECKING:
    from bs4.element import PageElement

Node: TypeAlias = "PageElement | etree._Element | str"
E = TypeVar("E", bound=Element)


def is_element(node: Node) -> TypeGuard[Element]:
    """The others are texts and comments."""
    return isinstance(node.tag, str) if isinstance(node, etree._Element) else not isinstance(node, str)


def text_of(node: Node) -> str:
    if isinstance(node, etree._Element):
        return element_text(node) if isinstance(node.tag, str) else ""
    return one_line(node) if type(node) is str else element_text(cast("PageElement", node))


def contents(element: Element) -> Iterator[Node]:
    if isinstance(element, etree._Element):
        return _with_texts(element.text, element)
    return iter(element.contents)


def following(element: Element) -> Iterator[Node]:
    """Yields the later siblings."""
    if isinstance(element, etree._Element):
        return _with_texts(element.tail, element.itersiblings())
    return element.next_siblings


def _with_texts(first: str | None, siblings: Iterable[etree._Element]) -> Iterator[Node]:
    """lxml keeps a bare text with the element that it follows."""
    if first:
        yield first
    for sibling in siblings:
        yield sibling
        if sibling.tail:
            yield sibling.tail


def wrap(nodes: Iterable[Any], origin: E, *, has_its_tag: bool) -> E:
    """Copies nodes from the page of `origin` into a new `div`, or into an element with the tag of `origin`."""
    if isinstance(origin, etree._Element):
        holder = origin.makeelement(origin.tag if has_its_tag else "div")
        for name, value in origin.items() if has_its_tag else ():
            with suppress(ValueError):  # A stray quote is parsed as a name.
                holder.set(name, markup.settable(value))
        _fill(holder, nodes)
        return cast(E, holder)
    from bs4.element import Tag  # Slow to import.

    tag = origin.copy_self() if has_its_tag else Tag(name="div")
    tag.extend(list(map(copy, nodes)))
    return cast(E, tag)


def _fill(holder: etree._Element, nodes: Iterable[etree._Element | str]) -> None:
    last = None
    for node in nodes:
        if not isinstance(node, str):
            last = copy(node)
            last.tail = None
            holder.append(last)
        elif last is None:
            holder.text = markup.settable(node)
        else:
            last.tail = markup.settable(node)
