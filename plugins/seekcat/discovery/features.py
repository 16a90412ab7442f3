"""Measures what a page is about, and what each possible card on it shows."""

import math
import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

from seekcat.discovery import outline, patterns, weights
from seekcat.discovery.groups import PossibleCard
from seekcat.sources import breeds, sections, wordings
from seekcat.sources.elements import HEADINGS, NAVIGATION, attribute, class_and_id, element_text

if TYPE_CHECKING:
    from bs4 import Tag

_MAX_JOB_TITLE_LENGTH = 59
_OUTERMOST_ELEMENTS = 6
_MAX_NAME_WORDS = 2
_NEAREST_ANCESTORS = 4
_MAX_NOTICE_LENGTH = 80
_OTHER_FACT = re.compile(f"{patterns.ANIMAL_FACT.pattern}|{breeds.NAMED}")
_LANDMARKS = ("nav", "footer", "aside")
_HOLDERS = ("div", "ul", "section", "tbody")
_LOADING = re.compile(r"(?i)loading|fetching|cargando|carregando|chargement|lädt|geladen|読み込み")
_WORD_IN_PROSE = re.compile(r"(?<![\w@#./-])\w{3,}(?![\w@/-]|\.\w)")
_ORIGIN = re.compile(r"^\w*:?//[^/]*")
_HOST = re.compile(r"(?:https?:)?//([^/]+)")
_DATED_PATH = re.compile(r"/20\d\d/\d")
_TEMPLATE = re.compile(r"{{ ?[\w$].{0,60}}}")
_SHOP_BUTTON = re.compile(r"(?i)add to (cart|basket)")
T = TypeVar("T")


class CardFeatures(NamedTuple):
    """What one possible card shows, and where it stands."""

    text: str
    tags: frozenset[str]
    element_count: int
    photos: frozenset[str]
    links: frozenset[str]
    fact_count: int
    """How many it states of: a sex, an age, a birthday, any other fact about an animal."""
    states_sex: bool
    states_age: bool
    has_animal_markup: bool
    """Its classes or its links name an animal."""
    is_marked_adopted: bool
    is_person: bool
    is_post_or_product: bool
    in_navigation: bool
    """It stands in a menu, a sidebar or a footer, or is a form."""
    heading: str
    """The one above it."""
    title: str
    """Its own first heading."""
    grid: str
    """Equal for cards whose parents are alike."""
    classes: frozenset[str]
    """The classes and ids of the card and its parent."""

    @property
    def has_facts(self) -> bool:
        return self.fact_count > 0

    @property
    def has_several_facts(self) -> bool:
        return self.fact_count > 1

    @property
    def repeats_title(self) -> bool:
        """Whether its story or its button names its title again, as in "Meet Tom"."""
        return 0 < len(self.title.split()) <= _MAX_NAME_WORDS and self.text.count(self.title) > 1

    @property
    def hosts(self) -> frozenset[str]:
        """The hosts that its links name."""
        return frozenset(found[1] for found in map(_HOST.match, self.links) if found)

    @property
    def under_adopted_heading(self) -> bool:
        return sections.is_adopted_heading(self.heading)

    @property
    def under_other_heading(self) -> bool:
        return not self.under_adopted_heading and patterns.is_other_heading(self.heading)

    @property
    def under_animal_heading(self) -> bool:
        if not patterns.ANIMAL.search(self.heading):
            return False
        return not self.under_other_heading and not self.under_adopted_heading

    @property
    def is_outside_list(self) -> bool:
        if patterns.is_not_waiting_heading(self.title):  # It is a whole section.
            return True
        return self.in_navigation or self.under_other_heading or self.under_adopted_heading or self.is_person


