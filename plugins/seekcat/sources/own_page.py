"""Reads an animal's own page on a site with no known platform."""

import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.animals import Animal, Profile
from seekcat.domain.urls import site
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import elements, markup, page_clutter, page_photos, page_text
from seekcat.sources.cards import MAX_DESCRIPTION_LENGTH, animal_from, profile_of
from seekcat.sources.elements import HEADINGS, element_text

if TYPE_CHECKING:
    from bs4 import Tag

_CUT_OFF = lazy_re.compile(
    r"(?i)(\.\.\.|…|\b(read|learn|see) more|continue reading|weiterlesen|lire la suite|leer más|続きを読む)\W*$"
    r"|(\.\.\.|…)\W*(more|mehr|continue reading|read more|the post)\b.{0,200}$"
)
_NO_PROFILE = lazy_re.compile(
    r"(?i)/(forms?|apply|contact(-us)?|login|donate|([\w-]+-)?(application|form))(\.\w+)?(/|$)"
    r"|\.(jpe?g|png|gif|webp|pdf|docx?|mp4)$"
)
_SOCIAL_NETWORK = lazy_re.compile(rf"(^|\.)({elements.SOCIAL_NETWORKS}|x|youtube)\.com$")
_DEAD_END = lazy_re.compile(
    r"(?i)\b(error 404|404 error|not found|(can.?t|cannot|could not|couldn.t) (be )?f(ou|i)nd"
    r"|no longer (available|listed)|nothing found|access denied|nicht gefunden|introuvable)\b"
    r"|^\W*(404|log ?in|sign ?in)\b|見つかりません"
)
_START_OF_NOTE = lazy_re.compile(r"[(\[*,:!|\uff08]| [-\u2013\u2014] ")
_GREETINGS = frozenset(["meet", "adopt", "the", "mr", "mrs", "ms", "miss", "sir", "little", "new"])
_MAX_TITLE_LENGTH = 120
_MAX_OPENING = 40
_LONGEST_CUT_OFF = 250


def is_teaser(description: str | None) -> bool:
    """Whether a listing's description is missing or cut off."""
    if not description:
        return True
    return len(description) < MAX_DESCRIPTION_LENGTH // 2 and bool(_CUT_OFF.search(description[-_LONGEST_CUT_OFF:]))


def is_own_page(url: str, listing_url: str) -> bool:
    """Whether an address is on the shelter's site, and is neither the listing, the home page, a form nor a file."""
    host = site(url)
    listing_host = site(listing_url)
    is_same_site = f".{host}".endswith(f".{listing_host}") or f".{listing_host}".endswith(f".{host}")
    if not host or not is_same_site or _SOCIAL_NETWORK.search(host):
        return False
    return not _is_listing_or_home(url, listing_url) and not _NO_PROFILE.search(urlsplit(url).path)


def _is_listing_or_home(url: str, listing_url: str) -> bool:
    path = re.sub(r"/page/\d+$", "", urlsplit(url).path.rstrip("/"))
    query = markup.query(url).items() - markup.query(listing_url).items()
    has_own_query = any(name not in ("page", "paged") and not name.startswith("utm_") for name, _ in query)
    return path in ("", urlsplit(listing_url).path.rstrip("/")) and not has_own_query


