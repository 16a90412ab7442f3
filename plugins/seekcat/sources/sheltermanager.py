"""Animal Shelter Manager (sheltermanager.com): its JSON methods, and the rows inside its widget's script."""

from collections.abc import Iterable
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from seekcat.domain import ages, lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import clip, one_line
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, records
from seekcat.sources.base import Source
from seekcat.sources.cards import MAX_PHOTOS, animal_from, as_text
from seekcat.sources.memo import Memo

_WIDGET_METHOD = "animal_view_adoptable_js"
_METHODS = ("animal_view_adoptable", "json_adoptable_animals", "html_adoptable_animals", "xml_adoptable_animals")
_ROWS_IN_SCRIPT = lazy_re.compile(r"\badoptables\s*=\s*(?=\[)")
# Only html_adoptable_animals obeys these, so they are applied here, by its rules.
_COLUMNS_BY_PARAMETER = {"speciesid": "SPECIESID", "animaltypeid": "ANIMALTYPEID", "locationid": "SHELTERLOCATION"}
_AGE_PARAMETERS = ("underweeks", "overweeks")
# 0 is yes. "Selective" and "over 5" are neither yes nor no.
_GOOD_WITH = {"0": "yes", "1": "no"}
_CAT_SPECIES_ID = "2"
_TAGS_BY_CODE = {
    "ISGOODWITHCATS": {"3": "Cat selective"},
    "ISGOODWITHDOGS": {"3": "Dog selective"},
    "ISGOODWITHCHILDREN": {"3": "Child selective", "5": "Children over 5", "12": "Children over 12"},
    "ISHOUSETRAINED": {"0": "House-trained"},
    "HASSPECIALNEEDS": {"1": "Special needs"},
    "DECLAWED": {"1": "Declawed"},
    "COMBITESTRESULT": {"1": "FIV negative", "2": "FIV positive"},
    "FLVRESULT": {"1": "FeLV negative", "2": "FeLV positive"},
}


class ShelterManager(Source):
    def knows(self, url: str) -> bool:
        return markup.query(url).get("method", "").startswith(_METHODS)

    def recognises(self, page: Page) -> bool:
        content = markup.text_of(page)
        return '"ANIMALNAME"' in content and ('"SHELTERCODE"' in content or bool(_ROWS_IN_SCRIPT.search(content)))

    def data_address(self, shelter: Shelter) -> str:
        query = markup.query(shelter.url)
        is_readable = query.get("method", _WIDGET_METHOD).startswith(("json_", _WIDGET_METHOD))
        if is_readable and "password" not in query and "key" not in query:
            return shelter.url
        # The widget needs no login, so none has to be stored.
        choices = {name: query.get(name) for name in (*_COLUMNS_BY_PARAMETER, *_AGE_PARAMETERS)}
        return _method_address(shelter.url, _WIDGET_METHOD, **choices)

    def needs_the_day(self, url: str) -> bool:
        return not markup.query(url).keys().isdisjoint(_AGE_PARAMETERS)

    def cards(self, page: Page, memo: Memo) -> Iterable[Animal | None]:
        content = markup.text_of(page)
        if content.startswith("ERROR"):
            raise ParseError(f'the service says "{clip(one_line(content), 80)}". Check the account in the address')
        rows = _decode_rows(page)
        if not isinstance(rows, list):
            raise ParseError("the answer is not a list of animals. Check the method in the address")
        query = markup.query(page.url)
        chosen = []
        for row in rows:
            if not isinstance(row, dict) or (_has_chosen_ids(row, query) and _has_chosen_age(row, query, page.day)):
                chosen.append(row)
        return memo.read_rows(chosen, _animal, page.url)


def _has_chosen_ids(row: dict[str, Any], query: dict[str, str]) -> bool:
    for parameter, column in _COLUMNS_BY_PARAMETER.items():
        wanted = _whole_number(query.get(parameter, ""))
        if wanted and column in row and _whole_number(as_text(row[column])) != wanted:
            return False
    return True


