"""Reads what an HTML page says of its list's length, as in "376 pets found" and "Page 1 of 5"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from lxml import etree

from seekcat.domain import lazy_re
from seekcat.domain.text import one_line
from seekcat.domain.wordlists import ANY_ANIMAL

_MAX_LENGTH = 100
_MAX_PIECES = 12
_INLINE = frozenset(["b", "strong", "em", "i", "span", "mark", "font", "small", "output"])
_TEXTS = etree.XPath("/descendant::body/descendant::text()[not(parent::script or parent::style)][normalize-space()]")
_DIGIT = lazy_re.compile("[0-9]")
_NOT_THE_LISTS = frozenset(["script", "style", "template", "noscript", "option", "label", "footer", "textarea"])
_NUMBER = r"(?:\d{1,2}[,.]\d{3}|\d{1,5})(?!\d)"
_OF = r"(?:of|out of|von|sur|de|di|van|av)(?: (?:about|insgesamt))?"
_PAGE_OF_PAGES = lazy_re.compile(
    rf"(?i)\W*(?:showing )?(?:page|seite|página|pagina) (\d{{1,3}}) (?:{_OF}|/) (\d{{1,3}})\W*"
)
_NEARLY = 0.8


class Statements(NamedTuple):
    totals: list[int]
    has_later_pages: bool

    def total_beyond(self, held: int) -> int | None:
        """Give the total that the cards fall short of. A page may also count its dogs, or a litter on one card."""
        if any(_NEARLY * held <= total <= held for total in self.totals):
            return None
        return min((total for total in self.totals if total > held), default=None)


def statements_in(root: etree._Element, held: int) -> Statements:
    totals = []
    has_later_pages = False
    for line in _short_lines(root):
        if pages := _PAGE_OF_PAGES.fullmatch(line):
            has_later_pages |= int(pages[1]) < int(pages[2])
        elif total := _total_in(line, held):
            totals.append(total)
    return Statements(totals, has_later_pages)


def _total_in(line: str, held: int) -> int | None:
    for wording in _wordings():
        if found := wording.fullmatch(line):
            return _as_number(found["total"])
    # With no word to say what is counted, the range must be that of the cards.
    found = re.fullmatch(rf"(?i)\W*1 ?[-\u2013] ?{held} {_OF} ({_NUMBER})\W*", line)
    return _as_number(found[1]) if found else None


def _as_number(text: str) -> int:
    return int(re.sub(r"\D", "", text))


@cache
def _wordings() -> list[re.Pattern[str]]:
    results = (
        "results?|matches|records|entries|listings|ergebnissen?|treffern?|einträgen?|résultats|resultados|risultati"
    )
    things = rf"(?:(?:adoptable|available|matching|total) )*(?:{results}|{ANY_ANIMAL.plural}|tieren?)"
    total = rf"(?P<total>{_NUMBER})"
    showing = r"(?:now |you are |you've )?(?:showing|displaying|viewing|viewed|zeige|affichage|mostrando)"
    part = r"\d{1,5}(?: ?(?:[-\u2013\u2014]|to|through|bis|à|a) ?\d{1,5})?"
    listed = (
        r"(?:(?:are|were|currently) )*(?:found|available|listed|in total|(?:up|ready) for adoption|match(?:ing)?"
        r"|(?:looking|waiting) for (?:a |their )?(?:\w+ )?homes?|gefunden|trouvée?s|à adopter|encontrad[oa]s|gevonden)"
    )
    rest = r"(?: (?:for|in|near|within|matching|your|that|to|now)\b.*|\s*[.,:(|].*)?"
    wordings = [
        rf"(?:{showing}|{things}|{showing} {things}):? {part}(?: {things})? {_OF} {total}(?: {things})?{rest}",
        rf"{part} {_OF} {total} {things}(?: {listed})?{rest}",
        rf"(?:there are (?:currently )?|we (?:currently )?have )?{total} {things} {listed}{rest}",
        rf"(?:(?:we|your search) )?(?:found|returned|total:?|showing) {total} {things}{rest}",
        rf"{total} (?:search |total )?(?:{results})",
        rf"(?:(?:search )?(?:{results})|total(?: {things})?|{things} found|anzahl) ?[:(] ?{total}",
        rf"(?:全 ?|共 ?){total} ?[件頭匹只].*",
    ]
    return [re.compile(rf"(?i)\W*{wording}\W*") for wording in wordings]


def _short_lines(root: etree._Element) -> Iterator[str]:
    """Yields each short text that has a number, alone and with the words that only inline tags part it from."""
    seen: set[str] = set()
    for text in filter(_DIGIT.search, _TEXTS(root)):
        element = text.getparent() if text.is_text else text.getparent().getparent()
        lines = {one_line(text)} if len(text) < 5 * _MAX_LENGTH else set()
        for holder in _inline_holders(element):
            pieces = list(islice(holder.itertext(etree.Element), _MAX_PIECES + 1))
            if len(pieces) <= _MAX_PIECES:
                lines.add(one_line(" ".join(pieces)))
        new_lines = [line for line in lines - seen if len(line) <= _MAX_LENGTH]
        if new_lines and not _is_out_of_view(element):
            seen.update(new_lines)
            yield from new_lines


def _inline_holders(element: etree._Element) -> Iterator[etree._Element]:
    for holder in (element, *islice(element.iterancestors(), 2)):
        yield holder
        if holder.tag not in _INLINE:
            return


def _is_out_of_view(element: etree._Element) -> bool:
    return any(one.tag in _NOT_THE_LISTS or is_hidden(one) for one in (element, *element.iterancestors()))


def is_hidden(element: etree._Element) -> bool:
    if element.get("hidden") is not None or "display:none" in element.get("style", "").replace(" ", ""):
        return True
    return not {"hidden", "hide", "d-none", "is-hidden"}.isdisjoint(element.get("class", "").split())
