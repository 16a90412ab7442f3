"""RSS and Atom: one entry an animal."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any

from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from

_START = re.compile(r"<(rss|feed|rdf:RDF)[\s>]")
_END = re.compile(r"</(rss|feed|rdf:RDF)\s*>")
_IMAGE = re.compile(r'<img [^<>]{0,2000}?\bsrc="([^"]+)')
# Parameters that tell of the visit, not of the animal.
_TRACKING = re.compile(r"[?&]utm_\w+=[^&#]*|(?i:[?&;](jsessionid|phpsessid|session_?id)=[^?&#]*)")


class Rss(Source):
    trusted_ids = False

    def recognises(self, page: Page) -> bool:
        start = markup.text_of(page)[:2_000]
        return start.lstrip().startswith("<") and bool(_START.search(start))

    def cards(self, page: Page) -> Iterator[Animal | None]:
        import feedparser  # Slow to import.

        # feedparser forgives anything, a feed that is cut off included.
        if not self.recognises(page) or not _END.search(markup.text_of(page)[-2_000:]):
            raise ParseError(f"{markup.describe(page)} is not a whole RSS or Atom feed. Check the address")
        headers = {"content-type": "application/xml; charset=utf-8"}
        feed = feedparser.parse(io.BytesIO(markup.text_of(page).encode()), response_headers=headers)
        for entry in feed.entries:
            yield _animal(entry, page.url)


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
        "description": story,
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
            if item.get("type", "image").startswith("image"):
                yield item.get("href") or item.get("url")
    yield from map(html.unescape, _IMAGE.findall(story))
