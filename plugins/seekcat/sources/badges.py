"""Finds where a card marks its animal as adopted or reserved."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from seekcat.domain import vocabulary
from seekcat.sources.elements import attribute, element_text

if TYPE_CHECKING:
    from bs4 import Tag

_HIDDEN = re.compile(r"(?<![\w-])(hidden|hide|d-none)(?![\w-])|invisible|display: ?none")
_MAX_WORDS = 3


class _CardText(NamedTuple):
    text: str
    element: "Tag | None"


def status_badge(card: "Tag") -> str:
    """Returns a visible "Adopted" or "Reserved" that stands alone, as opposed to one in a sentence."""
    for (text, element), following in pairwise([*_texts(card), _CardText("", card)]):
        if not _is_short(text) or not (vocabulary.adopted(text) or vocabulary.reserved(text)):
            continue
        is_question = text.endswith((":", "?")) or vocabulary.yes(following.text) is False
        if not is_question and not _is_hidden(element, card):
            return text
    return ""


def _texts(card: "Tag") -> Iterator[_CardText]:
    for string in card.find_all(string=True):
        text = element_text(string)
        if text:
            yield _CardText(text, string.parent)
    for image in card.find_all("img", alt=True):
        yield _CardText(attribute(image, "alt"), image)
    for name in attribute(card, "class").split():
        if name.count("-") < 2:
            yield _CardText(name.replace("_", "-"), card)
    yield _CardText(attribute(card, "data-status"), card)


def _is_short(text: str) -> bool:
    # Numbers do not count, since a date may follow.
    return sum(word[0].isalpha() for word in text.split()) <= _MAX_WORDS


def _is_hidden(element: "Tag | None", card: "Tag") -> bool:
    while element is not None and element is not card:
        if "hidden" in element.attrs or _HIDDEN.search(f"{attribute(element, 'class')} {attribute(element, 'style')}"):
            return True
        element = element.parent
    return False
