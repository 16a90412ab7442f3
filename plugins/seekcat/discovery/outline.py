"""Names elements with CSS selectors that will still fit when the animals change."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import TYPE_CHECKING

from seekcat.sources.elements import HEADINGS, attribute, photo_of

if TYPE_CHECKING:
    from bs4 import Tag

_NAME = re.compile(r"(?a)[A-Za-z_][\w-]{0,60}")
# Classes that tell of one animal, its place in the list, or a state.
_PASSING = re.compile(
    r"(?i)\d{3}|(?<![a-z])(odd|even|first|last|active|current|selected|loaded|lazy\w*|hidden|visible|new|featured"
    r"|(fe)?male|reserved|adopted|available|pending|kitten|adult|senior|young)(?![a-z])|^(has|is|tag|status)-"
)
_DECORATION = re.compile(
    r"(?i)(?<![a-z])(icons?|logo|spacer|blank|pixel|arrow|button|badge|ribbon|heart)(?![a-z])|\.svg"
)
# A post may be about one animal. An account is its carer's, who may have several.
_NO_PROFILE = re.compile(
    r"(?i)^(#|mailto|tel|javascript)|\.(jpe?g|png|gif|webp)$"
    r"|(facebook|instagram|tiktok|twitter|pinterest)\.(?![^?]*/(p|photos?|posts|reel|video)\b)"
)
_OWN_PART = re.compile(r"(?i)name|title|body|info|content|text")
_MOST_CLASSES = 8
_LONGEST_PATH = 5
_LAST_PLACE = 4


def classes(element: "Tag") -> list[str]:
    return [name for name in attribute(element, "class").split() if _is_lasting(name)][:_MOST_CLASSES]


def _is_lasting(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _PASSING.search(name)


def names(element: "Tag") -> list[str]:
    return [f"{element.name}.{name}" for name in classes(element)]


def selectors(element: "Tag") -> Iterator[str]:
    """By its own class, by what it holds, and by the path from each of the nearest ancestors that have a name."""
    yield from names(element)
    # Columns of several widths hold the same things.
    for child in islice(element.find_all(True, recursive=False), _LAST_PLACE):
        for held in [child.name] if child.name in HEADINGS else filter(_OWN_PART.search, names(child)[:2]):
            yield f"{element.name}:has(> {held})"
    paths, named = [*names(element)[:2], element.name], 0
    # People pick a heading by its size.
    paths += [f":is({higher}, {lower})" for higher, lower in pairwise(HEADINGS[1:5]) if element.name in (higher, lower)]
    for parent, _ in zip(element.parents, range(_LONGEST_PATH), strict=False):
        own_id = attribute(parent, "id")
        anchors = [f"#{own_id}"] if _is_lasting(own_id) else []
        anchors += names(parent)[:3] if parent.name != "body" else ["body"]
        yield from (f"{anchor} > {path}" for anchor in anchors for path in paths)
        if (named := named + bool(anchors)) == 2 or not _NAME.fullmatch(parent.name):
            return
        paths = [f"{parent.name} > {path}" for path in paths]
    if named == 0:
        yield from paths


def inside(card: "Tag") -> dict[str, "Tag"]:
    """What each short selector finds first in a card."""
    found: dict[str, Tag] = {}
    places: Counter[tuple[int, str]] = Counter()
    for element in card.find_all(True):
        parent = element.parent or card
        places[id(parent), element.name] += 1
        if _NAME.fullmatch(element.name):
            above = [] if parent is card or not _NAME.fullmatch(parent.name) else [*names(parent)[:1], parent.name]
            own = [*names(element), element.name, *(f"{one} > {element.name}" for one in above)]
            if element.find_next_sibling(element.name) is None:
                own.append(f"{element.name}:last-of-type")
            if 1 < (place := places[id(parent), element.name]) <= _LAST_PLACE:
                own += [f"{name}:nth-of-type({place})" for name in (*names(element)[:1], element.name)]
            for css in own:
                found.setdefault(css, element)
    return found


def parts(cards: list["Tag"]) -> dict[str, list["Tag"]]:
    """The same, for the selectors that fit most cards."""
    found: dict[str, list[Tag]] = defaultdict(list)
    for card in cards:
        for css, element in inside(card).items():
            found[css].append(element)
    return {css: elements for css, elements in found.items() if 2 * len(elements) >= len(cards)}


def headings_above(elements: list["Tag"]) -> dict[int, "Tag | None"]:
    """The heading that each element stands under, by the element's `id`. They must come in the page's order."""
    titles: dict[int, Tag] = {}
    for heading in (element for element in elements if element.name in HEADINGS):
        # Page builders wrap a heading in several layers.
        wrappers = takewhile(lambda one: len(one.contents) < 8 and not one.find(["a", "img"]), heading.parents)
        titles |= dict.fromkeys(map(id, (heading, *islice(wrappers, _LONGEST_PATH))), heading)
    above: dict[int, Tag | None] = {}
    latest: dict[int, Tag | None] = {}
    for element in elements:
        parent = id(element.parent)
        above[id(element)] = latest.get(parent) or above.get(parent)
        latest[parent] = titles.get(id(element)) or above[id(element)]
    return above


def photo(element: "Tag") -> str:
    link = "" if element.name in ("iframe", "script", "input", "embed", "video") else photo_of(element)
    return "" if _DECORATION.search(link.rpartition("/")[2]) else link


def link(element: "Tag") -> str:
    address = attribute(element, "href") if element.name == "a" else ""
    return "" if _NO_PROFILE.search(address) else address
