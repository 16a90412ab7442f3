"""Reads the settings file. Any mistake becomes one message with the file, the key and a suggestion."""

import re
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from seekcat.errors import SettingsError
from seekcat.settings.schema import Settings
from seekcat.settings.values import Section, suggest

MAX_BYTES = 5_000_000
SectionT = TypeVar("SectionT", bound=Section)


class _Loader(yaml.CSafeLoader):
    """Refuses a repeated key: a second `shelters:` would silently replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            name = str(key.value).lower()
            if name in seen:
                raise yaml.MarkedYAMLError(problem=f'"{name}" is given twice', problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def load_settings(path: Path) -> Settings:
    return validate(Settings, read_yaml(path), str(path))


def read_yaml(path: Path) -> object:
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise SettingsError(f"There is no settings file at {path}. Run `seekcat init` to write one.") from None
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    if len(text) > MAX_BYTES:
        raise SettingsError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Is it the right file?")
    return parse_yaml(text, path)


def parse_yaml(text: bytes, path: Path) -> object:
    try:
        return yaml.load(text, _Loader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SettingsError(
            f"{path}, line {line}: {error.problem}. Indent with plain spaces, give each key once, "
            'and put quotes round a value that holds ": " or starts with * or @.'
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise SettingsError(f"{path} cannot be read ({reason}). Save it as UTF-8 YAML.") from None


def validate(section: type[SectionT], given: object, origin: str) -> SectionT:
    """Check values against a section of the settings. `origin` says where they came from, and may be empty."""
    try:
        return section.model_validate(given)
    except ValidationError as errors:
        error = errors.errors()[0]
        parts = [origin, _key_path(error), _advice(error)]
        raise SettingsError(": ".join(part for part in parts if part)) from None


def _key_path(error: ErrorDetails) -> str:
    """Name the place of an error as in shelters[2].url. People count from 1."""
    path = ""
    for part in error["loc"]:
        if isinstance(part, int):
            path += f"[{part + 1}]"
        else:
            path += f".{part}"
    return path.lstrip(".")


def _advice(error: ErrorDetails) -> str:
    match error["type"]:
        case "value_error":
            return str(error["ctx"]["error"])
        case "missing" | "too_short":
            return "this is required. Add it; docs/settings.md has an example."
        case "list_type":
            return 'expected a list. Start each entry with "- " on its own line.'
        case "literal_error" if isinstance(error["input"], str):
            choices = re.findall(r"'(\w+)'", error["ctx"]["expected"])
            return f'"{error["input"]}" is not a choice here. {suggest(error["input"], choices)}'
    return error["msg"].replace("Input should", "this should").partition(", unable")[0] + "."
