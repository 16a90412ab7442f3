"""Petango, the public lists of PetPoint: wsAdoptableAnimals.aspx and wsAdoptableAnimals2.aspx."""

from collections.abc import Iterable
from functools import lru_cache

from lxml import etree

from seekcat.domain import ages, lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import css, frames, markup
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, extract
from seekcat.sources.elements import element_text
from seekcat.sources.frames import Cards
from seekcat.sources.memo import Memo

SPACE = "petpoint"
_ADDRESS = lazy_re.compile(r"(?i)/wsAdoptableAnimals2?\.aspx")
_DETAILS = lazy_re.compile(r"(?i)wsAdoptableAnimalDetails2?\.aspx")
_POPUP = lazy_re.compile(r"poptastic\(\s*['\"]([^'\"]+)")
_LINK_ID = lazy_re.compile(r"(?i)[?&]id=(\d+)")
_CARDS = Cards((css.of(".list-item"),))
_FACTS_BY_CLASS = {
    "list-animal-id": "id",
    "list-animal-name": "name",
    "list-animal-species": "species",
    "list-anima-species": "species",  # Older pages have the vendor's typo.
    "list-animal-sexSN": "sex",
    "list-animal-breed": "breed",
    "list-animal-age": "age",
    "hidden": "location",
}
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
    "intake_date": "lblIntakeDate",
}


class Petango(Source):
    key_is_public = True
    html_cards = _CARDS

    def knows(self, url: str) -> bool:
        return bool(_ADDRESS.search(url))

    def recognises(self, page: Page) -> bool:
        text = markup.text_of(page)
        return "list-animal-name" in text or "tblSearchResults" in text

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        root = self.outside_cards(page)
        markup.require_end(page)
        cards = frames.read_cards(page, _CARDS, memo, _animal)
        if not cards and not _is_empty_list(root):
            raise ParseError(
                f"{markup.describe(page)} has no Petango list on it. The site may be down for maintenance, "
                "the key may be wrong, or the layout may have changed"
            )
        return cards

    def has_profile(self, url: str) -> bool:
        return bool(_DETAILS.search(url))

    def profile_animal(self, page: Page) -> Animal | None:
        by_id = {element.get("id"): element for element in markup.tree(page).xpath("//*[@id]")}
        if "lbName" not in by_id:
            return None
        facts = {"link": page.url}
        for fact, element_id in _PROFILE_ELEMENT_IDS.items():
            if element_id in by_id:
                facts[fact] = element_text(by_id[element_id])
        facts.setdefault("id", markup.query(page.url).get("id") or facts["name"])
        facts["intake_date"] = ages.month_first(facts.get("intake_date", ""))
        if "ImageAltered" in by_id:
            facts["neutered"] = "yes"
        photos = []
        for element_id, element in by_id.items():
            if element_id.startswith(("imgAnimalPhoto", "lnkPhoto")):
                photos.append(_with_scheme(str(element.get("src") or element.get("href") or "")))
        is_declawed = "lbDeclawed" in by_id and vocabulary.yes(element_text(by_id["lbDeclawed"]))
        return animal_from(SPACE, page.url, facts, photos, ["Declawed"] if is_declawed else [])


def _is_empty_list(root: etree._Element) -> bool:
    """Whether the list is there and holds no animal, not even in a layout that we do not know."""
    results = root.find(".//*[@id='tblSearchResults']")
    return results is not None and results.find(".//a") is None and results.find(".//img") is None


def _animal(card: etree._Element, url: str) -> Animal | None:
    facts: dict[str, str] = {}
    link = photo = ""
    for element in card.iterdescendants():
        tag = element.tag
        if tag == "a":
            link = link or element.get("href", "")
        elif tag == "img":
            photo = photo or element.get("src", "")
        else:
            fact = _fact_of_class(element.get("class"))
            if fact:
                facts[fact] = _text(element)

    link = _profile_address(link)
    facts["link"] = link
    facts["photo"] = _with_scheme(photo)
    facts["id"] = facts.get("id", "").strip() or extract(link, _LINK_ID)
    facts["sex"], _, facts["neutered"] = facts.get("sex", "").partition("/")  # As in "Female/Spayed".
    return animal_from(SPACE, url, facts)


@lru_cache(maxsize=64)  # Every card has the same few.
def _fact_of_class(classes: str | None) -> str | None:
    for name in (classes or "").split():
        if name in _FACTS_BY_CLASS:
            return _FACTS_BY_CLASS[name]
    return None


def _text(element: etree._Element) -> str:
    if len(element):
        return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return element.text or ""


def _profile_address(link: str) -> str:
    popup = _POPUP.search(link)
    return popup[1] if popup else link


def _with_scheme(photo: str) -> str:
    """Makes a photo with no scheme https, even on a list that is served over http."""
    return f"https:{photo}" if photo.startswith("//") else photo
