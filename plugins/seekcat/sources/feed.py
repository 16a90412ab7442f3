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
from seekcat.sources.cards import animal_from, cut, text

_SLOT = re.compile(r"\{([^{}]+)\}")


class ByColumns(Source):
    trusted_ids = False

    def __init__(self, feed: Feed, space: str) -> None:
        self._feed = feed
        self._space = space

    def cards(self, page: Page) -> Iterator[Animal | None]:
        rows, columns = self._rows(page), self._feed.by_fact
        for key in self._feed.where:
            if rows and all(records.at(row, key) is None for row in rows):
                raise ParseError(f'no row has the "{key}" that feed.where asks for. The layout may have changed')
        return (
            animal_from(self._space, page.url, {fact: value(row, column) for fact, column in columns.items()})
            for row in rows
            if self._is_wanted(row)
        )

    def next_page(self, page: Page) -> str | None:
        feed = self._feed
        if feed.next_page:
            return markup.absolute(page.url, text(records.at(records.document(page), feed.next_page)))
        if not feed.page_parameter or not self._rows(page):
            return None
        number = markup.query(page.url).get(feed.page_parameter.lower(), "1")
        last = text(records.at(records.document(page), feed.pages)) if feed.pages else ""
        if not number.isdecimal() or (last.isdecimal() and int(number) >= int(last)):
            return None
        return markup.with_query(page.url, **{feed.page_parameter: int(number) + 1})

    def _rows(self, page: Page) -> list[Any]:
        path = self._feed.rows
        if path or records.is_json(page):
            rows = records.at(records.document(page), path) if path else records.document(page)
            if not isinstance(rows, list):
                raise ParseError(f"the JSON has no list at {path or 'its top'}. Set feed.rows to the path of the list")
            return rows
        heading = next(iter(_SLOT.findall(self._feed.id.key)), self._feed.id.key)
        if (table := records.table(page, re.compile(records.plain(heading)))) is None:
            raise ParseError(
                f'{markup.describe(page)} is neither JSON nor a CSV file with the column "{heading}". '
                "The site may be down, or the layout may have changed"
            )
        return table[1]

    def _is_wanted(self, row: Any) -> bool:
        """A row that cannot be read is kept, to be counted as such."""
        return not (row and isinstance(row, dict)) or all(
            text(records.at(row, key)).casefold() in map(str.casefold, choices)
            for key, choices in self._feed.where.items()
        )


def value(row: Any, column: Column) -> str:
    if not (slots := _SLOT.findall(column.key)):
        return cut(text(records.at(row, column.key)), column.regex)
    filled = {slot: text(records.at(row, slot)) for slot in slots}
    return cut(_SLOT.sub(lambda slot: filled[slot[1]], column.key), column.regex) if all(filled.values()) else ""
