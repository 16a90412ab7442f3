"""Shelterluv: the public feed behind its widget."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, urljoin

from seekcat.domain import lazy_re
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, records
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, as_text, joined
from seekcat.sources.memo import Memo

FEED_PATH = "/api/v3/available-animals/"
_APPLY_PATH = "/matchme/adopt/"
_WIDGET = lazy_re.compile(r"/(?:embed|available_pets)/(\d+)")


class Shelterluv(Source):
    def knows(self, url: str) -> bool:
        return FEED_PATH in url or (markup.host(url).endswith("shelterluv.com") and bool(_WIDGET.search(url)))

    def recognises(self, page: Page) -> bool:
        text = markup.text_of(page)
        return records.is_json(page) and '"nid"' in text and '"uniqueId"' in text

    def data_address(self, shelter: Shelter) -> str:
        widget = _WIDGET.search(shelter.url)
        if not widget:
            return shelter.url
        feed = urljoin(shelter.url, FEED_PATH + widget[1])
        return markup.with_query(feed, saved_query=markup.query(shelter.url).get("saved_query"))

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        answer = records.document(page)
        rows = records.at(answer, "animals")
        if not isinstance(rows, list | dict):
            raise ParseError("the answer has no Shelterluv list in it. Check the shelter's number in the address")
        takes_applications = records.at(answer, "show.adoptionLink") is True
        return memo.read_rows(records.as_list(rows), _animal, page.url, takes_applications)

    def has_profile(self, url: str) -> bool:
        return "/embed/animal/" in url

    def profile_animal(self, page: Page) -> Animal | None:
        element = markup.tree(page).find(".//iframe-animal")
        if element is None:
            return None
        takes_applications = element.get(":show-adoption-link") == "true"
        return _animal(records.decode(str(element.get(":animal"))), page.url, takes_applications)


def _animal(row: Any, base: str, takes_applications: bool) -> Animal | None:
    if not isinstance(row, dict):
        return None
    facts = {
        "id": row.get("uniqueId"),
        "name": records.unescaped(as_text(row.get("name"))),
        "species": row.get("species"),
        "sex": row.get("sex"),
        "breed": joined(row.get("breed"), row.get("secondary_breed")),
        "age": records.at(row, "age_group.name"),
        "birthday": row.get("birthday"),
        "color": joined(row.get("primary_color"), row.get("secondary_color")),
        "location": row.get("location"),
        "fee": row.get("adoptionFee"),
        "description": row.get("kennel_description"),
        "link": row.get("public_url") or f"/embed/animal/{as_text(row.get('nid') or row.get('uniqueId'))}",
        "intake_date": row.get("intake_date"),
    }
    if takes_applications:  # The widget's own button leads there.
        facts["apply_link"] = _APPLY_PATH + quote(as_text(row.get("uniqueId")), safe="")
    photos = [photo for photo in records.as_list(row.get("photos")) if isinstance(photo, dict)]
    links = [photo.get("url") for photo in sorted(photos, key=_cover_first)]
    return animal_from("shelterluv", base, facts, links, records.as_list(row.get("attributes")))


def _cover_first(photo: dict[str, Any]) -> tuple[bool, str]:
    return not photo.get("isCover"), as_text(photo.get("order_column")).zfill(12)
