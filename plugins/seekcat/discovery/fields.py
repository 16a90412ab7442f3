"""Finds where the cards keep the link, the photo and each fact."""

import re
from collections.abc import Iterator
from statistics import fmean
from typing import TYPE_CHECKING

from seekcat.discovery import outline, patterns, weights
from seekcat.domain import vocabulary
from seekcat.domain.wordlists import LABELS
from seekcat.settings.shelters import Selector
from seekcat.sources.elements import HEADINGS, element_text
from seekcat.sources.selectors import read_value

if TYPE_CHECKING:
    from bs4 import Tag

_FACTS = ("species", "sex", "neutered", "breed", "age", "birthday", "description")
_IN_FREE_TEXT = {"sex": [patterns.SEX], "age": [patterns.AGE, patterns.AGE_GROUP], "birthday": [patterns.BORN]}
_AFTER_OPTIONAL_LABEL = r"(?i)^(?:(?:{})\b\s*[:\uff1a]?\s*)?(.*)"
_UP_TO_NEXT_LABEL = r"(?:^|[\s(\uff08])(?:{})\s*[:\uff1a]\s*(.{{1,60}}?)(?=\s+\S+\s*[:\uff1a]|\s+[|•●]|\uff09|$)"
_CAMEL_CASE_WORD = re.compile("(?=[A-Z][a-z])")
_MIN_STORY_LENGTH = 160
_MAX_LABEL_LENGTH = 19


class CardSample:
    """The cards on which selectors are tried."""

    def __init__(self, cards: list["Tag"]) -> None:
        self.cards = cards
        self.parts = outline.common_parts(cards)
        # The empty selector stands for the card itself.
        self.cards_and_parts = {"": cards} | self.parts

    def read(self, selector: Selector, fact: str = "") -> list[str]:
        """Returns what a selector reads on each card."""
        return read_each(self.cards, selector, fact)


def read_each(cards: list["Tag"], selector: Selector, fact: str = "") -> list[str]:
    return [read_value(card, selector, fact) for card in cards]


def make_selector(css: str | None = None, attr: str | None = None, regex: str | None = None) -> Selector:
    """Builds a selector without validating it, since hundreds are tried."""
    compiled = re.compile(regex) if regex else None
    return Selector.model_construct(css=css or None, attr=attr, regex=compiled)


def find_link(sample: CardSample) -> Selector | None:
    """Finds the link that leads to each animal's own page, if most cards have one."""
    ranks = {}
    for css, elements in sample.cards_and_parts.items():
        first = elements[0]
        if not css or first.name == "a":
            # A form to apply may differ on each card too, but the photo and the name lead to the profile.
            is_prominent = bool(first.find(["img", *HEADINGS]) or first.find_parent(HEADINGS))
            ranks[css] = (len(outline.links_in(elements)), is_prominent)
    best = max(ranks, key=lambda css: ranks[css])
    distinct_links, _ = ranks[best]
    if distinct_links <= len(sample.cards) / 2:
        return None
    if best:
        return make_selector(best)
    return make_selector(attr="href")


def find_photo(sample: CardSample) -> Selector | None:
    """Finds the element that shows the most different photos."""
    ranks = {}
    for css, elements in sample.cards_and_parts.items():
        # A `source` may hold a format that mail and chat programs do not show.
        ranks[css] = (len(outline.photos_in(elements)), elements[0].name != "source")
    best = max(ranks, key=lambda css: ranks[css])
    distinct_photos, _ = ranks[best]
    if distinct_photos and best:
        return make_selector(best)
    if distinct_photos:
        return make_selector(regex="(.+)")
    for card in sample.cards:  # Most animals have no photo yet.
        if outline.photos_in(card.find_all("img")):
            return make_selector("img")
    return None


