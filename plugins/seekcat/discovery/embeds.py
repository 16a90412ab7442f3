"""Finds the lists that a shelter's own page takes from elsewhere."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import urljoin

from seekcat.net.client import Page
from seekcat.settings.values import web_address
from seekcat.sources import markup, source_at
from seekcat.sources.elements import attribute, base_address
from seekcat.sources.shelterluv import FEED

_FRAME_ATTRIBUTES = ("src", "data-src", "data-lazy-src", "data")
_QUOTED_ADDRESS = re.compile(r"""["']((?:https?:)?//[^\s"'<>\\]{1,1000})""")
_SHELTERLUV_CALL = re.compile(r"EmbedAvailablePets\s*\([^,()]{1,200},\s*['\"]?(\w+)([^)]{0,500})")
_NEVER_A_LIST = re.compile(r"google|youtu|vimeo|facebook|instagram|twitter|paypal|stripe|doubleclick|captcha|donor")


def of_platforms(page: Page) -> list[str]:
    """Known platforms in frames and scripts."""
    scripts = markup.soup(page).select("script")
    code = html.unescape("\n".join(script.string or "" for script in scripts).replace("\\/", "/"))
    code = code.replace('\\"', '"').replace("\\u0026", "&")
    links = [*_links(page, "iframe, frame, embed, object, script", _FRAME_ATTRIBUTES), *_QUOTED_ADDRESS.findall(code)]
    known = [link for link in _addresses(page, links) if source_at(link)]
    return known or _addresses(page, _shelterluv_feeds(code))


def others(page: Page) -> list[str]:
    """Frames from anywhere, and then plain links to known platforms, cats first."""
    frames = _addresses(page, _links(page, "iframe, frame", _FRAME_ATTRIBUTES))
    links = [link for link in _addresses(page, _links(page, "a", ["href"])) if source_at(link)]
    links.sort(key=lambda link: not re.search(r"(?i)=cat", link))
    return [link for link in (*frames, *links) if not _NEVER_A_LIST.search(markup.host(link))]


def _links(page: Page, css: str, attributes: Iterable[str]) -> list[str]:
    soup = markup.soup(page)
    base = base_address(soup, page)
    return [markup.absolute(base, attribute(tag, name)) or "" for tag in soup.select(css) for name in attributes]


def _addresses(page: Page, links: Iterable[str]) -> list[str]:
    addresses = []
    for link in filter(None, (markup.absolute(page.url, link) for link in links)):
        with suppress(ValueError):
            addresses.append(web_address(link))
    return list(dict.fromkeys(addresses))


def _shelterluv_feeds(code: str) -> Iterator[str]:
    """Each call takes its values from the variables that were last set above it."""
    start, shelter, domain = 0, "", "https://new.shelterluv.com"
    for call in _SHELTERLUV_CALL.finditer(code):
        own, start = code[start : call.end()], call.end()
        shelter = call[1] if call[1].isdecimal() else _last(r"(?i)\bGID\s*=\s*['\"]?(\d+)", own) or shelter
        domain = _last(r"""sourceDomain\s*=\s*['"](https?://[\w.:-]+)""", own) or domain
        if shelter:
            feed = urljoin(domain.replace("//www.shelterluv", "//new.shelterluv"), FEED + shelter)
            yield markup.with_query(feed, saved_query=_last(r"saved_query\W{1,6}(\d+)", own))


def _last(pattern: str, text: str) -> str | None:
    return next(reversed(re.findall(pattern, text)), None)