class PageFeatures:
    """What is measured once for a page."""

    def __init__(self, soup: "Tag", url: str) -> None:
        text = element_text(soup)
        self.elements = soup.find_all(True)
        self.topic = _topic(soup, text, url)
        self.common_words = frozenset(filter(str.islower, _WORD_IN_PROSE.findall(text)))
        self._headings = outline.headings_above(self.elements)
        has_waiting_title = any(map(patterns.is_waiting_title, sections.page_titles(soup, url)))
        # A title may name the rescue, so only in an address does any word for animals count.
        self.announces_animals = has_waiting_title or bool(patterns.ANIMAL.search(unquote(urlsplit(url).path)))
        self._title = soup.find("h1")
        self._main_holders: set[int] = set()
        for element in soup.find_all(["h1", "main"], limit=2):
            self._main_holders.update(map(id, element.parents))
        self._sizes: dict[int, int] = {}
        self._measured: dict[tuple[int, range], CardFeatures] = {}

    @cached_property
    def has_empty_list(self) -> bool:
        """Whether the page has a frame or a waiting element, into which its animals would be drawn."""
        for element in self.elements:
            if element.name == "iframe" and patterns.ANIMAL.search(" ".join(map(str, element.attrs.values()))):
                return True
            if element.name in _HOLDERS and patterns.LIST_HOLDER.search(class_and_id(element)):
                text = element_text(element)
                if not element.find(["img", "a"]) and (not text or _LOADING.search(text[:_MAX_NOTICE_LENGTH])):
                    return True
        return False

    def of_cards(self, cards: list[PossibleCard]) -> list[CardFeatures]:
        """Returns each card's features. A card is measured once, however many groups it is in."""
        features = []
        for card in cards:
            key = (id(card.start), card.extent)
            if key not in self._measured:
                self._measured[key] = self._measure(card)
            features.append(self._measured[key])
        return features

    def _measure(self, card: PossibleCard) -> CardFeatures:
        elements = [card.element, *card.element.find_all(True)]
        lineage = _lineage(card.start)
        text = _own_text(elements)
        links = outline.links_in(elements)
        markup_words = _markup_words(elements, links)
        states_sex = bool(re.search(patterns.SEX, text))
        return CardFeatures(
            text=text or _alt_text(elements),
            tags=frozenset(element.name for element in elements),
            element_count=len(elements),
            photos=outline.photos_in(elements),
            links=links,
            fact_count=count_facts(text),
            states_sex=states_sex,
            states_age=bool(wordings.AGE.search(text)),
            has_animal_markup=bool(patterns.ANIMAL.search(markup_words)),
            is_marked_adopted=sections.is_marked_adopted(card.element),
            is_person=not states_sex and _has_job_title(card.element),
            is_post_or_product=not states_sex and _is_post_or_product(card.element, text, markup_words),
            in_navigation=self._is_in_navigation(lineage, states_sex) or _is_form(elements),
            heading=self._heading_of(card),
            title=next((sections.heading_text(element) for element in elements if element.name in HEADINGS), ""),
            grid=_grid_name(lineage),
            classes=frozenset(" ".join(map(class_and_id, lineage[:2])).split() or [""]),
        )

    def _is_in_navigation(self, lineage: list["Tag"], states_sex: bool) -> bool:
        for element in lineage:
            # One whose end tag was forgotten holds the rest of the page.
            if element.name in _LANDMARKS and not self._holds_the_page(element, states_sex):
                return True
        if states_sex:
            return False
        for element in lineage[:_NEAREST_ANCESTORS]:
            # What holds the page's title is no sidebar, whatever it is called.
            if id(element) not in self._main_holders and NAVIGATION.search(class_and_id(element)):
                return True
        return False

    def _holds_the_page(self, element: "Tag", states_sex: bool) -> bool:
        if id(element) not in self._sizes:
            self._sizes[id(element)] = len(element.find_all(True))
        is_most = self._sizes[id(element)] > len(self.elements) / 2
        return is_most and (states_sex or id(element) in self._main_holders)

    def heading_above(self, element: "Tag") -> str:
        heading = self._headings.get(id(element))
        return sections.heading_text(heading) if heading else ""

    def _heading_of(self, card: PossibleCard) -> str:
        heading = self._headings[id(card.start)]
        # A heading of the card's own rank starts the card before.
        if heading is None or heading.name == card.start.name or _is_in_card_before(heading, card):
            return ""
        text = sections.heading_text(heading)
        # The page's title is judged with the page, since it may be a rescue's name, such as "Happy Tails".
        if heading is self._title and patterns.is_not_waiting_heading(text):
            return ""
        return text


