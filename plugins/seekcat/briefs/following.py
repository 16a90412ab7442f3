"""Follows a few links from a page that a brief was given."""

import re
from urllib.parse import unquote, urlsplit

from seekcat.briefs.reading import PageText, read
from seekcat.domain.redaction import redact
from seekcat.domain.text import clip
from seekcat.errors import FetchError, ParseError
from seekcat.logs import log
from seekcat.net.client import Client
from seekcat.net.robots import RobotsPolicy
from seekcat.sources import markup

MAX_LINKS = 4
"""Tried for each address."""
MAX_LINKED_BYTES = 80_000
"""Of text, on those pages together: about 20,000 tokens."""
_LINKS_OFFERED = 60
_PREVIEW_LENGTH = 1_200
_USUAL_TOPICS = (
    r"\bfees?\b|\bfaqs?\b|hours|pric(?:e|ing)|\bcosts?\b|requirement|process|how.to|\bvisit|费用|时间|流程|常见问题"
)


class LinkFollower:
    """Collects the pages for one address: the first, and those that the agent or the links' words choose.

    `seen_urls` holds the addresses that the brief reads anyway. Each link that is followed is added to it.
    """

    def __init__(self, client: Client, first_page: PageText, focus: str, seen_urls: set[str]) -> None:
        self.pages = [first_page]
        self.unread: dict[str, str] = {}
        """Causes by address."""
        self._client = client
        self._robots = RobotsPolicy(client)
        self._seen_urls = seen_urls
        focus_words = re.findall(r"\w{4,}", focus)
        self._topics = re.compile("|".join([_USUAL_TOPICS, *focus_words]), re.IGNORECASE)
        self._offered_urls: list[str] = []
        self._links_tried = 0
        self._linked_bytes = 0

    def is_done(self) -> bool:
        """Tell whether the limit is reached, or no link is left to follow."""
        if self._links_tried >= MAX_LINKS:
            return True
        return all(self._seen_urls.issuperset(page.links) for page in self.pages)

    def follow_promising_links(self) -> None:
        """Follow, without a model, the links whose words promise fees, hours and the like, or the focus."""
        first_page = self.pages[0]
        for url in first_page.links:
            if self._is_promising(first_page, url) and url not in self._seen_urls and not self.is_done():
                self._follow(url)

    def offer_links(self, page: PageText) -> str:
        """Show the agent a page and its new links. It answers with a number, so it can name no address of its own."""
        new_urls = [url for url in page.links if url not in self._seen_urls and url not in self._offered_urls]
        new_urls.sort(key=lambda url: self._is_promising(page, url), reverse=True)
        lines = [page.title, clip(page.text, _PREVIEW_LENGTH), "", "Links:"]
        for url in new_urls[:_LINKS_OFFERED]:
            self._offered_urls.append(url)
            lines.append(f"{len(self._offered_urls)}. {page.links[url]} ({clip(urlsplit(url).path, 60)})")
        if not new_urls:
            lines.append("none")
        return redact("\n".join(lines))

    def open_link(self, number: int) -> str:
        """Follow a link that was offered, and return what to tell the agent."""
        if not 1 <= number <= len(self._offered_urls):
            return "Refused: no link has that number."
        url = self._offered_urls[number - 1]
        if url in self._seen_urls or self.is_done():
            return "Refused: it was read already, or the page limit is reached."
        page = self._follow(url)
        if page is None:
            return f"Not read: {self.unread[url]}"
        return self.offer_links(page)

    def _is_promising(self, page: PageText, url: str) -> bool:
        label = page.links[url]
        path = unquote(urlsplit(url).path)
        return bool(self._topics.search(f"{label} {path}"))

    def _follow(self, url: str) -> PageText | None:
        log.info("  Following %s", url)
        self._links_tried += 1
        self._seen_urls.add(url)
        try:
            self._robots.require_allowed(url)
            page = read(self._client, url)
            size = len(page.text.encode())
            if markup.host(page.url) != markup.host(url):
                raise FetchError("it leads to another site")
            if self._linked_bytes + size > MAX_LINKED_BYTES:
                raise FetchError("it is too long for a linked page. Give its address to have it read")
        except (FetchError, ParseError) as error:
            log.warning("  %s was not read: %s.", url, error)
            self.unread[url] = str(error)
            return None
        self._linked_bytes += size
        self._seen_urls.add(page.url)
        self.pages.append(page)
        return page
