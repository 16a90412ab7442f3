"""24Petconnect: 30 cards a page, with the fields that each portal chooses."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from lxml import etree

from seekcat.domain import ages, lazy_re, prose, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.wordlists import ANY_ANIMAL, APPLICATION_PENDING
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import css, frames, markup, petango
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, extract
from seekcat.sources.elements import element_text
from seekcat.sources.frames import Cards
from seekcat.sources.memo import Memo

PAGE_SIZE = 30
_CARDS = Cards((css.of(".gridResult"),))
_HEADER = etree.XPath("/descendant::*/@id[. = 'AnimalCountHeader']/..")
_COUNTER = lazy_re.compile(r"(\d{1,6}) of (\d{1,6})")
_DETAILS = lazy_re.compile(r"Details\(\s*'([^']*)',\s*'([^']*)',\s*'([^']+)'")
_PROFILE = lazy_re.compile(r"/Details(?:Main)?/([\w-]+)/([\w-]+)")
_GREETING = lazy_re.compile(r"(?i)\bmy name is (.{1,60}?)(?: and I\b|[.!,]|$)")
_SEX_COLOR_BREED = lazy_re.compile(r"I am an? ([\w ]{0,20}male), (?:([a-z ]{1,60}) )?([A-Z][^.]{0,100})")
_SIGNPOST = lazy_re.compile(rf"(?i)\W*(more|barn|working) (\w+ )?({ANY_ANIMAL.plural})\b.*")
_NO_BREED_GIVEN = lazy_re.compile(r"(?i)\b(not|no longer|don't)\b")
_PENDING = lazy_re.compile(rf"(?i){APPLICATION_PENDING}")
_ARRIVAL = lazy_re.compile(r"(?i)\bI have been at the shelter since ([\w ,/-]{1,24}\d)\.\s*")
_SPECIES_BY_CODE = {"CAT": "Cat", "DOG": "Dog", "OTHER": "Other"}


class _PageCounter(NamedTuple):
    """What a page says in "Animals: 31 - 60 of 75"."""

    last: int
    total: int


class Petconnect(Source):
    html_cards = _CARDS

    def knows(self, url: str) -> bool:
        return markup.host(url) == "24petconnect.com" and bool(re.fullmatch(r"/[\w-]+/?", urlsplit(url).path))

    def recognises(self, page: Page) -> bool:
        return bool(re.search(r"""id=["']?(AnimalCountHeader|AnimalImage_)""", markup.text_of(page)))

    def data_address(self, shelter: Shelter) -> str:
        # Cards need not state a species, so the portal must do the choosing.
        code = markup.query(shelter.url).get("at") or shelter.species.upper()
        if code.upper() not in _SPECIES_BY_CODE:
            return markup.with_query(shelter.url, index=None, at=None)
        return markup.with_query(shelter.url, index=None, at=code)

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        counter = _counter(self.outside_cards(page))
        markup.require_end(page)
        cards = frames.read_cards(page, _CARDS, memo, _animal)
        if not cards and counter != _PageCounter(last=0, total=0):
            raise ParseError(
                f"{markup.describe(page)} has no 24Petconnect list on it. The site may be down for maintenance, "
                "or the portal's name may be wrong"
            )
        if len(cards) >= PAGE_SIZE and not counter:
            raise ParseError("the page is full but states no total. The layout may have changed")
        return cards

    def is_animal(self, card: Animal) -> bool:
        return bool(vocabulary.sex(card.sex) or card.age) or not _SIGNPOST.fullmatch(card.name)

    def next_page(self, page: Page) -> str | None:
        counter = _counter(self.outside_cards(page))
        if counter is None or counter.last >= counter.total:
            return None
        return markup.with_query(page.url, index=counter.last)

    def total(self, page: Page) -> int | None:
        counter = _counter(self.outside_cards(page))
        return counter.total if counter else None

    def has_profile(self, url: str) -> bool:
        return bool(_PROFILE.search(url))

    def profile_animal(self, page: Page) -> Animal | None:
        root = markup.tree(page)
        share_link = " ".join(root.xpath("//input[starts-with(@id, 'copyBox_')]/@value"))
        found = _PROFILE.search(f"{share_link} {page.url}")
        if not found or root.find(".//*[@id='DetailsHeader']") is None:
            return None
        shelter_code, animal_id = found.groups()
        fields = _fields(root)
        facts = _facts(fields, animal_id)
        facts["link"] = share_link or page.url
        # The day of arrival opens every text, and is a fact of its own.
        story = _ARRIVAL.sub("", fields.get("moreinfo", ""))
        facts["description"] = story or fields.get("description")
        photos = root.xpath("//img[@id='FullImage']/@src") + root.xpath("//*[@id='PictureBoxThumbs']//img/@src")
        return animal_from(_space(shelter_code, animal_id), page.url, facts, photos)


def _counter(root: etree._Element) -> _PageCounter | None:
    found = _COUNTER.search(element_text(next(iter(_HEADER(root)), None)))
    if not found:
        return None
    return _PageCounter(last=int(found[1]), total=int(found[2]))


def _space(shelter_code: str, animal_id: str) -> str:
    """Names where an id is unique. PetPoint's are plain numbers, and one such as A332073 is a single shelter's."""
    if animal_id.isdecimal() and re.fullmatch(r"(?i)PP\d+", shelter_code):
        return petango.SPACE
    return f"24petconnect/{shelter_code.upper()}"


def _fields(element: etree._Element) -> dict[str, str]:
    """Collects the texts that have a class such as `text_Breed`, under a key such as `breed`."""
    fields = {}
    for span in element.iter("span"):
        for name in span.get("class", "").split():
            if name.startswith("text_"):
                fields[name.removeprefix("text_").lower()] = element_text(span)
    return fields


def _facts(fields: dict[str, str], animal_id: str) -> dict[str, str | None]:
    # Some portals give the facts only in a sentence: "My name is Plum and I am a spayed female, gray Siamese mix."
    greeting = fields.get("description", "")
    more_info = fields.get("moreinfo", "")
    sex = color = breed = None
    described = _SEX_COLOR_BREED.search(greeting)
    if described:
        sex, color, breed = described.groups()
    breed = fields.get("breed") or breed
    if breed and _NO_BREED_GIVEN.search(breed):
        breed = None
    facts = {
        "id": animal_id,
        "name": fields.get("name", "").removesuffix(f"({animal_id})") or extract(greeting, _GREETING),
        "species": fields.get("animaltype"),
        "sex": fields.get("gender") or fields.get("sex") or sex,
        "breed": breed,
        "age": fields.get("age"),
        "color": fields.get("color") or color,
        "location": fields.get("locatedat") or fields.get("location"),
        "status": fields.get("status"),
        "intake_date": ages.month_first(fields.get("broughttotheshelter") or extract(more_info, _ARRIVAL)),
    }
    for phrase in prose.phrases(_PENDING, prose.plain(more_info)):
        if not vocabulary.is_in_doubt(phrase.clause_before):
            facts["reserved"] = "yes"
    return facts


def _animal(card: etree._Element, url: str) -> Animal | None:
    found = _DETAILS.search(card.get("onclick", ""))
    if not found:
        return None
    portal, shelter_code, animal_id = found.groups()
    facts = _facts(_fields(card), animal_id)
    facts["link"] = f"/{portal}/Details/{shelter_code}/{animal_id}"
    if not facts["species"]:
        facts["species"] = _SPECIES_BY_CODE.get(markup.query(url).get("at", "").upper())
    return animal_from(_space(shelter_code, animal_id), url, facts, card.xpath("(.//img/@src)[1]"))
