"""What a page is about, and what each possible card on it shows."""

import math
import re
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

from seekcat.discovery import outline, patterns
from seekcat.discovery.groups import Card
from seekcat.sources import sections
from seekcat.sources.elements import attribute, marks, words

if TYPE_CHECKING:
    from bs4 import Tag

_LONGEST_LABEL = 60
Member = TypeVar("Member")


class Look(NamedTuple):
    """What one card shows."""

    words: str
    tags: frozenset[str]
    size: int
    photos: frozenset[str]
    links: frozenset[str]
    kinds_of_fact: int
    is_sexed: bool
    of_animals: bool
    of_people: bool
    of_other_things: bool
    in_chrome: bool
    heading: str
    grid: str
    """What its parent is called."""
    kin: frozenset[str]
    """What it and its parent are called."""

    @property
    def sites(self) -> frozenset[str]:
        return frozenset(re.findall(r"(?m)^(?:https?:)?//([^/\n]+)", "\n".join(self.links)))

    @property
    def is_former(self) -> bool:
        return sections.heads_the_adopted(self.heading)

    @property
    def is_elsewhere(self) -> bool:
        return not self.is_former and bool(patterns.OTHER_HEADING.search(self.heading))

    @property
    def is_announced(self) -> bool:
        return bool(patterns.ANIMAL.search(self.heading)) and not self.is_elsewhere and not self.is_former

    @property
    def is_apart(self) -> bool:
        return self.in_chrome or self.is_elsewhere or self.is_former or self.of_people


class Survey:
    """What is worked out once for a page."""

    def __init__(self, soup: "Tag", url: str) -> None:
        self.elements = soup.find_all(True)
        text = words(soup)
        self.topic = _topic(soup, text, url)
        self.common_words = frozenset(
            word for word in re.findall(r"(?<![\w@#./-])\w{3,}(?![\w@/-]|\.\w)", text) if word.islower()
        )
        self._headings = outline.headings_above(self.elements)
        # What holds the page's title is no sidebar, whatever it is called.
        self._frame = {id(one) for title in soup.find_all(["h1", "main"], limit=2) for one in title.parents}
        self._seen: dict[tuple[int, range], Look] = {}

    def looks(self, cards: list[Card]) -> list[Look]:
        for card in cards:
            if (key := (id(card.start), card.span)) not in self._seen:
                self._seen[key] = _look_of(card, self._headings[id(card.start)], self._frame)
        return [self._seen[id(card.start), card.span] for card in cards]


def sample(members: list[Member], size: int = 40) -> list[Member]:
    # Not at even steps, since cards may alternate with spacers.
    return members if len(members) <= size else members[: size // 2] + members[-size // 2 :]


def _topic(soup: "Tag", text: str, url: str) -> float:
    """From 0 to 1: how much the page is about animals that wait for a home."""
    path = unquote(urlsplit(url).path)
    titles = " ".join([path.rstrip("/").rpartition("/")[2], *map(words, soup.find_all("h1"))])
    if patterns.NOT_ANIMALS.search(titles) and not patterns.ANIMAL.search(titles):
        return 0
    if patterns.ANIMAL.search(" ".join([path, *map(words, soup.find_all(["title", "h1"]))])):
        return 1
    return min(1, math.sqrt(len(patterns.ANIMAL.findall(text)) / 3))


def _look_of(card: Card, heading: "Tag | None", frame: set[int]) -> Look:
    inside = [card.element, *card.element.find_all(True)]
    said = words(card.element)
    labels = [text for text in card.element.stripped_strings if len(text) < _LONGEST_LABEL]
    links = frozenset(filter(None, map(outline.link, inside)))
    called = " ".join([*map(marks, inside[:6]), *(unquote(re.sub(r"^\w*:?//[^/]*", "", one)) for one in links)])
    around = [card.start, *(parent for parent in card.start.parents if parent.name not in ("body", "html"))]
    stated = [bool(re.search(sign, said)) for sign in (patterns.SEX, patterns.AGE, patterns.BORN, patterns.ANIMAL_FACT)]
    is_dated = any(one.name == "time" for one in inside) or bool(re.search(r"/20\d\d/\d", called))
    return Look(
        said or " ".join(attribute(one, "alt") for one in inside).strip(),
        frozenset(element.name for element in inside),
        len(inside),
        frozenset(filter(None, map(outline.photo, inside))),
        links,
        kinds_of_fact=sum(stated),
        is_sexed=stated[0],
        of_animals=bool(patterns.ANIMAL.search(called)),
        of_people=not stated[0] and any(map(patterns.ROLE.search, labels)),
        of_other_things=not stated[0]
        and bool(is_dated or patterns.NOT_ANIMALS.search(called) or re.search(r"(?i)add to (cart|basket)", said)),
        in_chrome=any(one.name in ("nav", "footer", "aside") for one in around)
        or (not stated[0] and any(patterns.CHROME.search(marks(one)) for one in around[:4] if id(one) not in frame)),
        # One of equal rank is the card before.
        heading="" if heading is None or heading.name == card.start.name else words(heading),
        grid="".join(f"{one.name} {attribute(one, 'class') or id(one)}" for one in around[1:2]),
        kin=frozenset(" ".join(map(marks, around[:2])).split() or [""]),
    )
