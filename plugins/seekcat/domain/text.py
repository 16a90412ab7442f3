"""Small pieces of plain text for people."""

from collections.abc import Sequence

from seekcat.domain import lazy_re

_INVISIBLE = lazy_re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
# Chat and mail programs turn bare domains, @names, /commands and telephone numbers into links.
_LINK = lazy_re.compile(
    r"(?i)[a-z][a-z0-9+.-]*://[!-~]*|[!-~]*@[!-~]+|(?<!\S)/\w+"
    r"|(?:[a-z0-9-]+\.)+[a-z]{2,}(?:[/:?][!-~]*)?|\d+(?:\.\d+){3}[!-~]*|\+?\(?\d(?:[ ().-]{0,2}\d){8,}"
)


def one_line(text: str) -> str:
    """Drop control characters, and turn each run of white space into one space."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return " ".join(text.split())


def without_links(text: str, mark: str = "") -> str:
    """Put a mark in place of all that a reader could tap."""
    return one_line(_LINK.sub(mark, text))


def clip(text: str, limit: int) -> str:
    """Shorten a text to at most `limit` characters, with an ellipsis if it was cut."""
    if len(text) <= limit:
        return text
    return text[: limit - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    """Write a number with its noun: "1 cat", "1,200 cats"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def some(names: Sequence[str], limit: int = 10, separator: str = ", ", more: str = "{names} and {number} more") -> str:
    """List the first `limit` names, and say how many more there are."""
    listed = separator.join(names[:limit])
    if len(names) <= limit:
        return listed
    return more.format(names=listed, number=len(names) - limit)
