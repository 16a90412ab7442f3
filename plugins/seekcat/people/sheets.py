"""The waiting list as a spreadsheet. Its columns are the keys of a subscriber, and of `wants`."""

import csv
import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bs4 import UnicodeDammit

from seekcat.domain import lazy_re, spreadsheets
from seekcat.domain.spreadsheets import SheetRow
from seekcat.errors import SettingsError
from seekcat.settings import Subscriber
from seekcat.settings.merging import Values
from seekcat.settings.mistakes import read
from seekcat.settings.values import MistakeAt
from seekcat.settings.wants import Wants

MAX_BYTES = 5_000_000
_OWN = [key for key in Subscriber.model_fields if key not in ("wants", "operator")]
COLUMNS = (*_OWN, *Wants.model_fields, "status")
ADDRESS_COLUMNS = ("telegram", "telegram_topic", "email", "apprise", "log")
_HEADINGS = {column.replace("_", ""): column for column in COLUMNS} | {
    **dict.fromkeys(["fullname", "subscriber", "adopter", "firstname", "lastname", "surname"], "name"),
    **dict.fromkeys(["mail", "emailaddress", "mailaddress"], "email"),
    **dict.fromkeys(["telegramid", "chatid", "telegramchatid", "telegramchat"], "telegram"),
    "colour": "color",
    "shelter": "shelters",
    "minimumage": "min_age",
    "maximumage": "max_age",
}
_HAS_LEFT = ("left", "unsubscribed", "stopped")
_TOTALS = ("total", "totals", "grand total", "sum")
_ROUNDED = lazy_re.compile(r"(?i)-?\d[.,]\d+e\+?\d+")
_EMPTY = ("-", "n/a", "#n/a", "na", "null")
_FORMATTED_NUMBER = lazy_re.compile(r"(?P<whole>-?\d+|-?\d{1,3}([,.' \xa0\u202f]\d{3})+)([.,]00?)?")
_NEEDS_QUOTES = lazy_re.compile(r"[,;|/&]| (and|or) ")


class SheetEntry(NamedTuple):
    line: int
    subscriber: Subscriber
    has_left: bool


class WaitingList(NamedTuple):
    entries: list[SheetEntry]
    columns: set[str]
    ignored_columns: list[str]
    mistakes: list[tuple[int, str]]
    """With their lines."""


def read_list(data: bytes, origin: str, labels: dict[str, str]) -> WaitingList:
    """Rows with the same name and address are one person's alternatives."""
    header, rows = _read_table(data, origin)
    columns = _columns(header, origin)
    ignored = [heading for heading, column in zip(header, columns, strict=True) if heading and not column]
    found = WaitingList([], set(filter(None, columns)), ignored, [])
    by_person = defaultdict(list)
    for row in rows:
        cells = _cells(columns, row)
        if cells.get("name", "").casefold().rstrip(":") in _TOTALS:  # A sum of chat ids is a stranger's chat.
            continue
        if any(map(str.strip, row.cells[len(header) :])):
            found.mistakes.append(
                (row.line, "this row has more cells than the header. Put quotes round any with commas.")
            )
        else:
            by_person[tuple(cells.get(key, "").casefold() for key in ("name", *ADDRESS_COLUMNS))].append(
                (row.line, cells)
            )
    for own_rows in by_person.values():
        _read_person(own_rows, labels, found)
    return found


def _read_table(data: bytes, origin: str) -> spreadsheets.Sheet:
    if len(data) > MAX_BYTES:
        raise SettingsError(f"{origin} is larger than {MAX_BYTES // 10**6} MB. Is it the right file?")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise SettingsError(f'{origin} is a spreadsheet\'s own format. Save it as "CSV UTF-8", and import that.')
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    try:
        sheet = spreadsheets.read_sheet(text, _is_header)
    except csv.Error as error:
        raise SettingsError(f"{origin}, {error}. Look for a quote that is not closed. Nothing was imported.") from None
    if sheet is None:
        raise SettingsError(f'{origin} has no row of headings. It needs "name", and "email" or "telegram".')
    return sheet


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold().removeprefix("wants")


def _is_header(headings: list[str]) -> bool:
    columns = {_HEADINGS.get(_plain(heading)) for heading in headings}
    return "name" in columns and not columns.isdisjoint(ADDRESS_COLUMNS)


