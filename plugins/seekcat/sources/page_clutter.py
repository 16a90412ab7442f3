"""Strips an animal's own page of all that is not about it, since a stray "FIV" or "bonded" would mislead a filter."""

import re
from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from seekcat.domain import lazy_re
from seekcat.domain.wordlists import ANY_ANIMAL
from seekcat.sources import markup
from seekcat.sources.elements import HEADINGS, NAVIGATION, attribute, class_and_id, element_text

if TYPE_CHECKING:
    from bs4 import Tag

IMAGE_FILE = lazy_re.compile(r"(?i)\.(jpe?g|png|webp|gif)(\?|$)")
_CODE = ("script", "style", "template", "svg", "iframe", "select", "textarea", "noscript")
_FURNITURE = frozenset(["nav", "footer", "header", "aside", "form", "dialog", "button", "label"])
_ROLES = frozenset(["navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog", "search"])
_CLUTTER_CLASS = lazy_re.compile(
    r"(?i)(?<![a-z])(consent|gdpr|modal|popup|newsletter|subscribe|donat\w+|cta|promo|advert\w*|disclaimer|sharing"
    r"|sharedaddy|similar|recommend\w*|suggest\w*|(other|more)[-_]?(cats|pets|animals)|relatedposts|disqus|respond"
    r"|author|byline|(post|entry)-meta|sr-only|screen-reader-text|announcement|topbar)(?![a-z])"
)
_ANIMALS = rf"(?:{ANY_ANIMAL.plural}|friends|tiere)"
_CLUTTER_HEADING = lazy_re.compile(
    rf"(?i)\W*(?:(?:\w+ ){{0,3}}(?:other|more|similar|related|featured|weitere|andere|autres) (?:\w+ )?{_ANIMALS}\b"
    r"|you (?:may|might)|also (?:available|looking|waiting)|related|recent|latest|similar|share\b|follow us"
    r"|(?:\w+ )?(?:comments?|repl(?:y|ies)|responses?|kommentare?)\b|leave a|(?:please |make a )?donat|sponsor"
    r"|support (?:us|our)|help us|ways to|can.t adopt|newsletter|subscribe|sign up|contact|opening hours|visit us"
    r"|about (?:us|our|the shelter)|how to|(?:the |our )?adoption (?:process|polic|requirements|fees)|faq|frequently"
    r"|what(?: is|.s) (?:fiv|felv|included)|spenden|kontakt|öffnungszeiten)"
)
_LIKE_HEADINGS = "h1, h2, h3, h4, h5, h6, strong, b, [class*=title], [class*=heading]"
PICTURES = "img, [style*='url(']"
_ABOUT_COMPANY = lazy_re.compile(r"(?i)\b(with|mit|avec)\b|[:?]\s*(yes|no)?$")
_MAX_CARD_TEXT = 400
_MAX_HEADING_LENGTH = 60
_MAX_CARD_DEPTH = 10


def remove_code(soup: "Tag") -> None:
    for element in soup.find_all(_CODE):
        element.extract()


def is_in_menu(element: "Tag") -> bool:
    """Whether an element is in the page's head, a menu, a trail of breadcrumbs or a footer."""
    for part in (element, *element.parents):
        if part.name in ("head", "nav", "footer"):
            return True
        if "breadcrumb" in class_and_id(part).lower() and len(element_text(part)) < _MAX_CARD_TEXT and not part.h1:
            return True
    return False


def is_in_card(element: "Tag", is_in_title: bool) -> bool:
    """Whether a name is a link, or stands in one of several cards that are built alike, as in a list of animals."""
    is_link = element.name == "a" or element.find_parent("a", href=True) is not None
    if is_link and element.name not in HEADINGS:
        return True
    if is_in_title and not is_link and not element.find("a", href=True):
        return False
    path: list[Tag] = []
    for card in [element, *element.parents][:_MAX_CARD_DEPTH]:
        path.insert(0, card)
        if _is_linked_or_pictured(card):
            for other in [*card.find_previous_siblings(limit=2), *card.find_next_siblings(limit=2)]:
                if _is_linked_or_pictured(other) and _has_path(other, path):
                    return True
    return False


def _is_linked_or_pictured(card: "Tag") -> bool:
    return card.name == "a" or card.select_one("a[href], img") is not None


