"""The pages read for one address: the given one, and the few that its links lead to."""

import re
from urllib.parse import unquote, urlsplit

from seekcat.briefs.reading import PageText, read, site_of
from seekcat.domain.redaction import redact
from seekcat.domain.text import clip
from seekcat.errors import FetchError, ParseError
from seekcat.logs import log
from seekcat.net.client import Client
from seekcat.net.robots import RobotsPolicy

MAX_LINKS = 4
"""Tried for each address."""
MAX_LINKED_BYTES = 80_000
"""Of text, on those pages together: about 20,000 tokens."""
_LINKS_OFFERED = 60
_PREVIEW_LENGTH = 1_200
_USUAL = (
    r"\bfees?\b|\bfaqs?\b|hours|pric(?:e|ing)|\bcosts?\b|requirement|process|how.to|\bvisit|费用|时间|流程|常见问题"
)


class Trail:
    def __init__(self, client: Client, first: PageText, focus: str, taken: set[str]) -> None:
        """`taken` holds the addresses that the brief reads anyway, and grows."""
        self.pages = [first]
        self.unread: dict[str, str] = {}
        """Causes by address."""
        self._client, self._visitor, self._taken = client, RobotsPolicy(client), taken
        self._wanted = re.compile("|".join([_USUAL, *map(re.escape, re.findall(r"\w{4,}", focus))]), re.IGNORECASE)
        self._offered: list[str] = []
        self._tried = self._bytes = 0

    def is_over(self) -> bool:
        return self._tried >= MAX_LINKS or self._taken.issuperset(url for page in self.pages for url in page.links)

    def follow_usual_links(self) -> None:
        """For want of a model: those whose words promise fees, hours and the like, or the focus."""
        first = self.pages[0]
        for url in first.links:
            if self._is_promising(first, url) and url not in self._taken and not self.is_over():
                self._follow(url)

    def view(self, page: PageText) -> str:
        """For the agent. It answers with a link's number, so it can name no address of its own."""
        fresh = [url for url in page.links if url not in self._taken and url not in self._offered]
        fresh = sorted(fresh, key=lambda url: not self._is_promising(page, url))[:_LINKS_OFFERED]
        numbered = enumerate(fresh, len(self._offered) + 1)
        lines = [f"{number}. {page.links[url]} ({clip(urlsplit(url).path, 60)})" for number, url in numbered]
        self._offered += fresh
        return redact("\n".join([page.title, clip(page.text, _PREVIEW_LENGTH), "", "Links:", *(lines or ["none"])]))

    def open(self, number: int) -> str:
        if not 1 <= number <= len(self._offered):
            return "Refused: no link has that number."
        if (url := self._offered[number - 1]) in self._taken or self.is_over():
            return "Refused: it was read already, or the page limit is reached."
        page = self._follow(url)
        return self.view(page) if page else f"Not read: {self.unread[url]}"

    def _is_promising(self, page: PageText, url: str) -> bool:
        return bool(self._wanted.search(f"{page.links[url]} {unquote(urlsplit(url).path)}"))

    def _follow(self, url: str) -> PageText | None:
        log.info("  Following %s", url)
        self._tried += 1
        self._taken.add(url)
        try:
            self._visitor.ask_leave(url)
            page = read(self._client, url)
            if site_of(page.url) != site_of(url):
                raise FetchError("it leads to another site")
            if self._bytes + len(page.text.encode()) > MAX_LINKED_BYTES:
                raise FetchError("it is too long for a linked page. Give its address to have it read")
        except (FetchError, ParseError) as error:
            log.warning("  %s was not read: %s.", url, error)
            self.unread[url] = str(error)
            return None
        self._bytes += len(page.text.encode())
        self._taken.add(page.url)
        self.pages.append(page)
        return page