def find_facts(sample: CardSample, link: Selector | None) -> dict[str, Selector]:
    """Finds a selector for each fact that enough of the cards state."""
    selectors = {}
    for fact in _FACTS:
        needed = weights.MIN_SHARE_WITH_SPECIES if fact == "species" else weights.MIN_SHARE_WITH_FACT
        for selector in _possible_selectors(fact, sample, link):
            if fmean(_makes_sense(fact, text) for text in sample.read(selector)) >= needed:
                selectors[fact] = selector
                break
    return selectors


def _makes_sense(fact: str, text: str) -> bool:
    if fact == "species":  # A wrong one would hide every cat.
        return vocabulary.species(text) in vocabulary.KNOWN_SPECIES
    if fact == "sex":
        return bool(vocabulary.sex(text) or re.search(patterns.SEX, text))
    return bool(text)


def _possible_selectors(fact: str, sample: CardSample, link: Selector | None) -> Iterator[Selector]:
    """Yields the places where a fact may be, the likeliest first."""
    yield from _by_class(fact, sample)
    yield from by_label(fact, sample)
    if fact == "species":
        yield make_selector(attr="class", regex=patterns.SPECIES_IN_CLASS)
        yield make_selector(attr="class", regex=patterns.SPECIES_IN_CARD_CLASS)
        if link:
            yield make_selector(link.css, "href", patterns.SPECIES_IN_PATH)
    # In a story, "a home with a male" or "for 3 years" is not about the animal.
    if fmean(len(element_text(card)) for card in sample.cards) < _MIN_STORY_LENGTH:
        for regex in _IN_FREE_TEXT.get(fact, ()):
            yield make_selector(regex=regex)


def _by_class(fact: str, sample: CardSample) -> Iterator[Selector]:
    """Yields the classes and `data-` attributes that are named after a fact."""
    if fact not in patterns.CLASSES:
        return
    fact_name = re.compile(rf"(?i)(?<![a-z])({patterns.CLASSES[fact]})(?![a-z])")
    label = LABELS.get(fact)
    for css, elements in sample.parts.items():
        class_words = _CAMEL_CASE_WORD.sub(" ", css.partition(".")[2])
        if ">" in css or ":" in css or not fact_name.search(class_words):
            continue
        if label and re.match(label, element_text(elements[0]), re.IGNORECASE):
            yield make_selector(css, regex=_AFTER_OPTIONAL_LABEL.format(label))
        else:
            yield make_selector(css)
    for name in sample.cards[0].attrs:
        if name.startswith("data-") and fact_name.search(name):
            yield make_selector(attr=name)


def by_label(fact: str, sample: CardSample) -> Iterator[Selector]:
    """Yields the places where a fact follows its label: in a table of facts, or behind a colon."""
    if fact in LABELS:
        yield from _beside_label(LABELS[fact], sample.cards[0])
        yield from _behind_colon(LABELS[fact], sample)


def _beside_label(labels: str, card: "Tag") -> Iterator[Selector]:
    for cell in card.find_all(["th", "dt", "td"]):
        neighbour = cell.find_next_sibling(["td", "dd"])
        text = element_text(cell)
        label = re.match(rf"(?:{labels})\b", text)
        if neighbour and label and len(text) <= _MAX_LABEL_LENGTH:
            yield make_selector(f"{cell.name}:-soup-contains('{label[0]}') + {neighbour.name}")


def _behind_colon(labels: str, sample: CardSample) -> Iterator[Selector]:
    all_text = " ".join(map(element_text, sample.cards))
    # People will read the settings, so the regex names only the labels that this page uses.
    used = set(re.findall(rf"(?:^|[\s(\uff08])({labels})\s*[:\uff1a]", all_text))
    if not used:
        return
    label = "|".join(map(re.escape, sorted(used)))
    texts = {css: element_text(elements[0]) for css, elements in sample.parts.items()}
    for css in sorted(texts, key=lambda css: (len(texts[css]), ":" in css)):
        if re.match(rf"(?:{label})\s*[:\uff1a]\s*\S", texts[css]):
            yield make_selector(css, regex=_UP_TO_NEXT_LABEL.format(label))
    yield make_selector(regex=_UP_TO_NEXT_LABEL.format(label))
