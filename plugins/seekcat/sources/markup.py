"""Turns HTML into trees, and links into addresses."""

import html
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from lxml import etree
from w3lib.encoding import html_to_unicode

from seekcat.domain import lazy_re
from seekcat.domain.text import clip, one_line
from seekcat.errors import ParseError
from seekcat.net.client import Page

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

MAX_NESTING = 256  # libxml2's own limit.
MAX_TAGS = 500_000
_MAX_LINK = 2_000
_TITLE = lazy_re.compile(r"(?i)<title>([^<]{1,500})")
_XML_DECLARATION = lazy_re.compile(r"\A\s*<\?xml[^>]*>")  # BeautifulSoup would print a warning about it.
_TAG = lazy_re.compile(r"(?i)</?[a-z][^<>]{0,2000}>")
_NOT_XML = lazy_re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PLAIN_LINK = lazy_re.compile(r"https?://[\w.-]+(:\d+)?/[!-~]*")
_PLAIN_PATH = lazy_re.compile(r"(?a)/?(?:[\w%~+-][\w%~+.,-]*+(?:/|(?=\?|$))|(?!))++(?:\?[!-\"$-~]++)?")
"""One that joining leaves as it is: it has no scheme, host, dots for a folder, or empty part."""


@lru_cache(maxsize=2)
def text_of(page: Page) -> str:
    """Decodes a page as a browser would."""
    return html_to_unicode(page.content_type, page.body, url=page.url)[1]


def as_utf8(page: Page) -> bytes:
    if len(page.body) > MAX_TAGS and page.body.count(b"<") > MAX_TAGS:
        raise ParseError(f"the page has more than {MAX_TAGS:,} tags. Check the address")
    return text_of(page).encode()


def tree(page: Page) -> etree._Element:
    return parse(as_utf8(page))


def parse(html: bytes, *, keeps_comments: bool = False) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=not keeps_comments, collect_ids=False)
    root: etree._Element | None = etree.fromstring(html, parser)
    if any(entry.type_name == "ERR_RESOURCE_LIMIT" for entry in parser.error_log):
        raise ParseError(f"the page is nested more than {MAX_NESTING} levels deep. Check the address")
    if root is None:
        raise ParseError("the page is blank")
    root.extend(list(root.itersiblings("html")))  # What follows an end tag that came too early.
    return root


@lru_cache(maxsize=1)
def soup(page: Page) -> "BeautifulSoup":
    """Parses a page with BeautifulSoup. Callers share the result, so they must not change it."""
    return new_soup(page)


def new_soup(page: Page) -> "BeautifulSoup":
    """Parses a page into a tree that the caller may change."""
    from bs4 import BeautifulSoup  # Slow to import, and a quiet check does without it.

    tree(page)  # Applies the limits.
    return BeautifulSoup(_XML_DECLARATION.sub("", text_of(page)), "lxml")


def require_end(page: Page) -> None:
    """Raises ParseError if a page is cut off. Where a listing states no total, only the closing tag shows that."""
    text = text_of(page)
    if "<html" in text[:2_000].lower() and "</html>" not in text[-20_000:].lower():
        raise ParseError("the page stops before its end")


def settable(text: str) -> str:
    """Returns a text as `one_line` sees it. lxml parses control characters, but lets nobody put them in a tree."""
    return _NOT_XML.sub(lambda found: " " if found[0].isspace() else "", text)


def prose(text: str) -> str:
    """Strips a description of its markup, which some platforms escape twice."""
    return one_line(html.unescape(_TAG.sub(" ", html.unescape(text))))


def describe(page: Page) -> str:
    """Names a page in a message, by its title if it has one."""
    title = _TITLE.search(text_of(page))
    if not title:
        return "the page"
    return f'the page "{clip(one_line(html.unescape(title[1])), 80)}"'


def absolute(base: str, link: str | None) -> str | None:
    """Resolves a link to an http(s) address, or to None."""
    if not link or len(link) > _MAX_LINK:
        return None
    if _PLAIN_LINK.fullmatch(link):
        return link
    if _PLAIN_PATH.fullmatch(link) and (start := _start_for(base, is_from_top=link.startswith("/"))):
        return start + link
    return _resolved(base, link)


@lru_cache(maxsize=16)  # Joining is slow, and a page's links have the same start.
def _start_for(base: str, *, is_from_top: bool) -> str | None:
    url = _resolved(base, "/x" if is_from_top else "x")
    return url and url.removesuffix("/x" if is_from_top else "x")


def _resolved(base: str, link: str) -> str | None:
    try:
        url = urljoin(base, one_line(link)).replace(" ", "%20")
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    return url


def host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def query(url: str) -> dict[str, str]:
    """Returns an address's parameters, with their names in lower case."""
    return {name.lower(): value for name, value in parse_qsl(urlsplit(url).query)}


def with_query(url: str, **changes: object) -> str:
    """Sets parameters of an address, whatever their case there. None removes one."""
    parts = urlsplit(url)
    changed = set(map(str.lower, changes))
    parameters = []
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        if name.lower() not in changed:
            parameters.append((name, value))
    for name, change in changes.items():
        if change is not None:
            parameters.append((name, str(change)))
    return parts._replace(query=urlencode(parameters)).geturl()
