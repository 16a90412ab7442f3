"""Translations of the fixed words. The English text is the key, and each other language is one YAML file."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import yaml

FOLDER = Path(__file__).parent
Translate = Callable[..., str]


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


def _read_catalogue(language: str) -> dict[str, str]:
    code = language.lower().replace("_", "-").partition("-")[0]
    for path in FOLDER.glob("*.yaml"):
        if path.stem == code:
            catalogue: dict[str, str] = yaml.load(path.read_bytes(), yaml.CSafeLoader)
            return catalogue
    return {}
