"""Collects the JSON that a page carries for its own scripts. None of them is run."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from lxml import etree

from seekcat.domain import lazy_re
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup, records

LINKED_DATA = "ld"
NEXT_STREAM = "next"
_MAX_ASSIGNMENTS = 200
_MAX_DEPTH = 30
_ASSIGNMENT = lazy_re.compile(
    r"""(?<![\w$])([\w$]{1,80})(?:["']\])?\s*=\s*(JSON\.parse\(\s*(?=["'])|(?=\{\s*"|\[\s*\{\s*"|\[\s*\]))"""
)
_IN_SINGLE_QUOTES = lazy_re.compile(r"'((?:[^'\\]|\\.|(?!))*+)'")
_NEXT_CHUNK = lazy_re.compile(r"""__next_f\.push\(\[1,\s*(?=")""")
_NEXT_ROW = lazy_re.compile(rb"(?P<id>[0-9a-f]*):(?:T(?P<length>[0-9a-f]{1,7}),|(?P<line>[^\n]*)\n?)")
# "$1a" stands for another row, "$D" starts a date, and "$$75" is $75.
_NEXT_SPECIAL = lazy_re.compile(r'(?<!\\)"\$(?:(?P<id>[0-9a-f]+|undefined)|(?:D|(?=\$))(?P<literal>[^"\\]+))"')
_NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")
_WITH_JSON_ATTRIBUTE = etree.XPath("""//@*[starts-with(., '{"') or starts-with(., '[{"')]""")


@lru_cache(maxsize=1)
def document(page: Page) -> dict[str, Any]:
    """Returns all of a page's data, each part under the name of its script, variable or attribute."""
    root = markup.tree(page)
    found: dict[str, list[Any]] = defaultdict(list)
    linked: dict[str, list[Any]] = defaultdict(list)
    stream = []
    for script in root.iter("script"):
        text = (script.text or "").strip()
        kind = script.get("type", "").lower()
        with suppress(ParseError):  # A page's other scripts need not be sound.
            if "ld+json" in kind:
                for node in _linked_nodes(records.decode_at(text, 0)):
                    linked[str(records.first(node.get("@type", "Thing")))].append(node)
            elif "json" in kind:
                name = script.get("id") or "json"
                value = records.decode(text)
                found[name].append(_from_nuxt(value) if name == "__NUXT_DATA__" else value)
            elif chunks := list(_NEXT_CHUNK.finditer(text)):
                stream += [records.decode_at(text, chunk.end()) for chunk in chunks]
            else:
                for name, value in _assignments(text):
                    found[name].append(value)
    for attribute in _WITH_JSON_ATTRIBUTE(root):
        with suppress(ParseError):
            found[attribute.attrname].append(records.decode(attribute))

    # Each name stands for a list, so that a path holds whether the page has one such part or several.
    parts: dict[str, Any] = {name.replace(".", "_"): values for name, values in found.items()}
    return parts | {LINKED_DATA: dict(linked), NEXT_STREAM: list(_next_rows("".join(stream)))}


def _linked_nodes(value: Any) -> Iterator[dict[str, Any]]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            graph = records.as_list(item.get("@graph")) or [item]
            yield from (node for node in graph if isinstance(node, dict))


def _assignments(code: str) -> Iterator[tuple[str, Any]]:
    """Yields the variables that are set to JSON, plainly or through JSON.parse."""
    for _, found in zip(range(_MAX_ASSIGNMENTS), _ASSIGNMENT.finditer(code), strict=False):
        with suppress(ParseError):
            if found[2]:
                yield found[1], records.decode(_string_at(code, found.end()))
            else:
                yield found[1], records.decode_at(code, found.end())


def _string_at(code: str, start: int) -> str:
    quoted = _IN_SINGLE_QUOTES.match(code, start)
    if not quoted:
        return str(records.decode_at(code, start))
    as_json = re.sub(r'\\.|"', lambda piece: {'"': '\\"', "\\'": "'"}.get(piece[0], piece[0]), quoted[1])
    return str(records.decode(f'"{as_json}"'))


def _next_rows(stream: str) -> Iterator[Any]:
    """Yields the rows of Next.js's app router: each is a line of JSON, or a text with its length in bytes."""
    encoded = stream.encode(errors="replace")
    texts = {}
    lines = []
    position = 0
    while row := _NEXT_ROW.match(encoded, position):
        position = row.end() + int(row["length"] or b"0", 16)
        if row["length"]:
            texts[row["id"].decode()] = encoded[row.end() : position].decode(errors="replace")
        elif row["line"].startswith((b"[", b"{")):
            lines.append(row["line"].decode(errors="replace"))

    def as_json(special: re.Match[str]) -> str:
        if special["literal"]:
            return f'"{special["literal"]}"'
        return json.dumps(texts.pop(special["id"], None))  # Each text once, so that the result cannot balloon.

    for line in lines:
        with suppress(ParseError):
            yield records.decode(_NEXT_SPECIAL.sub(as_json, line))


def _from_nuxt(table: Any) -> Any:
    """Rebuilds Nuxt's payload, in which each value is the number of an entry in one flat list."""
    built: dict[int, Any] = {}

    def build(number: Any, depth: int) -> Any:
        if not isinstance(number, int) or not 0 <= number < len(table) or depth > _MAX_DEPTH:
            return None
        if number not in built:
            built[number] = None  # An entry may refer to itself.
            entry = table[number]
            if isinstance(entry, dict):
                entry = {key: build(inner, depth + 1) for key, inner in entry.items()}
            elif isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], str):
                entry = build(entry[1], depth + 1) if entry[0] in _NUXT_WRAPPERS else entry[1]
            elif isinstance(entry, list):
                entry = [build(inner, depth + 1) for inner in entry]
            built[number] = entry
        return built[number]

    return build(0, 0) if isinstance(table, list) else table