def sample(items: list[T], size: int = 40) -> list[T]:
    """Returns the first and the last items. Even steps would not do, since cards may alternate with spacers."""
    if len(items) <= size:
        return items
    return items[: size // 2] + items[-size // 2 :]


def _is_in_card_before(heading: "Tag", card: PossibleCard) -> bool:
    if not card.element.find(heading.name):
        return False
    for ancestor in heading.parents:
        if ancestor.parent is card.start.parent:
            return ancestor.name == card.start.name and ancestor.get("class") == card.start.get("class")
    return False


def _own_text(elements: list["Tag"]) -> str:
    """Returns a card's text without a filter's choices, which offer every sex and age."""
    text = element_text(elements[0])
    if _TEMPLATE.search(text):  # A script has yet to fill it in.
        return ""
    for element in elements:
        if element.name == "select" or (element.name == "form" and not element.find("img")):
            text = text.replace(element_text(element), "", 1)
    return text


def _is_form(elements: list["Tag"]) -> bool:
    names = {element.name for element in elements}
    return "img" not in names and not names.isdisjoint(["select", "textarea", "option"])


def _topic(soup: "Tag", text: str, url: str) -> float:
    """Scores, from 0 to 1, how much a page is about animals that wait for a home."""
    path = unquote(urlsplit(url).path)
    page_name = path.rstrip("/").rpartition("/")[2]
    own_titles = " ".join([page_name, *map(element_text, soup.find_all("h1"))])
    if patterns.NOT_ANIMALS.search(own_titles) and not patterns.ANIMAL.search(own_titles):
        return 0
    all_titles = " ".join([path, *map(element_text, soup.find_all(["title", "h1"]))])
    if patterns.ANIMAL.search(all_titles):
        return 1
    return min(1, math.sqrt(len(patterns.ANIMAL.findall(text)) / weights.ANIMAL_WORDS_FOR_FULL_TOPIC))


def _lineage(element: "Tag") -> list["Tag"]:
    """Returns an element and its ancestors, without the two whose classes describe the whole page."""
    return [element, *(parent for parent in element.parents if parent.name not in ("body", "html"))]


def _markup_words(elements: list["Tag"], links: frozenset[str]) -> str:
    """Joins what the site's code calls a card: its outer classes, and the paths of its links."""
    words = list(map(class_and_id, elements[:_OUTERMOST_ELEMENTS]))
    for link in links:
        words.append(unquote(_ORIGIN.sub("", link)))
    return " ".join(words)


def _alt_text(elements: list["Tag"]) -> str:
    return " ".join(attribute(element, "alt") for element in elements).strip()


def count_facts(text: str) -> int:
    kinds = (patterns.SEX, wordings.AGE.pattern, wordings.BORN.pattern, _OTHER_FACT)
    return len([kind for kind in kinds if re.search(kind, text)])


def _has_job_title(card: "Tag") -> bool:
    return any(len(text) <= _MAX_JOB_TITLE_LENGTH and patterns.JOB_TITLE.search(text) for text in card.stripped_strings)


def _is_post_or_product(card: "Tag", text: str, markup_words: str) -> bool:
    if card.name == "time" or card.find("time") or _DATED_PATH.search(markup_words):
        return True
    return bool(patterns.NOT_ANIMALS.search(markup_words) or _SHOP_BUTTON.search(text))


def _grid_name(lineage: list["Tag"]) -> str:
    if len(lineage) < 2:
        return ""
    parent = lineage[1]
    return f"{parent.name} {attribute(parent, 'class') or id(parent)}"
