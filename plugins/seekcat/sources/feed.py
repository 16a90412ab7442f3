"""Any JSON or CSV feed, or the data in a page's scripts, read with the user's own mapping."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings.shelters import Column, Feed
from seekcat.sources import markup, pager, photos, records, row_paths, script_data, sheets
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, as_text, extract
from seekcat.sources.envelope import Envelope, number_in, whole_number
from seekcat.sources.memo import Memo
from seekcat.sources.row_paths import LIST_NAME, Place

_WORDED_FACTS = ("name", "species", "sex", "breed", "age", "birthday", "color", "location", "description", "link")
_TEMPLATE_SLOT = lazy_re.compile(r"\{([^{}]+)\}")


class ByColumns(Source):
    trusted_ids = False

    def __init__(self, feed: Feed, space: str) -> None:
        self._feed = feed
        self._space = space
        self.counts_past_the_end = not feed.next_page and not feed.in_page

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        rows = self._rows(page)
        for key in self._feed.where:
            if rows and all(records.at(row, key) is None for row in rows):
                raise ParseError(f'no row has the "{key}" that feed.where asks for. The layout may have changed')
        wanted = list(filter(self._is_wanted, rows)) if self._feed.where else rows
        return memo.read_rows(wanted, self._animal, page.url)

    def _animal(self, row: Any, base: str) -> Animal | None:
        feed = self._feed
        texts = {fact: _read_column(row, column) for fact, column in feed.by_fact.items()}
        facts: dict[str, object] = {fact: records.unescaped(text) for fact, text in texts.items()}
        for fact in _WORDED_FACTS:
            if texts.get(fact) == "False":  # PHP's way to say that there is none.
                del facts[fact]
        facts["id"] = texts["id"]
        if feed.tags:
            facts["tags"] = _read_tags(row, feed.tags)
        if feed.reserved and _is_ticked(_read_column(row, feed.reserved)):
            facts["reserved"] = "yes"
        if feed.adopted and _is_ticked(_read_column(row, feed.adopted)):
            facts["status"] = "Adopted"
        if "description" in facts:
            facts["description"] = records.without_code(texts["description"])
        facts.pop("photo", None)
        return animal_from(self._space, base, facts, _photos_in(texts.get("photo", "")))

    def next_page(self, page: Page) -> str | None:
        feed = self._feed
        if feed.next_page:
            return markup.absolute(page.url, _text_at(self._document(page), feed.next_page))
        if feed.page_parameter:
            return self._next_by_number(page, feed.page_parameter)
        if feed.offset_parameter:
            return self._next_by_offset(page, feed.offset_parameter)
        if feed.in_page:
            return pager.next_link(self.outside_cards(page), page)
        return self._envelope(page).next_page(len(self._rows(page))) if self._is_json(page) else None

    def _next_by_number(self, page: Page, parameter: str) -> str | None:
        number = whole_number(markup.query(page.url).get(parameter.lower(), "1"))
        if number is None or not self._rows(page):
            return None
        last = self.page_count(page)
        if last is not None and number >= last:
            return None
        return markup.with_query(page.url, **{parameter: number + 1})

    def _next_by_offset(self, page: Page, parameter: str) -> str | None:
        row_count = len(self._rows(page))
        offset = (number_in(page.url, parameter) or 0) + row_count
        if not row_count or offset >= (self.total(page) or offset + 1):
            return None
        return markup.with_query(page.url, **{parameter: offset})

    def total(self, page: Page) -> int | None:
        return self._envelope(page).total

    def page_count(self, page: Page) -> int | None:
        if self._feed.pages:
            return whole_number(_text_at(self._document(page), self._feed.pages))
        return self._envelope(page).page_count

    def says_more(self, pages: Sequence[Page]) -> bool:
        last = pages[-1]
        envelope = self._envelope(last)
        is_only_page = len(pages) == 1 and self._is_json(last) and not self._feed.in_page
        return envelope.says_more or (is_only_page and envelope.is_full(len(self._rows(last))))

    def passed_over(self, page: Page) -> int:
        return sum(not self._is_wanted(row) for row in self._rows(page)) if self._feed.where else 0

    def _envelope(self, page: Page) -> Envelope:
        places = self._places(page) if self._is_json(page) else []
        if len(places) != 1:
            return Envelope(page, [])
        holders = places[0].holders()
        # Most of a page's data is about other things than its list.
        return Envelope(page, holders[:1] if self._feed.in_page else holders)

    def _is_json(self, page: Page) -> bool:
        return bool(self._feed.rows) or records.is_json(page)

    def _document(self, page: Page) -> Any:
        return script_data.document(page) if self._feed.in_page else records.document(page)

    def _places(self, page: Page) -> list[Place]:
        return row_paths.places_at(self._document(page), self._feed.rows or "")

    def _rows(self, page: Page) -> list[Any]:
        return self._json_rows(page) if self._is_json(page) else self._csv_rows(page)

    def _json_rows(self, page: Page) -> list[Any]:
        path = self._feed.rows or ""
        names_its_list = any(column.key == LIST_NAME for column in self._feed.by_fact.values())
        lists = []
        for place in self._places(page):
            rows = row_paths.rows_in(place.value)
            if rows is None and "*" in path and isinstance(place.value, dict):
                rows = [place.value]
            if rows is not None:
                lists.append([_with_list_name(row, place.key) for row in rows] if names_its_list else rows)
        if lists:
            return [row for rows in lists for row in rows]
        if self._feed.in_page:
            raise ParseError(
                f"the scripts of {markup.describe(page)} have no list at {path}. "
                "The site may be down, or its layout may have changed: see what `seekcat try` finds at its address"
            )
        raise ParseError(f"the JSON has no list at {path or 'its top'}. Set feed.rows to the path of the list")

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


def _with_list_name(row: Any, name: str) -> Any:
    return row | {LIST_NAME: name} if isinstance(row, dict) else row


def _photos_in(cell: str) -> list[str]:
    if "<" in cell:
        return photos.in_markup(cell)
    is_address = re.search(r"[/?]|\.\w", cell)  # A sheet may say "none yet".
    return [sheets.picture_address(records.unescaped(cell))] if is_address else []


def _is_ticked(cell: str) -> bool:
    return bool(vocabulary.yes(cell)) or cell in ("x", "X", "✓", "✔")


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
