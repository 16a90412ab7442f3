"""Finds where a card marks its animal as adopted or reserved."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from seekcat.domain import vocabulary
from seekcat.sources.elements import attribute, words

if TYPE_CHECKING:
    from bs4 import Tag

_HIDDEN = re.compile(r"(?<![\w-])(hidden|hide|d-none)(?![\w-])|invisible|display: ?none")
_BADGE_WORDS = 3


def badge(card: "Tag") -> str:
    """A visible "Adopted" or "Reserved" that stands alone, as opposed to one in a sentence."""
    texts = [(piece.parent, wording) for piece in card.find_all(string=True) if (wording := words(piece))]
    texts += [(image, attribute(image, "alt")) for image in card.find_all("img", alt=True)]
    texts += [(card, name.replace("_", "-")) for name in attribute(card, "class").split() if name.count("-") < 2]
    texts += [(card, attribute(card, "data-status"))]
    for (element, wording), (_, following) in pairwise([*texts, (card, "")]):
        is_short = sum(word[0].isalpha() for word in wording.split()) <= _BADGE_WORDS  # A date may follow.
        if is_short and (vocabulary.adopted(wording) or vocabulary.reserved(wording)):
            is_question = wording.endswith((":", "?")) or vocabulary.yes(following) is False
            if not is_question and not _is_hidden(element, card):
                return wording
    return ""


def _is_hidden(element: "Tag | None", card: "Tag") -> bool:
    while element is not None and element is not card:
        if "hidden" in element.attrs or _HIDDEN.search(f"{attribute(element, 'class')} {attribute(element, 'style')}"):
            return True
        element = element.parent
    return False
