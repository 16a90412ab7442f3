"""Reads a page as a visitor sees it: its main text, and its links within the site."""

import mimetypes
import re
import warnings
from dataclasses import dataclass
from urllib.parse import urldefrag, urlsplit

from lxml import etree

from seekcat.domain.redaction import redact
from seekcat.domain.text import clip, one_line
from seekcat.errors import ParseError
from seekcat.net.browser import render
from seekcat.net.client import Client, Page
from seekcat.sources import markup

with warnings.catch_warnings(action="ignore"):  # Of SOCKS, for a downloader that we never use.
    import trafilatura
    from trafilatura.settings import Extractor

MAX_TEXT_BYTES = 300_000
_SHORT_TEXT = 250
_PLACEHOLDER = re.compile(r"(?i)\bloading\b|enable javascript|requires javascript|just a moment")
_PLACEHOLDER_LENGTH = 120
_TIME_OF_DAY = re.compile(r"(?i)\d:\d\d|\d ?(?:[ap]\.?m\b|uhr\b|h\b)")
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|#&~]")
_HEADLESS_TABLE = re.compile(r"(?:\A|(?<=\n\n))\|.*\| *\n(?!\|-)")


@dataclass(frozen=True)
class PageText:
    url: str
    title: str
    text: str
    """Markdown, in which the page's own signs are escaped."""
    footer: str
    """Kept only if it gives a time of day: many sites state their hours nowhere else."""
    links: dict[str, str]
    """Labels by address."""


def read(client: Client, url: str) -> PageText:
    return extract(render(client, url))


def extract(page: Page) -> PageText:
    kind = page.content_type.partition(";")[0].strip().lower()
    if kind == "text/plain":
        reading = PageText(page.url, redact(page.url), _literal(redact(markup.text_of(page))), "", {})
    elif "html" in kind:
        reading = _from_html(page)
    else:
        raise ParseError(f"it is not a web page but {kind or 'a file of no stated type'}. Give a page's address")
    text = reading.text.strip()
    if not text or (len(text) < _PLACEHOLDER_LENGTH and _PLACEHOLDER.search(text)):
        shown = f'only "{one_line(text)}"' if text else "no text"
        raise ParseError(f"the page shows {shown}. Check the address in a browser")
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise ParseError(f"the page has over {MAX_TEXT_BYTES // 1_000} kB of text. Give a shorter page")
    return reading


def site_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _from_html(page: Page) -> PageText:
    root = markup.tree(page)
    etree.strip_elements(root, "script", "style", "svg", with_tail=False)
    text = _main_text(page, at_least=1)
    # A short text may be a miss. But a second search flattens tables, so it must find much more.
    if len(text) < _SHORT_TEXT and len(more := _main_text(page, at_least=_SHORT_TEXT)) > 2 * len(text):
        text = more
    heading = one_line(root.findtext(".//title") or "") or _words(root.find(".//h1"))
    footer = " ".join(filter(_TIME_OF_DAY.search, map(_words, root.iterfind("body//footer"))))
    return PageText(
        page.url, clip(redact(heading or page.url), 150), text, _literal(redact(footer)), _links(page, root)
    )


def _main_text(page: Page, at_least: int) -> str:
    options = Extractor(url=redact(page.url), output_format="markdown", links=True, comments=False, recall=True)
    options.min_extracted_size = at_least
    text = trafilatura.extract(redact(page.body.decode()), options=options, prune_xpath="//nav")
    return _HEADLESS_TABLE.sub(_with_empty_head, text or "")


def _links(page: Page, root: etree._Element) -> dict[str, str]:
    links: dict[str, str] = {}
    for anchor in root.iter("a"):
        url = urldefrag(markup.absolute(page.url, anchor.get("href")) or "").url
        kind = mimetypes.guess_type(urlsplit(url).path)[0] or "html"
        is_page = "html" in kind or "php" in kind
        if is_page and site_of(url) == site_of(page.url) and url != urldefrag(page.url).url:
            links[url] = links.get(url) or clip(_words(anchor), 60)
    return links


def _words(element: etree._Element | None) -> str:
    return "" if element is None else one_line(" ".join(element.itertext()))


def _literal(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", text)


def _with_empty_head(first_row: re.Match[str]) -> str:
    """Markdown knows no table without a head."""
    columns = len(re.findall(r"(?<!\\)\|", first_row[0])) - 1
    return f"{'| ' * columns}|\n{'|---' * columns}|\n{first_row[0]}"
