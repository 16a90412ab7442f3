"""Animal Shelter Manager (sheltermanager.com): its JSON methods, and the rows inside its widget's script."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import clip, one_line
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, records
from seekcat.sources.base import Source
from seekcat.sources.cards import MAX_PHOTOS, animal_from, text

_WIDGET = "animal_view_adoptable_js"
_METHODS = ("animal_view_adoptable", "json_adoptable_animals", "html_adoptable_animals", "xml_adoptable_animals")
_ROWS = re.compile(r"\badoptables\s*=\s*(?=\[)")
# 0 is yes. "Selective" and "over 5" are neither yes nor no.
_GOOD_WITH = {"0": "yes", "1": "no"}


class ShelterManager(Source):
    def knows(self, url: str) -> bool:
        return markup.query(url).get("method", "").startswith(_METHODS)

    def recognises(self, page: Page) -> bool:
        content = markup.text_of(page)
        return '"ANIMALNAME"' in content and ('"SHELTERCODE"' in content or bool(_ROWS.search(content)))

    def data_address(self, shelter: Shelter) -> str:
        given = markup.query(shelter.url)
        is_readable = given.get("method", _WIDGET).startswith(("json_", _WIDGET))
        # The widget needs no login, so none has to be stored.
        return shelter.url if is_readable and not given.keys() & {"password", "key"} else _call(shelter.url, _WIDGET)

    def cards(self, page: Page) -> Iterator[Animal | None]:
        content = markup.text_of(page)
        if content.startswith("ERROR"):
            raise ParseError(f'the service says "{clip(one_line(content), 80)}". Check the account in the address')
        script = None if records.is_json(page) else _ROWS.search(content)
        rows = records.decode(content[script.end() :], whole=False) if script else records.document(page)
        if not isinstance(rows, list):
            raise ParseError("the answer is not a list of animals. Check the method in the address")
        return (_animal(row, page.url) if isinstance(row, dict) else None for row in rows)


def _call(url: str, method: str, **arguments: object) -> str:
    service = urlsplit(url)._replace(query="", fragment="").geturl()
    return markup.with_query(service, account=markup.query(url).get("account"), method=method, **arguments)


def _animal(row: dict[str, Any], url: str) -> Animal | None:
    def field(name: str) -> str:
        return text(row.get(name))

    cents, images = (int(value[:9]) if value.isdecimal() else 0 for value in map(field, ("FEE", "WEBSITEIMAGECOUNT")))
    said = {
        "id": field("ID"),
        "name": field("ANIMALNAME"),
        "species": field("SPECIESNAME") if field("SPECIESID") != "2" else _cat(field("SPECIESNAME")),
        "sex": field("SEXNAME"),
        "neutered": field("NEUTERED"),
        "breed": field("BREEDNAME"),
        "age": field("ANIMALAGE") or field("AGEGROUP"),
        "birthday": field("DATEOFBIRTH"),
        "color": field("BASECOLOURNAME"),
        "reserved": field("HASACTIVERESERVE"),
        "fee": f"{cents / 100:.2f}" if cents else None,
        "description": field("WEBSITEMEDIANOTES"),
        "link": _call(url, "animal_view", animalid=field("ID")),
    }
    for company in ("cats", "dogs", "children"):
        said[f"good_with_{company}"] = _GOOD_WITH.get(field(f"ISGOODWITH{company.upper()}"))
    photos = records.items(row.get("PHOTOURLS")) or [
        _call(url, "animal_image", animalid=field("ID"), seq=number + 1) for number in range(min(images, MAX_PHOTOS))
    ]
    account = markup.query(url).get("account") or markup.host(url)
    return animal_from(f"sheltermanager/{account.lower()}", url, said, photos)


def _cat(wording: str) -> str:
    """Species 2 is the cat, whose name is in the shelter's language. Only a name that we know says otherwise."""
    return wording if vocabulary.species(wording) in vocabulary.KNOWN_SPECIES else "Cat"
