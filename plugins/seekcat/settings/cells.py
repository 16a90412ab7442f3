"""Reads the values that a listing's own are compared with: a feed's `where`, and the ids in `skip`."""

import re
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, PlainValidator

from seekcat.domain.text import one_line
from seekcat.settings.document import Unquoted
from seekcat.settings.lists import COMMA, OR, as_list, part_spans, separated_by, unquote
from seekcat.settings.values import MistakeAt

_BETWEEN_VALUES = separated_by(COMMA, OR)
_IN_JSON = {"yes": "True", "on": "True", "no": "False", "off": "False"}


class _Implied(str):
    """A further spelling of a written value. It is left out when the settings are written or fingerprinted."""


def _read_values(given: object) -> list[str]:
    """Read one value or a list, each followed by the other things that it may stand for."""
    written = []
    implied = []
    for position, value in enumerate(as_list(given)):
        if value is None:
            raise MistakeAt('this has no value. Give one, or write "" for an empty cell.', position)
        if isinstance(value, dict | list | tuple):
            raise MistakeAt('expected a text, or a list like [a, b]. Put quotes round a text with ": ".', position)
        text = str(value).strip()
        if isinstance(value, Unquoted):
            if text in ("true", "TRUE", "false", "FALSE"):
                text = text.title()  # As a source spells JSON's.
            implied.extend(_parts(text))
        written.append(text)
    for text in [*written, *implied]:
        implied.extend(_as_sources_spell(text))
    return written + [_Implied(text) for text in dict.fromkeys(implied) if text not in written]


def _parts(text: str) -> list[str]:
    """Split "adoptable, in foster". The whole text counts too, since it may be "Austin, TX"."""
    parts = [unquote(text[start:end].strip()) for start, end in part_spans(text, _BETWEEN_VALUES)]
    return [part for part in parts if part]


def _as_sources_spell(text: str) -> list[str]:
    """List how a source may give this value: JSON's true for yes, 12 for 12.0, and no double spaces."""
    spellings = [one_line(text)]
    if text.lower() in _IN_JSON:
        spellings.append(_IN_JSON[text.lower()])
    if re.fullmatch(r"\d+\.0", text):
        spellings.append(text.removesuffix(".0"))
    return spellings


def _written_only(values: list[str]) -> list[str]:
    return [value for value in values if not isinstance(value, _Implied)]


def _keep_some_row(values: list[str]) -> list[str]:
    if not values:
        raise ValueError("an empty list would keep no row. Give the values to keep, or remove the key.")
    return values


CellValues = Annotated[list[str], PlainValidator(_read_values), PlainSerializer(_written_only)]
RowValues = Annotated[CellValues, AfterValidator(_keep_some_row)]
