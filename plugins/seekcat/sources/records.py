"""Turns JSON and CSV into rows, and finds values in them."""

import csv
import io
import json
import re
from functools import lru_cache
from typing import Any

from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup

_DELIMITERS = ",;\t|"
_MAX_LINES_ABOVE_HEADER = 20


def is_json(page: Page) -> bool:
    return markup.text_of(page).lstrip().startswith(("{", "["))


def document(page: Page) -> Any:
    """Returns a page's JSON, or raises ParseError."""
    if not is_json(page):
        raise ParseError(f"{markup.describe(page)} is not JSON. The site may be down, or the address may be wrong")
    return decode(markup.text_of(page).strip())


def decode(text: str, *, whole: bool = True) -> Any:
    """Decodes JSON. Unless it must be the `whole` text, anything may follow it."""
    decoder = json.JSONDecoder(strict=False)
    try:
        if whole:
            return decoder.decode(text)
        return decoder.raw_decode(text)[0]
    except (ValueError, RecursionError) as error:
        raise ParseError(f"the JSON is broken or cut off ({error}). Check the address in a browser") from None


@lru_cache(maxsize=1_024)
def plain_key(key: str) -> str:
    """Drops case and punctuation, so that "Animal ID", animal_id and animalId are one key."""
    return re.sub(r"[\W_]", "", key).casefold()


def at(value: Any, path: str) -> Any:
    """Returns what is at a dotted path such as photos.0.url, or None."""
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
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


def as_list(value: Any) -> list[Any]:
    """Returns the items of a list, which PHP writes as an object if it has gaps. Anything else has none."""
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list):
        return value
    return []


def csv_rows(page: Page, heading: re.Pattern[str]) -> list[dict[str, str]] | None:
    """Returns a CSV file's rows. Its header is the first line with a `heading`, since titles may stand above it."""
    lines = io.StringIO(markup.text_of(page).rstrip("\x1a"), newline="").readlines()
    try:
        for number, line in enumerate(lines[:_MAX_LINES_ABOVE_HEADER]):
            delimiter = max(_DELIMITERS, key=line.count)
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = list(map(str.strip, cells))
            if any(heading.fullmatch(plain_key(name)) for name in header):
                return _rows_under(header, lines[number + 1 :], delimiter)
    except csv.Error as error:
        raise ParseError(f"the CSV file is broken or cut off ({error}). Check the address in a browser") from None
    return None


def _rows_under(header: list[str], lines: list[str], delimiter: str) -> list[dict[str, str]]:
    """Returns each row by its headings. One that cannot be trusted is empty."""
    rows: list[dict[str, str]] = []
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
        if cells == header or not any(map(str.strip, cells)):
            continue
        has_slipped = any(map(str.strip, cells[len(header) :]))
        is_note_or_cut_short = len(cells) == 1 and len(header) > 1
        if has_slipped or is_note_or_cut_short:
            rows.append({})
        else:
            rows.append(dict(zip(header, cells, strict=False)))
    return rows
