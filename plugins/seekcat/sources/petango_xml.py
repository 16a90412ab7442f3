"""PetPoint's XML service: wsAdoption.asmx."""

from collections.abc import Iterator

from lxml import etree

from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import clip, count, one_line
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup
from seekcat.sources.base import Source
from seekcat.sources.cards import animal_from, joined
from seekcat.sources.petango import SPACE

_PROFILE = "/webservices/adoptablesearch/wsAdoptableAnimalDetails.aspx?id="
_REFUSALS = {"NoCats": "No cats", "NoDogs": "No dogs", "NoKids": "No kids"}


class PetangoXml(Source):
    def knows(self, url: str) -> bool:
        return "/wsadoption.asmx/adoptablesearch" in url.lower()

    def recognises(self, page: Page) -> bool:
        return "<ArrayOfXmlNode" in markup.text_of(page)[:1_000]

    def cards(self, page: Page) -> Iterator[Animal | None]:
        root = _root(page)
        if root is None or etree.QName(root).localname != "ArrayOfXmlNode":
            raise ParseError(
                f'the answer "{clip(markup.prose(markup.text_of(page)[:500]), 40)}" is not a whole Petango XML list. '
                "Check the authkey, and that the address has every parameter"
            )
        # The last node is always empty.
        return (_animal(node[0], page.url) for node in root if len(node))

    def portrait(self, page: Page) -> Animal | None:
        root = _root(page)
        return _animal(root, page.url) if root is not None and root.tag == "adoptableDetails" else None


def _root(page: Page) -> etree._Element | None:
    try:
        return etree.fromstring(page.body, etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError:
        return None


def _animal(record: etree._Element, base: str) -> Animal | None:
    def field(*names: str) -> str:
        return next(filter(None, (one_line(record.findtext(name) or "") for name in names)), "")

    months = field("Age")
    said = {
        "id": field("ID"),
        "name": field("Name", "AnimalName"),
        "species": field("Species"),
        "sex": field("Sex"),
        "neutered": field("SN", "Altered"),
        "breed": joined(field("PrimaryBreed"), field("SecondaryBreed")),
        # An age of 0 can mean that it is unknown.
        "age": count(int(months[:4]), "month") if months.isdecimal() and months != "0" else field("AgeGroup"),
        "birthday": field("DateOfBirth"),
        "color": joined(field("PrimaryColor"), field("SecondaryColor")),
        "location": field("Location"),
        "status": field("Stage"),
        "reserved": field("OnHold"),
        "fee": field("Price") if field("Price").strip("0.") else None,
        "description": field("Dsc"),
        "link": _PROFILE + field("ID"),
    }
    tags = [tag for name, tag in _REFUSALS.items() if vocabulary.yes(field(name))]
    return animal_from(SPACE, base, said, map(field, ("Photo", "Photo1", "Photo2", "Photo3")), tags)
