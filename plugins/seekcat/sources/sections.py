"""Reads what a page's sections say of their cards. In doubt they say nothing: a missed cat is the greater harm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote, urlsplit

from seekcat.domain import lazy_re, vocabulary, wordlists
from seekcat.domain.wordlists import ANY_ANIMAL, any_of
from seekcat.sources import badges, elements
from seekcat.sources.elements import HEADINGS, Element, ancestors, class_and_id, descendants, element_text, name_of

_YEAR_HEADING = lazy_re.compile(r"(\w+ )?20\d\d")
_ADOPTED = any_of(
    wordlists.ADOPTED, wordlists.ADOPTED_PLURAL, wordlists.ADOPTED_TITLES, wordlists.ADOPTED_WHOLE_HEADINGS
)
_ADOPTED_UNSPACED = any_of(wordlists.ADOPTED_UNSPACED, wordlists.ADOPTED_WHOLE_HEADINGS_UNSPACED)
_ADOPTED_PHRASE = (
    rf"(({wordlists.ADOPTED_QUALIFIERS}) )*({_ADOPTED})( (and |& )?({ANY_ANIMAL.plural}|friends)){{0,2}}"
    rf"|\w{{0,6}}({_ADOPTED_UNSPACED})([の的]?({ANY_ANIMAL.unspaced}|子|咪){{1,2}}(たち)?)?"
)
_ADOPTED_HEADING = lazy_re.compile(rf"(?i)\W*(20\d\d )?({_ADOPTED_PHRASE})( (in |en )?20\d\d)?[\W\d]*")
_NOT_OFFERED_HEADING = lazy_re.compile(
    rf"(?i)\W*(({ANY_ANIMAL.plural}) )?((currently|temporarily) )?({wordlists.NOT_OFFERED})\W*"
    rf"|\W*\w{{0,6}}({wordlists.NOT_OFFERED_UNSPACED})(の({ANY_ANIMAL.unspaced}|子)(たち)?)?\W*"
)
_ADOPTED_CLASS_WORD = any_of(wordlists.ADOPTED, wordlists.ADOPTED_TITLES, "adoptes").replace(" ", "[-_]?")
_ADOPTED_CLASS = lazy_re.compile(
    rf"(?i)(?<!\S)((section|tab|recently)[-_])?({_ADOPTED_CLASS_WORD})"
    rf"([-_]?({ANY_ANIMAL.plural}|grid|list|section|gallery))?(?!\S)"
)
# In the plural, since a cat may be called Bunny.
_SPECIES_HEADING = lazy_re.compile(
    r"(?i)\W*(?:(?:our|available|adoptable|adult|meet|the|unsere|nos|les|nuestros) )*"
    rf"({ANY_ANIMAL.plural}|{ANY_ANIMAL.unspaced})(?: (?:and |& )?(?:kittens|puppies))?"
    r"(?: (?:available|for adoption|looking for (?:a )?homes?|available for adoption"
    r"|zur vermittlung|à l.adoption|à adopter|en adopción))?\W*"
)
_SPECIES_TITLE = lazy_re.compile(rf"{_SPECIES_HEADING.pattern}|adopt an? ({ANY_ANIMAL.singular})\W*")
_ANY_SPECIES = lazy_re.compile(rf"(?i)\b(?:{ANY_ANIMAL.plural}|{ANY_ANIMAL.singular})\b|{ANY_ANIMAL.unspaced}")
_BETWEEN_TITLES = lazy_re.compile(r" [-\u2013\u2014·•»:]+ |[|\uff5c]")


@dataclass
class _PageSection:
    """A heading, and the cards under it."""

    heading: Element
    is_vague: bool
    """Other things stand between the heading and its first card, or it may be one of a row of tabs."""
    container: "Element | None" = None
    """The element that holds the heading and its first card. The section ends with it."""
    card_indexes: list[int] = field(default_factory=list)

    def add(self, index: int, card_start: Element) -> None:
        """Takes in a card that comes after the heading, unless it is outside the container."""
        round_card = set(map(id, ancestors(card_start)))
        if self.container is None:
            self.container = next(parent for parent in ancestors(self.heading) if id(parent) in round_card)
        if id(self.container) in round_card:
            self.card_indexes.append(index)


def is_adopted_heading(text: str) -> bool:
    """Whether a heading says, and says no more than, that the animals under it have found homes."""
    return bool(_ADOPTED_HEADING.fullmatch(text)) and not vocabulary.is_negated(text)


def heading_text(heading: Element) -> str:
    """Returns a heading's text, or that of a small label just above it which says "Success stories" or the like."""
    label = elements.element_before(heading)
    if label is not None and name_of(label) in ("p", "span") and elements.element_before(label) is None:
        text = element_text(label)
        if is_adopted_heading(text) and not list(descendants(label, "a")):
            return text
    return element_text(heading)


def implied_facts(root: Element, cards: Sequence[Sequence[Element]]) -> list[dict[str, str]]:
    """Returns the `status` from "Happy tails" and the `species` from "Our dogs", for cards given as their parts."""
    facts = _status_from_containers(cards)
    if not any(map(_may_imply_a_fact, descendants(root, *HEADINGS))):
        return facts
    everything = [root, *descendants(root)]  # lxml's elements keep their ids only while they are held.
    sections = [section for section in _find_sections(everything, cards) if section.card_indexes]
    has_cats = any(_species_named(section.heading) == "cat" for section in sections)
    for section in sections:
        species = _species_named(section.heading)
        text = heading_text(section.heading)
        # Many rescues have this name.
        is_site_name = "happy" in text.lower() and section.heading is next(descendants(root, "h1"), None)
        if is_adopted_heading(text) and not is_site_name:
            implied = {"status": "Adopted"}
        elif _NOT_OFFERED_HEADING.fullmatch(text):
            implied = {"status": "Not for adoption"}
        elif species and (has_cats or not section.is_vague):
            implied = {"species": species}
        else:
            continue
        for index in section.card_indexes:
            facts[index].update(implied)
    return facts


