"""RescueGroups' Pet Adoption Toolkit: the fragments of HTML that its widget loads. It needs no key of the user's."""

from collections.abc import Iterable
from urllib.parse import urljoin

from lxml import etree

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import css, frames, markup
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, extract
from seekcat.sources.elements import element_text
from seekcat.sources.envelope import number_in
from seekcat.sources.frames import Cards
from seekcat.sources.memo import Memo
from seekcat.sources.rescuegroups import SPACE

_SCRIPT = lazy_re.compile(r"/j/3/(\w+)/((?:[\w-]+/)*)toolkit\.js")
_LIST = lazy_re.compile(r"/j/3/(?:grid|list)\d+_layout\.php")
_PROFILE = lazy_re.compile(r"/j/3/pet\d+_layout\.php")
_GRID = lazy_re.compile(r"\bgrid\d+")
_CARDS = Cards((css.of(".rgtkSearchResultsCell"),))
_ANIMAL_ID = lazy_re.compile(r"toolkitFocusPet_\d*\(\s*\d*\s*,\s*'?(\d+)")
_ID_IN_PHOTO = lazy_re.compile(r"/pictures/animals/\d+/(\d+)/")
_PAGE_LINK = lazy_re.compile(r"toolkitSearchPage_\d*\(\s*\d*\s*,\s*(\d+)")
_TOTAL = lazy_re.compile(r"(?i)(\d[\d,]{0,8})\s+pets?\s+found")
_AGE_AND_SEX = lazy_re.compile(r"(?i)(.*?)\W*\b((?:fe)?male)?")


class RescueGroupsToolkit(Source):
    key_is_public = True
    html_cards = _CARDS

    def knows(self, url: str) -> bool:
        return bool(_SCRIPT.search(url) or _LIST.search(url))

    def data_address(self, shelter: Shelter) -> str:
        script = _SCRIPT.search(shelter.url)
        if not script:
            return markup.with_query(shelter.url, page_=None, page_0=None)
        # Its lists are tables of another form, but any key can be shown as a grid.
        layout = extract(script[2], _GRID) or "grid3"
        return markup.with_query(urljoin(shelter.url, f"/j/3/{layout}_layout.php"), toolkitKey=script[1])

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        cells = frames.read_cards(page, _CARDS, memo, _animal)
        total = self.total(page)
        is_past_the_end = total is not None and _page_number(page.url) > 1
        if not cells and total != 0 and not is_past_the_end and "rgtkSearchNoResults" not in markup.text_of(page):
            raise ParseError(
                f"{markup.describe(page)} has no RescueGroups grid on it. Check the toolkitKey in the address. "
                "A search by distance also needs a postcode there, as in &toolkitIndex=0&location_0=10023"
            )
        if cells and "</table>" not in markup.text_of(page).rpartition("rgtkSearchResultsCell")[2]:
            raise ParseError("the page stops before its end")
        return cells

    def signs(self) -> tuple[str, ...]:
        return ()  # Its pager may be in a script.

    def next_page(self, page: Page) -> str | None:
        number = _page_number(page.url)
        shown = len(frames.frame_of(page, _CARDS).matches[0])
        if not shown or number * shown >= (self.total(page) or 0):
            return None
        linked = _PAGE_LINK.findall(markup.text_of(page))
        if linked and str(number + 1) not in linked:
            return None
        return markup.with_query(page.url, **{_page_parameter(page.url): number + 1})

    def total(self, page: Page) -> int | None:
        found = _TOTAL.search(markup.text_of(page))
        return int(found[1].replace(",", "")) if found else None

    def has_profile(self, url: str) -> bool:
        return bool(_PROFILE.search(url))

    def profile_animal(self, page: Page) -> Animal | None:
        if not self.has_profile(page.url):
            return None
        root = markup.tree(page)
        facts = {fact: _field(root, f"rgtkPetDetails{fact.title()}") for fact in ("sex", "age", "breed")}
        facts["description"] = _field(root, "rgDescription") or _field(root, "rgtkPetFieldDescription")
        if not any(facts.values()):
            return None
        facts |= {
            "id": markup.query(page.url).get("animalid", ""),
            "name": _field(root, "rgtkPetTitleName"),
            "location": _field(root, "rgtkPetFieldLocation"),
            "link": page.url,
        }
        photos = root.xpath("//a[starts-with(@rel, 'prettyPhoto')]/@href")
        return animal_from(SPACE, page.url, facts, photos)


def _page_parameter(url: str) -> str:
    # A page may have several widgets, so each puts its number after its parameters' names.
    return f"page_{markup.query(url).get('toolkitindex', '')}"


def _page_number(url: str) -> int:
    return number_in(url, _page_parameter(url)) or 1


def _field(element: etree._Element, name: str) -> str:
    found = element.xpath("(.//*[contains(@class, $name) or starts-with(@id, $name)])[1]", name=name)
    return element_text(found[0]) if found else ""


def _animal(cell: etree._Element, url: str) -> Animal | None:
    photos = cell.xpath("(.//img/@src)[1]")
    animal_id = extract(" ".join(cell.xpath(".//@onclick")), _ANIMAL_ID) or extract(" ".join(photos), _ID_IN_PHOTO)
    basics = _AGE_AND_SEX.fullmatch(_field(cell, "rgtkSearchPetBasicInfo"))
    breed = _field(cell, "rgtkSearchPetBreed")
    query = markup.query(url)
    link = markup.with_query(
        urljoin(url, "/j/3/pet1_layout.php"),
        toolkitKey=query.get("toolkitkey"),
        toolkitKeyID=query.get("toolkitkeyid"),
        animalID=animal_id,
    )
    facts = {
        "id": animal_id,
        "name": _field(cell, "rgtkSearchPetName"),
        # No card names its species, but a breed such as "Terrier" rules a cat out.
        "species": "Dog" if vocabulary.species(breed) == "dog" else None,
        "age": basics and basics[1],
        "sex": basics and basics[2],
        "breed": breed,
        "link": link,
    }
    return animal_from(SPACE, url, facts, photos)
