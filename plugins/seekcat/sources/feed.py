"""Any JSON or CSV feed, read with the user's own mapping."""

import re
from collections.abc import Iterator
from typing import Any

from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings.shelters import Column, Feed
from seekcat.sources import markup, records
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, as_text, extract

_TEMPLATE_SLOT = re.compile(r"\{([^{}]+)\}")


class ByColumns(Source):
    trusted_ids = False

    def __init__(self, feed: Feed, space: str) -> None:
        self._feed = feed
        self._space = space

    def cards(self, page: Page) -> Iterator[Animal | None]:
        rows = self._rows(page)
        for key in self._feed.where:
            if rows and all(records.at(row, key) is None for row in rows):
                raise ParseError(f'no row has the "{key}" that feed.where asks for. The layout may have changed')
        columns = self._feed.by_fact
        for row in filter(self._is_wanted, rows):
            facts: dict[str, object] = {fact: _read_column(row, column) for fact, column in columns.items()}
            if self._feed.tags:
                facts["tags"] = _read_tags(row, self._feed.tags)
            yield animal_from(self._space, page.url, facts)

    def next_page(self, page: Page) -> str | None:
        feed = self._feed
        if feed.next_page:
            return markup.absolute(page.url, _text_at(records.document(page), feed.next_page))
        if not feed.page_parameter or not self._rows(page):
            return None
        number = markup.query(page.url).get(feed.page_parameter.lower(), "1")
        if not number.isdecimal():
            return None
        if feed.pages:
            last = _text_at(records.document(page), feed.pages)
            if last.isdecimal() and int(number) >= int(last):
                return None
        return markup.with_query(page.url, **{feed.page_parameter: int(number) + 1})

    def _rows(self, page: Page) -> list[Any]:
        if self._feed.rows or records.is_json(page):
            return self._json_rows(page)
        return self._csv_rows(page)

    def _json_rows(self, page: Page) -> list[Any]:
        path = self._feed.rows
        rows = records.document(page)
        if path:
            rows = records.at(rows, path)
        if not isinstance(rows, list):
            raise ParseError(f"the JSON has no list at {path or 'its top'}. Set feed.rows to the path of the list")
        return rows

    def _csv_rows(self, page: Page) -> list[dict[str, str]]:
        heading = self._feed.id.key
        slot = _TEMPLATE_SLOT.search(heading)
        if slot:
            heading = slot[1]
        rows = records.csv_rows(page, re.compile(records.plain_key(heading)))
        if rows is None:
            raise ParseError(
                f'{markup.describe(page)} is neither JSON nor a CSV file with the column "{heading}". '
                "The site may be down, or the layout may have changed"
            )
        return rows

    def _is_wanted(self, row: Any) -> bool:
        if not row or not isinstance(row, dict):
            return True  # It is kept, to be counted as unreadable.
        for key, choices in self._feed.where.items():
            if _text_at(row, key).casefold() not in map(str.casefold, choices):
                return False
        return True


def _text_at(value: Any, path: str) -> str:
    return as_text(records.at(value, path))


def _read_tags(row: Any, column: Column) -> object:
    """Returns a row's list of tags as it is, or else the text that holds them."""
    value = records.at(row, column.key)
    if isinstance(value, list) and column.regex:
        return [extract(as_text(item), column.regex) for item in value]
    if isinstance(value, list | dict):
        return value
    return _read_column(row, column)


def _read_column(row: Any, column: Column) -> str:
    """Returns what a column holds in a row. A template gives nothing unless all its slots are filled."""
    paths = _TEMPLATE_SLOT.findall(column.key)
    if not paths:
        return extract(_text_at(row, column.key), column.regex)
    values = {path: _text_at(row, path) for path in paths}
    if not all(values.values()):
        return ""
    filled = _TEMPLATE_SLOT.sub(lambda slot: values[slot[1]], column.key)
    return extract(filled, column.regex)
