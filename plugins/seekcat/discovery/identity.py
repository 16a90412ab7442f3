"""Chooses what identifies an animal: never its place in the list, and never a parameter that tracks the visit."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from seekcat.discovery.fields import Cards, Parts, selector
from seekcat.settings.shelters import Selector
from seekcat.sources.elements import PHOTO_ATTRIBUTES, attribute, photo_of
from seekcat.sources.selectors import value

_PASSING = re.compile(
    r"(?i)^utm_|clid$|^_g|hash|token|nonce|sess|^sid$|track|^ref$|^itemid$|index|^idx$|pos|offset|start|^row|rank|page"
    r"|^[int]$|^ts$|time|rand|order|slide"
)
_ID = re.compile(r"(?i)(id|nr|no|num|number|nummer|ref|reference|code)(\W|%5D)*$")
_DATA_ID = re.compile(r"(?i)data-((pet|animal|cat|dog|post|item)[-_]?)?id")
_END = r"/?(?:[?#;]|$)"
_IN_PATH = (
    rf"^[^?#]*[-_/]([A-Za-z]?\d{{3,}})(?:\.\w+)?{_END}",
    rf"^[^?#]*/(\d+)(?:[-_][^/?#]*|\.\w+)?{_END}",
    rf"^[^?#]*/(\d{{5,}})/[^/?#]+{_END}",
    rf"^(?:[^?#;]*/)?([^/?#;]+){_END}",
    r"^(?:\w+://[^/]+)?([^?#;]+)",
)
_BY_PHOTO = (
    "The cards have no id or link, so the photo's address stands in. An animal is announced when it has a photo of "
    "its own, and again if that changes."
)
_BY_NAME = (
    "The cards have no id or link, and not all have a photo, so the name stands in. A renamed animal is announced "
    "again, and a new one that takes a listed one's name is not."
)
_BEFORE_NOTE = r"^\W*(.+?)\W*(?:[(,*|!]| [-\u2013\u2014] |$)"


class Identity(NamedTuple):
    selector: Selector
    caution: str | None = None


def choose(
    cards: Cards, animals: Cards, parts: Parts, *, link: Selector | None, photo: Selector | None, name: Selector | None
) -> Identity | None:
    """The most lasting id that tells all the `animals` among the cards apart, or else that most cards have."""
    linked = sum(bool(value(card, link, "link")) for card in cards) if link else 0
    partial, names = None, {value(card, name) for card in animals} if name else set()
    for identity in (
        *map(Identity, chain(_places(cards, parts, link), _anchors(cards, name))),
        *(Identity(place, _BY_PHOTO) for place in _in_photo(cards, parts, photo)),
        *([Identity(name if name.regex else selector(name.css, name.attr, _BEFORE_NOTE), _BY_NAME)] if name else []),
    ):
        if _identifies(cards, identity.selector, 0 if identity.caution else linked):
            ids = {value(card, identity.selector) for card in animals}
            if "" not in ids and len(ids) >= len(names):
                return identity
            partial = partial or identity
    return partial


def _anchors(cards: Cards, name: Selector | None) -> Iterator[Selector]:
    """Only those made from the name. A page builder's own ids name a slot, which the next animal takes over."""
    for attr in ("id", "data-id", "data-slug") if name else ():
        is_named = [name and value(card, name)[:3].lower() in attribute(card, attr).lower() for card in cards]
        if sum(map(bool, is_named)) >= 0.6 * len(cards):
            yield selector(attr=attr)


def _in_photo(cards: Cards, parts: Parts, photo: Selector | None) -> Iterator[Selector]:
    if photo and (image := next((one for one in parts.get(photo.css or "", cards) if photo_of(one)), None)):
        attr = next((name for name in PHOTO_ATTRIBUTES if photo_of(image) in attribute(image, name)), "src")
        for regex in (
            r"(?i)[?&]id=([\w-]+)",
            r"([^/?#'\"]+\.(?i:jpe?g|png|webp|gif|avif))",
            r"([^?#'\"()]*/[^?#'\"()]+)",
        ):
            yield selector(photo.css, attr, regex)


def _places(cards: Cards, parts: Parts, link: Selector | None) -> Iterator[Selector]:
    """The most lasting first: a number outlives a new name, and the words in a link may not."""
    for css in parts:
        if re.search(r"(?i)\.(.*[-_])?(id|number|reference)$", css):
            yield selector(css, regex=r"([\w-]*\d[\w-]*)")
    addresses = [value(card, link, "link") for card in cards] if link else []
    names = dict.fromkeys(name for one in addresses for name in re.findall(r"[?&]([^=&#]+)=", one))
    lasting = [name for name in names if not _PASSING.search(name)]

    def in_link(regex: str) -> Selector:
        return selector(link.css if link else None, "href", regex)

    yield from (in_link(rf"[?&]{re.escape(name)}=([^&#:]+)") for name in lasting if _ID.search(name))
    yield from map(in_link, _IN_PATH[:3] if link else ())
    attributes = [(css, name) for css, elements in ({"": cards} | parts).items() for name in elements[0].attrs]
    yield from (selector(css, name, r"^([A-Za-z]{0,4}-?\d+)$") for css, name in attributes if _DATA_ID.fullmatch(name))
    yield from (
        selector(attr=name, regex=r"(?i)\b(?:post|pet|animal|cat|dog|node|tier)[-_]?(\d+)\b")
        for name in ("id", "class")
    )
    yield from map(in_link, _IN_PATH[3:] if link else ())
    for kept in (r"[^&#]*?(\d{6,})", "([^&#]+)"):
        yield from (in_link(rf"[?&]{re.escape(name)}={kept}") for name in lasting)
    yield selector(regex=r"(?i)(?:(?<![a-z])(?:id|nr|no|nummer|ref)\b|#|番号)[\s.:#\uff1a]*([A-Z]{0,4}[-/]?\d[\w/-]+)")
    yield selector(regex=r"\b([A-Z]{1,3}-?\d{5,}(?:-\d+)?)\b")
    scripted = ("onclick", "data-href", "data-url", *(() if link else ("href",)))
    yield from (selector(css, name, r"\b(\w*\d{3}\w*)") for css, name in attributes if name in scripted)


def _identifies(cards: Cards, place: Selector, at_least: int = 0) -> bool:
    read = [value(card, place) for card in cards]
    ids = list(filter(None, read))
    if len(ids) < max(0.8 * len(cards), at_least) or _is_position(ids):
        return False
    if place.regex and place.regex.pattern == _IN_PATH[0] and all(re.fullmatch(r"20[0-3]\d", one) for one in ids):
        return False  # As in /tom-2019.
    # Cards that repeat an id must be the same card, shown twice.
    distinct = {" ".join(card.stripped_strings) for card, one in zip(cards, read, strict=True) if one}
    return len(set(ids)) >= 0.95 * len(distinct)


def _is_position(ids: list[str]) -> bool:
    if not all(one.isdecimal() and len(one) < 4 for one in ids):
        return False
    numbers = list(map(int, ids))
    return numbers[0] <= 1 and numbers == sorted(numbers) and numbers[-1] <= len(numbers) + 1
