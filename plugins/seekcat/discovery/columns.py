"""Proposes a mapping for a JSON or CSV feed, from the names of its keys."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from seekcat.domain import vocabulary
from seekcat.domain.text import clip, some
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import records
from seekcat.sources.cards import text
from seekcat.sources.records import plain

_SAMPLE, _DEPTH = 200, 4
# For each fact, the best name comes first.
_NAMES = {
    "name": "name|title|titlerendered|nom",
    "species": "species|speciesname|type|tierart|espèce",
    "sex": "sex|gender|geschlecht|sexe",
    "neutered": "neutered|altered|spayedneutered|kastriert",
    "breed": "breed|primarybreed|breedprimary|breedsprimary|rasse|race",
    "age": "age|agegroup|alter|âge",
    "birthday": "birthday|birthdate|dateofbirth|dob|geburtsdatum",
    "color": "color|colour|primarycolor|farbe|couleur",
    "location": "location|currentlocation",
    "status": "status|kennelstat|stage",
    "fee": "fee|adoptionfee|price",
    "good_with_cats": "goodwithcats",
    "good_with_dogs": "goodwithdogs",
    "good_with_children": "goodwithchildren|goodwithkids",
    "description": "description|bio|memo|story|beschreibung",
}
_ID = "id|uniqueid|uuid|number|no|nummer|reference|ref|code"
_OF_ANIMAL = "(?:animal|pet|cat|dog)"
_PHOTO = re.compile(r"(?i)photo|foto|image|img|picture|thumb|bild|\.(jpe?g|png|webp)\b")
_LINK = re.compile(r"(?i)link|url|profile|href")
_PAGES = re.compile(r"(total|max|num|last)pages?|pages|pagecount")
_PAGE = re.compile(r"(?i)p|paged?|page_?(number|num|no)|currentpage")
_NOT_FOR_ADOPTION = {"lost", "found"}
Values = dict[str, list[str]]


def propose(page: Page) -> tuple[dict[str, Any], str | None]:
    """The settings of `feed`, and what the user should know about them."""
    feed: dict[str, Any] = {}
    caution = None
    if records.is_json(page):
        answer = records.document(page)
        path, rows = max(_lists(answer), key=lambda found: _promise(found[1]), default=("", []))
        feed |= {"rows": path} if path else {}
        caution = _add_paging(feed, answer, page.url)
    else:
        table = records.table(page, re.compile(f"{_OF_ANIMAL}?(?:{_ID}|name)"))
        rows = table[1] if table else []
    if not rows:
        raise ParseError("the answer is neither a web page nor a feed with rows of animals. Check it in a browser")
    values = _values(rows)
    feed |= _mapping(values)
    if "id" not in feed or not feed.keys() & {"name", "species", "breed"}:
        raise ParseError(
            f"no id and name can be made out among the feed's keys ({clip(some([*values], 15), 300)}). "
            "Write the mapping under `feed`, as in docs/platforms.md"
        )
    return feed | _filter(values), caution


def _lists(value: Any, path: str = "") -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list):
        yield path, [row for row in value if isinstance(row, dict)]
    elif isinstance(value, dict) and path.count(".") < _DEPTH:
        for key, inner in value.items():
            yield from _lists(inner, f"{path}.{key}" if path else key)


def _promise(rows: list[Any]) -> tuple[int, int]:
    return len(_mapping(_values(rows[:5]))), len(rows)


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if not isinstance(value, dict | list):
        yield path, text(value)
    elif path.count(".") < _DEPTH:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from _leaves(inner, f"{path}.{key}" if path else str(key))


def _values(rows: list[Any]) -> Values:
    """What each key holds, shallow keys first."""
    values: Values = {}
    for row in rows[:: len(rows) // _SAMPLE + 1]:
        for path, wording in _leaves(row):
            values.setdefault(path, []).extend([wording] if wording else [])
    return {path: values[path] for path in sorted(values, key=lambda path: path.count(".")) if path}


def _named(values: Values, names: str) -> Iterator[str]:
    for spelt in (plain, lambda path: plain(path.rpartition(".")[2])):
        for prefix in (_OF_ANIMAL, ""):
            for name in names.split("|"):
                yield from (path for path in values if re.fullmatch(prefix + name, spelt(path)))


def _mapping(values: Values) -> dict[str, Any]:
    found: dict[str, Any] = {fact: next(_named(values, names), None) for fact, names in _NAMES.items()}
    # A wrong species would hide every cat.
    kinds = (
        path for path in _named(values, _NAMES["species"]) if {"cat", "dog"} & {*map(vocabulary.species, values[path])}
    )
    found["species"] = next(kinds, None)
    parts = {unit: next(_named(values, f"{unit}|{unit}old|age{unit}"), None) for unit in ("years", "months", "weeks")}
    if any(parts.values()):
        found["age"] = " ".join(f"{{{path}}} {unit}" for unit, path in parts.items() if path)
    links = [path for path, own in values.items() if own and all(one.startswith(("http", "/")) for one in own)]
    photos = [path for path in links if _PHOTO.search(f"{path} {values[path][0]}")]
    found["photo"] = next(iter(photos), None)
    found["link"] = next((path for path in links if path not in photos and _LINK.search(path)), None)
    return {fact: path for fact, path in ({"id": _id(values, found["link"])} | found).items() if path}


def _id(values: Values, link: str | None) -> str | dict[str, str] | None:
    def is_unique(own: list[str]) -> bool:
        return bool(own) and len(set(own)) > 0.8 * len(own)

    if key := next((path for path in _named(values, _ID) if is_unique(values[path])), None):
        return key
    for regex in (r"(?i)[?&]\w*id=([\w-]+)", r"/(\d{3,})/?(?:[?#]|$)", r"/([^/?#]+)/?(?:[?#]|$)") if link else ():
        found = [match[1] for one in values[str(link)] if (match := re.search(regex, one))]
        if len(found) == len(values[str(link)]) and is_unique(found):
            return {"key": str(link), "regex": regex}
    return None


def _filter(values: Values) -> dict[str, Any]:
    """Open data often mixes lost and found animals in."""
    for path, own in values.items():
        kinds = {wording.casefold(): wording for wording in own}
        wanted = [wording for kind, wording in kinds.items() if kind.startswith(("adoptable", "available"))]
        if wanted and kinds.keys() & _NOT_FOR_ADOPTION:
            return {"where": {path: wanted}}
    return {}


def _add_paging(feed: dict[str, Any], answer: Any, url: str) -> str | None:
    rows = f"{feed.get('rows', '0')}."
    envelope = {path: wording for path, wording in _leaves(answer) if not path.startswith(rows)}
    last_names = {path: plain(path.rpartition(".")[2]) for path in envelope}
    following = (path for path, name in last_names.items() if re.fullmatch(r"next(page)?(url|link)?", name))
    pages = next(
        (path for path, name in last_names.items() if _PAGES.fullmatch(name) and envelope[path].isdecimal()), ""
    )
    parameter = next((name for name, _ in parse_qsl(urlsplit(url).query) if _PAGE.fullmatch(name)), None)
    if path := next(
        (path for path in following if not envelope[path] or envelope[path].startswith(("http", "/"))), None
    ):
        feed["next_page"] = path
    elif pages and parameter:
        feed |= {"page_parameter": parameter, "pages": pages}
    elif pages and envelope[pages] not in ("0", "1"):
        return (
            f"The feed has {envelope[pages]} pages, and only one is read. "
            "Use an address with its page parameter, such as ?page=1."
        )
    return None
