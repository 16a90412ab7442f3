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
_TRACKING = re.compile(r"[?&]utm_\w+=[^&#]*")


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
        return (_animal(entry, page.url) for entry in feed.entries)


def _animal(entry: Any, url: str) -> Animal | None:
    story = next((part.value for part in entry.get("content", ())), entry.get("summary", ""))
    categories = [tag.term for tag in entry.get("tags", ()) if tag.term]
    kinds = {
        vocabulary.species(term): term for term in categories if vocabulary.species(term) in ("cat", "dog", "rabbit")
    }
    said = {
        "id": _TRACKING.sub("", entry.get("id") or entry.get("link", "")),
        "name": markup.prose(entry.get("title", "")),
        "species": kinds.popitem()[1] if len(kinds) == 1 else None,
        "status": next((term for term in categories if vocabulary.adopted(term) or vocabulary.reserved(term)), None),
        "description": story,
        "link": entry.get("link"),
    }
    media = (*entry.get("enclosures", ()), *entry.get("media_content", ()), *entry.get("media_thumbnail", ()))
    photos = [item.get("href") or item.get("url") for item in media if item.get("type", "image").startswith("image")]
    return animal_from(markup.host(url), url, said, [*photos, *map(html.unescape, _IMAGE.findall(story))])
