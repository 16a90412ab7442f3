"""Reads the facts that a user's selectors point at on one card."""

from collections.abc import Callable, Iterable, Mapping

from lxml import etree

from seekcat.settings.shelters import Layout, Selector
from seekcat.sources import badges, card_text, css, elements, photos
from seekcat.sources.cards import extract
from seekcat.sources.elements import Element

_Select = Callable[[str], Iterable[Element]]


def select(element: Element, selector: str) -> Iterable[Element]:
    if isinstance(element, etree._Element):
        return css.of(selector).inside(element)
    return element.css.iselect(selector)


def read_facts(card: Element, layout: Layout, implied: Mapping[str, str], page_species: str) -> dict[str, str]:
    """`implied` has what the card's section says of it."""
    in_card: _Select = css.Index(card).select if isinstance(card, etree._Element) else card.css.iselect
    facts = dict(implied)
    automatic = []
    for fact, selector in layout.by_fact.items():
        if selector.css == card_text.AUTO and fact in card_text.FACTS:
            automatic.append(fact)
        elif fact == "tags":
            facts[fact] = _read_tags(in_card(selector.css) if selector.css else [card], selector)
        elif selector.css:
            facts[fact] = _read_first(in_card(selector.css), selector, fact)
        else:
            facts[fact] = _read_element(card, selector, fact)
    if automatic:
        text = card_text.CardText(card, facts.get("name", ""))
        for fact in automatic:
            facts[fact] = text.read(fact)
        if "species" in automatic and not facts["species"]:
            facts["species"] = implied.get("species") or text.unless_a_cat(page_species)
    if "status" not in facts:
        facts["status"] = badges.status_badge(card)
    return facts


def _read_tags(matches: Iterable[Element], selector: Selector) -> str:
    """Reads every element that matches, and parts them with bars. So are the items of a matching list."""
    tags = []
    for element in matches:
        items = [] if selector.attr else list(elements.descendants(element, "li"))
        for item in items or [element]:
            tags.append(_read_element(item, selector, "tags"))
    return "|".join(tags)


def read_value(card: Element, selector: Selector, fact: str = "") -> str:
    """Returns what a selector reads on a card. Links and the photo read an address by default."""
    if not selector.css:
        return _read_element(card, selector, fact)
    return _read_first(select(card, selector.css), selector, fact)


def _read_first(matches: Iterable[Element], selector: Selector, fact: str) -> str:
    if fact == "photo" and not selector.attr:  # One card may have a badge or an emoji before its photo.
        return extract(next(photos.addresses_in(matches), ""), selector.regex)
    for match in matches:
        return _read_element(match, selector, fact)
    return ""


def _read_element(element: Element, selector: Selector, fact: str) -> str:
    if selector.attr:
        text = elements.attribute(element, selector.attr)
    elif fact in ("link", "apply_link"):
        text = elements.attribute(element, "href")
    elif fact == "photo":
        text = photos.photo_address(element)
    else:
        text = elements.element_text(element)
    return extract(text, selector.regex)
