"""ShelterBuddy: searchResults.asp and animalDetails.asp."""

import re
from collections.abc import Iterable

from lxml import etree

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import one_line
from seekcat.domain.wordlists import ANY_SEX
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import css, frames, markup
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from
from seekcat.sources.elements import element_text
from seekcat.sources.frames import Cards
from seekcat.sources.memo import Memo

_CARDS = Cards((css.of(".searchResultsCell"),))
_RESULTS = css.of(".search-results-table")
_PAGER = css.of(".SearchResultsPageLink")
_SEX_AND_AGE = lazy_re.compile(rf"(?P<sex>(?i:{ANY_SEX.plain})|Unknown)\b[ -]*(?P<age>.*)")
_PROFILE_LABELS = {
    "species": "Type",
    "breed": "Breed",
    "sex": "Sex",
    "color": "Color",
    "neutered": "Spayed / Neutered",
    "age": "Age",
    "location": "Location",
}
# Cards name no species. These are the search's codes for adults and for the young.
_TYPE_CODES = {"Cat": {"2", "15"}, "Dog": {"3", "16"}}


class ShelterBuddy(Source):
    html_cards = _CARDS

    def knows(self, url: str) -> bool:
        return "/search/searchresults.asp?" in url.lower()

    def recognises(self, page: Page) -> bool:
        return bool(re.search(r"""class=["']?searchResultsCell""", markup.text_of(page)))

    def data_address(self, shelter: Shelter) -> str:
        if _page_number(shelter.url) > 1:
            return markup.with_query(shelter.url, tpage=1)
        return shelter.url

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        root = self.outside_cards(page)
        markup.require_end(page)
        cards = frames.read_cards(page, _CARDS, memo, _animal)
        if not cards and not _has_empty_results(root):
            raise ParseError(
                f"{markup.describe(page)} has no ShelterBuddy results on it. The site may be down for maintenance, "
                "or the layout may have changed"
            )
        return cards

    def next_page(self, page: Page) -> str | None:
        for link in _PAGER.on_page(self.outside_cards(page)):
            url = markup.absolute(page.url, link.get("href"))
            if url and _page_number(url) == _page_number(page.url) + 1:
                return url
        return None

    def has_profile(self, url: str) -> bool:
        return "/animaldetails.asp?" in url.lower()

    def profile_animal(self, page: Page) -> Animal | None:
        soup = markup.soup(page)
        header = soup.select_one(".animalNameHeader")
        if not header:
            return None
        by_label = {}
        for label in soup.select("td.viewAnimalHeading"):
            cell = label.find_next_sibling("td")
            if cell:
                by_label[label.get_text(strip=True)] = cell.get_text(" ")
        facts = {fact: by_label.get(label) for fact, label in _PROFILE_LABELS.items()}
        facts["name"] = one_line(header.get_text()).removesuffix("'s Details")
        # The "Animal ID" on the page is another number.
        facts["id"] = markup.query(page.url).get("animalid") or facts["name"]
        facts["link"] = page.url
        story = soup.select_one("h3:-soup-contains('About Me') + p")
        if story:
            facts["description"] = story.get_text(" ")
        tags: list[str] = []
        for cell in soup.select("#detailsTable td:has(> span.viewAnimalHeading:-soup-contains('Suitability'))"):
            tags.extend(list(cell.stripped_strings)[1:])
        photos = [link.get("href") for link in soup.select("#animal_gallery a.fancyBoxGroup")]
        return animal_from(markup.host(page.url), page.url, facts, photos, tags)


def _has_empty_results(root: etree._Element) -> bool:
    return any(table.find(".//a") is None for table in _RESULTS.on_page(root))


def _page_number(url: str) -> int:
    number = markup.query(url).get("tpage", "")
    return int(number[:6]) if number.isdecimal() else 1


def _animal(card: etree._Element, url: str) -> Animal | None:
    link = markup.absolute(url, card.xpath("string(.//a/@href)", smart_strings=False))
    if not link:
        return None
    link_texts = map(element_text, card.iter("a"))
    facts = {
        "id": markup.query(link).get("animalid"),
        "name": next(filter(None, link_texts), None),
        "species": _species(markup.query(url).get("animaltype") or markup.query(link).get("animaltype", "")),
        "link": link,
    }
    # Only line breaks part the facts. The name comes first, and any other line may be missing.
    lines = [line for line in map(one_line, card.itertext()) if line and line != "View Details"]
    for line in lines[1:]:
        sex_and_age = _SEX_AND_AGE.fullmatch(line)
        if sex_and_age:
            facts["sex"] = sex_and_age["sex"]
            facts["age"] = sex_and_age["age"]
        elif vocabulary.neutered(line) is None:
            facts.setdefault("breed", line)
        else:
            facts.setdefault("neutered", line)
    return animal_from(markup.host(url), url, facts, card.xpath("(.//img/@src)[1]"))


def _species(animal_type: str) -> str | None:
    """Returns the species of a search, if all its codes are of one."""
    searched = set(re.findall(r"\d+", animal_type))
    for species, codes in _TYPE_CODES.items():
        if searched and searched <= codes:
            return species
    return None
