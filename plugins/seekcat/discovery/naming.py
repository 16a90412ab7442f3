"""Finds where the cards keep the animal's name."""

import re
from collections.abc import Iterator

from seekcat.discovery import outline, patterns
from seekcat.discovery.fields import Cards, Parts, labelled, selector
from seekcat.domain import vocabulary
from seekcat.settings.shelters import Selector
from seekcat.sources.cards import cut
from seekcat.sources.elements import HEADINGS, attribute, words
from seekcat.sources.selectors import value

_HOLDS_MORE = re.compile(r"(?i)\d{4}|:|,.*,|\b(fe)?male\b")
_JAPANESE_SENTENCE = re.compile("。|[一-龥][をにはが].{3}|について|こちら|です|ます")
_NO_NAME = re.compile(r"(?i)available|new\W*|.*\.(jpe?g|png|webp)|いぬ|ねこ|犬|猫")
_BREED = rf"(?:{patterns.LABELS['breed']})\b"
_AFTER_GREETING = rf"(?i)^(?:{patterns.GREETING})?(.+?)[!.]*$"
_DATE = re.compile(r"\d年\d+月|20\d\d[./-]\d|\d[./]20\d\d")


def choose(cards: Cards, parts: Parts, common_words: frozenset[str]) -> tuple[float, Selector | None]:
    """And, from 0 to 1, how much it reads like animals' names."""
    best: tuple[float, float, Selector | None] = (0, 0, None)
    for prominence, found, said in _places(cards, parts):
        place, wordings = _without_greeting(found, said)
        fit = sum(as_name(wording, common_words) for wording in wordings) / len(cards)
        fit *= min(1, 0.3 + len(set(wordings)) / len(wordings)) ** 3
        if place.regex and place.regex.pattern == patterns.OPENING_NAME:  # Any sentence opens with a capital.
            fit *= 0.75
        if fit * prominence > best[0]:
            best = fit * prominence, fit, place
    return best[1:]


def _without_greeting(place: Selector, wordings: list[str]) -> tuple[Selector, list[str]]:
    greeted = sum(bool(re.match(patterns.GREETING, wording, re.IGNORECASE)) for wording in wordings)
    if place.regex or 2 * greeted <= len(wordings):
        return place, wordings
    place = selector(place.css, place.attr, _AFTER_GREETING)
    return place, [cut(wording, place.regex) for wording in wordings]


def _places(cards: Cards, parts: Parts) -> Iterator[tuple[float, Selector, list[str]]]:
    for css, elements in parts.items():
        if elements[0].find(["th", "dt"]) or len(elements[0].find_all("td", limit=2)) > 1:  # A fact with its label.
            continue
        first, wordings = elements[0], list(map(words, elements))
        own = " ".join(outline.classes(first)) if "." in css.rpartition(">")[2] else ""
        prominence = 0.7 if first.name in ("a", "strong", "b", "figcaption") else 0.55
        prominence = 0.9 if first.name in HEADINGS or re.search(r"(?i)title|heading|caption", own) else prominence
        prominence = 1 if re.search(r"(?i)name|nom(bre|e)?\b|naam", own) else prominence
        if first.find([*HEADINGS, "img"]):  # It may hold badges too.
            prominence = min(prominence, 0.85 if first.find(HEADINGS) or first.name in HEADINGS else 0.54)
        # A class outlasts a place.
        yield prominence + 0.01 * bool(own) - 0.02 * (":" in css), selector(css), wordings
        for attr in ("alt", "title") if first.name in ("img", "a") else ():
            yield 0.5, selector(css, attr), [attribute(element, attr) for element in elements]
    whole = [(0.45, selector(regex="(.+)")), (0.6, selector(attr="title")), (0.85, selector(attr="data-name"))]
    whole += [(0.44, selector(regex=patterns.LEADING_NAME)), (0.43, selector(regex=patterns.OPENING_NAME))]
    whole.append((0.65, selector("h2, h3, h4, strong, b")))
    if len({css for css in parts if css in HEADINGS}) < 2:  # People pick a heading by its size.
        whole.append((0.89, selector("h2, h3, h4, h5")))
    for prominence, place in (*whole, *((1, place) for place in labelled("name", cards, parts))):
        yield prominence, place, [value(card, place) for card in cards]


def as_name(wording: str, common_words: frozenset[str]) -> float:
    """From 0 to 1. `common_words` are those that the page writes in lower case."""
    if not re.search(r"[^\W\d]", wording) or len(wording) > 120 or wording.startswith("@"):
        return 0
    # A name may have a note behind it, as in "Tom (in foster)".
    name = re.split(r" [-\u2013\u2014|] |[(,*\uff08]", wording.lstrip("(*"))[0].strip() or wording
    if patterns.SECTION.search(name) or name.endswith("?") or re.fullmatch(patterns.LABELS["name"], name):
        return 0.1
    if " " not in name and (vocabulary.adopted(name) or vocabulary.reserved(name) or _NO_NAME.fullmatch(name)):
        return 0.1
    if any(
        re.match(sign, name) for sign in (patterns.SEX, patterns.AGE, patterns.ANIMAL_FACT, _BREED)
    ) or wording.endswith(":"):
        return 0.2
    if _DATE.search(name) or len(wording) > 80 or _JAPANESE_SENTENCE.search(wording):
        return 0.4
    parts = name.split()
    if re.fullmatch(patterns.AGE_GROUP, name) or all(part.lower() in common_words for part in parts):
        return 0.5
    is_phrase = any(len(word) > 3 and word.islower() for word in parts[1:])
    brevity = 1 if len(parts) <= 3 else 0.7 if len(parts) <= 5 else 0.3
    return brevity * (0.7 if is_phrase or _HOLDS_MORE.search(wording) else 1)


def first_word(name: str) -> str:
    return next((word for word in re.findall(r"\w+", name.casefold()) if word not in ("meet", "about", "adopt")), "")
