"""Checks that a language is one. It is kept as written, for the agent's prompt and for `seekcat.locales`."""

import difflib
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from seekcat.domain import lazy_re
from seekcat.settings.values import Name, fold, plain_text

# A language, then perhaps a script, a region and an encoding: zh-Hant-TW, es-419, pt_BR.UTF-8.
_CODE = lazy_re.compile(r"(?i)(?P<language>[a-z]{2,3})([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?(\.utf-?8)?")
_LANGUAGE_OF_COUNTRY = {"cn": "zh", "jp": "ja", "cz": "cs", "dk": "da", "gr": "el", "ua": "uk", "us": "en", "vn": "vi"}


class _KnownLanguages(NamedTuple):
    codes: dict[str, str]
    """Each language's shortest code, by any of its codes."""
    names: dict[str, str]
    """By their folded spelling."""
    codes_by_name: dict[str, str]


@cache
def _known_languages() -> _KnownLanguages:
    known = _KnownLanguages({}, {}, {})
    for line in Path(__file__).with_name("languages.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        codes, _, names = line.partition(": ")
        shortest = codes.split()[0]
        known.codes.update(dict.fromkeys(codes.split(), shortest))
        for name in names.split("; "):
            known.names[fold(name)] = name
            known.codes_by_name[fold(name)] = shortest
    return known


@lru_cache(maxsize=64)
def _read_language(given: str) -> str:
    text = plain_text(given)
    if code_of(text):
        return text
    advice = 'Write a code or a name, like "en", "zh-CN" or "Spanish".'
    guess = _guess_language(text)
    if guess:
        advice = f'Did you mean "{guess}"?'
    raise ValueError(f'"{given}" is not a language. {advice}')


def code_of(language: str) -> str | None:
    """Reduce a code such as pt_BR, or a name such as "Brazilian Portuguese" or "Chinese (Taiwan)", to a bare code."""
    known = _known_languages()
    code = _CODE.fullmatch(language)
    if code and code["language"].lower() in known.codes:
        return known.codes[code["language"].lower()]
    name = fold(language)
    before_variety = re.split("[(,]", name)[0].strip()
    last_word = before_variety.rpartition(" ")[2]
    first_word = before_variety.partition(" ")[0]
    for part in (name, before_variety, last_word, first_word):
        if part in known.codes_by_name:
            return known.codes_by_name[part]
    return None


def _guess_language(text: str) -> str | None:
    name = fold(text)
    if name in _LANGUAGE_OF_COUNTRY:
        return _LANGUAGE_OF_COUNTRY[name]
    names = _known_languages().names
    close = difflib.get_close_matches(name, names, n=1, cutoff=0.8)
    return names[close[0]] if close else None


Language = Annotated[Name, AfterValidator(_read_language)]
