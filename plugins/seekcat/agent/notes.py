"""Reduces what a model wrote to short plain text that leads nowhere, and checks its quotes."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from seekcat.agent.points import MOST_POINTS, Point, pick
from seekcat.domain import lazy_re
from seekcat.domain.messages import Fit
from seekcat.domain.text import clip, one_line, without_links

MAX_LENGTH = 300
MAX_QUOTE = 120
_QUOTED = lazy_re.compile(r'["“]([^"“”]+)["”]')
_WORD = lazy_re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # Each Chinese or Japanese character is one.
_LINE_BREAK_TAG = lazy_re.compile(r"(?i)<(br|/p)\s*/?>")
_MARKDOWN_LINK = lazy_re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = lazy_re.compile(r"</?[a-zA-Z][^<>]*>|[*`]+|~~|(?<!\w)_+|_+(?!\w)|(?m:^\s*[#>]+)")


class Note(NamedTuple):
    text: str
    quote: str | None
    fit: Fit
    points: tuple[Point, ...] = ()

    def for_wishes(self, wishes: str) -> "Note":
        """Give the points that these wishes ask about as a note, or else this one."""
        chosen = pick(self.points, wishes)
        if not chosen:
            return self
        text = " ".join(point.text for point in chosen)
        return Note(clip(text, MAX_LENGTH), chosen[0].quote, self.fit)


def checked(text: str, quote: str, fit: Fit, source: str, points: Sequence[Point] = ()) -> Note | None:
    """Return the note, or None if it quotes words that are not in the shelter's text, `source`.

    A point is kept only if it quotes that text.
    """
    quotes = [quote]
    for phrase in _QUOTED.findall(text):
        if len(phrase.split()) > 2:
            quotes.append(phrase)
    for phrase in quotes:
        if not _is_quoted_from(phrase, source):
            return None
    shown_quote = clip(clean(quote).strip('"“”'), MAX_QUOTE)
    backed_points = []
    for point in points[:MOST_POINTS]:
        as_note = checked(clean(point.text), point.quote, fit, source)
        if as_note and as_note.text and as_note.quote:
            backed_points.append(Point(as_note.text, as_note.quote, point.keywords))
    return Note(text, shown_quote or None, fit, tuple(backed_points))


def _is_quoted_from(phrase: str, source: str) -> bool:
    """Compare whole words, without case or punctuation."""
    phrase_words = " ".join(_WORD.findall(phrase.casefold()))
    source_words = " ".join(_WORD.findall(source.casefold()))
    return not phrase_words or f" {phrase_words} " in f" {source_words} "


def clean(note: str) -> str:
    """Strip a note of markup and of anything that could become a link, and shorten it."""
    text = html.unescape(note[: MAX_LENGTH * 4])
    text = _MARKDOWN_LINK.sub(r"\1", text)
    text = _LINE_BREAK_TAG.sub(" ", text)
    text = one_line(_MARKUP.sub("", text))
    text = without_links(text)
    return clip(text, MAX_LENGTH)
