"""Each kind of listing that is timed: made up, or a real capture whose cards are repeated under new ids and names."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from seekcat.launcher.demo import cats, pages
from tests.services import SHARED

KEY = "k" * 50
TOKEN = "@token@"
ORIGIN = "@origin@"
"""Stands for the stand-in's address, and for every host in a capture, so that no request can leave the machine."""
_LINK_TAIL = f"https://ws.petango.example/WebServices/adoptablesearch/css/styles.css&amp;authkey={KEY}&amp;PopUp=true"
_HIDDEN = f'<input type="hidden" value="{TOKEN}">'
_AS_TEXT = {"html2text": "re"}


class Shape(NamedTuple):
    head: str
    card: Callable[[int], str]
    tail: str
    between: str = ""


class Kind(NamedTuple):
    path: str
    shape: Callable[[], Shape]
    peer_filter: list
    """What urlwatch keeps of a page: the cards."""
    settings: dict = {}  # noqa: RUF012
    per_page: int | None = None


def cat(number):
    return replace(
        cats.cat(number), photo_url=f"https://photos.example/photos/1342/{number:08}-f0e4-4642-ba84-d2a7481ac8fc.jpg"
    )


def listing(numbers):
    return pages.listing(map(cat, numbers)).replace("css=", f"css={_LINK_TAIL}")


def _petango():
    def card(number):
        return re.search(r"(?s)<li>.*</li>", listing([number]))[0]

    head, tail = listing([0]).split(card(0))
    return Shape(head.replace("<body>", f"<body>{_HIDDEN}"), card, tail, "\n")


def _own_site():
    def card(number):
        one = cat(number)
        return (
            f'<div class="pet col-md-4"><a class="pet-link" href="/cats/{one.id}">'
            f'<img class="pet-photo" loading="lazy" width="300" height="300" src="{one.photo_url}" alt=""></a>\n'
            f'<div class="pet-body"><h3 class="pet-name"><a href="/cats/{one.id}">{one.name}</a></h3>\n'
            f'<ul class="facts"><li class="sex">{one.sex}</li><li class="age">{one.age}</li>'
            f'<li class="breed">{one.breed}</li></ul>\n<p class="story">{one.description}</p>\n'
            f'<a class="button" href="/cats/{one.id}">Meet {one.name}</a></div></div>\n'
        )

    menu = "".join(f'<li><a href="/{word}">{word.title()}</a></li>' for word in ("about", "adopt", "donate", "contact"))
    head = f"<html><head><title>Our cats</title></head><body>{_HIDDEN}<nav><ul>{menu}</ul></nav><main><h1>Adopt</h1>"
    return Shape(head, card, "</main><footer><p>Open 10 to 4</p></footer></body></html>")


def _unwrapped():
    """As on a page that was written by hand, with a heading for each cat and no element round it."""

    def card(number):
        one = cat(number)
        return (
            f'<h3><a href="/cats/{one.id}">{one.name}</a></h3>\n<p><img src="{one.photo_url}" alt=""></p>\n'
            f'<p><b class="sex">{one.sex}</b>, <b class="age">{one.age}</b>, <b class="breed">{one.breed}</b></p>\n'
            f'<p class="story">{one.description}</p>\n'
        )

    return _own_site()._replace(card=card)


_COLUMNS = ("id", "name", "sex", "age", "breed", "description")


def _row(number):
    one = cat(number)
    return {column: getattr(one, column) for column in _COLUMNS} | {"photo": one.photo_url, "link": f"/cats/{one.id}"}


def _json():
    return Shape(f'{{"generated": "{TOKEN}", "pets": [', lambda number: json.dumps(_row(number)), "]}", ",")


def _csv():
    def card(number):
        return ",".join(f'"{cell}"' for cell in _row(number).values()) + "\r\n"

    return Shape(f"Export {TOKEN}\r\n{','.join(_row(0))}\r\n", card, "")


def _capture(name):
    text = (SHARED / "captures" / name).read_text(errors="replace").replace("\\/", "/")
    return re.sub(r"""(?:https?:|(?<=["']))//[\w.-]+""", ORIGIN, text)


def _renamed(card, old_id, old_name, number):
    one = cats.cat(number)
    card = re.sub(r"(?i)\.(jpe?g|png|webp)\b|(?<=/image/)", rf"{number}\g<0>", card)
    return re.sub(rf"\b{re.escape(old_name)}\b", one.name, card.replace(old_id, one.id))


