"""Reads the filters that take free text: breeds, colours, words, and shelters' names.

"And" and "or" mean something else under each of these keys, so each has its own reader.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import BeforeValidator

from seekcat.domain import lazy_re
from seekcat.domain.text import one_line
from seekcat.settings.lists import (
    AND,
    COMMA,
    COMMAS,
    OR,
    Item,
    holds,
    part_spans,
    read_items,
    separated_by,
    split,
    unquote,
)
from seekcat.settings.values import ANY, Name, plain_word, suggest

NOTHING = frozenset(["none", "nothing", "n/a", "-"])

_AND_BUT_NOT_A_COAT = AND + r"(?!white\b)"  # "Black and white" is one cat.
_SLASH = r"(?<=[^\s/]{3})/(?=[^\s/]{3})| / "  # As in FIV/FeLV, but not in "w/ dogs" or "24/7".
_ORS = separated_by(OR)
_CONJUNCTIONS = separated_by(OR, _AND_BUT_NOT_A_COAT)
_COMMA_OR = separated_by(COMMA, OR)
_COMMA_AND = separated_by(COMMA, _AND_BUT_NOT_A_COAT)
_COMMA_OR_AND = separated_by(COMMA, OR, _AND_BUT_NOT_A_COAT)
_COMMA_OR_AND_SLASH = separated_by(COMMA, OR, _AND_BUT_NOT_A_COAT, _SLASH)
_BETWEEN_SHELTERS = separated_by(COMMA, OR, AND)
_NEGATION = lazy_re.compile(r"(?i)\b(no|not|non|except|but|without)\b|^!")


def refuse_or(text: str, key: str) -> None:
    """Refuse "this or that" under a key that needs all of its values."""
    if holds(text, _ORS):
        raise ValueError(
            f'"{text}" offers a choice, but a cat must have all of `{key}`. '
            f"Write alternatives, like wants: [{{{key}: A}}, {{{key}: B}}]."
        )


def _read_breeds(given: object) -> tuple[str, ...]:
    return _unless_any(read_items(given, _breeds_in))


def _breeds_in(item: Item) -> tuple[str, ...]:
    if item.is_quoted or unquote(item.text) != item.text:
        return _looks_in(item, _COMMA_OR)
    return _looks_in(item, _COMMA_OR_AND)


def _read_colors(given: object) -> tuple[str, ...]:
    return _unless_any(read_items(given, _colors_in))


def _colors_in(item: Item) -> tuple[str, ...]:
    """Split colours. "Blue and cream" is one coat, unless it ends a list."""
    if holds(item.text, COMMAS):
        return _looks_in(item, _COMMA_OR_AND)
    return _looks_in(item, _COMMA_OR)


def _looks_in(item: Item, separators: re.Pattern[str]) -> tuple[str, ...]:
    """Split breeds or colours. Quotes round a whole value keep nothing together: no breed is "Siamese, Ragdoll"."""
    if not item.is_in_list:
        parts = split(unquote(item.text), separators)
    elif item.is_quoted:
        parts = _as_one_phrase(item)
    else:
        parts = split(item.text, separators)
    for part in parts:
        if _NEGATION.search(part) and plain_word(part) not in ANY:
            raise ValueError(f'"{part}" says what you do not want. List what you do want here, or use `without`.')
    return parts


def _unless_any(parts: tuple[str, ...]) -> tuple[str, ...]:
    for part in parts:
        word = re.sub(" (breed|colou?r)s?$", "", plain_word(part))
        if word in ANY or word in NOTHING:
            return ()
    return parts


def _read_sought_words(given: object) -> tuple[str, ...]:
    return read_items(given, _sought_words_in)


def _sought_words_in(item: Item) -> tuple[str, ...]:
    if item.is_quoted:
        return _as_one_phrase(item)
    if _names_no_word(item):
        return ()
    refuse_or(item.text, "words")
    return split(item.text, _COMMA_AND)


def _read_unwanted_words(given: object) -> tuple[str, ...]:
    return read_items(given, _unwanted_words_in)


def _unwanted_words_in(item: Item) -> tuple[str, ...]:
    """Split words to avoid. One too many hides cats and one too few lets them through, so a doubt is refused."""
    if _names_no_word(item):
        return ()
    text = unquote(item.text)
    is_quoted = item.is_quoted or text != item.text
    parts = split(text, _COMMA_OR_AND_SLASH)
    if is_quoted:
        is_doubtful = not item.is_in_list and holds(text, COMMAS)
    else:
        # In "no cats or dogs", the first word may belong to both parts.
        is_doubtful = holds(text, _CONJUNCTIONS) and not holds(text, COMMAS) and " " in parts[0]
    if is_doubtful:
        raise ValueError(f'"{text}" could be a list or one phrase. Write [{", ".join(parts)}], or ["{text}"].')
    if is_quoted:
        return _as_one_phrase(item)
    return parts


def _names_no_word(item: Item) -> bool:
    return not item.is_in_list and not item.is_quoted and item.text.casefold() in ("any", *NOTHING)


def _as_one_phrase(item: Item) -> tuple[str, ...]:
    phrase = one_line(unquote(item.text))
    return (phrase,) if phrase else ()


def _read_shelter_names(given: object) -> tuple[str, ...]:
    """Keep each item whole. Only `find_shelters` can tell whether a comma belongs to a name."""
    return read_items(given, lambda item: [item.text] if item.text else [])


def find_shelters(text: str, labels: Mapping[str, str]) -> list[str]:
    """Find the shelters that a text names, longest name first. "All" and "any" give none, which is no limit.

    `labels` has the shelters' labels by their `plain_word`.
    """
    if plain_word(text) in ANY and plain_word(text) not in labels:
        return []
    found = []
    spans = [(start, end) for start, end in part_spans(text, _BETWEEN_SHELTERS) if text[start:end].strip()]
    if not spans:
        raise ValueError(f'no shelter is called "{text}". {suggest(text, labels.values())}')
    while spans:
        start = spans[0][0]
        candidates = [plain_word(text[start:end]) for _, end in spans]
        matching = [number for number, candidate in enumerate(candidates) if candidate in labels]
        if not matching:
            name = text[start : spans[0][1]].strip()
            raise ValueError(f'no shelter is called "{name}". {_suggest_shelter(name, labels.values())}')
        found.append(labels[candidates[matching[-1]]])
        spans = spans[matching[-1] + 1 :]
    return found


def _suggest_shelter(name: str, labels: Iterable[str]) -> str:
    for label in labels:
        if plain_word(label).startswith(f"{plain_word(name)},"):
            return f'Did you mean "{label}"? Inside [ ], a name with a comma needs quotes.'
    return suggest(name, labels)


Breeds = Annotated[tuple[Name, ...], BeforeValidator(_read_breeds)]
Colors = Annotated[tuple[Name, ...], BeforeValidator(_read_colors)]
SoughtWords = Annotated[tuple[Name, ...], BeforeValidator(_read_sought_words)]
UnwantedWords = Annotated[tuple[Name, ...], BeforeValidator(_read_unwanted_words)]
ShelterNames = Annotated[tuple[str, ...], BeforeValidator(_read_shelter_names)]
