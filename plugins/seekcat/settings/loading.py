"""Reads the settings file. Any mistake becomes one message with the file, the line, the key and a suggestion."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from seekcat.errors import SettingsError
from seekcat.settings.document import line_of, parse_yaml
from seekcat.settings.schema import Settings
from seekcat.settings.values import KeyMistake, MistakeAt, Section, field_name

MAX_BYTES = 5_000_000
SectionT = TypeVar("SectionT", bound=Section)


class _Whereabouts(NamedTuple):
    name: str
    """As in shelters[2].url. People count from 1."""
    steps: list[str | int]
    """The keys as the file spells them, and the list positions, as far as the file has them."""


def load_settings(path: Path) -> Settings:
    """Read and check a settings file."""
    text = read_bytes(path)
    return validate(Settings, parse_yaml(text, path), str(path), text)


def read_bytes(path: Path) -> bytes:
    """Read a settings file, unless it is too large to be one."""
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise SettingsError(f"There is no settings file at {path}. Run `seekcat init` to write one.") from None
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    if len(text) > MAX_BYTES:
        raise SettingsError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Is it the right file?")
    return text


def validate(section: type[SectionT], given: object, origin: str, text: bytes | None = None) -> SectionT:
    """Check values against a section of the settings.

    `origin` says where they came from, and may be empty. With the `text` that they were parsed from, a mistake
    also gets its line.
    """
    try:
        return section.model_validate(given)
    except ValidationError as errors:
        error = errors.errors()[0]
    cause = error.get("ctx", {}).get("error")
    location = error["loc"]
    if isinstance(cause, MistakeAt):
        location += cause.location
    name, steps = _follow(given, location)
    if isinstance(cause, KeyMistake):
        steps.append(cause.key)
    if text is not None:
        origin = f"{origin}, line {line_of(text, steps)}"
    parts = [origin, name, _advice(error)]
    raise SettingsError(": ".join(part for part in parts if part))


def _follow(given: object, location: Sequence[str | int]) -> _Whereabouts:
    """Follow an error's location through the values as they were given."""
    name = ""
    steps: list[str | int] = []
    for part in location:
        if isinstance(part, str):
            key = _key_as_given(given, part)
            name += f".{key or part}"
            if isinstance(given, dict) and key:
                steps.append(key)
                given = given[key]
            else:
                given = None
        elif isinstance(given, list | tuple) and part < len(given):  # One value in place of a list has no position.
            name += f"[{part + 1}]"
            steps.append(part)
            given = given[part]
    return _Whereabouts(name.removeprefix("."), steps)


def _key_as_given(given: object, name: str) -> str | None:
    if not isinstance(given, dict):
        return None
    if name in given:
        return name
    for key in given:
        if field_name(key) == name:
            return str(key)
    return None


def _advice(error: ErrorDetails) -> str:
    """Word one of pydantic's errors for a person."""
    match error["type"]:
        case "value_error":
            return str(error["ctx"]["error"])
        case "missing" | "too_short":
            return "this is required. Add it; docs/settings.md has an example."
        case "list_type" | "tuple_type":
            return 'expected a list. Start each entry with "- " on its own line.'
        case "dict_type":
            return 'expected "key: value" lines, with a space after each colon.'
        case "string_type" | "pattern_type":
            return 'expected one text. Put it in quotes if it holds ": " or starts with [ or {.'
        case "string_too_short":
            return "this is empty. Give it a value."
        case "string_too_long":
            return f"this is too long. Keep it within {error['ctx']['max_length']:,} characters."
    return error["msg"].replace("Input should", "this should") + "."
