"""Finds phrases in a shelter's prose, with the words round them. The cost is linear in the length of the text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from seekcat.domain import lazy_re

MAX_QUOTE = 100
_REACH = 160
"""Characters on each side of a phrase that can bear on its meaning."""

NEGATION = r"not|no|never|cannot|neither|nor|hardly|\w{2,6}n't|(?:do|does|is|are|ca|wo)nt"
HEDGES = (
    "may|might|could|perhaps|maybe|probably|possibly|likely|ideally|preferably|seems?|appears?|think|believe|suspect"
    "|hope|hoping|unknown|unsure|unclear|sure|if|unless|whether"
)
PAST = "was|were|had|did|lived|came|used to|previous|previously|last|former|formerly|grew|wanted|needed"

# Each character becomes one other, so that positions stay.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u2018\u2019\u201c\u201d\u2010\u2011\u2212\u2014\xa0_", "''\"\"---\u2013  "
)
_SENTENCE_END = lazy_re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bDr)[.!?…]+(?!\d)|[;\n•●|。]")
_CLAUSE_END = lazy_re.compile(r"(?i)[,:()\u2013]| - |\b(?:and|but|so|because|though|although)\b")


class Statement(NamedTuple):
    answer: bool
    quote: str | None = None
    """The shelter's words, where the answer comes from prose."""


class Phrase(NamedTuple):
    """A match, and the rest of its sentence."""

    found: re.Match[str]
    before: str
    after: str
    is_question: bool

    @property
    def clause_before(self) -> str:
        return _CLAUSE_END.split(self.before)[-1]

    def quote(self, text: str) -> str:
        """Cuts the sentence out of the original text or, if it is long, the words nearest to the phrase."""
        start = self.found.start() - len(self.before)
        end = self.found.end() + len(self.after)
        if end - start > MAX_QUOTE:
            room = max(MAX_QUOTE - len(self.found[0]), 0)
            after = _first_words(self.after, room - min(len(self.clause_before), room // 2))
            before = _first_words(self.clause_before[::-1], room - len(after))
            start = self.found.start() - len(before)
            end = self.found.end() + len(after)
        return text[start:end].strip(' ,:*"\u201c\u201d').removeprefix("- ")[:MAX_QUOTE]


def _first_words(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return text[: limit + 1].rpartition(" ")[0]


@lru_cache(maxsize=16)  # One text is read for many words.
def plain(text: str) -> str:
    """Turns curly quotes, wide letters and the like into plain ones. The length stays."""
    return text.translate(_PLAIN)


def any_word(*lists: str) -> re.Pattern[str]:
    """Compiles a search for any of these words, whole and in any case."""
    return re.compile(rf"(?i)\b(?:{'|'.join(lists)})\b")


def phrases(pattern: re.Pattern[str], text: str) -> Iterator[Phrase]:
    """Yields each match in a text that `plain` has prepared."""
    for found in pattern.finditer(text):
        before = _SENTENCE_END.split(text[max(found.start() - _REACH, 0) : found.start()])[-1]
        after = text[found.end() : found.end() + _REACH]
        end = _SENTENCE_END.search(after)
        if end:
            yield Phrase(found, before, after[: end.start()], is_question="?" in end[0])
        else:
            yield Phrase(found, before, after, is_question=False)
