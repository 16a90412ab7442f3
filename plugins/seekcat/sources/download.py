"""Requests all the pages of one listing."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from seekcat.errors import FetchError
from seekcat.net.browser import render
from seekcat.net.client import Client, HttpResponse, Page
from seekcat.net.robots import RobotsPolicy
from seekcat.settings import Shelter
from seekcat.sources import memo_for, sheets, source_for
from seekcat.sources.memo import Readings
from seekcat.sources.validators import LastFetch
from seekcat.sources.walk import KnownPage, Walk, fingerprints, known_page


class Download(NamedTuple):
    pages: list[Page] | None
    """None when the server says that nothing has changed, or only a hidden token has."""
    conditions: dict[str, Any]
    """What to give the next download."""


class _Walked(NamedTuple):
    pages: list[Page]
    known: tuple[KnownPage, ...]
    """Empty unless the walk was plain."""


def download(
    client: Client,
    shelter: Shelter,
    conditions: dict[str, Any],
    now: float | None = None,
    readings: Callable[[], Readings] = dict,
) -> Download:
    """Fetches a listing. With the `conditions` that the last download gave, it may find that nothing has changed.

    `readings` loads the known cards, in case several pages have to be compared.
    """
    now = now or time.time()
    last = LastFetch.load(conditions)
    is_in_full = last.is_full_fetch_due(now)
    answer = first_answer(client, shelter, {} if is_in_full else last.conditions)
    if answer.page is None:
        return Download(None, replace(last, at=now).as_stored())

    pages, known = _walk(client, shelter, answer.page, now, last.pages, readings)
    says_the_same = bool(known) and fingerprints(known) == fingerprints(last.pages)
    has_lied = last.has_lied
    if is_in_full and last.conditions and not says_the_same:
        has_lied = _calls_it_unchanged(client, shelter, last.conditions)
    this = LastFetch(now, now, known, has_lied=has_lied)
    if known and len(pages) == 1:  # An unchanged first page says nothing about the others.
        this = this.with_validator_of(answer.headers)
    return Download(None if says_the_same else pages, this.as_stored())


def _calls_it_unchanged(client: Client, shelter: Shelter, conditions: dict[str, str]) -> bool:
    try:
        return first_answer(client, shelter, conditions).page is None
    except FetchError:
        return False


def data_address(shelter: Shelter) -> str:
    """Returns the address to request for a shelter's listing."""
    if not shelter.selectors and (export := sheets.export_address(shelter.url)):
        return export
    source = source_for(shelter)
    return source.data_address(shelter) if source else shelter.url


def first_answer(client: Client, shelter: Shelter, conditions: dict[str, str]) -> HttpResponse:
    with _as_shelter(client, shelter):
        if shelter.browser:
            return HttpResponse(render(client, shelter.url, whole_list=not shelter.first_page_only), {})
        if shelter.selectors or not sheets.export_address(shelter.url):
            return client.get(data_address(shelter), conditions)
        return sheets.fetch(client, data_address(shelter), conditions)


def with_later_pages(client: Client, shelter: Shelter, first: Page) -> list[Page]:
    """Follows a listing from its first page to its last."""
    return _walk(client, shelter, first, time.time(), (), dict).pages


def _walk(
    client: Client,
    shelter: Shelter,
    first: Page,
    now: float,
    known: Sequence[KnownPage],
    readings: Callable[[], Readings],
) -> _Walked:
    source = source_for(shelter, first)
    if source and source.needs_the_day(first.url):
        first = replace(first, day=datetime.fromtimestamp(now, UTC).date().isoformat())
    if source is None or shelter.first_page_only:
        first = replace(first, later_views=())
        return _Walked([first], (known_page(first, source, known),))
    later_page = partial(_later_page, client, RobotsPolicy(client), shelter, first.url)
    walk = Walk(source, later_page, known, lambda: memo_for(shelter, source, [first.url], readings()))
    with _as_shelter(client, shelter):
        pages = walk.pages_from(first)
    return _Walked(pages, tuple(walk.walked) if walk.is_plain else ())


@contextmanager
def _as_shelter(client: Client, shelter: Shelter) -> Iterator[None]:
    headers = shelter.request_headers | _credentials(shelter)
    with client.trusting(shelter.is_trusted), client.sending(headers, to=shelter.url):
        yield


def _credentials(shelter: Shelter) -> dict[str, str]:
    # They are never chosen by what a page holds, or any site could ask for the key.
    source = source_for(shelter)
    return source.headers() if source and (shelter.is_trusted or source.knows(shelter.url)) else {}


def _later_page(client: Client, robots: RobotsPolicy, shelter: Shelter, first_url: str, url: str) -> Page:
    if url != first_url and not _credentials(shelter):  # A platform's key is its permission.
        robots.require_allowed(url)
    if shelter.browser:
        return render(client, url, whole_list=True)
    return client.page(url)
