"""Reduces what a model wrote to short plain text that leads nowhere, and checks its quotes."""

import html
import re
from typing import NamedTuple

from seekcat.domain.messages import Fit
from seekcat.domain.text import clip, one_line

MAX_LENGTH, MAX_QUOTE = 300, 120
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|[*`]+|~~|(?<!\w)_+|_+(?!\w)|(?m:^\s*[#>]+)")
# Chat and mail programs turn bare domains, @names, /commands and telephone numbers into links.
_LINK = re.compile(
    r"(?i)[a-z][a-z0-9+.-]*://[!-~]*|[!-~]*@[!-~]+|(?<!\S)/\w+"
    r"|(?:[a-z0-9-]+\.)+[a-z]{2,}(?:[/:?][!-~]*)?|\d+(?:\.\d+){3}[!-~]*|\+?\(?\d(?:[ ().-]{0,2}\d){8,}"
)


class Note(NamedTuple):
    text: str
    quote: str | None
    fit: Fit


def checked(text: str, quote: str, fit: Fit, source: str) -> Note | None:
    """None if the note quotes words that the shelter did not write, beside its text or inside it."""
    inline = [words for words in _QUOTED.findall(text) if len(words.split()) > 2]
    if any(f" {_words(words)} " not in f" {_words(source)} " for words in (quote, *inline) if _words(words)):
        return None
    return Note(text, clip(clean(quote).strip('"“”'), MAX_QUOTE) or None, fit)


def _words(text: str) -> str:
    """Without case or punctuation. Each Chinese or Japanese character counts as a word."""
    return " ".join(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold()))


def clean(note: str) -> str:
    text = _MARKDOWN_LINK.sub(r"\1", html.unescape(note[: MAX_LENGTH * 4]))
    text = one_line(_MARKUP.sub("", re.sub(r"(?i)<(br|/p)\s*/?>", " ", text)))
    return clip(one_line(_LINK.sub("", text)), MAX_LENGTH)
