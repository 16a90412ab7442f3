"""Turns JSON and CSV into rows, and finds values in them."""

import csv
import html
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from seekcat.domain import lazy_re
from seekcat.domain.spreadsheets import read_sheet
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup

_DECODER = json.JSONDecoder(strict=False)
_PHP_WARNING = lazy_re.compile(
    r"\s*+(?:<br ?/?>\s*+)?(?:<b>|PHP )?(?:Warning|Notice|Deprecated|Strict Standards)(?:</b>)?: "
    r"(?:[^\n]{0,1000}? on line (?:<b>)?\d+(?:</b>)?(?:<br ?/?>)?|[^\n]*\n)"
)
_CODE = lazy_re.compile(r"(?is)<(script|style)\b.*?(</\1>|\Z)")
_REFERENCE = lazy_re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,31});")


def is_json(page: Page) -> bool:
    return _text_of(page).lstrip().startswith(("{", "["))


def _text_of(page: Page) -> str:
    """Returns a page's text, without the warnings that PHP prints before whatever a script has to say."""
    text = markup.text_of(page)
    start = 0
    while warning := _PHP_WARNING.match(text, start):
        start = warning.end()
    return text[start:]


@lru_cache(maxsize=1)
def document(page: Page) -> Any:
    """Returns a page's JSON, or raises ParseError. Callers share the result, so they must not change it."""
    if not is_json(page):
        raise ParseError(f"{markup.describe(page)} is not JSON. The site may be down, or the address may be wrong")
    return decode(_text_of(page).strip())


def decode(text: str) -> Any:
    with _as_parse_error():
        return _DECODER.decode(text)


def decode_at(text: str, start: int) -> Any:
    """Decodes the JSON value that starts at a position in a longer text."""
    with _as_parse_error():
        return _DECODER.raw_decode(text, start)[0]


@contextmanager
def _as_parse_error() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise ParseError(f"the JSON is broken or cut off ({error}). Check the address in a browser") from None


def without_code(story: str) -> str:
    """Removes the scripts and styles from a story in HTML, or their text would count as prose."""
    return _CODE.sub("", story)


def unescaped(text: str) -> str:
    """Decodes the character references that sites leave in their data. Without its semicolon, &copy is a parameter."""
    if "&" not in text:
        return text
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text.replace("&amp;#", "&#"))


@lru_cache(maxsize=1_024)
def plain_key(key: str) -> str:
    """Drops case and punctuation, so that "Animal ID", animal_id and animalId are one key."""
    return re.sub(r"[\W_]", "", key).casefold()


def at(value: Any, path: str) -> Any:
    """Returns what is at a dotted path such as photos.0.url, or None."""
    if isinstance(value, list):
        value = named_values(value) | {str(index): item for index, item in enumerate(value)}
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    first_key, _, rest = path.partition(".")
    if rest:
        inner = at(at(value, first_key), rest)
        if inner is not None:
            return inner
    wanted = plain_key(path)
    for key, item in value.items():
        if plain_key(key) == wanted:
            return item
    return None


def named_values(items: list[Any]) -> dict[str, Any]:
    """Reads a list such as [{"name": "Sex", "value": "Male"}], in which no fact has a fixed position."""
    pairs = [item for item in items if isinstance(item, dict) and "value" in item]
    return {name: pair["value"] for pair in pairs if isinstance(name := pair.get("name") or pair.get("label"), str)}


def as_list(value: Any) -> list[Any]:
    """Returns the items of a list, which PHP writes as an object if it has gaps. Anything else has none."""
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list):
        return value
    return []


def first(value: Any) -> Any:
    """Returns a list's first item, for a value that may be given alone or in a list."""
    return next(iter(value), None) if isinstance(value, list) else value


def csv_rows(page: Page, heading: re.Pattern[str]) -> list[dict[str, str]] | None:
    """Returns a CSV file's rows. Its header is the first line with a `heading`, since titles may stand above it."""
    try:
        sheet = read_sheet(_text_of(page), lambda header: any(heading.fullmatch(plain_key(name)) for name in header))
    except csv.Error as error:
        raise ParseError(f"the CSV file is broken or cut off ({error}). Check the address in a browser") from None
    return [_by_heading(sheet.header, row.cells) for row in sheet.rows] if sheet else None


def _by_heading(header: list[str], cells: list[str]) -> dict[str, str]:
    """A row that cannot be trusted is empty."""
    has_slipped = any(map(str.strip, cells[len(header) :]))
    is_note_or_cut_short = len(cells) == 1 and len(header) > 1
    if has_slipped or is_note_or_cut_short:
        return {}
    return dict(zip(header, cells, strict=False))
