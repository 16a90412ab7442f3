"""Petango, the public lists of PetPoint: wsAdoptableAnimals.aspx and wsAdoptableAnimals2.aspx."""

import hashlib
import re
from collections.abc import Iterator
from urllib.parse import urljoin

from lxml import etree

from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import one_line
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup
from seekcat.sources.base import Source
from seekcat.sources.cards import MAX_ID_LENGTH, animal_from

SPACE = "petpoint"
_ADDRESS = re.compile(r"(?i)/wsAdoptableAnimals2?\.aspx")
_DETAILS = re.compile(r"(?i)wsAdoptableAnimalDetails2?\.aspx")
_POPUP = re.compile(r"poptastic\(\s*['\"]([^'\"]+)")
_LINK_ID = re.compile(r"(?i)[?&]id=(\d+)")
_CARDS = markup.of_class("list-item")
_CARD_TAIL = 300
"""Bytes: room for the last card's last field, and the location after it."""
_PROFILE_ELEMENT_IDS = {
    "id": "lblID",
    "name": "lbName",
    "species": "lblSpecies",
    "sex": "lbSex",
    "breed": "lbBreed",
    "age": "lbAge",
    "color": "lblColor",
    "location": "lblLocation",
    "description": "lbDescription",
}


class Petango(Source):
    def knows(self, url: str) -> bool:
        return bool(_ADDRESS.search(url))

    def recognises(self, page: Page) -> bool:
        text = markup.text_of(page)
        return "list-animal-name" in text or "tblSearchResults" in text

    def cards(self, page: Page) -> Iterator[Animal | None]:
        root = markup.tree(page)
        markup.require_end(page)
        cards = list(filter(len, _CARDS(root)))  # The last row of a table is padded with empty cells.
        if not cards and not _is_empty_list(root):
            raise ParseError(
                f"{markup.describe(page)} has no Petango list on it. The site may be down for maintenance, "
                "the key may be wrong, or the layout may have changed"
            )
        folder = urljoin(page.url, ".")
        for card in cards:
            yield _animal(card, folder)

    def content_hash(self, page: Page) -> str | None:
        first_card = page.body.find(b"list-item")
        last_field = page.body.rfind(b"list-animal-")
        if not 0 <= first_card < last_field < page.body.rfind(b"</html>"):
            return None
        return hashlib.sha256(page.body[first_card : last_field + _CARD_TAIL]).hexdigest()

    def has_profile(self, url: str) -> bool:
        return bool(_DETAILS.search(url))

    def profile_animal(self, page: Page) -> Animal | None:
        by_id = {str(element["id"]): element for element in markup.soup(page).find_all(id=True)}
        if "lbName" not in by_id:
            return None
        facts = {"link": page.url}
        for fact, element_id in _PROFILE_ELEMENT_IDS.items():
            if element_id in by_id:
                facts[fact] = by_id[element_id].get_text(" ")
        facts.setdefault("id", markup.query(page.url).get("id") or facts["name"])
        if "ImageAltered" in by_id:
            facts["neutered"] = "yes"
        photos = []
        for element_id, element in by_id.items():
            if element_id.startswith(("imgAnimalPhoto", "lnkPhoto")):
                photos.append(_photo(page.url, str(element.get("src") or element.get("href") or "")))
        return animal_from(SPACE, page.url, facts, photos)


def _is_empty_list(root: etree._Element) -> bool:
    """Whether the list is there and holds no animal, not even in a layout that we do not know."""
    results = root.find(".//*[@id='tblSearchResults']")
    return results is not None and results.find(".//a") is None and results.find(".//img") is None


def _animal(card: etree._Element, folder: str) -> Animal | None:
    fields: dict[str, str] = {}
    link = photo = ""
    for element in card.iterdescendants():
        if element.tag == "a":
            link = link or element.get("href", "")
        elif element.tag == "img":
            photo = photo or element.get("src", "")
        elif (classes := element.get("class")) and not classes.endswith("-block"):
            text = one_line("".join(element.itertext()) if len(element) else element.text or "")
            for name in classes.split():
                fields[name] = text

    if popup := _POPUP.search(link):
        link = popup[1]
    animal_id = fields.get("list-animal-id") or (found[1] if (found := _LINK_ID.search(link)) else None)
    if not animal_id or len(animal_id) > MAX_ID_LENGTH:
        return None
    sex, _, altered = fields.get("list-animal-sexSN", "").partition("/")
    return Animal(
        SPACE,
        animal_id,
        name=fields.get("list-animal-name") or animal_id,
        # Older pages have the vendor's typo.
        species=fields.get("list-animal-species") or fields.get("list-anima-species") or None,
        sex=sex if sex not in ("", "Unknown") else None,
        neutered=altered in ("Spayed", "Neutered") or None,
        breed=fields.get("list-animal-breed") or None,
        age=fields.get("list-animal-age") or None,
        location=fields.get("hidden") or None,
        photo_url=_photo(folder, photo),
        profile_url=markup.absolute(folder, folder + link if _DETAILS.match(link) else link),
    )


def _photo(base: str, link: str) -> str | None:
    if vocabulary.is_placeholder_photo(link):
        return None
    return markup.absolute(base, f"https:{link}" if link.startswith("//") else link)
