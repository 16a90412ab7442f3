"""What to watch, and how to read it."""

import base64
import hashlib
import re
from functools import cached_property
from typing import Generic, Literal, Self, TypeVar, get_args
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import Field, PrivateAttr, field_validator, model_validator

from seekcat.domain import lazy_re, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.redaction import conceal
from seekcat.settings.cells import CellValues, RowValues
from seekcat.settings.contacts import WayToApply
from seekcat.settings.species import WatchedSpecies
from seekcat.settings.values import Css, MistakeAt, Name, Section, WebAddress, YesOrNo, choose

Platform = Literal[
    "petango",
    "petango_xml",
    "24petconnect",
    "shelterluv",
    "sheltermanager",
    "shelterbuddy",
    "rescuegroups",
    "rescuegroups_toolkit",
    "petstablished",
    "rss",
]
Place = TypeVar("Place")

_HEADER_NAME = lazy_re.compile(r"[A-Za-z0-9_-]+")
_HEADERS_SET_PER_REQUEST = lazy_re.compile(r"(?i)host|content-length|transfer-encoding|accept-encoding|range|if-.*")
_HEADERS_WITHOUT_SECRETS = lazy_re.compile(
    r"(?i)user-agent|accept.*|referer|origin|content-type|x-requested-with|sec-.*"
)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


class Selector(Section):
    """Where a fact is on a card."""

    shorthand = "css"
    css: Css | None = None
    attr: str | None = None
    regex: re.Pattern[str] | None = None


class Column(Section):
    """Where a fact is in a row."""

    shorthand = "key"
    key: str = Field(min_length=1)
    """A column's heading, a dotted path, or a template such as "{years} years"."""
    regex: re.Pattern[str] | None = None


class Places(Section, Generic[Place]):
    """Where each fact is, on a card or in a row."""

    id: Place
    name: Place | None = None
    species: Place | None = None
    sex: Place | None = None
    neutered: Place | None = None
    breed: Place | None = None
    age: Place | None = None
    birthday: Place | None = None
    color: Place | None = None
    location: Place | None = None
    status: Place | None = None
    fee: Place | None = None
    good_with_cats: Place | None = None
    good_with_dogs: Place | None = None
    good_with_children: Place | None = None
    description: Place | None = None
    tags: Place | None = None
    bonded: Place | None = None
    bonded_with: Place | None = None
    intake_date: Place | None = None
    apply_link: Place | None = None
    photo: Place | None = None
    link: Place | None = None

    @cached_property
    def by_fact(self) -> dict[str, Place]:
        """The places that are given, by their fact."""
        places = {}
        for fact in Places.model_fields:
            place = getattr(self, fact)
            if place:
                places[fact] = place
        return places


class Layout(Places[Selector]):
    """How one kind of card on a page is built."""

    card: Css
    by_column: YesOrNo = False
    skip: CellValues = Field(default_factory=list)
    """The ids of notices that are built like the cards."""


class Selectors(Layout):
    """How to read an HTML listing."""

    also: tuple[Layout, ...] = ()
    next_page: Selector | None = None
    first_page_only: YesOrNo = False
    empty: Css | None = None


class Feed(Places[Column]):
    """How to read a JSON or CSV listing."""

    rows: str | None = None
    where: dict[str, RowValues] = Field(default_factory=dict)
    next_page: str | None = None
    page_parameter: str | None = None
    pages: str | None = None
    offset_parameter: str | None = None
    first_page_only: YesOrNo = False
    in_page: YesOrNo = False
    """The rows are in the scripts of an HTML page."""
    adopted: Column | None = None
    """With `reserved`: a column of yes and no."""
    reserved: Column | None = None

    @model_validator(mode="after")
    def _say_where_in_the_page(self) -> Self:
        if self.in_page and not self.rows:
            raise ValueError('"in_page" needs "rows", the path of the list. `seekcat add` works it out.')
        return self


class Shelter(Section):
    """One listing to watch."""

    shorthand = "url"
    url: WebAddress
    name: Name = ""
    platform: Platform | None = None
    species: WatchedSpecies = "cat"
    selectors: Selectors | None = None
    feed: Feed | None = None
    browser: YesOrNo = False
    headers: dict[str, str] = Field(default_factory=dict)
    assume_complete: YesOrNo = False
    """Take what is read for the whole list, whatever a total or a missing end suggests."""
    apply: WayToApply | None = None
    """How to apply: a link, an e-mail address or a telephone number."""
    _is_trusted: bool = PrivateAttr(True)

    @model_validator(mode="after")
    def _be_read_one_way(self) -> Self:
        if self.feed and (self.selectors or self.browser):
            raise ValueError('"feed" is for JSON and CSV, and "selectors" and "browser" for HTML. Keep one kind.')
        return self

    @field_validator("platform", mode="before")
    @classmethod
    def _read_platform(cls, given: object) -> str:
        return choose(given, get_args(Platform))

    @field_validator("headers")
    @classmethod
    def _check_headers(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise MistakeAt("a header's name is one word, such as Cookie or User-Agent.", key=name)
            if _HEADERS_SET_PER_REQUEST.fullmatch(name):
                raise MistakeAt(f'Seekcat sets "{name}" itself. Remove it.', key=name)
            if not (value.isascii() and value.isprintable()):
                raise MistakeAt(f'the value of "{name}" must be one line of ASCII. Copy it again.', key=name)
            if not _HEADERS_WITHOUT_SECRETS.fullmatch(name):
                conceal(value)
        return headers

    @cached_property
    def request_headers(self) -> dict[str, str]:
        """What the listing's host is sent: the login in the address, and `headers`."""
        parts = urlsplit(self.url)
        if parts.username is None:
            return self.headers
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        return {"Authorization": f"Basic {base64.b64encode(login.encode()).decode()}"} | self.headers

    @cached_property
    def host(self) -> str:
        """The listing's host name."""
        return urlsplit(self.url).hostname or ""

    @property
    def is_trusted(self) -> bool:
        """Whether its host may be a private address. No setting of the shelter's own can say so."""
        return self._is_trusted

    def distrusted(self) -> Self:
        copy = self.replace()
        copy._is_trusted = False
        return copy

    @property
    def is_own_page(self) -> bool:
        """Whether the listing is a web page, which no platform gives a known form."""
        return bool(self.selectors or (self.feed and self.feed.in_page))

    @property
    def first_page_only(self) -> bool:
        reading = self.selectors or self.feed
        return bool(reading and reading.first_page_only)

    @property
    def label(self) -> str:
        """What people see the shelter called."""
        return self.name or self.host

    @cached_property
    def key(self) -> str:
        """A digest of the address, the same however its parameters are ordered."""
        parts = urlsplit(self.url)
        return _digest((parts.netloc.lower(), parts.path, sorted(parse_qsl(parts.query))))

    @cached_property
    def fingerprint(self) -> str:
        """A digest that changes when the settings could make other animals appear."""
        return _digest(self.model_dump_json(exclude={"name", "url", "apply", "headers"}, exclude_defaults=True))

    def watches(self, animal: Animal) -> bool:
        """Tell whether an animal may be of the species that this shelter is watched for."""
        return vocabulary.is_species(animal.species, self.species) is not False
