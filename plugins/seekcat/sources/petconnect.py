"""24Petconnect: 30 cards a page, with the fields that each portal chooses."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from lxml import etree

from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, petango
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, cut

PAGE_SIZE = 30
_CARDS = markup.of_class("gridResult")
_RANGE = re.compile(r"(\d{1,6}) of (\d{1,6})")
_DETAILS = re.compile(r"Details\(\s*'([^']*)',\s*'([^']*)',\s*'([^']+)'")
_PROFILE = re.compile(r"/Details(?:Main)?/([\w-]+)/([\w-]+)")
_GREETING = re.compile(r"(?i)\bmy name is (.{1,60}?)(?: and I\b|[.!,]|$)")
_LOOKS = re.compile(r"I am an? ([\w ]{0,20}male), (?:([a-z ]{1,60}) )?([A-Z][^.]{0,100})")
_SIGNPOST = re.compile(r"(?i)\W*(more|barn|working) (\w+ )?(cats|kittens|dogs|puppies|pets|animals)\b.*")
_SPECIES = {"CAT": "Cat", "DOG": "Dog", "OTHER": "Other"}


class Petconnect(Source):
    def knows(self, url: str) -> bool:
        return markup.host(url) == "24petconnect.com" and bool(re.fullmatch(r"/[\w-]+/?", urlsplit(url).path))

    def recognises(self, page: Page) -> bool:
        return bool(re.search(r"""id=["']?(AnimalCountHeader|AnimalImage_)""", markup.text_of(page)))

    def data_address(self, shelter: Shelter) -> str:
        # Cards need not state a species, so the portal must do the choosing.
        chosen = markup.query(shelter.url).get("at") or shelter.species.upper()
        return markup.with_query(shelter.url, index=None, at=chosen if chosen.upper() in _SPECIES else None)

    def cards(self, page: Page) -> Iterator[Animal | None]:
        root = markup.tree(page)
        cards = [card for card in _CARDS(root) if len(card)]
        stated = _range(root)
        if not cards and stated != (0, 0):
            raise ParseError(
                f"{markup.describe(page)} has no 24Petconnect list on it. The site may be down for maintenance, "
                "or the portal's name may be wrong"
            )
        if len(cards) >= PAGE_SIZE and not stated:
            raise ParseError("the page is full but states no total. The layout may have changed")
        return (_card(card, page.url) for card in cards)

    def is_animal(self, card: Animal) -> bool:
        return bool(vocabulary.sex(card.sex) and card.age) or not _SIGNPOST.fullmatch(card.name)

    def next_page(self, page: Page) -> str | None:
        last, total = _range(markup.tree(page)) or (0, 0)
        return markup.with_query(page.url, index=last) if last < total else None

    def total(self, page: Page) -> int | None:
        stated = _range(markup.tree(page))
        return stated[1] if stated else None

    def has_profile(self, url: str) -> bool:
        return bool(_PROFILE.search(url))

    def portrait(self, page: Page) -> Animal | None:
        root = markup.tree(page)
        shared = " ".join(root.xpath("//input[starts-with(@id, 'copyBox_')]/@value"))
        if root.find(".//*[@id='DetailsHeader']") is None or not (found := _PROFILE.search(f"{shared} {page.url}")):
            return None
        fields = _fields(root)
        said = _said(fields, found[2]) | {"link": shared or page.url}
        said["description"] = fields.get("moreinfo") or fields.get("description")
        photos = root.xpath("//img[@id='FullImage']/@src") + root.xpath("//*[@id='PictureBoxThumbs']//img/@src")
        return animal_from(_space(found[1], found[2]), page.url, said, photos)


def _range(root: etree._Element) -> tuple[int, int] | None:
    """The number of this page's last card, and the total."""
    found = _RANGE.search(markup.words(root.find(".//*[@id='AnimalCountHeader']")))
    return (int(found[1]), int(found[2])) if found else None


def _space(shelter_code: str, animal_id: str) -> str:
    """PetPoint's ids are plain numbers. One such as A332073 is unique only within its shelter."""
    is_petpoint = animal_id.isdecimal() and re.fullmatch(r"(?i)PP\d+", shelter_code)
    return petango.SPACE if is_petpoint else f"24petconnect/{shelter_code.upper()}"


def _fields(element: etree._Element) -> dict[str, str]:
    return {
        name.removeprefix("text_").lower(): markup.words(span)
        for span in element.iter("span")
        for name in span.get("class", "").split()
        if name.startswith("text_")
    }


def _said(fields: dict[str, str], animal_id: str) -> dict[str, str | None]:
    greeting, more = fields.get("description", ""), fields.get("moreinfo", "")
    sex, color, breed = looks.groups() if (looks := _LOOKS.search(greeting)) else (None, None, None)
    breed = fields.get("breed") or breed or ""
    return {
        "id": animal_id,
        "name": fields.get("name", "").removesuffix(f"({animal_id})") or cut(greeting, _GREETING),
        "species": fields.get("animaltype"),
        "sex": fields.get("gender") or fields.get("sex") or sex,
        # Some portals put a sentence here, to say that they give no breed.
        "breed": None if re.search(r"(?i)\b(not|no longer|don't)\b", breed) else breed,
        "age": fields.get("age"),
        "color": fields.get("color") or color,
        "location": fields.get("locatedat") or fields.get("location"),
        "status": fields.get("status"),
        "reserved": "yes" if re.search(r"(?i)(application|adoption) pending", more) else None,
    }


def _card(card: etree._Element, url: str) -> Animal | None:
    if not (found := _DETAILS.search(card.get("onclick", ""))):
        return None
    portal, code, animal_id = found.groups()
    said = _said(_fields(card), animal_id) | {"link": f"/{portal}/Details/{code}/{animal_id}"}
    said["species"] = said["species"] or _SPECIES.get(markup.query(url).get("at", "").upper())
    return animal_from(_space(code, animal_id), url, said, card.xpath("(.//img/@src)[1]"))