def _real(name, start, id_and_name, last_ends=None, token_after="<body[^>]*>", token=_HIDDEN):
    """The page's own head and tail, round its cards over and over. Those that are reserved are left out."""

    def shape():
        head, *chunks = re.split(f"(?={start})", _capture(name))
        tail = last_ends + chunks.pop().split(last_ends, 1)[1]
        found = [(chunk, re.search(id_and_name, chunk)) for chunk in chunks if "eserved" not in chunk]
        templates = [(chunk, match["id"], match["name"]) for chunk, match in found if match]
        head = re.sub(token_after, rf"\g<0>{token}", head, count=1)
        head = re.sub(r"Animals: [\d -]+ of \d+", "Animals: @first@ - @last@ of @total@", head)
        return Shape(head, lambda number: _renamed(*templates[number % len(templates)], number), tail)

    return shape


def _shelterluv():
    rows = json.loads(_capture("shelterluv/rescue-network-mn.v3.wrapped.json"))["animals"]
    rows = [{key: value for key, value in row.items() if key != "rn_rich"} for row in rows if row["species"] == "Cat"]
    rows = [row for row in rows if not re.search("(?i)pending|hold|adopted", f"{row['name']}{row['attributes']}")]

    def card(number):
        row = rows[number % len(rows)]
        return _renamed(json.dumps(row | {"nid": number}), row["uniqueId"], row["name"], number)

    return Shape(f'{{"show": {{"token": "{TOKEN}"}}, "animals": [', card, "]}", ",")


def _css(selector, **more):
    return [{"css": {"selector": selector, **more}}, _AS_TEXT]


_FEED = {column: column for column in (*_COLUMNS, "photo", "link")}
_OWN_SITE = {"card": ".pet", "id": {"css": "a", "attr": "href"}, "name": "h3", "photo": "img", "link": "a"}
_BY_CLASS = {"sex": ".sex", "age": ".age", "breed": ".breed", "description": ".story"}
_AUTO = dict.fromkeys(["species", "sex", "age", "birthday", "breed"], "auto") | {"description": ".story"}
_BATTERSEA = _OWN_SITE | {"card": ".card-animal", "name": ".card-title", "breed": ".breed-name", "age": ".animal-age"}
_PETANGO = f"wsAdoptableAnimals2.aspx?species=Cat&authkey={KEY}"
KINDS = {
    "Petango": Kind(_PETANGO, _petango, _css(".list-animal-info-block")),
    "Selectors": Kind("cats", _own_site, _css(".pet"), {"selectors": _OWN_SITE | _BY_CLASS}),
    "Selectors with auto": Kind("cats", _own_site, _css(".pet"), {"selectors": _OWN_SITE | _AUTO}),
    "Selectors, unwrapped": Kind(
        "cats", _unwrapped, _css("main"), {"selectors": _OWN_SITE | _BY_CLASS | {"card": "h3 ~ *"}}
    ),
    "JSON": Kind("cats.json", _json, [{"jq": ".pets"}], {"feed": _FEED | {"rows": "pets"}}),
    "CSV": Kind("cats.csv", _csv, [{"grepi": "^Export"}], {"feed": _FEED}),
    "Real Petango": Kind(
        _PETANGO,
        _real(
            "petango/petango-list1-table-cats-2020.html",
            '<td class="list-item',
            r'(?s)list-animal-name"><a[^>]*>(?P<name>[^<]+).*?list-animal-id">(?P<id>\d+)',
            "</tr>",
        ),
        _css(".list-animal-info-block"),
    ),
    "Real selectors": Kind(
        "cats",
        _real(
            "sites/battersea-dogs.html",
            '<div class="[^"]*card-animal[" ]',
            r'(?s)href="[^"]*(?P<id>(?<=/)[^/"]+)".*?card-title">\s*(?P<name>[^<]*[^<\s])',
            "</main>",
        ),
        _css(".card-animal"),
        {"selectors": _BATTERSEA},
    ),
    "Real 24Petconnect": Kind(
        "Portal?at=CAT",
        _real(
            "24petconnect/24petconnect-list-dogs-2026.html",
            '<div class="gridResult"',
            r'text_Name results">(?P<name>[^<]+) \((?P<id>\w+)\)',
            "<script",
        ),
        _css(".gridResult"),
        {"platform": "24petconnect"},
        per_page=30,
    ),
    "Real Shelterluv": Kind("api/v3/available-animals/7", _shelterluv, [{"jq": ".animals"}]),
    "Real RSS": Kind(
        "cats.rss",
        _real(
            "sites/tierheim-verlorenwasser-cats-rss.xml",
            "<item>",
            r"(?s)<title>(?P<name>[^<]+)</title>.*?/(?P<id>\d+)-",
            "</channel>",
            "<lastBuildDate>",
            TOKEN,
        ),
        _css("item", method="xml"),
    ),
}


@cache
def shape_of(kind):
    return KINDS[kind].shape()
