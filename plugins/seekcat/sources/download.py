"""Requests all the pages of one listing."""

from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from seekcat.errors import FetchError, ParseError
from seekcat.net.browser import render
from seekcat.net.client import Client, HttpResponse, Page
from seekcat.net.robots import RobotsPolicy
from seekcat.settings import Shelter
from seekcat.sources import source_for

MAX_PAGES = 50
MAX_BYTES = 30_000_000


class Download(NamedTuple):
    pages: list[Page] | None
    """None when the server says that nothing has changed."""
    conditions: dict[str, str]


def download(client: Client, shelter: Shelter, conditions: dict[str, str]) -> Download:
    answer = first_answer(client, shelter, conditions)
    if answer.page is None:
        return Download(None, conditions)
    pages = with_later_pages(client, shelter, answer.page)
    # An unchanged first page says nothing about the others.
    return Download(pages, _conditions(answer.headers) if len(pages) == 1 else {})


def data_address(shelter: Shelter) -> str:
    source = source_for(shelter)
    return source.data_address(shelter) if source else shelter.url


def first_answer(client: Client, shelter: Shelter, conditions: dict[str, str]) -> HttpResponse:
    if shelter.browser:
        return HttpResponse(render(client, shelter.url), {})
    return client.get(data_address(shelter), conditions, _credentials(shelter))


def with_later_pages(client: Client, shelter: Shelter, first: Page) -> list[Page]:
    pages, visitor = [first], RobotsPolicy(client)
    seen = {shelter.url, first.url}
    while (url := _next_page(shelter, pages[-1])) and url not in seen:
        if len(pages) == MAX_PAGES or sum(len(page.body) for page in pages) > MAX_BYTES:
            raise FetchError(
                f"the listing has over {MAX_PAGES} pages or {MAX_BYTES // 10**6} MB. Use a narrower address"
            )
        seen.add(url)
        try:
            pages.append(_later_page(client, visitor, shelter, url))
        except FetchError as error:
            raise FetchError(f"page {len(pages) + 1}: {error}", retry_after=error.retry_after) from None
    return pages


def _credentials(shelter: Shelter) -> dict[str, str]:
    """Never chosen by what a page holds, or any site could ask for the key."""
    source = source_for(shelter)
    return source.headers() if source else {}


def _later_page(client: Client, visitor: RobotsPolicy, shelter: Shelter, url: str) -> Page:
    if credentials := _credentials(shelter):  # The key is the permission.
        page = client.get(url, {}, credentials).page
        assert page, "only a conditional request can come back without a page"
        return page
    page = visitor.page(url)
    return render(client, page.url) if shelter.browser else page


def _next_page(shelter: Shelter, page: Page) -> str | None:
    try:
        source = source_for(shelter, page)
        return source.next_page(page) if source else None
    except ParseError:
        return None  # The page is archived all the same, and `parse` names the fault.


def _conditions(headers: Mapping[str, str]) -> dict[str, str]:
    if "ETag" in headers:
        return {"If-None-Match": headers["ETag"]}
    try:
        age = parsedate_to_datetime(headers["Date"]) - parsedate_to_datetime(headers["Last-Modified"])
    except (KeyError, ValueError, TypeError):
        return {}
    # The date counts whole seconds, so a page that has just changed could change again unnoticed.
    return {"If-Modified-Since": headers["Last-Modified"]} if age.total_seconds() >= 60 else {}
