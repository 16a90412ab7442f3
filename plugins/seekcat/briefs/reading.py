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
from seekcat.sources.elements import element_text

with warnings.catch_warnings(action="ignore"):  # Of SOCKS, for a downloader that we never use.
    import trafilatura
    from trafilatura.settings import Extractor

MAX_TEXT_BYTES = 300_000
_SHORT_TEXT = 250
_PLACEHOLDER = re.compile(r"(?i)\bloading\b|enable javascript|requires javascript|just a moment")
_PLACEHOLDER_LENGTH = 120
_TIME_OF_DAY = re.compile(r"(?i)\d:\d\d|\d ?(?:[ap]\.?m\b|uhr\b|h\b)")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|#&~]")
_HEADLESS_TABLE = re.compile(r"(?:\A|(?<=\n\n))\|.*\| *\n(?!\|-)")


@dataclass(frozen=True)
class PageText:
    url: str
    title: str
    text: str
    """Markdown, in which the page's own asterisks, brackets and the like are escaped."""
    footer: str
    """Kept only if it gives a time of day: many sites state their hours nowhere else."""
    links: dict[str, str]
    """Labels by address."""


def read(client: Client, url: str) -> PageText:
    return extract(render(client, url))


def extract(page: Page) -> PageText:
    """Take the text out of a page. Raise ParseError if there is none worth summarising, or too much."""
    media_type = page.content_type.partition(";")[0].strip().lower()
    if media_type == "text/plain":
        text = _escape_markdown(redact(markup.text_of(page)))
        page_text = PageText(page.url, title=redact(page.url), text=text, footer="", links={})
    elif "html" in media_type:
        page_text = _from_html(page)
    else:
        raise ParseError(f"it is not a web page but {media_type or 'a file of no stated type'}. Give a page's address")
    _require_content(page_text.text.strip())
    return page_text


def _require_content(text: str) -> None:
    if not text:
        raise ParseError("the page shows no text. Check the address in a browser")
    if len(text) < _PLACEHOLDER_LENGTH and _PLACEHOLDER.search(text):
        raise ParseError(f'the page shows only "{one_line(text)}". Check the address in a browser')
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise ParseError(f"the page has over {MAX_TEXT_BYTES // 1_000} kB of text. Give a shorter page")


def _from_html(page: Page) -> PageText:
    root = markup.tree(page)
    etree.strip_elements(root, "script", "style", "svg", with_tail=False)
    title = one_line(root.findtext(".//title") or "") or element_text(root.find(".//h1")) or page.url
    return PageText(
        page.url,
        title=clip(redact(title), 150),
        text=_main_text(page),
        footer=_escape_markdown(redact(_footer_with_hours(root))),
        links=_links_within_site(page, root),
    )


def _main_text(page: Page) -> str:
    text = _search_for_text(page, min_length=1)
    if len(text) >= _SHORT_TEXT:
        return text
    # A short text may be a miss. But a second search flattens tables, so it must find much more.
    second_text = _search_for_text(page, min_length=_SHORT_TEXT)
    if len(second_text) > 2 * len(text):
        return second_text
    return text


def _search_for_text(page: Page, min_length: int) -> str:
    options = Extractor(url=redact(page.url), output_format="markdown", links=True, comments=False, recall=True)
    options.min_extracted_size = min_length
    text = trafilatura.extract(redact(page.body.decode()), options=options, prune_xpath="//nav")
    return _HEADLESS_TABLE.sub(_add_empty_head, text or "")


def _footer_with_hours(root: etree._Element) -> str:
    texts = []
    for footer in root.iterfind("body//footer"):
        text = element_text(footer)
        if _TIME_OF_DAY.search(text):
            texts.append(text)
    return " ".join(texts)


def _links_within_site(page: Page, root: etree._Element) -> dict[str, str]:
    """Return the links to the site's other pages, each with its first label that is not empty."""
    page_url = urldefrag(page.url).url
    labels: dict[str, str] = {}
    for anchor in root.iter("a"):
        url = urldefrag(markup.absolute(page.url, anchor.get("href")) or "").url
        if url == page_url or markup.host(url) != markup.host(page_url) or not _looks_like_page(url):
            continue
        if not labels.get(url):
            labels[url] = clip(element_text(anchor), 60)
    return labels


def _looks_like_page(url: str) -> bool:
    media_type, _encoding = mimetypes.guess_type(urlsplit(url).path)
    return media_type is None or "html" in media_type or "php" in media_type


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)


def _add_empty_head(first_row: re.Match[str]) -> str:
    """Put an empty head above a table's first row, because Markdown knows no table without one."""
    columns = len(re.findall(r"(?<!\\)\|", first_row[0])) - 1
    head = "| " * columns + "|"
    rule = "|---" * columns + "|"
    return f"{head}\n{rule}\n{first_row[0]}"
