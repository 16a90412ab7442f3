"""Finds where the cards keep each fact."""

import re
from collections.abc import Iterator
from statistics import fmean
from typing import TYPE_CHECKING

from seekcat.discovery import outline, patterns
from seekcat.domain import vocabulary
from seekcat.settings.shelters import Selector
from seekcat.sources.elements import HEADINGS, words
from seekcat.sources.selectors import value

if TYPE_CHECKING:
    from bs4 import Tag

Cards = list["Tag"]
Parts = dict[str, Cards]
_AFTER_LABEL = r"(?i)^(?:(?:{})\b\s*[:\uff1a]?\s*)?(.*)"
_LABELLED = r"(?:^|[\s(\uff08])(?:{})\s*[:\uff1a]\s*(.{{1,60}}?)(?=\s+\S+\s*[:\uff1a]|\s+[|•●]|\uff09|$)"


def selector(css: str | None = None, attr: str | None = None, regex: str | None = None) -> Selector:
    """Hundreds are tried, so only the chosen ones are validated."""
    return Selector.model_construct(css=css or None, attr=attr, regex=re.compile(regex) if regex else None)


def link(cards: Cards, parts: Parts) -> Selector | None:
    places = {"": cards} | {css: found for css, found in parts.items() if found[0].name == "a"}
    counts = {css: len(set(filter(None, map(outline.link, found)))) for css, found in places.items()}
    # A form to apply may differ on each card too, but the photo and the name lead to the profile.
    css = max(counts, key=lambda css: (counts[css], _is_prominent(places[css][0])))
    if 2 * counts[css] <= len(cards):
        return None
    return selector(css) if css else selector(attr="href")


def _is_prominent(link: "Tag") -> bool:
    return bool(link.find(["img", *HEADINGS]) or link.find_parent(HEADINGS))


def photo(cards: Cards, parts: Parts) -> Selector | None:
    places = {"": cards} | parts
    counts = {css: len(set(filter(None, map(outline.photo, found)))) for css, found in places.items()}
    # A `source` may hold a format that mail and chat programs do not show.
    css = max(counts, key=lambda css: (counts[css], places[css][0].name != "source"))
    if not counts[css]:  # Most have no photo yet.
        return (
            selector("img") if any(outline.photo(image) for card in cards for image in card.find_all("img")) else None
        )
    return selector(css, regex=None if css else "(.+)")


def facts_of(cards: Cards, parts: Parts, link: Selector | None) -> dict[str, Selector]:
    found: dict[str, Selector] = {}
    for fact in ("species", "sex", "neutered", "breed", "age", "birthday", "description"):
        for place in _places(fact, cards, parts, link):
            if fmean(_makes_sense(fact, value(card, place)) for card in cards) >= (0.8 if fact == "species" else 0.4):
                found[fact] = place
                break
    return found


def _places(fact: str, cards: Cards, parts: Parts, link: Selector | None) -> Iterator[Selector]:
    """The likeliest first."""
    label = patterns.LABELS.get(fact)
    if spelling := patterns.CLASSES.get(fact):
        named = re.compile(rf"(?i)(?<![a-z])({spelling})(?![a-z])")
        for css, elements in parts.items():
            if not re.search("[>:]", css) and named.search(re.sub("(?=[A-Z][a-z])", " ", css.partition(".")[2])):
                is_labelled = label and re.match(label, words(elements[0]), re.IGNORECASE)
                yield selector(css, regex=_AFTER_LABEL.format(label) if is_labelled else None)
        yield from (selector(attr=name) for name in cards[0].attrs if named.search(name) and name.startswith("data-"))
    yield from labelled(fact, cards, parts)
    if fact == "species":
        yield selector(attr="class", regex=r"(?i)(?:species|type|category)[-_](cat|dog|rabbit|katze|hund)(?:s|n|e)?\b")
        yield selector(attr="class", regex=r"(?i)\b(cat|dog|rabbit)[-_]card\b")
        if link:
            yield selector(link.css, "href", r"(?i)/(cat|dog|rabbit|katze|hund|chat|chien)(?:s|n|e)?/")
    # In a story, "a home with a male" or "for 3 years" is not about the animal.
    if fmean(len(words(card)) for card in cards) < 160:
        spellings = {"sex": [patterns.SEX], "age": [patterns.AGE, patterns.AGE_GROUP], "birthday": [patterns.BORN]}
        yield from (selector(regex=spelling) for spelling in spellings.get(fact, ()))


def labelled(fact: str, cards: Cards, parts: Parts) -> Iterator[Selector]:
    """In a table of facts, or behind a word and a colon."""
    if not (label := patterns.LABELS.get(fact)):
        return
    for cell in cards[0].find_all(["th", "dt", "td"]):
        beside = cell.find_next_sibling(["td", "dd"])
        if beside and (found := re.match(rf"(?:{label})\b", words(cell))) and len(words(cell)) < 20:
            yield selector(f"{cell.name}:-soup-contains('{found[0]}') + {beside.name}")
    everything = " ".join(map(words, cards))
    if not (spellings := set(re.findall(rf"(?:^|[\s(\uff08])({label})\s*[:\uff1a]", everything))):
        return
    label = "|".join(map(re.escape, sorted(spellings)))  # People will read the settings.
    for css in sorted(parts, key=lambda css: (len(words(parts[css][0])), ":" in css)):
        if re.match(rf"(?:{label})\s*[:\uff1a]\s*\S", words(parts[css][0])):
            yield selector(css, regex=_LABELLED.format(label))
    yield selector(regex=_LABELLED.format(label))


def _makes_sense(fact: str, wording: str) -> bool:
    if fact == "species":  # A wrong one would hide every cat.
        return vocabulary.species(wording) in vocabulary.KNOWN_SPECIES
    return bool(vocabulary.sex(wording) or re.search(patterns.SEX, wording) if fact == "sex" else wording)
