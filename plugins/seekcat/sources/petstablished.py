"""Petstablished, also called Wagtopia: the public search behind its widget."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urljoin, urlsplit

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, records
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, as_text, joined
from seekcat.sources.envelope import number_in, whole_number
from seekcat.sources.memo import Memo

_API_PATH = "/api/v2/public/search/"
_API = lazy_re.compile(rf"{_API_PATH}shelter_(pets|show)/\d+")
_WIDGET = lazy_re.compile(r"/organization/(\d+)/widget")
_ORGANISATION = lazy_re.compile(r"/organizations?/(\d+)(?:/widget.*|/)?")
_HOSTS = lazy_re.compile(r"(.*\.)?(petstablished|wagtopia)\.com")
_ANIMAL_BY_SPECIES = {"cat": "Cat", "dog": "Dog"}
_HIDDEN_BY = ("no_longer_available", "dont_show_in_public_search")


class Petstablished(Source):
    def knows(self, url: str) -> bool:
        if _API.search(url) or _WIDGET.search(url):
            return True
        return bool(_HOSTS.fullmatch(markup.host(url)) and _organisation(url))

    def recognises(self, page: Page) -> bool:
        return records.is_json(page) and '"shelter_pets_total_page"' in markup.text_of(page)

    def data_address(self, shelter: Shelter) -> str:
        # The rows name no species, so the service must do the choosing.
        animal = markup.query(shelter.url).get("animal") or _ANIMAL_BY_SPECIES.get(shelter.species)
        url = shelter.url
        if organisation := _organisation(url):
            origin = "https://petstablished.com" if _HOSTS.fullmatch(markup.host(url)) else url
            url = urljoin(origin, f"{_API_PATH}shelter_pets/{organisation}")
        elif animal:
            url = url.replace("/shelter_show/", "/shelter_pets/")  # The first ignores filters.
        return markup.with_query(url, animal=animal, page=1)

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        answer = records.document(page)
        rows = records.at(answer, "pets")
        species = markup.query(page.url).get("animal")
        if rows is None:
            rows = records.at(answer, "shelter_pets")
            species = None
        if not isinstance(rows, list):
            raise ParseError("the answer has no Petstablished list in it. Check the shelter's number in the address")
        return memo.read_rows(rows, _animal, page.url, species)

    def next_page(self, page: Page) -> str | None:
        number = number_in(page.url, "page") or 1
        return markup.with_query(page.url, page=number + 1) if number < (self.page_count(page) or 0) else None

    def page_count(self, page: Page) -> int | None:
        answer = records.document(page)
        return whole_number(as_text(records.at(answer, "total_page") or records.at(answer, "shelter_pets_total_page")))


def _organisation(url: str) -> str | None:
    """Returns the shelter's number, from the address of its widget or its page."""
    path = urlsplit(url).path
    if found := _ORGANISATION.fullmatch(path):
        return found[1]
    number = markup.query(url).get("id", "")
    return number if path.rstrip("/") == "/search/org" and number.isdecimal() else None


def _animal(row: Any, base: str, species: str | None) -> Animal | None:
    if not isinstance(row, dict):
        return None

    def field(name: str) -> str:
        return records.unescaped(as_text(row.get(name)))

    is_hidden = any(vocabulary.yes(field(flag)) for flag in _HIDDEN_BY)
    facts = {
        "id": field("id"),
        "name": field("name"),
        "species": field("animal") or species,
        "sex": field("sex"),
        "breed": joined(field("primary_breed"), field("secondary_breed")),
        "age": field("age"),
        "birthday": field("date_of_birth").partition("T")[0],
        "status": "Adopted" if is_hidden else field("status"),
        "bonded": field("is_bonded"),
        "fee": field("adoption_fee"),
        "description": field("description"),
        "link": field("public_url") or f"/public/search/pet/{field('id')}",
        "apply_link": field("adopt_url"),
    }
    photos = [row.get("thumb_url"), *(records.at(image, "thumb_url") for image in records.as_list(row.get("images")))]
    return animal_from("petstablished", base, facts, photos)
