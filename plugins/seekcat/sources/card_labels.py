"""Reads a fact that a card gives under a label, as in "Age: 2 years" or in a column headed "Age"."""

import re
from functools import lru_cache

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.wordlists import LABELS, any_of
from seekcat.sources import breeds, wordings

_MAX_VALUE_WORDS = 12
_OTHER_LABELS = (
    "Size|Weight|Location|Status|Coat|Größe|Taille|Tamaño|Porte|Notes?|体格|体重|大きさ|特徴|性格|備考|その他"
)
_ANY_LABEL = any_of(*LABELS.values(), _OTHER_LABELS)
_LABEL = {
    fact: lazy_re.compile(
        rf"(?i)(?<![^\W\d])(?:(?:primary|approx\w*\.?|est\w*\.?) )?(?:{label})"
        r"(?: ?[(\uff08](?P<note>[\w. ]+)[)\uff09])?"
        r"(?P<end> ?[:\uff1a\uff0f】\]] ?| [-\u2013] |$)"
    )
    for fact, label in LABELS.items()
}
_NOTE = lazy_re.compile(r"[(\uff08][^\d()\uff08\uff09]+[)\uff09][ :\uff1a]*")
_ONLY_LABEL = lazy_re.compile(rf"(?i){_ANY_LABEL}")
_LONG_LABEL = (
    r"(?:Good|Adoption|Intake|Arrival|Date|Energy|House|Coat|Pet|Animal|Approx\.?|Est\.?|Estimated)(?: \w+){1,2}"
)
_END_OF_VALUE = lazy_re.compile(rf"(?:\b(?:{_LONG_LABEL}|{_ANY_LABEL})|[^\s\d]+) ?[:\uff1a]|[|•·●;【]|(?<=\w{{5}})\. ")


def value_of(fact: str, texts: list[str]) -> str:
    """Returns what goes with a fact's label among a card's texts, or the empty text."""
    for index, text in enumerate(texts):
        label = _label_in(fact, text)
        if not label or (label.start() and not label["end"] and _has_letters(text[: label.start()])):
            continue
        later = texts[index + 1 : index + 4]
        if later and not label["end"] and _NOTE.fullmatch(later[0]) and fact not in _facts_in(later[0]):
            del later[0]  # The label goes on in a second line, as in "Age<br>(at intake)".
        following = [text[label.end() :], *later[:2]]
        value = next(filter(None, (text.lstrip(" :\uff1a") for text in following)), "")
        value = _END_OF_VALUE.split(value)[0].strip(" ,/-\u2013")
        # Some designs put a label under its value.
        if index and not label["end"] and _facts_in(texts[index - 1]) == {fact} and fact not in _facts_in(value):
            return texts[index - 1]
        if fact == "age" and label["note"] and wordings.AGE.fullmatch(f"{value} {label['note']}"):
            return f"{value} {label['note']}"
        if _can_be(fact, value):
            return value
    return ""


@lru_cache(maxsize=4_096)  # Cards repeat their labels, and a few breeds and ages.
def _label_in(fact: str, text: str) -> re.Match[str] | None:
    return _LABEL[fact].search(text)


def is_other_than_name(label: str) -> bool:
    """Whether a text is the label of a fact, and that is not the animal's name."""
    label = label.rstrip(" :\uff1a")
    return bool(_ONLY_LABEL.fullmatch(label)) and not _LABEL["name"].fullmatch(label)


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _can_be(fact: str, value: str) -> bool:
    if not value or _ONLY_LABEL.fullmatch(value) or len(value.split()) > _MAX_VALUE_WORDS:
        return False
    if fact == "species":
        return bool(vocabulary.species(value))
    # Where labels stand in a column of their own, the last is followed by the first one's value.
    named = _facts_in(value)
    return fact in named or fact == "birthday" or not named


def _facts_in(text: str) -> set[str]:
    if len(text.split()) > _MAX_VALUE_WORDS:
        return set()
    is_stated = {
        "sex": vocabulary.sex(text) or wordings.SEX.search(text),
        "age": wordings.AGE.search(text) or wordings.AGE_GROUP.search(text),
        "breed": breeds.is_named_in(text),
    }
    return {fact for fact, found in is_stated.items() if found}
