"""Finds where a card marks its animal as adopted or reserved."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, takewhile

from seekcat.domain import lazy_re, names, vocabulary
from seekcat.sources import elements
from seekcat.sources.cards import extract
from seekcat.sources.elements import Element, attribute

_HIDDEN = lazy_re.compile(r"(?<![\w-])(hidden|hide|d-none)(?![\w-])|invisible|display: ?none")
_NOTE = lazy_re.compile(r"\w.*([(\[*]| [-\u2013] )")
_BETWEEN_BADGES = lazy_re.compile(r" [/|•·\u2013\u2014-] ")
_RIBBON_FILE = lazy_re.compile(
    r"(?i)^(adopted|rehomed|reserved)(?:[-_](?:banner|ribbon|badge|stamp))?\.(?:png|gif|svg)$"
)
_MAX_WORDS = 3
_INLINE = ("a", "b", "em", "i", "span", "strong", "u")


def status_badge(card: Element) -> str:
    """Returns a visible "Adopted" or "Reserved" that stands alone, as opposed to one in a sentence."""
    for (text, element), (following, _) in pairwise([*elements.texts(card), *_marks(card), ("", card)]):
        status = _status_in(text)
        if not status:
            continue
        is_question = status.endswith((":", "?")) or vocabulary.yes(following) is False
        if not is_question and not _is_hidden(element, card) and not _is_in_sentence(element, card):
            return status
    return ""


def _marks(card: Element) -> Iterator[tuple[str, Element]]:
    """Yields what a card's markup says besides its text."""
    images = list(elements.descendants(card, "img"))
    for image in images:
        if image.get("alt") is not None:
            yield attribute(image, "alt"), image
    for image in images:
        if ribbon := extract(attribute(image, "src").rpartition("/")[2], _RIBBON_FILE):
            yield ribbon, image
    for name in attribute(card, "class").split():
        modifier = name.rpartition("--")[2]
        if modifier.count("-") < 2:
            yield modifier.replace("_", "-"), card
    yield attribute(card, "data-status"), card


@lru_cache(maxsize=1_024)  # Cards repeat their labels, and a few breeds and ages.
def _status_in(text: str) -> str:
    text = _reserved_part(text) or text
    return text if _is_short(text) and _is_status(text) else ""


def _reserved_part(text: str) -> str:
    """Finds the status in a row of short labels, as in "Waitlist full / Pending adoption"."""
    parts = _BETWEEN_BADGES.split(text)
    if len(parts) == 1 or not all(map(_is_short, parts)) or vocabulary.is_in_doubt(text):
        return ""
    return next(filter(vocabulary.reserved, parts), "")


def _is_status(text: str) -> bool:
    if not (vocabulary.adopted(text) or vocabulary.reserved(text)):
        return False
    # The card's name is one of its texts, and "Mia (Leo adopted)" is no badge.
    return not _NOTE.search(text) or names.status(text) is not None


def _is_short(text: str) -> bool:
    # Numbers do not count, since a date may follow.
    return sum(word[0].isalpha() for word in text.split()) <= _MAX_WORDS


def _is_in_sentence(element: Element, card: Element) -> bool:
    """Whether an element only stresses or links a word, as in "her sister was <b>adopted</b>"."""
    if element is card or elements.name_of(element) not in _INLINE:
        return False
    if elements.text_after(element).lstrip()[:1].islower():
        return True
    before = elements.text_before(element)
    if before.rstrip().endswith((".", "!")):
        return False
    return vocabulary.is_in_doubt(" ".join(before.split()[-_MAX_WORDS - 1 :]))


def _is_hidden(element: Element, card: Element) -> bool:
    for one in takewhile(lambda one: one is not card, [element, *elements.ancestors(element)]):
        if one.get("hidden") is not None or _HIDDEN.search(f"{attribute(one, 'class')} {attribute(one, 'style')}"):
            return True
    return False
