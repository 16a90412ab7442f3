"""Finds the link to an HTML listing's next page. It is sought at each check, since a short list has no pager yet."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any
from urllib.parse import unquote, urlsplit

from lxml import etree

from seekcat.domain import lazy_re
from seekcat.domain.text import clip
from seekcat.domain.urls import site
from seekcat.net import controls
from seekcat.net.client import Page
from seekcat.net.controls import Control
from seekcat.sources import markup, totals
from seekcat.sources.elements import element_text

_PAGER_CLASS = lazy_re.compile(r"(?i)pag(er|in)")
_CURRENT_CLASS = lazy_re.compile(r"(?i)current|active|selected")
_NUMBER_TEXT = lazy_re.compile(r"\W*([0-9]{1,2})\W*")
_PAGE_NUMBER = lazy_re.compile(r"(?i)(pag|seite|stron|stran|start|offset|skip|\bpg|\bp(?==\d\d?\b))[\w%\[\]]*[=/-]?\d")
_ENDS_IN_NUMBER = lazy_re.compile(r"[=/_-]\d{1,3}(&|/?$|/?[?#]|\.\w+$)")
_NUMBER_AFTER_HOST = lazy_re.compile(r"[^/]*//[^/?]*+\D*\d")
_PATH_WITH_NO_DIGIT = lazy_re.compile(r"(?:https?://[^/?#]++|(?!//))/\D*+")
_UP_TO_PATH = lazy_re.compile(r"\A[^/]*//[^/?#]*")
_PAGE_SUFFIX = lazy_re.compile(r"[/_-]?(pag[a-z]*|seite)?[/_-]?\d*(\.\w+)?/?$")

_MAX_CONTROLS = 5_000
_LEADS_NOWHERE = lazy_re.compile(r"(?i)\s*(#|javascript:|$)")
_PRESSABLE = etree.XPath(
    "//a | //button | //input[@type='button' or @type='submit'] | //*/@role[. = 'button']/.. | //*/@onclick/.."
)
_HREFS = etree.XPath("/descendant::a/@href | /descendant::link/@href", smart_strings=False)
# A quote may open in a script and never close, so what follows one is looked at but not passed over.
_HREF_IN_TEXT = lazy_re.compile(r"""=(?:(?<=(?i:href)=)|(?<=\s=))\s*+(?:(?="([^"]*+)|'([^']*+))|([^\s>]*+))""")
_BASE_TAG = lazy_re.compile(r"<(?i:base)\b")

UrlsByLink = dict[etree._Element, str]


def may_have_next_link(page: Page) -> bool:
    """Whether `next_link` could find one. That most pages have none shows without parsing them."""
    text = markup.text_of(page)
    hrefs = (html.unescape("".join(groups)) for groups in set(_HREF_IN_TEXT.findall(text)))
    return bool(_BASE_TAG.search(text)) or _leads_to_other_page(hrefs, page.url, page)


def next_link(root: etree._Element, page: Page) -> str | None:
    """Returns the next page's address, if the page has one clear link to it."""
    links = _pager_links(root, page)
    other_pages = {url for url in links.values() if _is_other_page(url, page)}
    if not other_pages:
        return None
    for urls in (_called_next(links), _after_current_number(root, links, page)):
        # A pager may stand above and below the list, but each card's own arrow leads somewhere else.
        found = other_pages.intersection(urls)
        if len(found) == 1:
            return found.pop()
    return None


def numbers_a_next_page(root: etree._Element, page: Page) -> bool:
    """Whether a pager links the next page by its number. That says more than an arrow, which may always be there."""
    links = _pager_links(root, page)
    return bool(links) and any(_is_other_page(url, page) for url in _after_current_number(root, links, page))


def scripted_button(root: etree._Element) -> str | None:
    """Returns the words of a button that plainly shows more of the list, and has no address that could be followed."""
    found = []
    for position, element in enumerate(_PRESSABLE(root)[-_MAX_CONTROLS:]):
        if not _LEADS_NOWHERE.match(element.get("href", "")):
            continue
        is_off = element.get("disabled") is not None or element.get("aria-disabled") == "true"
        lineage = [element, *islice(element.iterancestors(), controls.ANCESTORS)]
        if is_off or any(map(totals.is_hidden, lineage)):
            continue
        text = element_text(element) or element.get("value") or element.get("aria-label", "")
        found.append(Control(position, text, _marks(lineage[:2]), _marks(lineage[1:]), is_link=False))
    button = controls.load_more_button(found)
    if button is None:
        button = controls.next_button(found, 2)
        # A pager that numbers only its first page has no other, whatever its arrow says.
        if button and button.text != "2" and any(control.text == "1" for control in found):
            return None
    return clip(button.text or "Next", 40) if button else None


