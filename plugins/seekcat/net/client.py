"""The one way that Seekcat reads an address."""

import os
import threading
import time
from collections.abc import Mapping
from typing import Self
from urllib.parse import urljoin, urlsplit

import requests
from msgspec import Struct
from msgspec.structs import replace
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from seekcat import __version__
from seekcat.domain.urls import hostname
from seekcat.errors import FetchError, root_cause
from seekcat.net.connections import GuardedSession, public_addresses
from seekcat.net.watchdog import Watchdog

USER_AGENT = f"Seekcat/{__version__} (adoption alerts)"
MAX_BYTES = 10_000_000
MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_ADVICE = {
    401: "The site wants a login. Check the address and its key",
    403: "The site refuses automated readers. Check the address, or ask the shelter",
    404: "The page has moved or is gone. Check the address",
    429: "The site asks for fewer requests. Raise fetch.host_delay if this lasts",
}


class Page(Struct, frozen=True):
    url: str
    content_type: str
    body: bytes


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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._watchdog.stop()
        self._session.close()

    def sibling(self) -> "Client":
        """Make a client for another thread, with the same limits and cookies."""
        sibling = Client(self._host, self.timeout, self._pace)
        sibling._session.cookies = self._session.cookies
        return sibling

    def cut_off(self) -> None:
        """End the request in progress, from another thread."""
        self._session.cut_off()

    def page(self, url: str) -> Page:
        page = self.get(url, {}).page
        assert page, "only a conditional request can come back without a page"
        return page

    def get(self, url: str, conditions: Mapping[str, str], headers: Mapping[str, str] | None = None) -> HttpResponse:
        """Request an address at the host's pace. `headers` go to the configured host alone."""
        self._pace.wait()
        if headers and self._is_configured(url):
            return self.send(HttpRequest(url, conditions, headers))
        return self.send(HttpRequest(url, conditions))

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
                raise FetchError(f"the request failed: {root_cause(error)}", may_pass=True) from None
        finally:
            self._watchdog.deadline = None
        raise FetchError(f"no complete answer within {self.timeout:g} seconds", may_pass=True)

    def _is_configured(self, url: str) -> bool:
        try:
            return self._session.trusts(_host(_prepared(url)))
        except ValueError:
            return False

    def _follow_redirects(self, request: HttpRequest, deadline: float) -> HttpResponse:
        for _ in range(MAX_REDIRECTS + 1):
            with self._send_once(request, deadline - time.monotonic()) as response:
                if response.status_code in _REDIRECTS and "Location" in response.headers:
                    request = self._request_after_redirect(request, response)
                    continue
                if response.status_code == 304 and request.conditions:
                    return HttpResponse(None, response.headers)
                if response.status_code != 200:
                    raise _status_error(response)
                page = Page(request.url, response.headers.get("Content-Type", ""), _read_body(response))
                return HttpResponse(page, response.headers)
        raise FetchError(f"more than {MAX_REDIRECTS} redirects in a row. Check the address in a browser")

    def _request_after_redirect(self, request: HttpRequest, response: requests.Response) -> HttpRequest:
        url = urljoin(request.url, response.headers["Location"])
        if request.headers and self._session.should_strip_auth(response.url, _prepared(url).url):  # type: ignore[no-untyped-call]
            request = replace(request, headers={})
        if response.status_code not in (307, 308):
            request = replace(request, method="GET", body=None)
        return replace(request, url=url)

    def _send_once(self, request: HttpRequest, timeout: float) -> requests.Response:
        if urlsplit(request.url).scheme not in ("http", "https"):
            raise FetchError("it leads to an address that is not http or https")
        headers = {**request.conditions, **request.headers}
        unprepared = requests.Request(request.method, request.url, headers, data=request.body)
        prepared = self._session.prepare_request(unprepared)
        url = str(prepared.url)
        host = _host(prepared)
        if host not in self._proxies:
            self._proxies[host] = requests.utils.get_environ_proxies(url)
        proxies = self._proxies[host]
        if requests.utils.select_proxy(url, proxies) and not self._session.trusts(host):
            public_addresses(host)  # A proxy does the connecting, so the name is all there is to check.
        return self._session.send(prepared, stream=True, timeout=timeout, proxies=proxies)


def _prepared(url: str) -> requests.PreparedRequest:
    return requests.Request("GET", url).prepare()


def _host(request: requests.PreparedRequest) -> str:
    """Return the host as requests will send it: two parsers can disagree about the host of an address."""
    return hostname(str(request.url))


def _read_body(response: requests.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(128 * 1024):
        body += chunk
        if len(body) > MAX_BYTES:
            raise FetchError(f"the answer is larger than {MAX_BYTES // 10**6} MB. Check the address")
    return bytes(body)


def _status_error(response: requests.Response) -> FetchError:
    status = response.status_code
    if status in _ADVICE:
        advice = _ADVICE[status]
    elif status >= 500:
        advice = "The site has a fault of its own"
    else:
        advice = "Check the address"
    try:
        retry_after = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        retry_after = 0.0
    may_pass = status in (408, 429) or status >= 500
    return FetchError(f"HTTP {status}. {advice}", status=status, retry_after=retry_after, may_pass=may_pass)
