"""Finds where cards start and end in a page's bytes, without parsing it. `frames` checks what is found.

A sign is what a card's start tag must have: a class, written ".pet", or a name, written "li".
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from seekcat.domain import lazy_re

_MAX_DEPTH = 12
_USUAL_CARD_BYTES = 4_000
# Where sites put what changes at each request: tokens, nonces, and the time that the page took.
_UNSEEN = lazy_re.compile(
    rb"<(?:!--(?:[^-]++|-(?!->)|(?!))*+"
    rb"|(script|style)\b(?:[^<]++|<(?!/\1)|(?!))*+"
    rb"|input\b(?![^<>]*(?:button|submit|onclick))[^<>]*+"
    rb"|meta\b(?![^<>]*(?i:charset))[^<>]*+)"
)


class CardSpan(NamedTuple):
    start: int
    content_start: int
    content_end: int
    end: int


def find(html: bytes, signs: tuple[str, ...]) -> list[CardSpan]:
    """Returns the elements that have a sign, and end before the next that has one, apart from the first and last.

    Those two are where a pager or a count stands, on a site that builds it like a card.
    """
    spans = []
    match_element = _whole_element().match
    for start, following in pairwise(islice(_starts(html, signs), 1, None)):
        if element := match_element(html, start, following):
            spans.append(CardSpan(start, *element.span("content"), element.end()))
    return spans


def without_tokens(html: bytes, signs: tuple[str, ...]) -> Sequence[bytes] | None:
    """Returns a page in parts, with nothing in the comments, scripts and form fields before and after its cards."""
    first = next(_starts(html, signs), None)
    if first is None:
        return None
    reach = _USUAL_CARD_BYTES
    while not (last_starts := list(_starts(html, signs, max(len(html) - reach, 0)))):
        reach *= 4
    last = _whole_element().match(html, last_starts[-1])
    end = last.end() if last else len(html)
    return _UNSEEN.sub(rb"<\1", html[:first]), html[first:end], _UNSEEN.sub(rb"<\1", html[end:])


def _starts(html: bytes, signs: tuple[str, ...], position: int = 0) -> Iterator[int]:
    """Yields where each tag with a sign starts."""
    for sign in _sign_pattern(signs).finditer(html, position):
        inside = sign.start() + 1
        start = html.rfind(b"<", position, inside)
        position = inside
        if start >= 0 and html.find(b">", start, inside) < 0:
            yield start


@lru_cache(maxsize=1_024)
def _sign_pattern(signs: tuple[str, ...]) -> re.Pattern[bytes]:
    patterns = []
    for sign in signs:
        name = re.escape(sign.removeprefix(".").encode())
        if sign.startswith("."):
            # A pattern that starts with plain letters is sought much faster.
            patterns.append(rb"""%b(?=[\s"'>])(?<=[\s"'=]%b)""" % (name, name))
        else:
            patterns.append(rb"<%b(?=[\s>])" % name)
    return re.compile(b"|".join(patterns))


@cache
def _whole_element() -> re.Pattern[bytes]:
    """Matches an element up to its end tag, by counting the start and end tags of its own name."""
    content = rb"[^<]*+(?:<(?!/?\1[\s>])[^<]*+|(?!))*+"
    for _ in range(_MAX_DEPTH):
        content = rb"[^<]*+(?:<(?:(?!/?\1[\s>])|\1%b</\1>)[^<]*+|(?!))*+" % content
    return re.compile(rb"""<([a-z][\w-]*+)(?:[^>"']++|"[^"]*+"|'[^']*+'|(?!))*+>(?P<content>%b)</\1>""" % content)
