"""Makes a browser's requests for it, through the guarded client."""

import asyncio
import html
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from typing import Self
from urllib.parse import urldefrag, urlsplit

from playwright import async_api as playwright

from seekcat.domain import lazy_re
from seekcat.domain.coverage import Gap
from seekcat.domain.urls import hostname
from seekcat.errors import FetchError
from seekcat.net.client import Client, HttpRequest, Page
from seekcat.net.robots import RobotsPolicy, RobotsRefusal

PARALLEL_REQUESTS = 6
MAX_REQUESTS = 300
MAX_BYTES = 50_000_000
QUIET_SECONDS = 0.6
_TYPES_WITHOUT_TEXT = ("image", "media", "font", "ping", "eventsource")
_PAGING = lazy_re.compile(r"(?i)(page[d_]?|offset|skip|start|cursor)\W{1,3}\d")
_TYPES_WITH_ANIMALS = ("document", "xhr", "fetch")
_HEADERS_NOT_PASSED_ON = ("user-agent", "accept-encoding", "content-length", "cookie", "host", "sec-")


class Relay:
    """Answers the requests of one tab, starting with `first_page`, which has been fetched already."""

    def __init__(self, client: Client, first_page: Page) -> None:
        self.fault: FetchError | None = None
        """Why what is drawn cannot be trusted."""
        self._refusal: RobotsRefusal | None = None
        self._failure: FetchError | None = None
        self._has_got_more = False
        self._is_stepping = False
        self._is_press = False
        self._parameters_by_path: dict[str, set[str]] = defaultdict(set)
        self._list_hosts = {hostname(first_page.url)}
        """The page's own host, and those that it has had data from."""
        self._robots = RobotsPolicy(client)
        self._robots_turn = asyncio.Lock()
        self._clients = [client.sibling() for _ in range(PARALLEL_REQUESTS)]
        self._idle_clients: asyncio.LifoQueue[Client] = asyncio.LifoQueue()
        self._exit_stack = ExitStack()
        self._prefetched: Page | None = first_page
        """The answer to the tab's next navigation."""
        self._pending_since: dict[playwright.Request, float] = {}
        self._request_count = 0
        self._byte_count = 0

    def __enter__(self) -> Self:
        for client in self._clients:
            self._exit_stack.enter_context(client)
            self._exit_stack.callback(client.cut_off)
            self._idle_clients.put_nowait(client)
        return self

    def __exit__(self, *_: object) -> None:
        while not self._idle_clients.empty():
            self._idle_clients.get_nowait()
        self._clients.clear()
        self._exit_stack.close()

    def start_step(self, *, is_press: bool) -> None:
        """Take the requests from now on as those for more of the list, which is like a later page."""
        self._is_stepping = True
        self._is_press = is_press
        self._request_count = 0
        self._refusal = None
        self._has_got_more = False

    @property
    def gap(self) -> Gap | None:
        """Why the latest step may have shown less than there is."""
        if self._failure:
            return Gap(f"The page could not load more of it: {self._failure}.", may_pass=True)
        if self._refusal and not self._has_got_more:  # Otherwise it was something else that robots.txt forbade.
            return self._refusal.gap
        return None

    async def stays_quiet(self) -> bool:
        """Wait a moment, and tell whether the page had no request open or made in it."""
        was_idle = not self._pending_since
        count_before = self._request_count
        await asyncio.sleep(QUIET_SECONDS)
        if self.fault:
            return True
        return was_idle and self._request_count == count_before

    def is_waiting_for_host(self, url: str) -> bool:
        """Tell whether this address's host has left a request unanswered for long. A slow tracker spoils no page."""
        long_ago = time.monotonic() - self._clients[0].timeout / 2
        for request, since in self._pending_since.items():
            if since < long_ago and hostname(request.url) == hostname(url):
                return True
        return False

    async def answer(self, route: playwright.Route) -> None:
        with suppress(playwright.Error):  # The page has moved on, or is closed.
            if route.request.resource_type in _TYPES_WITHOUT_TEXT or self.fault:
                await route.abort()
                return
            self._request_count += 1
            self._pending_since[route.request] = time.monotonic()
            try:
                await self._pass_on(route)
            finally:
                del self._pending_since[route.request]

    async def _pass_on(self, route: playwright.Route) -> None:
        request = route.request
        is_main_page = request.is_navigation_request() and not request.frame.parent_frame
        if is_main_page and self._prefetched:
            page = self._prefetched
            self._prefetched = None
            await route.fulfill(content_type=page.content_type, body=page.body)
            return
        try:
            page = await (self._fetch_more(request) if self._may_be_more_of_the_list(request) else self._fetch(request))
        except FetchError as error:
            if is_main_page and not self._is_stepping:
                self.fault = error
            await _fail(route, error)
            return
        if not self._is_stepping and request.resource_type in _TYPES_WITH_ANIMALS and "json" in page.content_type:
            self._list_hosts.add(hostname(request.url))
        if is_main_page and urldefrag(page.url).url != request.url:
            # The browser would follow a real redirect by itself, and it has no network.
            self._prefetched = page
            refresh = f'<meta http-equiv="refresh" content="0; url={html.escape(page.url)}">'
            await route.fulfill(content_type="text/html", body=refresh)
        else:
            await route.fulfill(content_type=page.content_type, body=page.body)

    def _may_be_more_of_the_list(self, request: playwright.Request) -> bool:
        """Tell a request for more animals from a tracker's, a poll and the prefetching of links."""
        if request.resource_type not in _TYPES_WITH_ANIMALS:
            return False
        parts = urlsplit(request.url)
        parameters = f"{parts.query} {(request.post_data_buffer or b'')[:2_000]!r}"
        earlier = self._parameters_by_path[parts.path]
        is_like_paging = self._is_press or bool(earlier) or bool(_PAGING.search(f"{parts.path} {parameters}"))
        is_new = self._is_press or parameters not in earlier
        earlier.add(parameters)
        return self._is_stepping and is_new and is_like_paging and hostname(request.url) in self._list_hosts

    async def _fetch_more(self, request: playwright.Request) -> Page:
        try:
            async with self._robots_turn:
                await asyncio.to_thread(self._robots.require_allowed, request.url)
            page = await self._fetch(request)
        except RobotsRefusal as refusal:
            self._refusal = refusal
            raise
        except FetchError as error:
            if error.may_pass:
                self._failure = error
            raise
        self._has_got_more = True
        return page

    async def _fetch(self, request: playwright.Request) -> Page:
        if self._request_count > MAX_REQUESTS or self._byte_count > MAX_BYTES:
            self.fault = FetchError(f"the page loads over {MAX_REQUESTS} files or {MAX_BYTES // 10**6} MB")
            raise self.fault
        headers = {}
        for name, value in request.headers.items():
            if not name.startswith(_HEADERS_NOT_PASSED_ON):
                headers[name] = value
        relayed = HttpRequest(request.url, headers=headers, method=request.method, body=request.post_data_buffer)
        client = await self._idle_clients.get()
        try:
            response = await asyncio.to_thread(client.send, relayed)
        finally:
            if self._clients:  # Otherwise the relay has closed, and no waiting request may start.
                self._idle_clients.put_nowait(client)
        assert response.page, "only a conditional request can come back without a page"
        self._byte_count += len(response.page.body)
        return response.page


async def _fail(route: playwright.Route, error: FetchError) -> None:
    """Show the page's scripts the server's status, unless it is a redirect that the browser would try to follow."""
    if error.status and not 300 <= error.status < 400:
        await route.fulfill(status=error.status)
    else:
        await route.abort()
