"""Reads what a JSON answer says beside its rows: how many there are, and how to ask for the rest."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from seekcat.domain import lazy_re
from seekcat.net.client import Page
from seekcat.sources import markup, records
from seekcat.sources.cards import as_text

PAGE_NUMBER = "p|paged?|page(number|num|no|index)|currentpage"
_ROWS = "(count|records?|results?|items?|animals?|pets?|cats|rows|entries|elements|hits|posts|docs)"
_TOTAL = f"total{_ROWS}?(count)?|numfound|numberofitems|foundposts"
_COUNT = f"{_ROWS}(count|total)|count|results|found"  # These may count this page alone.
_PAGE_COUNT = "(total|max|num|maxnum|nb|numberof)pages?|lastpage|pages|pagecount"
_OFFSET = "offset|skip|start|startindex"
_LIMIT = "limit|take|top"
_PAGE_SIZE = f"{_LIMIT}|perpage|pagesize"
_HAS_MORE = "has(more|next)(pages?|results|items)?|more"
_NEXT = "next(page)?(url|uri|link)?"
_CURSOR_PARAMETERS = {"nextcursor": "cursor", "endcursor": "after", "nextpagetoken": "pageToken"}
_ABOUT_PAGING = lazy_re.compile("meta(data)?|pagination|paging|pager|page|pageinfo|links|info")
_SOCRATA = lazy_re.compile(r"/resource/\w{4}-\w{4}\.json")
_SOCRATA_ROWS = 1_000


class Envelope:
    def __init__(self, page: Page, holders: list[Any]) -> None:
        """`holders` are the objects round the rows, the innermost first."""
        self._page = page
        self._values: dict[str, str] = {}
        for holder in holders:
            for key, text in _plain_values(holder):
                self._values.setdefault(key, text)

    @property
    def total(self) -> int | None:
        return self._number(_TOTAL) or self._page.total or self._number(_COUNT)

    @property
    def page_count(self) -> int | None:
        return self._number(_PAGE_COUNT) or self._page.page_count

    @property
    def says_more(self) -> bool:
        if has_more := self._text(_HAS_MORE):
            return has_more.lower() in ("true", "1")
        return bool(self._text("nextcursor|nextpagetoken"))

    def next_page(self, row_count: int) -> str | None:
        url = self._page.url
        link = self._text(_NEXT)
        if not row_count or self._text(_HAS_MORE).lower() in ("false", "0"):
            return None
        if link.startswith(("http", "/", "?")):
            return markup.absolute(url, link)
        for key, parameter in _CURSOR_PARAMETERS.items():
            if cursor := self._text(key):
                return markup.with_query(url, **{parameter: cursor})
        offset_parameter = self._offset_parameter()
        if offset_parameter:
            offset = (number_in(url, offset_parameter) or 0) + row_count
            has_more = offset < self.total if self.total else self.is_full(row_count)
            return markup.with_query(url, **{offset_parameter: offset}) if has_more or self.says_more else None
        return self._next_by_number(row_count)

    def _offset_parameter(self) -> str | None:
        """Names the parameter that skips rows, if that is how this list is paged."""
        url = self._page.url
        if in_address := parameter_named(url, _OFFSET):
            return in_address
        if _SOCRATA.search(url):
            return "$offset"
        if parameter_named(url, PAGE_NUMBER) or self._key(PAGE_NUMBER) or self.page_count:
            return None
        if self._number(_OFFSET) is not None:
            return self._key(_OFFSET)
        return "offset" if parameter_named(url, _LIMIT) or self._key(_LIMIT) else None

    def is_full(self, row_count: int) -> bool:
        """Whether the page has as many rows as it may have, and nothing says how many there are."""
        if self.total or self.page_count or self._text(_HAS_MORE):
            return False
        url = self._page.url
        limit = parameter_named(url, _PAGE_SIZE)
        if limit:
            return row_count == number_in(url, limit)
        return row_count == (_SOCRATA_ROWS if _SOCRATA.search(url) else self._number(_PAGE_SIZE))

    def _next_by_number(self, row_count: int) -> str | None:
        url = self._page.url
        parameter = parameter_named(url, PAGE_NUMBER) or "page"
        numbers = number_in(url, parameter), self._number(PAGE_NUMBER), 1
        number = next(number for number in numbers if number is not None)
        if self.page_count:
            has_more = number < self.page_count and (self.total or 0) != row_count
        else:
            has_more = self.says_more or self.is_full(row_count) or (self.total or 0) > max(number, 1) * row_count
        return markup.with_query(url, **{parameter: number + 1}) if has_more else None

    def _key(self, names: str) -> str | None:
        for key, text in self._values.items():
            if text and re.fullmatch(names, records.plain_key(key)):
                return key
        return None

    def _text(self, names: str) -> str:
        return self._values.get(self._key(names) or "", "")

    def _number(self, names: str) -> int | None:
        return whole_number(self._text(names))


def _plain_values(holder: Any, depth: int = 2) -> Iterator[tuple[str, str]]:
    if not isinstance(holder, dict):
        return
    for key, value in holder.items():
        if not isinstance(value, dict):
            yield key, as_text(value)
        elif "href" in value:
            yield key, as_text(value["href"])
        elif depth and _ABOUT_PAGING.fullmatch(records.plain_key(key)):
            yield from _plain_values(value, depth - 1)


def parameter_named(url: str, names: str) -> str | None:
    """Finds a parameter of an address, as it is spelt there. That may be page[number] or $offset."""
    for name, value in parse_qsl(urlsplit(url).query):
        is_named = any(re.fullmatch(names, records.plain_key(part)) for part in (name, name.rpartition("[")[2]))
        if is_named and whole_number(value) is not None:
            return name
    return None


def number_in(url: str, parameter: str) -> int | None:
    return whole_number(markup.query(url).get(parameter.lower(), ""))


def whole_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None
