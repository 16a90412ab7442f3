"""RSS and Atom: one entry an animal."""

import html
import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any, NamedTuple

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup, photos, records
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from
from seekcat.sources.memo import Memo, as_bytes

_START = lazy_re.compile(r"<(rss|feed|rdf:RDF)[\s>]")
_END = lazy_re.compile(r"</(rss|feed|rdf:RDF)\s*>")
_PAGE_START = lazy_re.compile(r"(?i)<(!doctype html|html|body)")
_FIRST_ENTRY = lazy_re.compile(r"<(item|entry)[\s>]")
_NEXT_LINK = lazy_re.compile(r"""<(?:\w+:)?link(?=[^<>]*\srel=["']next["'])[^<>]*\shref=["']([^"']+)""")
_LONGEST_PREAMBLE = 20_000
# Parameters that tell of the visit, not of the animal.
_TRACKING = lazy_re.compile(r"[?&]utm_\w+=[^&#]*|(?i:[?&;](jsessionid|phpsessid|session_?id)=[^?&#]*)")

# A tag in CDATA or in a comment is passed over with it.
_MARK = lazy_re.compile(
    r"<(?:!\[CDATA\[(?:[^]]++|](?!]>)|(?!))*+|!--(?:[^-]++|-(?!->)|(?!))*+|(?P<tag>/?(?i:(?:rss:|atom:)?(?:item|entry)))(?:\s[^<>]*+)?>)"
)
_OPENING = lazy_re.compile(r"(?s).*?<(?:rss(?:\s[^<>]*)?>(?P<channel>.*?<channel\b[^<>]*>)?|(?:feed|rdf:RDF)\b[^<>]*>)")
_PUBLISHED = lazy_re.compile(r"<(pubDate|published)>\s*+(?:<!\[CDATA\[)?([^<\]]*[^<\]\s])")


class _Shell(NamedTuple):
    """The tags round a feed's entries, which declare their namespaces and base address."""

    opening: str
    closing: str


class Rss(Source):
    trusted_ids = False
    shows_latest_only = True

    def recognises(self, page: Page) -> bool:
        return _feed_text(page) is not None

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        text = _feed_text(page)
        # feedparser forgives anything, a feed that is cut off included.
        end = _END.search(text, max(len(text) - _LONGEST_PREAMBLE, 0)) if text else None
        if not text or not end:
            raise ParseError(f"{markup.describe(page)} is not a whole RSS or Atom feed. Check the address")
        entries = _entries(text[: end.start()])
        if _is_oldest_first(entries):
            entries.reverse()
        opening = _OPENING.match(text)
        shell = _Shell(opening[0], "</channel>" * bool(opening["channel"]) + end[0]) if opening else _Shell("", "")
        contents = map(as_bytes, entries)
        return memo.read(entries, contents, (page.url, *shell), partial(_read_entries, shell, page.url))

    def next_page(self, page: Page) -> str | None:
        about_the_feed = _FIRST_ENTRY.split(markup.text_of(page)[:_LONGEST_PREAMBLE], maxsplit=1)[0]
        link = _NEXT_LINK.search(about_the_feed)
        return markup.absolute(page.url, html.unescape(link[1])) if link else None


def _feed_text(page: Page) -> str | None:
    """Returns the feed in a page, without the warnings that the site's software may have printed before it."""
    text = markup.text_of(page)
    root = _START.search(text, 0, _LONGEST_PREAMBLE)
    if root is None or _PAGE_START.search(text, 0, root.start()) or records.is_json(page):
        return None
    declaration = text.find("<?xml ", 0, root.start())
    return text[root.start() if declaration < 0 else declaration :]


def _entries(text: str) -> list[str]:
    """Cuts a feed into its entries. One whose end tag is missing ends where the next starts."""
    entries = []
    start = None
    for mark in _MARK.finditer(text):
        if not mark["tag"]:
            continue
        is_end = mark["tag"].startswith("/")
        if start is not None:
            entries.append(text[start : mark.end() if is_end else mark.start()])
        start = None if is_end else mark.start()
    return entries if start is None else [*entries, text[start:]]


def _is_oldest_first(entries: list[str]) -> bool:
    first = last = None
    for entry in entries:
        published = _published(entry)
        if published is None or (last is not None and published < last):
            return False
        first = published if first is None else first
        last = published
    return first != last


def _published(entry: str) -> float | None:
    found = _PUBLISHED.search(entry)
    if not found:
        return None
    try:
        moment = datetime.fromisoformat(found[2]) if found[1] == "published" else parsedate_to_datetime(found[2])
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _read_entries(shell: _Shell, url: str, entries: list[str]) -> list[Animal | None]:
    import feedparser  # Slow to import.

    document = f"{shell.opening}{''.join(entries)}{shell.closing}".encode()
    headers = {"content-type": "application/xml; charset=utf-8"}
    # The sanitiser would drop the addresses of photos that load late, and joining a story's links doubles the time.
    options = {"sanitize_html": False, "resolve_relative_uris": False}
    feed = feedparser.parse(io.BytesIO(document), response_headers=headers, **options)
    if len(entries) == 1:
        return [_animal(feed.entries[0], url) if feed.entries else None]
    if feed.bozo or len(feed.entries) != len(entries):  # One entry's fault must not change how the others are read.
        return [_read_entries(shell, url, [entry])[0] for entry in entries]
    return [_animal(entry, url) for entry in feed.entries]


def _animal(entry: Any, url: str) -> Animal | None:
    story = entry.get("summary", "")
    if entry.get("content"):
        story = entry.content[0].value
    categories = [tag.term for tag in entry.get("tags", ()) if tag.term]
    facts = {
        "id": _TRACKING.sub("", entry.get("id") or entry.get("link", "")),
        "name": markup.prose(entry.get("title", "")),
        "species": _species_category(categories),
        "status": _status_category(categories),
        "description": records.without_code(story),
        "link": entry.get("link"),
    }
    return animal_from(markup.host(url), url, facts, _photos(entry, story), _tags(categories))


def _species_category(categories: list[str]) -> str | None:
    """Returns the category that names the species, unless the categories name several."""
    by_species = {}
    for category in categories:
        species = vocabulary.species_of_tag(category)
        if species:
            by_species[species] = category
    if len(by_species) != 1:
        return None
    return next(iter(by_species.values()))


def _tags(categories: list[str]) -> list[str]:
    # WordPress files every post that has no category under this one.
    return [category for category in categories if category != "Uncategorized"]


def _status_category(categories: list[str]) -> str | None:
    for category in categories:
        if vocabulary.adopted(category) or vocabulary.reserved(category):
            return category
    return None


def _photos(entry: Any, story: str) -> Iterator[str | None]:
    for kind in ("enclosures", "media_content", "media_thumbnail"):
        for item in entry.get(kind, ()):
            is_picture = item.get("type", "image").startswith("image") and item.get("medium", "image") == "image"
            if is_picture and "gravatar.com" not in item.get("url", ""):  # WordPress.com adds the author's portrait.
                yield item.get("href") or item.get("url")
    base = (entry.get("content") or [entry.get("summary_detail", {})])[0].get("base")
    for address in photos.in_markup(story):
        yield markup.absolute(base, address) if base and "://" in base else address