def read_profile(animal: Animal, listing_url: str, page: Page) -> Profile:
    """Takes the story, the labelled facts and the photos. Raises ParseError unless the page is this animal's."""
    soup = markup.new_soup(page)
    base = elements.base_address(soup, page)
    name = _name_pattern(animal)
    title = element_text(soup.title) if soup.title else ""
    page_clutter.remove_code(soup)
    is_in_title = bool(name.search(title))
    anchor = _find_anchor(soup, name, is_in_title)
    if anchor and anchor.name != "h1" and not is_in_title and _has_card_for(animal, soup, base):
        anchor = None
    if anchor is None or _is_listing_or_home(page.url, listing_url) or _is_dead_end(soup, title):
        raise ParseError(f"{markup.describe(page)} is not {animal.name}'s own page")

    page_clutter.remove_clutter(soup, anchor, name, base, page.url)
    region = page_text.main_region(anchor)
    content = page_text.read(region, anchor, name)
    facts: dict[str, object] = {"id": animal.id, **content.facts}
    # A page that scripts fill in later may hold less than the teaser did.
    if len(content.story) >= len(animal.description or "") // 2:
        facts["description"] = content.story
    photos = page_photos.find(region, name, animal, base)
    described = animal_from(animal.space, base, facts, photos, [*animal.tags, *content.tags])
    if described is None:
        raise ParseError(f"{animal.name} has no id")
    return profile_of(described)


def _name_pattern(animal: Animal) -> re.Pattern[str]:
    """Compiles a search for the animal's name without its notes, or for its number."""
    words = []
    for part in _START_OF_NOTE.split(animal.name):
        if not vocabulary.adopted(part) and not vocabulary.reserved(part):
            words += re.findall(r"[^\W_]+", part)
    telling = [word for word in words if word.lower() not in _GREETINGS and not vocabulary.species_of_tag(word)]
    choices = [re.escape(word) for word in (telling or words or [animal.name])[:1]]
    if re.fullmatch(r"[\w-]*\d{4}[\w-]*", animal.id):
        choices.append(animal.id)
    return re.compile(rf"(?i)(?<![a-zà-ÿ0-9])(?:{'|'.join(choices)})(?![a-zà-ÿ0-9])")


def _find_anchor(soup: "Tag", name: re.Pattern[str], is_in_title: bool) -> "Tag | None":
    """Finds where the page introduces the animal: the highest heading with its name, or else another text."""
    ranked = []
    for string in soup.find_all(string=name):
        element = string.find_parent(HEADINGS) or string.parent
        if element is None or page_clutter.is_in_menu(element):
            continue
        text = element_text(element)
        is_heading = element.name in HEADINGS
        is_title = len(text) <= _MAX_TITLE_LENGTH and (is_heading or not text.endswith("."))
        if not (is_title or is_in_title or name.search(text[:_MAX_OPENING])):
            continue
        is_page_heading = is_in_title and element.name == "h1"
        if is_page_heading or not page_clutter.is_in_card(element, is_in_title):
            rank = HEADINGS.index(element.name) if is_heading else len(HEADINGS) + (not is_title)
            ranked.append((rank, element))
    if not ranked:
        return None
    rank, anchor = min(ranked, key=lambda pair: pair[0])
    if rank >= len(HEADINGS) and not is_in_title and _is_under_another_name(anchor, soup):
        return None
    return anchor


def _has_card_for(animal: Animal, soup: "Tag", base: str) -> bool:
    """Whether a picture or a heading links to the animal's own page, as only other pages need to."""
    for link in soup.select("a[href]:has(img), :is(h2, h3, h4) a[href]"):
        if markup.absolute(base, elements.attribute(link, "href")) == animal.profile_url:
            return True
    return False


def _is_under_another_name(anchor: "Tag", soup: "Tag") -> bool:
    """Whether the heading above a text is a name from the page's title, and so the page is another animal's."""
    heading = anchor.find_previous(HEADINGS)
    if heading is None or heading.find_parent("header") or not soup.title:
        return False
    words = element_text(heading).removeprefix("Meet ").split()
    is_name = len(words) == 1 and not vocabulary.species(words[0])
    return is_name and words[0] in element_text(soup.title)


def _is_dead_end(soup: "Tag", title: str) -> bool:
    """Whether the page says that it is missing, or asks for a password in place of a story."""
    if any(map(_DEAD_END.search, [title, *map(element_text, soup.find_all("h1"))])):
        return True
    return bool(soup.select_one("input[type=password]")) and not page_text.has_story(soup)
