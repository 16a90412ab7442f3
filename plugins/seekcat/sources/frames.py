"""Parses a page without the insides of its cards, which are most of it, and a card only when it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple, TypeVar

from lxml import etree

from seekcat.domain.animals import Animal
from seekcat.net.client import Page
from seekcat.sources import markup, spans
from seekcat.sources.css import Css
from seekcat.sources.memo import Memo
from seekcat.sources.spans import CardSpan

CUT = "seekcat-cut"
"""The element that stands in a card for what has been cut out of it."""
_CUT_TAG = f"<{CUT}></{CUT}>".encode()
Result = TypeVar("Result")


class Cards(NamedTuple):
    """How a page's cards are found."""

    selectors: tuple[Css, ...]
    may_be_cut: bool = True
    keeps_comments: bool = False

    @property
    def signs(self) -> tuple[str, ...]:
        signs = [selector.signs() for selector in self.selectors]
        return tuple(chain(*filter(None, signs))) if all(signs) else ()


class _Tangled(Exception):
    """The parser does not end a card where its end tag seems to stand."""


class Frame:
    """A page's tree, in which most cards are empty."""

    def __init__(self, html: bytes, cards: Cards, cuts: Sequence[CardSpan]) -> None:
        self._keeps_comments = cards.keeps_comments
        self.root = markup.parse(_without_contents(html, cuts), keeps_comments=cards.keeps_comments)
        self.matches = [selector.on_page(self.root) for selector in cards.selectors]
        """For each selector."""
        self._html = html
        emptied = _emptied(self.root)
        # A card in a comment or a script is none, and the cut may have taken the comment's end away.
        self._cuts = dict(zip(emptied, cuts, strict=True)) if len(emptied) == len(cuts) else {}

    def cuts_in_cards(self) -> list[CardSpan]:
        matched = set(chain(*self.matches))
        return [span for element, span in self._cuts.items() if element in matched]

    def has_nested_cards(self) -> bool:
        for matches in map(set, self.matches):
            uncut = matches - self._cuts.keys()
            if any(not matches.isdisjoint(match.iterdescendants()) for match in uncut):
                return True
        return False

    def require_whole(self) -> None:
        """Has `read_frame` start again with nothing cut out, for a reader that takes cards apart."""
        if self._cuts:
            raise _Tangled

    def is_cut(self, card: etree._Element) -> bool:
        return bool(self._cut_within(card))

    def _cut_within(self, card: etree._Element) -> list[etree._Element]:
        """A card may hold others."""
        if card in self._cuts:
            return [card]
        return [element for element in _emptied(card) if element in self._cuts]

    def content(self, card: etree._Element) -> bytes:
        """Returns all of a card's markup."""
        if span := self._cuts.get(card):
            return self._html[span.start : span.end]
        inner = map(self.content, self._cut_within(card))
        return b"".join([etree.tostring(card, encoding="utf-8", with_tail=False), *inner])

    @contextmanager
    def filled(self, cards: Iterable[etree._Element]) -> Iterator[None]:
        """Puts their contents back into some cards for a while."""
        marks = {emptied: emptied[0] for card in cards for emptied in self._cut_within(card)}
        try:
            for lineage, siblings in groupby(marks, _lineage):
                self._fill(list(siblings), lineage)
            yield
        finally:
            for card, mark in marks.items():
                card.text = None
                card[:] = [mark]

    def _fill(self, cards: list[etree._Element], lineage: str) -> None:
        """Parses cards inside the same open elements as on the page, which is all that a parser remembers."""
        html = lineage.encode() + b"".join(self.content(card) + _CUT_TAG for card in cards)
        root = markup.parse(html, keeps_comments=self._keeps_comments)
        marks = list(root.iter(CUT))
        holder = marks[0].getparent() if len(marks) == len(cards) else None
        if holder is None or holder[1::2] != marks or len(holder) != 2 * len(cards) or _lineage(holder[0]) != lineage:
            raise _Tangled
        for card, parsed in zip(cards, holder[::2], strict=True):
            if parsed.tail:
                raise _Tangled
            card.text = parsed.text and markup.settable(parsed.text)
            card[:] = parsed


def _emptied(element: etree._Element) -> list[etree._Element]:
    return [parent for mark in element.iter(CUT) if (parent := mark.getparent()) is not None]


def _lineage(element: etree._Element) -> str:
    """Returns the start tags of the elements round one."""
    return "".join([f"<{ancestor.tag!s}>" for ancestor in element.iterancestors()][::-1])


def _without_contents(html: bytes, cuts: Sequence[CardSpan]) -> bytes:
    parts: list[bytes] = []
    position = 0
    for span in cuts:
        parts += (html[position : span.content_start], _CUT_TAG)
        position = span.content_end
    return b"".join([*parts, html[position:]])


def _is_worth_cutting(html: bytes, span: CardSpan) -> bool:
    """A cell that only pads a grid must be seen to be blank, and a table's row may head the others."""
    has_link_or_photo = html.find(b"<a ", span.content_start, span.end) >= 0 or b"<img " in html[span.start : span.end]
    return has_link_or_photo and not html.endswith(b"</tr>", 0, span.end)


@lru_cache(maxsize=2)
def frame_of(page: Page, cards: Cards) -> Frame:
    """Callers share the result, so they must not change it."""
    html = markup.as_utf8(page)
    cuts = []
    if cards.may_be_cut and cards.signs and not any(selector.looks_inside for selector in cards.selectors):
        cuts = [span for span in spans.find(html, cards.signs) if _is_worth_cutting(html, span)]
    frame = Frame(html, cards, cuts)
    if frame.cuts_in_cards() != cuts:  # Other elements have the sign too, and what is in them may matter.
        cuts = frame.cuts_in_cards()
        frame = Frame(html, cards, cuts)
    return frame if frame.cuts_in_cards() == cuts else Frame(html, cards, [])


def read_frame(page: Page, cards: Cards, read: Callable[[Frame], Result]) -> Result:
    """Calls `read` on a page's frame, or on the whole page if its cards cannot be cut out."""
    try:
        return read(frame_of(page, cards))
    except _Tangled:
        return read(frame_of(page, cards._replace(may_be_cut=False)))


def read_cards(
    page: Page, cards: Cards, memo: Memo, read: Callable[[etree._Element, str], Animal | None]
) -> list[Animal | None]:
    """Reads a platform's cards, each of which says all by itself. `read` takes a card and the page's address."""

    def read_all(frame: Frame) -> list[Animal | None]:
        def read_new(new: list[etree._Element]) -> list[Animal | None]:
            with frame.filled(new):
                return [read(card, page.url) for card in new]

        found = list(filter(len, chain(*frame.matches)))  # The last row of a table is padded with empty cells.
        return memo.read(found, map(frame.content, found), page.url, read_new)

    return read_frame(page, cards, read_all)
