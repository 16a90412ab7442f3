"""What every section of the settings is made of: keys, texts, choices and addresses.

Each reader takes a value whole, or raises a ValueError that says what to write instead.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from seekcat.domain import lazy_re
from seekcat.domain.text import one_line

QUOTES = "\"'“”„«»「」\u2018\u2019"
ANY = frozenset(["any", "all", "either", "both", "anything", "no preference", "no limit", "doesn't matter", "*"])
"""Words that lift a limit."""
OFF = frozenset(["none", "no", "off", "false", "never"])
"""Words that switch a feature off."""
YES_OR_NO = {
    **dict.fromkeys(["true", "yes", "on", "y", "t", "1"], True),
    **dict.fromkeys(["false", "no", "off", "n", "f", "0"], False),
}
_DASHES = lazy_re.compile(r"[\u2010-\u2015\u2212]")
_CSS_NAME = r"[a-zA-Z_][\w-]*+"
_CSS_STEP = rf"(?:{_CSS_NAME}|[.#]{_CSS_NAME}|\*)(?:[.#]{_CSS_NAME}|(?!))*+"
_PLAIN_CSS = lazy_re.compile(rf"{_CSS_STEP}(?:(?: ?[>+~,] ?| ){_CSS_STEP}|(?!))*+")
"""Tags, classes and ids, which is all that most selectors have."""


class MistakeAt(ValueError):
    """A mistake further inside the value that is being checked: at these keys and list positions."""

    def __init__(self, message: str, *location: str | int, key: str | None = None) -> None:
        super().__init__(message)
        self.location = location
        self.key = key
        """Set where the mistake is in one of that mapping's keys."""

    def inside(self, *location: str | int) -> "MistakeAt":
        """Give the same mistake as it is seen from further out."""
        return MistakeAt(str(self), *location, *self.location, key=self.key)


def suggest(word: str, choices: Iterable[str]) -> str:
    """Word the advice for a wrong choice: the closest right one, or else all of them."""
    known = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), known, n=1)
    if close:
        return f'Did you mean "{known[close[0]]}"?'
    return f"Choose from: {', '.join(known.values())}."


def field_name(key: object) -> str:
    """Spell a key as its field is spelt."""
    name = str(key).strip().lower().replace("-", "_").replace(" ", "_")
    return "color" if name == "colour" else name


class Section(BaseModel):
    """A mapping whose keys may come in any letter case, and may be left empty."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True, str_strip_whitespace=True)
    shorthand: ClassVar[str | None] = None
    """The key that a bare string stands for."""

    @model_validator(mode="before")
    @classmethod
    def _know_every_key(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        if cls.shorthand and isinstance(given, str):
            return {cls.shorthand: given}
        fields = cls.model_fields
        if not isinstance(given, dict):
            raise ValueError(f'expected "key: value" lines. The keys are: {", ".join(fields)}.')
        values = {}
        for key, value in given.items():
            name = key if key in fields else field_name(key)
            if name not in fields:
                raise MistakeAt(f'unknown key "{name}". {suggest(name, fields)}', key=key)
            if name in values:
                raise MistakeAt(f'"{name}" is given twice. Keep one.', key=key)
            if value is not None:
                values[name] = value
        return values

    def replace(self, **changes: object) -> Self:
        """Copy this section with other values, unchecked. Unlike `model_copy`, it keeps no cached property."""
        copy = self.model_copy(update=changes)
        for cached in vars(copy).keys() - type(self).model_fields.keys():
            del vars(copy)[cached]
        return copy

    @cached_property
    def as_written(self) -> dict[str, Any]:
        """The values that are not defaults, as JSON would hold them."""
        return self.model_dump(mode="json", exclude_defaults=True)


def plain_text(given: object) -> str:
    """Give a single value as a plain keyboard would have typed it: no wide letters, long dashes or quotes round it."""
    if isinstance(given, dict | list | tuple):
        raise ValueError('expected one value here, not a list or "key: value" lines.')
    return _plain_text(str(given))


@lru_cache(maxsize=1024)  # A long waiting list repeats a few values.
def _plain_text(text: str) -> str:
    if not text.isascii():
        text = _DASHES.sub("-", unicodedata.normalize("NFKC", text)).replace("\u2019", "'")
    return one_line(text).strip(QUOTES + " ")


def plain_word(given: object) -> str:
    """Give a single value in the form that the tables of words have."""
    return plain_text(given).casefold()


def fold(name: str) -> str:
    """Drop a name's letter case, accents and underscores, for looking it up."""
    letters = unicodedata.normalize("NFD", plain_word(name).replace("_", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def says(given: object, words: frozenset[str]) -> bool:
    """Tell whether a value of any shape is just one of these words."""
    return isinstance(given, str | bool) and plain_word(given) in words


def choose(given: object, choices: Iterable[str], synonyms: Mapping[str, str] | None = None) -> str:
    """Read one of the choices, or a synonym of one. Spaces and hyphens may stand for underscores."""
    word = field_name(plain_word(given).removesuffix("."))
    if word in choices:
        return word
    if synonyms and word in synonyms:
        return synonyms[word]
    raise ValueError(f'"{given}" is not a choice here. {suggest(word, choices)}')


def read_yes_or_no(given: object) -> bool:
    """Read a switch."""
    word = plain_word(given).removesuffix(".")
    if word not in YES_OR_NO:
        raise ValueError(f'"{given}" is neither yes nor no. Write true or false.')
    return YES_OR_NO[word]


def web_address(given: str) -> str:
    """Read an address as people paste it: in quotes, with a trailing comma, or out of a page's source."""
    url = given.strip(" \t\n\"'<>,“”").replace("&amp;", "&")
    if url.startswith("//"):
        url = f"https:{url}"
    if re.search(r"(?i)\shttps?://", url):
        raise ValueError('this holds more than one web address. Give each its own entry, starting with "- ".')
    if not _is_web_address(url):
        raise ValueError(f'"{url}" is not a web address. It must start with https:// or http://, and then a host.')
    return url


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return False
    host = parts.hostname
    return parts.scheme in ("http", "https") and host is not None and " " not in host and port != 0


def _check_css(given: str) -> str:
    if _PLAIN_CSS.fullmatch(given):
        return given
    import soupsieve  # Slow to import.

    try:
        soupsieve.compile(given)
    except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
        raise ValueError(f'"{given}" is not a CSS selector: {str(error).splitlines()[0]}.') from None
    return given


Name = Annotated[str, StringConstraints(min_length=1, max_length=100), AfterValidator(one_line)]
YesOrNo = Annotated[bool, BeforeValidator(read_yes_or_no)]
WebAddress = Annotated[str, AfterValidator(web_address)]
Css = Annotated[str, AfterValidator(_check_css)]
