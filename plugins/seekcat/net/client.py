"""The one way that Seekcat reads an address."""

import os
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Self
from urllib.parse import urlsplit

import requests
from msgspec import Struct
from msgspec.structs import replace
from urllib3.exceptions import HTTPError

from seekcat import __version__
from seekcat.domain.urls import hostname
from seekcat.errors import FetchError
from seekcat.net import answers
from seekcat.net.answers import MAX_BYTES as MAX_BYTES
from seekcat.net.connections import GuardedSession
from seekcat.net.page import Page as Page
from seekcat.net.watchdog import Watchdog

USER_AGENT = f"Seekcat/{__version__} (adoption alerts)"
MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


class HttpResponse(Struct, frozen=True):
    page: Page | None
    """None when the server says that nothing has changed."""
    headers: Mapping[str, str]


class HttpRequest(Struct, frozen=True):
    url: str
    conditions: Mapping[str, str] = {}
    """The headers of a conditional request, such as If-None-Match."""
    headers: Mapping[str, str] = {}
    """They may hold a key, so they follow no redirect to another host or port, or down to plain http."""
    method: str = "GET"
    body: bytes | None = None


class _OwnHeaders(Struct, frozen=True):
    """The headers that one site is sent with every request."""

    url: str
    headers: Mapping[str, str]


class Pace:
    """Spaces the requests that any number of threads make to one host."""

    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._next_at = 0.0
        self._lock = threading.Lock()

    def wait(self) -> None:
        with self._lock:
            pause = self._next_at - time.monotonic()
            if pause > 0:
                time.sleep(pause)
            self._next_at = time.monotonic() + self._delay


class Client:
    """Reads a configured host and what its pages lead to. For one thread."""

    def __init__(self, host: str, timeout: float, pace: Pace | None = None) -> None:
        self._host = host
        self.timeout = timeout
        self._pace = pace or Pace(0)
        self._session = GuardedSession(host)
        self._session.headers["User-Agent"] = USER_AGENT
        self._session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        self._watchdog = Watchdog(timeout, self.cut_off)
        self._proxies: dict[str, dict[str, str]] = {}
        self._own_headers: _OwnHeaders | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._watchdog.stop()
        self._session.close()

    def sibling(self) -> "Client":
        """Make a client for another thread, with the same limits, cookies and headers."""
        sibling = Client(self._host, self.timeout, self._pace)
        sibling._session.cookies = self._session.cookies
        sibling._own_headers = self._own_headers
        sibling._session.is_trusting = self._session.is_trusting
        return sibling

    @contextmanager
    def trusting(self, is_trusted: bool) -> Iterator[None]:
        """Hold even the configured host to public addresses, unless it is trusted. This never adds trust."""
        before = self._session.is_trusting
        if not is_trusted:
            self._session.stop_trusting()
        try:
            yield
        finally:
            self._session.is_trusting = before

    @contextmanager
    def sending(self, headers: Mapping[str, str], to: str) -> Iterator[None]:
        """Add headers to the requests for one address's site. No other host or port gets them, nor plain http."""
        before = self._own_headers
        self._own_headers = _OwnHeaders(to, headers) if headers else None
        try:
            yield
        finally:
            self._own_headers = before

    def cut_off(self) -> None:
        """End the request in progress, from another thread."""
        self._session.cut_off()

    def page(self, url: str) -> Page:
        page = self.get(url, {}).page
        assert page, "only a conditional request can come back without a page"
        return page

    def get(self, url: str, conditions: Mapping[str, str]) -> HttpResponse:
        """Request an address at the host's pace, and follow a meta refresh as a browser would."""
        for hop in range(MAX_REDIRECTS + 1):
            self._pace.wait()
            response = self.send(HttpRequest(url, {} if hop else conditions))
            target = response.page and answers.refresh_target(response.page)
            if not target:
                # The last page's ETag and date say nothing of the address that was asked for.
                return HttpResponse(response.page, {}) if hop else response
            url = target
        raise FetchError(f"more than {MAX_REDIRECTS} redirects in a row. Check the address in a browser")

    def send(self, request: HttpRequest) -> HttpResponse:
        """Make a request at once, whatever the pace. Any failure is a FetchError."""
        deadline = time.monotonic() + self.timeout
        self._watchdog.deadline = deadline
        try:
            response = self._follow_redirects(request, deadline)
            # An answer that the watchdog cut short can look whole.
            if time.monotonic() < deadline:
                return response
        except (requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError):
            if time.monotonic() < deadline:
                raise FetchError("the answer was cut off before its end", may_pass=True) from None
        except (OSError, ValueError, HTTPError) as error:
            if time.monotonic() < deadline:
                raise answers.connection_error(error) from None
        finally:
            self._watchdog.deadline = None
        raise FetchError(f"no complete answer within {self.timeout:g} seconds", may_pass=True)

    def _follow_redirects(self, request: HttpRequest, deadline: float) -> HttpResponse:
        for _ in range(MAX_REDIRECTS + 1):
            with self._send_once(request, deadline - time.monotonic()) as response:
                if response.status_code in _REDIRECTS and "Location" in response.headers:
                    request = self._request_after_redirect(request, response)
                    continue
                if response.status_code == 304 and request.conditions:
                    return HttpResponse(None, response.headers)
                if response.status_code != 200:
                    raise answers.status_error(response)
                return HttpResponse(answers.page_of(response, request.url), response.headers)
        raise FetchError(f"more than {MAX_REDIRECTS} redirects in a row. Check the address in a browser")

    def _request_after_redirect(self, request: HttpRequest, response: requests.Response) -> HttpRequest:
        url = answers.redirect_target(response, request.url)
        if request.headers and not self._may_share_headers(request.url, url):
            request = replace(request, headers={})
        if response.status_code not in (307, 308):
            request = replace(request, method="GET", body=None)
        return replace(request, url=url)

    def _may_share_headers(self, url: str, other_url: str) -> bool:
        # As requests will send them: two parsers can disagree about the host of an address.
        prepared = [requests.Request("GET", address).prepare().url for address in (url, other_url)]
        return not self._session.should_strip_auth(*prepared)  # type: ignore[no-untyped-call]

    def _send_once(self, request: HttpRequest, timeout: float) -> requests.Response:
        if urlsplit(request.url).scheme not in ("http", "https"):
            raise FetchError("it leads to an address that is not http or https")
        headers = {**self._session.headers, **request.conditions, **request.headers}
        if self._own_headers and self._may_share_headers(self._own_headers.url, request.url):
            headers.update(self._own_headers.headers)
        prepared = requests.PreparedRequest()
        prepared.prepare(request.method, request.url, headers, data=request.body, cookies=self._session.cookies)
        url = str(prepared.url)
        host = hostname(url)
        if host not in self._proxies:
            self._proxies[host] = _proxies_for(url)
        proxies = self._proxies[host]
        if requests.utils.select_proxy(url, proxies):
            self._session.require_public_behind_proxy(host)
        return self._session.send(prepared, stream=True, timeout=timeout, proxies=proxies)


def _proxies_for(url: str) -> dict[str, str]:
    # GNOME and some proxy programs leave the version out.
    proxies = requests.utils.get_environ_proxies(url)
    return {scheme: proxy.replace("socks://", "socks5h://") for scheme, proxy in proxies.items()}