def _columns(header: list[str], origin: str) -> list[str | None]:
    """Give the key of each column. A list has columns of its own too, but a misspelt filter must not pass for one."""
    columns = [_HEADINGS.get(_plain(heading)) for heading in header]
    for heading, column in zip(header, columns, strict=True):
        is_part_of_name = _plain(heading) in ("firstname", "lastname", "surname")
        if column and columns.count(column) > 1 and not is_part_of_name:
            raise SettingsError(f'{origin}: two columns give "{column}". Keep one.')
        close = difflib.get_close_matches(_plain(heading), _HEADINGS, n=1, cutoff=0.85)
        if column is None and close and _HEADINGS[close[0]] not in columns:
            advice = f'Did you mean "{_HEADINGS[close[0]]}"? If not, give it quite another heading.'
            raise SettingsError(f'{origin}: unknown column "{heading}". {advice}')
    return columns


def _cells(columns: list[str | None], row: SheetRow) -> dict[str, str]:
    cells: dict[str, str] = {}
    for column, cell in zip(columns, row.cells, strict=False):
        text = spreadsheets.without_guard(cell.strip())
        if column and text and (column == "name" or text.casefold() not in _EMPTY):
            cells[column] = f"{cells.get(column, '')} {text}".strip()  # A first name, and then a last.
    for column in ("telegram", "telegram_topic"):
        if number := _FORMATTED_NUMBER.fullmatch(cells.get(column, "")):
            cells[column] = re.sub(r"[^-\d]", "", number["whole"])
    return cells


def _read_person(rows: list[tuple[int, dict[str, str]]], labels: dict[str, str], found: WaitingList) -> None:
    """Take a person whole or not at all, since half of their alternatives would miss cats."""
    own: Values = {}
    alternatives: list[Values] = []
    mistakes = []
    for line, cells in rows:
        try:
            given = from_cells({key: text for key, text in cells.items() if key != "status"}, labels).as_given
        except MistakeAt as mistake:
            mistakes.append((line, describe(mistake, cells.get("name"))))
            continue
        for key, value in given.items():
            if key not in ("wants", "name", *ADDRESS_COLUMNS) and own.get(key, value) != value:
                mistakes.append((line, f"{cells['name']}: {key}: an earlier row of theirs says otherwise. Keep one."))
        own = given | own
        alternatives += [wants for wants in given.get("wants", [{}]) if wants not in alternatives]
    line, cells = rows[0]
    try:
        if not mistakes:
            subscriber = read(Subscriber, own | {"wants": alternatives if any(alternatives) else None})
            found.entries.append(SheetEntry(line, subscriber, cells.get("status", "").casefold() in _HAS_LEFT))
    except MistakeAt:
        mistakes.append((line, f"{cells['name']}: of their rows, one has filters and one has none. Keep one."))
    found.mistakes.extend(mistakes)


def from_cells(cells: dict[str, str], labels: dict[str, str]) -> Subscriber:
    """Read a subscriber whose filters stand beside their other keys. Raises MistakeAt."""
    if _ROUNDED.fullmatch(cells.get("telegram", "")):
        raise MistakeAt("the spreadsheet has rounded this id. Format the column as text, and retype it.", "telegram")
    if "name" in cells and cells.keys().isdisjoint(ADDRESS_COLUMNS):
        raise MistakeAt("there is no address. Give one under email or telegram.")
    values: Values = {key: text for key, text in cells.items() if key not in Wants.model_fields}
    if wants := {key: text for key, text in cells.items() if key in Wants.model_fields}:
        values["wants"] = wants
    return read(Subscriber, values).among(labels)


def describe(mistake: MistakeAt, name: str | None) -> str:
    keys = [step for step in mistake.location if isinstance(step, str) and step != "wants"]
    return ": ".join(filter(None, [name, *keys, advice_for(mistake)]))


def advice_for(mistake: MistakeAt) -> str:
    """Word a mistake for somebody who is not in the settings file."""
    advice = str(mistake).replace("Add it; docs/settings.md has an example.", "Fill it in.")
    return advice.replace("`seekcat init` finds yours.", "`seekcat subscribers invite NAME` needs none.")


def to_rows(subscriber: Subscriber, status: str) -> Iterator[dict[str, str]]:
    """Give a row for each of a subscriber's alternatives."""
    given = subscriber.as_given
    for wants in given.get("wants") or [{}]:
        values = given | wants | {"status": status}
        yield {column: spreadsheets.as_text(cell(column, values.get(column))) for column in COLUMNS}


def cell(column: str, value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if column == "digest_at":
        return str(value)[:5]
    if not isinstance(value, list):
        return str(value)
    if column == "quiet_hours":
        return "-".join(end[:5] for end in value)
    if column == "shelters":
        return ", ".join(value)
    return ", ".join(f'"{item}"' if _NEEDS_QUOTES.search(item) else item for item in value)
