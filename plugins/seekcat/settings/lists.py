"""Reads lists, whether they are YAML's or typed as text: "Siamese, Ragdoll", "cats and dogs"."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from seekcat.domain import lazy_re
from seekcat.domain.text import one_line
from seekcat.settings.document import Quoted, Unquoted
from seekcat.settings.values import MistakeAt

COMMA = r"[,;|\n，、\uff1b]"
OR = r"(?<!\S)(?:or|and/or)\s|或者?"
AND = r"(?<!\S)(?:and|&)\s"

_IN_QUOTES = lazy_re.compile(
    r"(?<![^\s,;，、])(?:[\"“”„«「][^\"“”„«»「」]*[\"“”»」]|['\u2018].*?['\u2019](?![^\s,;.，、]))",
)
_LONE_QUOTE = lazy_re.compile(r"^[\"“„«「\u2018][^\"“”»」'\u2019]*$|^[^\"“”„«「]*[”»」]$")


def separated_by(*separators: str) -> re.Pattern[str]:
    """Make the pattern for what stands between the parts of a text."""
    return re.compile("|".join(separators), re.IGNORECASE)


COMMAS = separated_by(COMMA)
ANY_SEPARATOR = separated_by(COMMA, OR, AND, "[/+&]")


class Item(NamedTuple):
    """One entry of a list, or the one text that stands in place of a list."""

    text: str
    is_in_list: bool
    is_quoted: bool
    """Whether YAML's quotes are round it. An entry of a list from JSON or from code counts as quoted too."""


def as_list(given: object) -> list[object]:
    """Give a list as it is, and any other value as a list of one."""
    if isinstance(given, list | tuple):
        return list(given)
    return [given]


def read_items(given: object, read: Callable[[Item], Iterable[str]]) -> tuple[str, ...]:
    """Collect what each item holds, without repeats. A mistake is raised with its item's position."""
    is_list = isinstance(given, list | tuple)
    values: list[str] = []
    for position, entry in enumerate(as_list(given)):
        if entry is None:
            raise MistakeAt("this entry is empty. Fill it in, or remove it.", position)
        if isinstance(entry, dict | list | tuple):
            raise MistakeAt('expected a text, or a list like [a, b]. Put quotes round a text with ": ".', position)
        is_quoted = isinstance(entry, Quoted) or (is_list and not isinstance(entry, Unquoted))
        try:
            values.extend(read(Item(str(entry).strip(), is_list, is_quoted)))
        except ValueError as error:
            raise MistakeAt(str(error), position) from None
    return tuple(dict.fromkeys(values))


def read_each(given: object, read: Callable[[str], str]) -> tuple[str, ...]:
    """Read a list of words that never hold a separator themselves, so that quotes make no difference."""

    def read_item(item: Item) -> list[str]:
        return [read(part) for part in split(unquote(item.text), ANY_SEPARATOR)]

    return read_items(given, read_item)


@lru_cache(maxsize=1024)  # A long waiting list repeats a few values.
def split(text: str, separators: re.Pattern[str]) -> tuple[str, ...]:
    """Split a text, but never inside quotes. The parts lose their quotes, and empty ones are left out."""
    parts = []
    for start, end in part_spans(text, separators):
        part = one_line(unquote(text[start:end].strip().rstrip(".。")))
        if _LONE_QUOTE.search(part):
            raise ValueError(f'{part} has a quote at one end only. Put straight quotes round the phrase: "like this".')
        if part:
            parts.append(part)
    return tuple(parts)


def part_spans(text: str, separators: re.Pattern[str]) -> list[tuple[int, int]]:
    """Find where each part of a text starts and ends."""
    spans = []
    start = 0
    for separator in separators.finditer(_hide_quoted(text)):
        spans.append((start, separator.start()))
        start = separator.end()
    spans.append((start, len(text)))
    return spans


def holds(text: str, separators: re.Pattern[str]) -> bool:
    """Tell whether a text has one of the separators outside its quotes."""
    return separators.search(_hide_quoted(text)) is not None


def unquote(text: str) -> str:
    """Take off a pair of quotes that is round the whole text."""
    quoted = _IN_QUOTES.match(text)
    if quoted and quoted.end() == len(text):
        return text[1:-1].strip()
    return text


def _hide_quoted(text: str) -> str:
    return _IN_QUOTES.sub(lambda quoted: "_" * len(quoted[0]), text)
