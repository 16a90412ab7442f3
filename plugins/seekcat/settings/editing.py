"""Adds shelters to the settings file by inserting lines, so that its comments and layout stay as they are."""

import json
import re
import textwrap
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from seekcat.errors import SettingsError
from seekcat.settings.loading import parse_settings, read_yaml, validate
from seekcat.settings.project import write_private
from seekcat.settings.schema import Settings
from seekcat.settings.shelters import Shelter

Entry = dict[str, Any]


class Addition(NamedTuple):
    path: Path
    shown: str
    text: str

    def write(self) -> None:
        try:
            if self.path.exists():
                self.path.write_bytes(self.text.encode())
            else:
                write_private(self.path, self.text)
        except OSError as error:
            raise SettingsError(f"{self.path} cannot be written: {error.strerror}. Add the entry by hand.") from None


def entries(shelters: Sequence[Shelter], name: str | None, taken: Collection[str] = ()) -> list[Entry]:
    """As a person would write them, each with a name of its own."""
    used, written = {label.casefold() for label in taken}, []
    for shelter in shelters:
        wanted = name or shelter.label
        labels = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
        label = next(label for label in labels if label.casefold() not in used)
        used.add(label.casefold())
        values = shelter.model_dump(mode="json", exclude_defaults=True, exclude={"name"})
        written.append({"name": label} | {key: _short(value) for key, value in values.items()})
    return written


def _short(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_short, value))
    if not isinstance(value, dict):
        return value
    if value.keys() in ({"css"}, {"key"}):
        return next(iter(value.values()))
    return {
        key: _short(value[key]) for key in sorted(value, key=lambda key: (key == "also", key not in ("card", "rows")))
    }


def plan(path: Path, shelters: Sequence[Shelter], name: str | None) -> Addition:
    given = read_yaml(path) if path.exists() else {}
    has_shelters = not isinstance(given, dict) or any(str(key).lower() == "shelters" and given[key] for key in given)
    before = validate(Settings, given, str(path)).shelters if has_shelters else []
    known = {shelter.key: shelter.label for shelter in before}
    if not (new := [shelter for shelter in shelters if shelter.key not in known]):
        raise SettingsError(f'{path} already has this address, as "{known[shelters[0].key]}".')
    added = entries(new, name, known.values())
    shown = yaml.safe_dump(added, sort_keys=False, allow_unicode=True, width=10_000)
    try:
        text = _inserted(path.read_bytes().decode() if path.exists() else "", shown, added)
        after = parse_settings(text, path).shelters
    except UnicodeError:
        raise SettingsError(f"{path} is not UTF-8. Save it as UTF-8, then add the shelter again.") from None
    except SettingsError as error:
        raise SettingsError(f"{error} Add this under shelters by hand:\n\n{shown}") from None
    if [shelter.fingerprint for shelter in after] != [shelter.fingerprint for shelter in (*before, *new)]:
        raise SettingsError(f"{path} has a layout that cannot be extended. Add this under shelters by hand:\n\n{shown}")
    return Addition(path, shown, text)


def _inserted(text: str, block: str, added: list[Entry]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")
    text += "\n" if text and not text.endswith("\n") else ""
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    key, listed = next((pair for pair in pairs if pair[0].value.lower() == "shelters"), (None, None))
    if key is None or listed is None:
        at, addition = len(text), "shelters:\n" + textwrap.indent(block, "  ")
    elif not isinstance(listed, yaml.SequenceNode):
        at, addition = text.index("\n", key.end_mark.index) + 1, textwrap.indent(block, "  ")
    elif listed.flow_style:
        at = listed.value[-1].end_mark.index if listed.value else listed.end_mark.index - 1
        addition = (", " if listed.value else "") + json.dumps(added, ensure_ascii=False)[1:-1]
    else:
        # The list ends where the next key starts, but the comments above that key are its own.
        at = text.rfind("\n", 0, listed.end_mark.index) + 1
        while (above := text.rfind("\n", 0, at - 1) + 1) and re.fullmatch(r"(#.*)?\s*", text[above:at]):
            at = above
        addition = textwrap.indent(block, " " * listed.start_mark.column)
    return (text[:at] + addition + text[at:]).replace("\n", newline)
