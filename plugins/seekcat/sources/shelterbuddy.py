"""ShelterBuddy: searchResults.asp and animalDetails.asp."""

import re
from collections.abc import Iterator

from lxml import etree

from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import one_line
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from

_CARDS = markup.of_class("searchResultsCell")
_RESULTS = markup.of_class("search-results-table")
_PAGER = markup.of_class("SearchResultsPageLink")
_SEX_AND_AGE = re.compile(r"(Male|Female|Unknown)\b[ -]*(.*)")
_LABELS = {
    "species": "Type",
    "breed": "Breed",
    "sex": "Sex",
    "color": "Color",
    "neutered": "Spayed / Neutered",
    "age": "Age",
}
# Cards name no species. These are the search's codes for adults and for the young.
_TYPES = {"Cat": {"2", "15"}, "Dog": {"3", "16"}}


class ShelterBuddy(Source):
    def knows(self, url: str) -> bool:
        return "/search/searchresults.asp?" in url.lower()

    def recognises(self, page: Page) -> bool:
        return bool(re.search(r"""class=["']?searchResultsCell""", markup.text_of(page)))

    def data_address(self, shelter: Shelter) -> str:
        return markup.with_query(shelter.url, tpage=1) if _number(shelter.url) > 1 else shelter.url

    def cards(self, page: Page) -> Iterator[Animal | None]:
        root = markup.tree(page)
        markup.require_end(page)
        cards = [card for card in _CARDS(root) if len(card)]
        if not cards and not any(table.find(".//a") is None for table in _RESULTS(root)):
            raise ParseError(
                f"{markup.describe(page)} has no ShelterBuddy results on it. The site may be down for maintenance, "
                "or the layout may have changed"
            )
        return (_card(card, page.url) for card in cards)

    def next_page(self, page: Page) -> str | None:
        links = (markup.absolute(page.url, link.get("href")) for link in _PAGER(markup.tree(page)))
        return next((link for link in links if link and _number(link) == _number(page.url) + 1), None)

    def has_profile(self, url: str) -> bool:
        return "/animaldetails.asp?" in url.lower()

    def portrait(self, page: Page) -> Animal | None:
        soup = markup.soup(page)
        if not (header := soup.select_one(".animalNameHeader")):
            return None
        labelled = {
            label.get_text(strip=True): cell.get_text(" ")
            for label in soup.select("td.viewAnimalHeading")
            if (cell := label.find_next_sibling("td"))
        }
        lines = [one_line(line) for table in soup.select("#detailsTable") for line in table.stripped_strings]
        story = soup.select_one("h3:-soup-contains('About Me') + p")
        name = one_line(header.get_text()).removesuffix("'s Details")
        said = {fact: labelled.get(label) for fact, label in _LABELS.items()} | {
            # The "Animal ID" on the page is another number.
            "id": markup.query(page.url).get("animalid") or name,
            "name": name,
            "description": story.get_text(" ") if story else None,
            "link": page.url,
        }
        photos = [link.get("href") for link in soup.select("#animal_gallery a.fancyBoxGroup")]
        return animal_from(markup.host(page.url), page.url, said, photos, lines)


def _number(url: str) -> int:
    number = markup.query(url).get("tpage", "")
    return int(number[:6]) if number.isdecimal() else 1


def _card(card: etree._Element, url: str) -> Animal | None:
    link = markup.absolute(url, next(iter(card.xpath(".//a/@href")), None))
    lines = [line for line in map(one_line, card.itertext()) if line and line != "View Details"]
    if not link:
        return None
    types = set(re.findall(r"\d+", markup.query(url).get("animaltype") or markup.query(link).get("animaltype", "")))
    said = {
        "id": markup.query(link).get("animalid"),
        "name": next(filter(None, map(markup.words, card.iter("a"))), None),
        "species": next((species for species, codes in _TYPES.items() if types and types <= codes), None),
        "link": link,
    }
    # Only line breaks part the facts, and any line may be missing.
    for line in lines[1:]:
        if found := _SEX_AND_AGE.fullmatch(line):
            said["sex"], said["age"] = found.groups()
        else:
            said.setdefault("breed" if vocabulary.neutered(line) is None else "neutered", line)
    return animal_from(markup.host(url), url, said, card.xpath("(.//img/@src)[1]"))
