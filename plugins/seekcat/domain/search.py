"""The text by which a cat is found. What people type and what shelters write are spelt one way before they meet."""

import unicodedata

from seekcat.domain import coats, lazy_re
from seekcat.domain.animals import Animal

MOST_TERMS = 10
PROSE_MARK = "|"
"""Stands between a cat's facts, of which any part is found, and its prose, whose words are found by their start."""

_ACCENTS_AND_APOSTROPHES = lazy_re.compile(r"[\u0300-\u036f'\u2018\u2019]")
_PUNCTUATION = lazy_re.compile(r"[\x00-/:-@\[-`{-~\u00a1\u00ab\u00bb\u00bf\u2010-\u2027\u3001\u3002]")
_ASCII = {code: None if chr(code) == "'" else _PUNCTUATION.sub(" ", chr(code)) for code in range(128)}
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_SPELLINGS = {"grey": "gray", "colour": "color", "favourite": "favorite", "cosy": "cozy", "sphinx": "sphynx"}
_UNSPACED = lazy_re.compile(r"([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")


def searchable(animal: Animal) -> str:
    facts = [animal.id, animal.name, animal.breed, animal.color]
    facts += sorted(coats.words_of(animal.breed) | coats.words_of(animal.color))  # "DSH" and "Gry", spelt out.
    prose = [*animal.tags, animal.description]
    return f"{_folded(' '.join(filter(None, facts)))}{PROSE_MARK} {_folded(' '.join(filter(None, prose)))}"


def terms(typed: str) -> list[str]:
    """Split a search into what a cat must have. Bare punctuation is no term."""
    found = dict.fromkeys(_folded(word) for word in typed.split())
    return [term for term in found if term][:MOST_TERMS]


def _folded(text: str) -> str:
    if text.isascii():  # As most is, and it needs only a part of the work.
        return " ".join(_respelt(text.lower().translate(_ASCII)).split())
    letters = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text).casefold())
    text = unicodedata.normalize("NFC", letters).translate(_LETTERS)
    text = _respelt(_PUNCTUATION.sub(" ", text))
    return " ".join(_UNSPACED.sub(r" \1 ", text).split())  # In those scripts, a word may start at any letter.


def _respelt(text: str) -> str:
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    return text