def _has_chosen_age(row: dict[str, Any], query: dict[str, str], today: str | None) -> bool:
    under, over = (_whole_number(query.get(parameter, "")) for parameter in _AGE_PARAMETERS)
    born = ages.birthday(as_text(row.get("DATEOFBIRTH"))) if today else None
    if not today or not born:
        return True
    weeks = (date.fromisoformat(today) - date.fromisoformat(born)).days / 7
    return (not under or weeks <= under) and (not over or weeks > over)


def _decode_rows(page: Page) -> Any:
    """Decodes the rows inside the widget's script, or else the whole page as JSON."""
    if not records.is_json(page):
        content = markup.text_of(page)
        start = _ROWS_IN_SCRIPT.search(content)
        if start:
            return records.decode_at(content, start.end())
    return records.document(page)


def _method_address(url: str, method: str, **arguments: object) -> str:
    service = urlsplit(url)._replace(query="", fragment="").geturl()
    return markup.with_query(service, account=markup.query(url).get("account"), method=method, **arguments)


def _animal(row: Any, url: str) -> Animal | None:
    if not isinstance(row, dict):
        return None

    def field(name: str) -> str:
        return records.unescaped(as_text(row.get(name)))

    facts = {
        "id": field("ID"),
        "name": field("ANIMALNAME"),
        "species": _species(field("SPECIESID"), field("SPECIESNAME")),
        "sex": field("SEXNAME"),
        "neutered": field("NEUTERED"),
        "breed": field("BREEDNAME"),
        "age": field("ANIMALAGE") or field("AGEGROUP"),
        "birthday": field("DATEOFBIRTH"),
        "color": field("BASECOLOURNAME"),
        "reserved": field("HASACTIVERESERVE"),
        "fee": _fee(field("FEE")),
        "description": field("WEBSITEMEDIANOTES"),
        "location": field("DISPLAYLOCATIONNAME"),
        "bonded_with": " and ".join(_partners(row)),
        "intake_date": field("MOSTRECENTENTRYDATE") or field("DATEBROUGHTIN"),
        "link": _method_address(url, "animal_view", animalid=field("ID")),
    }
    for company in ("cats", "dogs", "children"):
        facts[f"good_with_{company}"] = _GOOD_WITH.get(field(f"ISGOODWITH{company.upper()}"))
    photos = list(records.as_list(row.get("PHOTOURLS")))
    if not photos:
        for index in range(min(_whole_number(field("WEBSITEIMAGECOUNT")), MAX_PHOTOS)):
            photos.append(_method_address(url, "animal_image", animalid=field("ID"), seq=index + 1))
    account = markup.query(url).get("account") or markup.host(url)
    return animal_from(f"sheltermanager/{account.lower()}", url, facts, photos, _tags(row))


def _tags(row: dict[str, Any]) -> list[str | None]:
    return [tags.get(as_text(row.get(key))) for key, tags in _TAGS_BY_CODE.items()]


def _partners(row: dict[str, Any]) -> list[str]:
    """Names the animals that this one is bonded with, without those that have left the shelter."""
    partners = []
    for prefix in ("BONDEDANIMAL1", "BONDEDANIMAL2"):
        name = as_text(row.get(f"{prefix}NAME"))
        if name and not vocabulary.yes(as_text(row.get(f"{prefix}ARCHIVED"))):
            partners.append(name)
    return partners


def _species(species_id: str, name: str) -> str:
    # The name is in the shelter's language, so only one that we know overrules the cat's id.
    if species_id == _CAT_SPECIES_ID and vocabulary.species(name) is None:
        return "Cat"
    return name


def _fee(text: str) -> str | None:
    cents = _whole_number(text)
    return f"{cents / 100:.2f}" if cents else None


def _whole_number(text: str) -> int:
    return int(text[:9]) if text.isdecimal() else 0
