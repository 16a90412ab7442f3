"""Small pieces of plain text for people."""

import re
from collections.abc import Sequence

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], limit: int = 10, separator: str = ", ", more: str = "{names} and {number} more") -> str:
    first = separator.join(names[:limit])
    return more.format(names=first, number=len(names) - limit) if len(names) > limit else first
