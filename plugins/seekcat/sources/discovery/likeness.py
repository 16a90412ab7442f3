"""Judges how much a set of elements looks like animal cards."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, median_low
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

from seekcat.sources import sections
from seekcat.sources.discovery import outline, signs
from seekcat.sources.discovery.groups import Card
from seekcat.sources.elements import HEADINGS, attribute, words

if TYPE_CHECKING:
    from bs4 import Tag

_STORY = 60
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
        return not self.is_former and bool(signs.OTHER_HEADING.search(self.heading))

    @property
    def is_announced(self) -> bool:
        return bool(signs.ANIMAL.search(self.heading)) and not self.is_elsewhere and not self.is_former

    @property
    def is_apart(self) -> bool:
        return self.in_chrome or self.is_elsewhere or self.is_former or self.of_people


class Survey:
    """What is worked out once for a page."""

    def __init__(self, soup: "Tag", url: str) -> None:
        self.elements = soup.find_all(True)
        self.topic = _topic(soup, url)
        self.common_words = frozenset(
            word for word in re.findall(r"(?<![\w@#./-])\w{3,}(?![\w@/-]|\.\w)", words(soup)) if word.islower()
        )
        self._headings = outline.headings_above(self.elements)
        self._seen: dict[tuple[int, range], Look] = {}

    def looks(self, cards: list[Card]) -> list[Look]:
        for card in cards:
            if (key := (id(card.start), card.span)) not in self._seen:
                self._seen[key] = _look_of(card, self._headings[id(card.start)])
        return [self._seen[id(card.start), card.span] for card in cards]


def sample(members: list[Member], size: int = 40) -> list[Member]:
    # Not at even steps, since cards may alternate with spacers.
    return members if len(members) <= size else members[: size // 2] + members[-size // 2 :]


def _topic(soup: "Tag", url: str) -> float:
    """From 0 to 1: how much the page is about animals that wait for a home."""
    path = unquote(urlsplit(url).path)
    titles = " ".join([path.rstrip("/").rpartition("/")[2], *map(words, soup.find_all("h1"))])
    if signs.NOT_ANIMALS.search(titles) and not signs.ANIMAL.search(titles):
        return 0
    if signs.ANIMAL.search(" ".join([path, *map(words, soup.find_all(["title", "h1"]))])):
        return 1
    return min(1, math.sqrt(len(signs.ANIMAL.findall(words(soup))) / 3))


def _look_of(card: Card, heading: "Tag | None") -> Look:
    inside = [card.element, *card.element.find_all(True)]
    said = words(card.element)
    labels = [text for text in card.element.stripped_strings if len(text) < _STORY]
    links = frozenset(filter(None, map(outline.link, inside)))
    marks = " ".join([*map(outline.marks, inside[:6]), *(unquote(re.sub(r"^\w*:?//[^/]*", "", one)) for one in links)])
    around = [card.start, *(parent for parent in card.start.parents if parent.name not in ("body", "html"))]
    stated = [bool(re.search(sign, said)) for sign in (signs.SEX, signs.AGE, signs.BORN, signs.ANIMAL_FACT)]
    is_dated = any(one.name == "time" for one in inside) or bool(re.search(r"/20\d\d/\d", marks))
    return Look(
        said or " ".join(attribute(one, "alt") for one in inside).strip(),
        frozenset(element.name for element in inside),
        len(inside),
        frozenset(filter(None, map(outline.photo, inside))),
        links,
        kinds_of_fact=sum(stated),
        is_sexed=stated[0],
        of_animals=bool(signs.ANIMAL.search(marks)),
        of_people=not stated[0] and any(map(signs.ROLE.search, labels)),
        of_other_things=not stated[0]
        and bool(is_dated or signs.NOT_ANIMALS.search(marks) or re.search(r"(?i)add to (cart|basket)", said)),
        in_chrome=any(one.name in ("nav", "footer", "aside") for one in around)
        or any(signs.CHROME.search(outline.marks(one)) for one in around[:4]),
        # One of equal rank is the card before.
        heading="" if heading is None or heading.name == card.start.name else words(heading),
        grid="".join(f"{one.name} {attribute(one, 'class') or id(one)}" for one in around[1:2]),
        kin=frozenset(" ".join(map(outline.marks, around[:2])).split() or [""]),
    )


def _share_with_own(sets: Sequence[frozenset[str]]) -> float:
    seen = Counter(item for own in sets for item in own)
    # A carousel may show a card twice.
    most = 2 if len(sets) > 5 else 1
    return _share(any(seen[item] <= most for item in own) for own in sets)


def _share(truths: Iterable[bool]) -> float:
    return fmean(truths)


def likeness(looks: list[Look], page_topic: float) -> float:
    """From 0 to 1."""
    if len(looks) == 1:  # With nothing repeated, it has to be plain.
        [only] = looks
        is_linked = only.is_announced and only.of_animals and only.words and len(only.links) == 1
        return 0.5 * bool(
            page_topic and (only.kinds_of_fact > 1 or is_linked) and len(only.photos) == 1 and not only.is_apart
        )
    waiting = [look for look in looks if not look.is_former]
    return (shape := _shape(looks)) and shape * _subject(waiting or looks, page_topic)


def _shape(looks: list[Look]) -> float:
    """How much they are cards: built alike, each with its own words, photo and link."""
    photos, links = _share_with_own([look.photos for look in looks]), _share_with_own([look.links for look in looks])
    # A card that tells the whole story needs no page of its own.
    told = _share(len(look.words) > _STORY and not look.tags.isdisjoint(HEADINGS) for look in looks)
    described = _share(look.kinds_of_fact > 1 for look in looks)
    described = max(described, told * _share(look.of_animals and look.kinds_of_fact > 0 for look in looks))
    if not photos and described < 0.5:
        return 0
    distinct = len({look.words for look in looks if look.words}) / len(looks)
    seen = Counter(tag for look in looks for tag in look.tags)
    usual = {tag for tag, times in seen.items() if 2 * times > len(looks)}
    alike = fmean(len(look.tags & usual) / len(look.tags | usual) for look in looks)
    size = median_low(look.size for look in looks)
    alike *= fmean(min(1, 1.5 * min(look.size, size) / max(look.size, size)) for look in looks)
    # A path with no class in it may run through several unrelated grids.
    akin = max(Counter(name for look in looks for name in look.kin).values()) / len(looks)
    crowded = _share(len(look.photos) > 1 and len(look.links) > 2 for look in looks)
    return (
        (0.2 + 0.45 * max(math.sqrt(photos), 0.3 * described) + 0.35 * max(links, 0.6 * described, 0.6 * told))
        * min(1, distinct + 0.2)
        * min(1, alike + 0.2)
        * min(1, akin + 0.1)
        * (1 - 0.2 * crowded)
    )


def _subject(looks: list[Look], page_topic: float) -> float:
    """How much they are about animals that wait for a home."""
    sexed, has_facts = _share(look.is_sexed for look in looks), _share(look.kinds_of_fact > 0 for look in looks)
    announced = _share(look.is_announced for look in looks) * page_topic
    of_animals = _share(look.of_animals for look in looks)
    subject = min(1, 0.4 * page_topic + 0.25 * announced + 0.3 * of_animals + 0.4 * has_facts + 0.3 * sexed)
    # Small shelters keep their animals in a blog or a shop.
    other_things = _share(look.of_other_things for look in looks) * (1 - max(has_facts, announced) / 2)
    people = min(1, 2 * _share(look.of_people for look in looks))
    # Sponsors each have a site of their own.
    sites = [look.sites for look in looks]
    apart = max(
        _share(look.in_chrome for look in looks),
        _share(look.is_elsewhere for look in looks) * (1 - sexed / 2),
        _share(look.is_former for look in looks),
        _share_with_own(sites) * (1 - has_facts),
    )
    return subject * (1 - 0.7 * apart) * (1 - 0.6 * max(other_things, people))