def _has_path(element: "Tag", path: list["Tag"]) -> bool:
    """Whether an element holds a text at the same place as another card holds its name."""
    if element.name != path[0].name:
        return False
    if len(path) > 1:
        return any(_has_path(child, path[1:]) for child in element.find_all(True, recursive=False))
    return attribute(element, "class") == attribute(path[0], "class") and bool(element_text(element))


def remove_clutter(soup: "Tag", anchor: "Tag", name: re.Pattern[str], base: str, url: str) -> None:
    """Removes the site's furniture and other animals' cards. Whatever holds the anchor stays."""
    kept = {id(anchor), *map(id, anchor.parents), *map(id, anchor.descendants)}
    for element in soup.find_all(True):
        if id(element) not in kept and _is_furniture(element, anchor):
            element.extract()
    for heading in soup.select(_LIKE_HEADINGS):
        if id(heading) not in kept and _heads_clutter(heading, name):
            _remove_section(heading, kept)
    for link in soup.find_all("a", href=True):
        if id(link) not in kept and _leads_to_another_page(link, base, url):
            _remove_card(link, kept, name)


def _is_furniture(element: "Tag", anchor: "Tag") -> bool:
    names = class_and_id(element)
    if _CLUTTER_CLASS.search(names) or attribute(element, "role") in _ROLES:
        return True
    if element.name == "aside" or "sidebar" in names.lower():
        return not _is_box_of_facts(element, anchor)
    is_hidden = "hidden" in element.attrs and attribute(element, "role") != "tabpanel"
    return element.name in _FURNITURE or is_hidden or bool(NAVIGATION.search(names))


def _is_box_of_facts(aside: "Tag", anchor: "Tag") -> bool:
    """Whether a sidebar is part of the animal's own article, and has a table or a list of facts."""
    article = anchor.find_parent(["article", "main"])
    if article is None or not any(parent is article for parent in aside.parents):
        return False
    has_facts = aside.find(["dl", "table"]) or element_text(aside).count(":") > 1
    return bool(has_facts) and not aside.select_one("a img")


def _heads_clutter(heading: "Tag", name: re.Pattern[str]) -> bool:
    text = element_text(heading)
    if len(text) > _MAX_HEADING_LENGTH or not _CLUTTER_HEADING.match(text):
        return False
    if heading.name in ("strong", "b") and (heading.parent is None or element_text(heading.parent) != text):
        return False  # Bold words in a sentence.
    return not _ABOUT_COMPANY.search(text) or bool(name.search(text))


def _remove_section(heading: "Tag", kept: set[int]) -> None:
    """Removes a heading and what follows it, up to the next heading that is as high."""
    as_high = HEADINGS[: HEADINGS.index(heading.name) + 1] if heading.name in HEADINGS else HEADINGS
    start = heading
    while start.parent and id(start.parent) not in kept and element_text(start.parent) == element_text(heading):
        start = start.parent
    for sibling in list(start.next_siblings):
        if id(sibling) in kept or getattr(sibling, "name", None) in as_high:
            break
        sibling.extract()
    start.extract()


def _leads_to_another_page(link: "Tag", base: str, url: str) -> bool:
    target = markup.absolute(base, attribute(link, "href"))
    if not target or attribute(link, "href").startswith("#") or IMAGE_FILE.search(target):
        return False
    return urldefrag(target).url.rstrip("/") != url.rstrip("/") and not target.startswith(f"{url.rstrip('/')}/")


def _remove_card(link: "Tag", kept: set[int], name: re.Pattern[str]) -> None:
    """Removes the card round a linked picture or heading: it is another animal's, or an advertisement."""
    if not (link.select_one(PICTURES) or link.find(HEADINGS) or link.find_parent(HEADINGS)):
        return
    if any(name.search(attribute(image, "alt")) for image in link.find_all("img")):
        return
    card = link
    for parent in link.parents:
        text = element_text(parent) if id(parent) not in kept else ""
        if id(parent) in kept or len(text) > _MAX_CARD_TEXT or name.search(text) or _has_unlinked_photo(parent):
            break
        card = parent
    card.extract()


def _has_unlinked_photo(element: "Tag") -> bool:
    return sum(not image.find_parent("a") for image in element.find_all("img")) > 1