def page_titles(root: Element, url: str) -> list[str]:
    """Returns what a page calls itself: the end of its address, the start of its title, and its main headings."""
    titles = [address_title(url), *title_parts(root)[:1], *map(element_text, islice(descendants(root, "h1"), 3))]
    return list(filter(None, titles))


def address_title(url: str) -> str:
    """Returns "our cats" for /adopt/our-cats.html."""
    path = re.sub(r"(/index)?\.\w{3,4}$", "", unquote(urlsplit(url).path)).rstrip("/")
    return re.sub(r"[-_+]", " ", path.rpartition("/")[2])


def title_parts(root: Element) -> list[str]:
    """Cuts a page's title into the names of the page and of the site."""
    title = next(descendants(root, "title"), None)
    return [] if title is None else [part.strip() for part in _BETWEEN_TITLES.split(element_text(title))]


def is_species_title(title: str) -> bool:
    return bool(_SPECIES_TITLE.fullmatch(title))


def is_marked_adopted(card: Element) -> bool:
    """Whether a badge, or the class of an element round it, says that a card's animal has gone."""
    return any(map(_is_adopted_container, ancestors(card))) or vocabulary.adopted(badges.status_badge(card))


def page_species(root: Element, url: str) -> str:
    """Returns the species of a page called "Adoptable dogs" or /cats/, unless a title names another one too."""
    titles = page_titles(root, url)
    named = set()
    for title in titles:
        found = _SPECIES_TITLE.fullmatch(title)
        if found:
            named.add(vocabulary.species_of_tag(found[1] or found[2]))
    species = vocabulary.species_of_tag(" ".join(_ANY_SPECIES.findall(" ".join(titles))))
    return species if species and named == {species} else ""


def _status_from_containers(cards: Sequence[Sequence[Element]]) -> list[dict[str, str]]:
    known: dict[int, tuple[Element, bool]] = {}
    return [{"status": "Adopted"} if _is_in_adopted(card[0], known) else {} for card in cards]


def _is_in_adopted(element: Element, known: dict[int, tuple[Element, bool]]) -> bool:
    """`known` has the containers that were asked, by their ids, which lxml's keep only while they are held."""
    parent = elements.parent_of(element)
    if parent is None:
        return False
    if id(parent) not in known:
        known[id(parent)] = parent, _is_adopted_container(parent) or _is_in_adopted(parent, known)
    return known[id(parent)][1]


def _is_adopted_container(element: Element) -> bool:
    if not elements.attribute_names(element) or name_of(element) in ("body", "html"):
        return False
    return _is_adopted_class(class_and_id(element))


@lru_cache(maxsize=1_024)
def _is_adopted_class(marks: str) -> bool:
    return bool(_ADOPTED_CLASS.search(marks))


def _may_imply_a_fact(heading: Element) -> bool:
    text = heading_text(heading)
    return bool(is_adopted_heading(text) or _NOT_OFFERED_HEADING.fullmatch(text) or _species_named(heading))


def _species_named(heading: Element) -> str | None:
    if name_of(heading) == "h1":
        return None
    found = _SPECIES_HEADING.fullmatch(element_text(heading))
    return vocabulary.species_of_tag(found[0]) if found else None


def _find_sections(everything: list[Element], cards: Sequence[Sequence[Element]]) -> list[_PageSection]:
    """Walks through the page, and gives each card to the heading above it. Any heading but a year's ends a section."""
    index_by_start = {id(card[0]): index for index, card in enumerate(cards)}
    in_cards: set[int] = set()
    round_cards: set[int] = set()
    for card in cards:
        in_cards.update(map(id, card))
        round_cards.update(map(id, ancestors(card[0])))

    sections = []
    current = None
    for element in everything:
        if current and id(element) in index_by_start:
            current.add(index_by_start[id(element)], element)
        elif id(element) in in_cards or id(elements.parent_of(element)) in in_cards:
            in_cards.add(id(element))
        elif name_of(element) in HEADINGS and not _YEAR_HEADING.fullmatch(element_text(element)):
            current = _start_section(element, previous=current)
            sections.append(current)
        elif current and current.container is None and id(element) not in round_cards:
            if name_of(element) in ("a", "img"):  # The heading is a teaser's, not these cards'.
                current = None
            elif name_of(element) in ("p", "li"):
                current.is_vague = True
    return list(filter(None, sections))


def _start_section(heading: Element, previous: _PageSection | None) -> _PageSection | None:
    """Returns the section that a heading starts. A link or a button starts none."""
    has_link = any(link.get("href") is not None for link in descendants(heading, "a"))
    if has_link or any(name_of(parent) in ("a", "button", "li", "nav", "aside") for parent in ancestors(heading)):
        return None
    # "Dogs" right after "Cats" may be the second of two tabs.
    follows_tab = previous and previous.container is None and not previous.is_vague and _species_named(previous.heading)
    return _PageSection(heading, is_vague=bool(follows_tab))
