"""Reads whether a cat is one of a bonded pair, and with whom."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from seekcat.domain import lazy_re, prose
from seekcat.domain.prose import HEDGES, NEGATION, PAST, Phrase, Statement, any_word
from seekcat.domain.wordlists import COMPANIONS, PARENTS, PEOPLE, SIBLINGS

_KIN = f"{SIBLINGS}|{PARENTS}|{COMPANIONS}"
_NOT_A_NAME = (
    rf"{_KIN}|{PEOPLE}|an?|the|her|his|my|their|our|your?|me|us|each|one|another|other|every\w*|cats?|kittens?"
    "|pair|bonded|i|and|in|at"
)
_NAME = rf"(?!(?:{_NOT_A_NAME})\b)(?-i:(?:M(?:rs?|s)\.? )?[A-ZÀ-Þ][^\W\d]+(?:-[A-Z]\w+)?)"
_FULL_NAME = rf"{_NAME}(?: (?-i:[A-Z][a-z]+)(?=\s*(?:$|[^\w\s'])| and\b))?\b(?!')"
_PARTNER = (
    rf"(?:(?:(?:her|his|my|their) )?(?:(?!foster|human|new|(?:an?|another|any|one) )[a-z]+ ){{0,2}}?(?:{_KIN})\b(?!')"
    rf"(?:,? \(?(?P<kin>{_FULL_NAME}))?|each other|one another"
    rf"|(?:(?:an?|another) (?:cat|kitten),? (?:named |called )?)?(?P<named>{_FULL_NAME}))"
)
_GO = r"(?:be (?:adopted|rehomed|homed|placed|kept)|go(?: home| to (?:a|their) (?:new |forever )?home)?|stay|remain)"
_MUST = r"(?:must|needs? to|ha(?:s|ve) to|should|(?:can|will) only)"
_BOND = lazy_re.compile(
    rf"(?i)\b(?:(?:bonded(?: pair)?|{_MUST} {_GO}(?: together)?) (?:with |to |w/ ?){_PARTNER}"
    rf"|bonded (?:[a-z]+ )?(?:pair|duo|trio|couple|boys|girls|{SIBLINGS}|buddy|partner)\b(?:,? (?P<mate>{_FULL_NAME}))?"
    r"|bonded(?=\s*(?:$|[^\w\s-]|-\s)| (?:and|so|but)\b)"
    rf"|{_MUST} {_GO} (?:together|as a pair)|(?:cannot|can't|must not) be (?:separated|split up)(?! from))"
)
_LEADS_TO_BONDED = lazy_re.compile(r"(?i)(?:^\W*|(?:\b(?:are|is|am)(?:n't)?|'re|'m) (?:\w+ ){0,2})$")
_APART = lazy_re.compile(r"(?i)\bcan be (?:adopted|rehomed|homed) (?:separately|individually|apart)\b")
_LABELLED = lazy_re.compile(r"(?i)\bbonded(?: pair)? ?[:?] ?(?:(?P<yes>yes)|(?P<no>no)|unknown)\b")
_BARE_NOTE = lazy_re.compile(r"(?i)\bbonded\b(?! (?:with|to)\b)")
_NEGATED = lazy_re.compile(rf"(?i)\b(?:{NEGATION}|non)\b(?! only| just)[ -]*(?:[\w']+ ){{0,3}}$")
_NOT_A_FACT = any_word(HEDGES, "fees?|discount|consider|considering|when|once|prefer")
_PAST = any_word(PAST)
_CAME_TOGETHER = lazy_re.compile(r"(?i)\b(?:came|surrendered|arrived|found|rescued|brought)\b.* as (?:a |part of a )?$")
_ENDED = any_word("or|passed|died|until|fees?|discount|separately|(?:was|been|got) adopted")
_IS_A_PERSON = lazy_re.compile(rf"(?i)\W*(?:her|his|my|our|a) (?:{PEOPLE})\b")
_TWO_NAMES = lazy_re.compile(rf"(?i)^\W*(?P<first>{_NAME})\s*(?:&|\+|/|\band\b)\s*(?P<second>{_NAME})")
_SUBJECTS = lazy_re.compile(
    rf"(?i)\s*(?:(?P<first>{_NAME})|s?he) (?:and|&) (?:(?:her|his|my) (?:{_KIN}),? )?(?P<second>{_NAME})\b(?!')"
)
_OWN = lazy_re.compile(r"(?i)\b(?:her|his|my) $")


class Bond(NamedTuple):
    statement: Statement
    partner: str | None = None


@lru_cache(maxsize=16_384)  # Room for the names and descriptions of all that the gallery judges at once.
def read(name: str, tags: tuple[str, ...], description: str) -> Bond | None:
    """Reads the tags, then the name, then the prose. Within each, a yes beats a no."""
    by_place = [
        [bond for tag in tags for bond in _in_label(tag, name)],
        _in_label(name, name),
        list(_in_prose(description, name)),
    ]
    bonds: list[Bond] = []
    for found in by_place:
        bonds += sorted(found, key=lambda bond: not bond.statement.answer)
    if not bonds:
        return None
    if not bonds[0].statement.answer:
        return bonds[0]
    partners = [bond.partner for bond in bonds if bond.partner]
    return Bond(bonds[0].statement, partners[0] if partners else second_name(name))


def second_name(name: str) -> str | None:
    """Returns "Leo" for "Mia & Leo"."""
    both = _TWO_NAMES.match(name)
    return both["second"] if both else None


def _in_label(label: str, name: str) -> list[Bond]:
    """Reads a tag or a name, where the word "bonded" alone is enough."""
    bonds = list(_in_prose(label, name))
    plain = prose.plain(label)
    if not bonds and not _LABELLED.search(plain):
        for phrase in prose.phrases(_BARE_NOTE, plain):
            if not phrase.is_question and not _NOT_A_FACT.search(phrase.before):
                bonds.append(Bond(Statement(not _NEGATED.search(phrase.before))))
    return [Bond(Statement(bond.statement.answer), bond.partner) for bond in bonds]


def _in_prose(text: str, name: str) -> Iterator[Bond]:
    plain = prose.plain(text)
    for found in _LABELLED.finditer(plain):
        if found["yes"] or found["no"]:
            yield Bond(Statement(bool(found["yes"]), text[found.start() : found.end()]))
    plain = _LABELLED.sub(lambda found: ";" * len(found[0]), plain)
    for phrase in filter(_is_a_fact, prose.phrases(_BOND, plain)):
        if _NEGATED.search(phrase.clause_before):
            yield Bond(Statement(False, phrase.quote(text)))
        else:
            yield Bond(Statement(True, phrase.quote(text)), _partner(phrase, name))
    for phrase in prose.phrases(_APART, plain):
        if not _NEGATED.search(phrase.clause_before):
            yield Bond(Statement(False, phrase.quote(text)))


def _is_a_fact(phrase: Phrase) -> bool:
    """Whether a bond is more than a guess, a thing of the past, or a line about fees."""
    if phrase.found[0].lower() == "bonded" and not _LEADS_TO_BONDED.search(phrase.before):
        return False  # As in "once she has bonded".
    if phrase.is_question or _NOT_A_FACT.search(phrase.clause_before):
        return False
    if _ENDED.search(phrase.after) or _IS_A_PERSON.match(phrase.after):
        return False
    return not _PAST.search(phrase.clause_before) or bool(_CAME_TOGETHER.search(phrase.clause_before))


def _partner(phrase: Phrase, name: str) -> str | None:
    """Finds the other cat's name. A pair often shares one text, which may name either cat as the partner."""
    candidates = list(phrase.found.group("kin", "named"))
    if _OWN.search(phrase.before):  # As in "her bonded brother, Leo".
        candidates.append(phrase.found["mate"])
    subjects = _SUBJECTS.match(phrase.before)
    if subjects:
        candidates += subjects.group("second", "first")
    elif any(candidates):
        candidates += re.findall(rf"(?i)^\s*({_NAME}) is\b", phrase.before)
    own_name = re.findall(r"\w+", name.casefold())[:1]
    for candidate in candidates:
        if candidate and candidate.casefold().split()[:1] != own_name:
            return str(candidate)
    return None
