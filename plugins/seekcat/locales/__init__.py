"""Translations of the fixed words. The English text is the key, and each other language is one YAML file."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import yaml

FOLDER = Path(__file__).parent
Translate = Callable[..., str]
# What else a subscriber's `language` may call each catalogue.
_OTHER_NAMES = {
    "zh": re.compile(r"\b(zho|chi|cmn|chinese|mandarin)\b|中文|汉语|漢語|简体|繁體|普通话|國語|华语"),
}


@cache
def translator(language: str) -> Translate:
    """Make the function that translates a text and fills in its values. A language with no catalogue gets English."""
    catalogue = _read_catalogue(language)

    def translate(text: str, **values: object) -> str:
        translation = catalogue.get(text, text)
        if not values:
            return translation
        return translation.format(**values)

    return translate


def _code_of(language: str) -> str:
    """Reduce a name such as "Chinese", or a code such as zh_CN, to the name of a catalogue's file."""
    name = language.lower().replace("_", "-")
    for code, other_names in _OTHER_NAMES.items():
        if other_names.search(name):
            return code
    return re.split("[-.]", name)[0]


def _read_catalogue(language: str) -> dict[str, str]:
    code = _code_of(language)
    for path in FOLDER.glob("*.yaml"):
        if path.stem == code:
            catalogue: dict[str, str] = yaml.load(path.read_bytes(), yaml.CSafeLoader)
            return catalogue
    return {}
