"""Reads an HTTP answer: its body, what its headers say of further pages, where it forwards to, and its faults."""

import ssl
import string
from urllib.parse import quote, urljoin, urlsplit

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from seekcat.domain import lazy_re
from seekcat.domain.urls import without_login
from seekcat.errors import FetchError, root_cause
from seekcat.net.page import Page

MAX_BYTES = 10_000_000
_AT_ONCE = 5
_TIME_TO_READ_A_NOTICE = 30
_NOTICE_BYTES = 10_000
_ADVICE = {
    401: "The site wants a login. Check the address and its key",
    403: "The site refuses automated readers. Check the address, or ask the shelter",
    404: "The page has moved or is gone. Check the address",
    429: "The site asks for fewer requests. Raise fetch.host_delay if this lasts",
}
_REFRESH = lazy_re.compile(rb"http-equiv\W{1,9}refresh")
_ISSUER_UNKNOWN = (2, 20, 21)  # OpenSSL's codes.


def page_of(response: requests.Response, url: str) -> Page:
    url = without_login(url)  # Or every relative link would inherit it.
    next_link = response.links.get("next", {}).get("url")
    return Page(
        url,
        response.headers.get("Content-Type", ""),
        _read_body(response),
        next_link=next_link,
        total=_number_in(response, "X-WP-Total", "X-Total-Count"),
        page_count=_number_in(response, "X-WP-TotalPages", "X-Total-Pages"),
    )


def _read_body(response: requests.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(256 * 1024):
        body += chunk
        if len(body) > MAX_BYTES:
            raise FetchError(f"the answer is larger than {MAX_BYTES // 10**6} MB. Check the address")
    return bytes(body)


def _number_in(response: requests.Response, *headers: str) -> int | None:
    for name in headers:
        text = response.headers.get(name, "").strip()
        if text.isdecimal() and len(text) < 10:
            return int(text)
    return None


def redirect_target(response: requests.Response, url: str) -> str:
    """Return where a redirect leads. Its header has been read as Latin-1, but servers put raw UTF-8 in it."""
    raw = response.headers["Location"].encode("latin-1")
    try:
        location = raw.decode()
    except UnicodeDecodeError:
        location = quote(raw, safe=string.punctuation)
    return urljoin(url, location)


def refresh_target(page: Page) -> str | None:
    """Return the other address that a page's meta refresh forwards to."""
    start = page.body[:20_000]
    if not _REFRESH.search(start.lower()) or not start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return None
    from w3lib.html import get_meta_refresh  # Slow to import, and few pages need it.

    delay, url = get_meta_refresh(start.decode(errors="replace"), page.url)
    if url is None or delay is None or not url.startswith("http"):
        return None
    # A later refresh ends a session, or turns a lobby's screen from the cats to the dogs.
    if delay > (_TIME_TO_READ_A_NOTICE if len(page.body) < _NOTICE_BYTES else _AT_ONCE):
        return None
    here, there = (urlsplit(requests.utils.requote_uri(address)) for address in (page.url, url))
    is_same_page = (here.netloc, here.path) == (there.netloc, there.path)
    is_reload = is_same_page and (delay > _AT_ONCE or (here.scheme, here.query) == (there.scheme, there.query))
    return None if is_reload else url


def status_error(response: requests.Response) -> FetchError:
    status = response.status_code
    if status in _ADVICE:
        advice = _ADVICE[status]
    elif status >= 500:
        advice = "The site has a fault of its own"
    else:
        advice = "Check the address"
    try:
        retry_after = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except (InvalidHeader, ValueError, OverflowError):
        retry_after = 0.0
    may_pass = status in (408, 429) or status >= 500
    return FetchError(f"HTTP {status}. {advice}", status=status, retry_after=retry_after, may_pass=may_pass)


def connection_error(error: BaseException) -> FetchError:
    innermost = error
    while inner := innermost.__cause__ or innermost.__context__:
        innermost = inner
    if isinstance(innermost, ssl.SSLCertVerificationError) and innermost.verify_code in _ISSUER_UNKNOWN:
        return FetchError(
            "the issuer of the site's certificate is unknown. If a browser opens the site, its server leaves an "
            "intermediate certificate out of the chain. Ask the shelter to send the full chain, or add that "
            "certificate to the file in REQUESTS_CA_BUNDLE, as in docs/operating.md",
            may_pass=True,
        )
    return FetchError(f"the request failed: {root_cause(error)}", may_pass=True)
