"""Finds the link to an HTML listing's next page. It is sought at each check, since a short list has no pager yet."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any
from urllib.parse import urlsplit

from lxml import etree

from seekcat.net.client import Page
from seekcat.sources import markup

_NEXT = re.compile(
    r"(?i)\W*(next|older|(load|show) more|nächste|weiter|seite vor|vorwärts|ältere|mehr laden|(page )?suivante?"
    r"|siguiente|próxim[ao]|seguinte|successiv[ao]|volgende|następna|další|nästa|далее|следующая|次\w{0,5}|下一[页頁])"
    r"( (page|entries|posts|seite|beiträge|página|pagina|strona))?\W*|[\u203a»>→]"
)
_PAGE_NUMBER = re.compile(r"(?i)(pag|seite|stron|stran|start|offset|skip|\bpg|\bp(?==\d\d?\b))[\w%\[\]]*[=/-]?\d")
_ENDS_IN_NUMBER = re.compile(r"[=/_-]\d{1,3}(&|/?$|/?[?#]|\.\w+$)")
Links = dict[etree._Element, str]


def next_link(page: Page) -> str | None:
    root = markup.tree(page)
    base = markup.absolute(page.url, next((one.get("href") for one in root.iter("base")), None)) or page.url
    links = {
        link: url.partition("#")[0]
        for link in root.iter("a", "link")
        if _says_next(link) or _number(markup.words(link))
        if (url := markup.absolute(base, link.get("href")))
    }
    if not (other_pages := {url for url in links.values() if _is_other_page(url, page)}):
        return None
    for candidates in (_called_next(links), _after_current_number(root, links, page)):
        # A pager may stand above and below the list, but each card's own arrow leads somewhere else.
        if len(found := other_pages.intersection(candidates)) == 1:
            return found.pop()
    return None


def _says_next(link: etree._Element) -> bool:
    marks = f"{link.get('rel')} {link.get('aria-label')} {_classes(link, 2)}"
    return bool(re.search(r"(?i)(?<![a-z])next", marks) or _NEXT.fullmatch(markup.words(link)))


def _number(wording: str) -> int | None:
    found = re.fullmatch(r"\W*([0-9]{1,2})\W*", wording)
    return int(found[1]) if found else None


def _called_next(links: Links) -> Iterator[str]:
    for link, url in links.items():
        if _says_next(link) and (_PAGE_NUMBER.search(url) or re.search(r"(?i)pag(er|in)", _classes(link, 4))):
            yield url


def _after_current_number(root: etree._Element, links: Links, page: Page) -> Iterator[str]:
    texts = [text for text in root.xpath("//text()") if re.search(r"\w", text)]
    for before, text in pairwise(texts):
        if (number := _number(text)) and re.findall(r"\d+", before)[-1:] == [str(number - 1)]:
            link, earlier = _link_round(text), _link_round(before)
            is_first = number == 2 and not _ENDS_IN_NUMBER.search(page.url)
            if link in links and (is_first or links.get(earlier, page.url) == page.url or _is_current(earlier)):
                yield links[link]


def _link_round(text: Any) -> Any:
    holder = text.getparent() if text.is_text else text.getparent().getparent()
    return next((one for one in (holder, *holder.iterancestors()) if one.tag == "a"), None)


def _is_current(link: etree._Element) -> bool:
    return bool(link.get("aria-current") or re.search(r"(?i)current|active|selected", _classes(link, 2)))


def _classes(element: etree._Element, levels: int) -> str:
    return " ".join(one.get("class", "") for one in (element, *islice(element.iterancestors(), levels - 1)))


def _is_other_page(url: str, page: Page) -> bool:
    """The next page is this one with a number, which the next article is not."""
    if url == page.url or markup.host(url) != markup.host(page.url):
        return False
    folder = re.sub(r"[/_-]?(pag[a-z]*|seite)?[/_-]?\d*(\.\w+)?/?$", "", urlsplit(page.url).path, count=1)
    rest = url.partition(urlsplit(url).netloc)[2]
    return rest.startswith(folder) and bool(_PAGE_NUMBER.search(rest) or _ENDS_IN_NUMBER.search(rest))
