"""Reads the status that staff put in a name, where a platform has no place for it.

Only a bare status counts: "Mia - ADOPTED" has gone, and "Mia - sister adopted" has not.
"""

import re

from seekcat.domain import lazy_re, vocabulary, wordlists
from seekcat.domain.wordlists import any_of

_ADOPTED = any_of(wordlists.ADOPTED, wordlists.ADOPTED_SINGULAR, wordlists.ADOPTED_PLURAL)
_ADOPTED_UNSPACED = any_of(wordlists.ADOPTED_UNSPACED, wordlists.ADOPTED_SINGULAR_UNSPACED)
_STATUS = (
    rf"(?P<reserved>\b(?:{wordlists.RESERVED})\b|\b(?:pending|hold)(?=\W*$)|{wordlists.RESERVED_UNSPACED})"
    rf"|\b(?:{_ADOPTED})\b|{_ADOPTED_UNSPACED}"
)
_ANY_STATUS = lazy_re.compile(rf"(?i){_STATUS}")
_BRACKETS = lazy_re.compile(r"([(\[【\uff08][^()\[\]【】\uff08\uff09]*[)\]】\uff09])")
_SEPARATOR = lazy_re.compile(r"[*!:;,|~\u2013\u2014]|\s-+|-+\s|--")
_LETTER = lazy_re.compile(r"[^\W\d_]")
# These may stand before a bare status.
_LEAD_IN = lazy_re.compile(
    r"(?i)(?<![\w'\u2019])(i|we|i['\u2019](ve|m)|we['\u2019](ve|re)|am|is|are|has|have|been|both|just|now|already"
    r"|recently|happily|currently|status|ist|sind|wurden?|hat|ein|bereits|est|a|été|déjà)(?![\w'\u2019])"
)
# And these after it: "on 3 March", "by Jane".
_DATE_OR_ADOPTER = lazy_re.compile(
    r"(?i)\b(by|for) .*|\b(on|in|am|le|since|seit|today|yay|\d+(st|nd|rd|th))\b"
    r"|\b(jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?(?= ?\d)|(?<=\d )[a-z]{3,9}\b"
)
_ANOTHER_ANIMAL = lazy_re.compile(r"(?i)\b(with|of|bonded|mit|avec)\b|\bw/|\w['\u2019]s\b|の")
_SECOND_NAME = lazy_re.compile(r"(?i)\s*([&+/]|(and|und|et)\b)")


def status(name: str) -> str | None:
    """Returns "adopted" or "reserved", if a name plainly says so of its own animal."""
    if not _ANY_STATUS.search(name):
        return None
    parts = _parts(name)
    for index, part in enumerate(parts):
        found = _ANY_STATUS.search(part)
        if found and _is_own_status(found, parts[:index], parts[index + 1 :]):
            return "reserved" if found["reserved"] else "adopted"
    return None


def _parts(name: str) -> list[str]:
    """Cuts a name into the name itself and the notes round it. What is in brackets stays whole."""
    parts = []
    for piece in _BRACKETS.split(name):
        if _BRACKETS.fullmatch(piece):
            parts.append(piece)
        else:
            parts.extend(_SEPARATOR.split(piece))
    return [part for part in parts if _LETTER.search(part)]


def _is_own_status(found: re.Match[str], earlier: list[str], later: list[str]) -> bool:
    before = _LEAD_IN.sub("", found.string[: found.start()])
    after = _DATE_OR_ADOPTER.sub("", found.string[found.end() :])
    if "?" in after or (later and _SECOND_NAME.match(later[0])):
        return False
    rest = f"{before} {after}"
    if not _LETTER.search(rest):
        notes = [*earlier, *later][1:]  # The first is the name, which may well be "Mama" or "Buddy".
        return not any(map(vocabulary.is_in_doubt, notes)) and not any(map(_ANOTHER_ANIMAL.search, earlier))
    # Only the name itself may share a part with the status, as in "Mia ADOPTED".
    return not earlier and _is_plain_name(rest) and not any(map(vocabulary.is_in_doubt, later))


def _is_plain_name(text: str) -> bool:
    words = [word for word in text.split() if _LETTER.search(word) and word not in ("and", "und", "et")]
    if not words or _ANOTHER_ANIMAL.search(text) or vocabulary.is_negated(text):
        return False
    return not any(word[0].islower() or vocabulary.is_in_doubt(word) for word in words[1:])