def _marks(elements: list[etree._Element]) -> str:
    return " ".join(element.get(name, "") for element in elements for name in ("class", "id", "aria-label", "title"))


def _pager_links(root: etree._Element, page: Page) -> UrlsByLink:
    """Collects the links that say "next" or show a number, if any link at all may lead to another page of the list."""
    base = page.url
    base_element = root.find(".//base")
    if base_element is not None:
        base = markup.absolute(page.url, base_element.get("href")) or page.url
    if not _leads_to_other_page(set(_HREFS(root)), base, page):
        return {}
    links = {}
    for link in root.iter("a", "link"):
        if _says_next(link) or _number_in(element_text(link)):
            url = markup.absolute(base, link.get("href"))
            if url:
                links[link] = url.partition("#")[0]
    return links


def _leads_to_other_page(hrefs: Iterable[str], base: str, page: Page) -> bool:
    urls = (markup.absolute(base, href) for href in hrefs if _may_be_numbered(href))
    return any(_is_other_page(url.partition("#")[0], page) for url in urls if url)


def _may_be_numbered(href: str) -> bool:
    """Spares the resolving of a link that has a whole path of its own, and no digit in it."""
    return not _PATH_WITH_NO_DIGIT.fullmatch(href)


def _says_next(link: etree._Element) -> bool:
    hints = f"{link.get('rel')} {link.get('aria-label')} {_classes(link, ancestors=1)}"
    return bool(controls.NEXT_CLASS.search(hints) or controls.NEXT_TEXT.fullmatch(element_text(link)))


def _number_in(text: str) -> int | None:
    found = _NUMBER_TEXT.fullmatch(text)
    return int(found[1]) if found else None


def _called_next(links: UrlsByLink) -> Iterator[str]:
    for link, url in links.items():
        if _says_next(link) and (_PAGE_NUMBER.search(url) or _PAGER_CLASS.search(_classes(link, ancestors=3))):
            yield url


def _after_current_number(root: etree._Element, links: UrlsByLink, page: Page) -> Iterator[str]:
    """Yields the address of each number that follows the number of this page."""
    texts = [text for text in root.xpath("//text()") if re.search(r"\w", text)]
    for previous_text, text in pairwise(texts):
        number = _number_in(text)
        if not number or re.findall(r"\d+", previous_text)[-1:] != [str(number - 1)]:
            continue
        link = _enclosing_link(text)
        is_on_first_page = number == 2 and not _ENDS_IN_NUMBER.search(page.url)
        if link in links and (is_on_first_page or _is_current(_enclosing_link(previous_text), links, page)):
            yield links[link]


def _enclosing_link(text: Any) -> etree._Element | None:
    element: etree._Element = text.getparent()
    # lxml gives the text after an end tag to the element that ended.
    if text.is_text and element.tag == "a":
        return element
    return next(element.iterancestors("a"), None)


def _is_current(link: etree._Element | None, links: UrlsByLink, page: Page) -> bool:
    """Whether a pager's number is this page's: it leads nowhere else, or is marked as current."""
    if link not in links or links[link] == page.url:
        return True
    return bool(link.get("aria-current") or _CURRENT_CLASS.search(_classes(link, ancestors=1)))


def _classes(element: etree._Element, ancestors: int) -> str:
    lineage = [element, *islice(element.iterancestors(), ancestors)]
    return " ".join(member.get("class", "") for member in lineage)


def _is_other_page(url: str, page: Page) -> bool:
    """Whether an address is this page's with a number, which the next article's is not."""
    if url == page.url or not _NUMBER_AFTER_HOST.match(url):
        return False
    after_host = unquote(_UP_TO_PATH.sub("", url))
    if not after_host.startswith(_folder(page.url)):
        return False
    return bool(_ENDS_IN_NUMBER.search(after_host) or _PAGE_NUMBER.search(after_host)) and site(url) == site(page.url)


@lru_cache(maxsize=16)
def _folder(url: str) -> str:
    return _PAGE_SUFFIX.sub("", unquote(urlsplit(url).path), count=1)
