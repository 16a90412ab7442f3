"""The RescueGroups v5 API, with the user's own key."""

import os
from collections.abc import Iterator
from typing import Any

from seekcat.domain.animals import Animal
from seekcat.domain.redaction import conceal
from seekcat.errors import FetchError, ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, records
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, text
from seekcat.sources.records import at

KEY_VARIABLE = "RESCUEGROUPS_API_KEY"
LARGEST_PAGE = 250
Included = dict[tuple[str, str], Any]


class RescueGroups(Source):
    def knows(self, url: str) -> bool:
        return url.lower().startswith("https://api.rescuegroups.org/")

    def recognises(self, page: Page) -> bool:
        return records.is_json(page) and '"countReturned"' in markup.text_of(page)

    def data_address(self, shelter: Shelter) -> str:
        return markup.with_query(shelter.url, page=None, limit=markup.query(shelter.url).get("limit", LARGEST_PAGE))

    def headers(self) -> dict[str, str]:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise FetchError(f"RescueGroups needs your own API key. Ask them for one, and set {KEY_VARIABLE} in .env")
        conceal(key)
        return {"Authorization": key, "Content-Type": "application/vnd.api+json"}

    def cards(self, page: Page) -> Iterator[Animal | None]:
        answer = records.document(page)
        rows = at(answer, "data")
        if not isinstance(rows, list) and self.total(page) != 0:
            raise ParseError("the answer has no RescueGroups list in it. Check the address and the key")
        included = {_identity(item): at(item, "attributes") for item in records.items(at(answer, "included"))}
        return (_animal(row, included, page.url) for row in rows or ())

    def next_page(self, page: Page) -> str | None:
        number, last = _meta(page, "pageReturned"), _meta(page, "pages")
        return markup.with_query(page.url, page=number + 1) if number and last and number < last else None

    def total(self, page: Page) -> int | None:
        return _meta(page, "count")


def _meta(page: Page, name: str) -> int | None:
    number = text(at(records.document(page), f"meta.{name}"))
    return int(number) if number.isdecimal() else None


def _identity(item: Any) -> tuple[str, str]:
    return text(at(item, "type")), text(at(item, "id"))


def _animal(row: Any, included: Included, base: str) -> Animal | None:
    def related(kind: str) -> list[Any]:
        found = at(row, f"relationships.{kind}.data")
        return [included.get(_identity(item)) for item in (found if isinstance(found, list) else [found])]

    def field(*names: str) -> str:
        return next(filter(None, (text(at(row, f"attributes.{name}")) for name in names)), "")

    said = {
        "id": at(row, "id"),
        "name": field("name"),
        "species": at(related("species"), "0.singular"),
        "sex": field("sex"),
        "neutered": field("isAltered"),
        "breed": field("breedString"),
        "age": field("ageString", "ageGroup"),
        "birthday": field("birthDate"),
        "reserved": field("isAdoptionPending"),
        "fee": field("adoptionFeeString"),
        "good_with_cats": field("isCatsOk"),
        "good_with_dogs": field("isDogsOk"),
        "good_with_children": field("isKidsOk"),
        "description": field("descriptionText", "descriptionHtml"),
        "link": field("url"),
    }
    pictures = sorted(filter(None, related("pictures")), key=lambda picture: text(at(picture, "order")).zfill(6))
    links = [link for picture in pictures if (link := at(picture, "large.url") or at(picture, "original.url"))]
    # The query is what makes a thumbnail of the photo.
    return animal_from("rescuegroups", base, said, links or [field("pictureThumbnailUrl").partition("?")[0]])
