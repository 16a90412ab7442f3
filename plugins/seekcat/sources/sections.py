"""What a page's sections say of the cards in them. In doubt they say nothing: a missed cat is the greater harm."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from seekcat.domain import vocabulary
from seekcat.sources.elements import HEADINGS, Run, marks, words

if TYPE_CHECKING:
    from bs4 import Tag

_FORMER = (
    r"(our |recent(ly)? |already |previously |happily |some of our |past )*"
    r"(adopted|rehomed|homed|alumni|happy (tails?|tales|end(ing)?s?)|success(es| stories)|found (\w+ ){0,2}homes?)"
    r"( (and |& )?(cats|kittens|kitties|dogs|pupp?(ie)?s|pets|animals|friends)){0,2}"
    r"|(recent|past|successful) adoptions|adoption success(es| stories)"
    r"|(bereits |schon |erfolgreich |glücklich |unsere )*(vermittelte?( \w+)?|zuhause gefunden|glückspilze)"
    r"|(nos |les |chats |déjà |récemment |ils (ont été|sont) )*adoptée?s|ils ont trouvé (une|leur) famille"
    r"|(ya |já |già |nuestros )?(adop?tad[oa]s|adottat[ie])|finales felices|finais felizes|geplaatst|geadopteerd"
    r"|\w{0,6}(譲渡済み?|譲渡決定|卒業生?|里親が決ま\w+)(の?(猫|ねこ|子)(たち)?)?"
)
_FORMER_HEADING = re.compile(rf"(?i)\W*(20\d\d )?({_FORMER})( (in |en )?20\d\d)?[\W\d]*")
_FORMER_SECTION = re.compile(
    r"(?i)(?<!\S)((section|tab|recently)[-_])?(adopted|alumni|happy[-_]?tails|success[-_]stories|vermittelt|adoptes)"
    r"([-_]?(cats|pets|animals|grid|list|section|gallery))?(?!\S)"
)
# In the plural, since a cat may be called Bunny.
_SPECIES_HEADING = re.compile(
    r"(?i)\W*(?:(?:our|available|adoptable|adult|meet|the|unsere|nos|les|nuestros) )*(\w+(?:[sx]|en)|hunde|[犬猫])"
    r"(?: (?:available|for adoption|available for adoption|zur vermittlung|à l.adoption|à adopter|en adopción))?\W*"
)


@dataclass
class _Section:
    heading: "Tag"
    is_vague: bool
    """Other things stand between the heading and its first card, or it may be one of a row of tabs."""
    places: list[int] = field(default_factory=list)


def heads_the_adopted(wording: str) -> bool:
    return bool(_FORMER_HEADING.fullmatch(wording))


def stated(soup: "Tag", cards: list[Run]) -> list[dict[str, str]]:
    """For each card, the `status` that it has from "Happy tails", and the `species` that it has from "Our dogs"."""
    grids = {id(run[0].parent): run for run in cards}
    former = {grid for grid, run in grids.items() if _in_former_section(run)}
    said: list[dict[str, str]] = [{"status": "Adopted"} if id(run[0].parent) in former else {} for run in cards]
    sections = [section for section in _sections(soup, cards) if section.places]
    has_cats = any(_species(section.heading) == "cat" for section in sections)
    for section in sections:
        species, is_former = _species(section.heading), heads_the_adopted(words(section.heading))
        for place in section.places:
            if is_former:
                said[place]["status"] = "Adopted"
            elif species and (has_cats or not section.is_vague):
                said[place]["species"] = species
    return said


def _in_former_section(run: Run) -> bool:
    holders = (holder for holder in run[0].parents if holder.attrs and holder.name not in ("body", "html"))
    return any(_FORMER_SECTION.search(marks(one)) for one in holders)


def _species(heading: "Tag") -> str | None:
    found = heading.name != "h1" and _SPECIES_HEADING.fullmatch(words(heading))
    species = vocabulary.species(found[1]) if found else None
    return species if species in vocabulary.KNOWN_SPECIES else None


def _sections(soup: "Tag", cards: list[Run]) -> list[_Section]:
    """One ends at any heading but a year's, or with the element that holds its heading and its first card."""
    places = {id(run[0]): place for place, run in enumerate(cards)}
    pieces = {id(piece) for run in cards for piece in run}
    holders = {id(holder) for run in cards for holder in run[0].parents}
    found: list[_Section] = []
    section = scope = None
    for element in soup.find_all(True):
        if section and id(element) in places:
            around = set(map(id, element.parents))
            scope = scope or next(one for one in section.heading.parents if id(one) in around)
            section.places += [places[id(element)]] if id(scope) in around else []
        elif id(element) in pieces or id(element.parent) in pieces:
            pieces.add(id(element))
        elif element.name in HEADINGS and not re.fullmatch(r"(\w+ )?20\d\d", words(element)):
            is_tab = bool(section and not section.is_vague and not scope and _species(section.heading))
            is_control = element.find("a", href=True) or element.find_parent(["a", "button", "li", "nav", "aside"])
            section, scope = None if is_control else _Section(element, is_tab), None
            found += [section] if section else []
        elif section and not scope and id(element) not in holders:
            section.is_vague |= element.name in ("p", "li")
            section = None if element.name in ("a", "img") else section  # It heads a teaser, not these cards.
    return found
