"""Reads from prose whether a cat gets on with cats, dogs or children.

A wrong no hides a cat, so only plain words count.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from seekcat.domain import lazy_re, prose, vocabulary, wordlists
from seekcat.domain.company import AGE_LIMIT, FRIENDLY, GETS_ON, HOME, ITEM, LIST, NAMES, NOUN, NOUNS, PETS, named_in
from seekcat.domain.prose import HEDGES, NEGATION, PAST, Phrase, Statement, any_word

_IS_BEST = r" (?:is|would be) (?:a must|best|required|essential)\b"
# What may follow a plain phrase. Anything else may narrow it, as in "no dogs that chase".
_END = (
    rf"(?!\s*[(,]?\s*(?:{AGE_LIMIT}|that|who|which|with|were|are|have)\b)"
    r"(?=\s*(?:$|[^\w\s'/&?-]|-\s)|\s+(?-i:[A-Z][a-z])"
    rf"| (?:and(?! {ITEM})|but|so|as|because|since|due|please|allowed|either|too|at all|where|no)\b"
    rf"|{_IS_BEST}| for (?:me|her|him|them|this|us)\b"
    r"| (?:in|at|of) (?:(?:the|a|your|her|his|my|their) )?(?:new |forever |next )?(?:home|house|household|family)\b)"
)
_LABELLED = lazy_re.compile(
    rf"(?i)\b(?:(?:{GETS_ON}|can live with) )?{LIST} ?(?::|\?| [-\u2013]) ?"
    r"(?P<answer>yes|no(?! (?-i:[a-z]))|unknown|untested|not tested|unsure|maybe|n/a)\b"
)
_REFUSES = lazy_re.compile(
    rf"(?i)\b(?:(?:(?:{NEGATION})(?: really| very)? (?:{GETS_ON}|like|tolerate)|dislikes|hates"
    rf"|(?:cannot|can't|can not|(?:must|should)(?: not|n't)) (?:live|be (?:placed|homed|rehomed|housed)|go)"
    rf"(?: (?:in|to|into) a {HOME})? with|not suitable for a {HOME} with) {LIST}|(?:not|isn't) {FRIENDLY}){_END}"
)
_HOME_WITHOUT = lazy_re.compile(
    rf"(?i)\b(?:(?:no|without) {LIST}|(?:{NOUN})[ -]free {HOME}|adults?[ -]only {HOME}|adults[ -]only"
    rf"|(?:only|single|one)[ -](?:cat|pet) {HOME}){_END}"
)
_ONLY_PET = lazy_re.compile(rf"(?i)\b(?:only|sole|solo) (?:{NOUNS['cats']}|{PETS})\b{_END}")
_ACCEPTS = lazy_re.compile(rf"(?i)\b(?:(?:{GETS_ON}|loves?|adores?)(?: both)? {LIST}|{FRIENDLY}){_END}")

_NEED = lazy_re.compile(
    r"(?i)\b(?:must|needs?|requires?|ha(?:s|ve) to|should|prefers?|wants?|would like|looking for|seeking|happiest"
    r"|(?:do|does|be|fit|thrives?|suited) best|best (?:suited|off|as|in)|only (?:go|be))\b"
)
_MAX_WORDS_AFTER_NEED = 9
_LEADS_TO_HOME = lazy_re.compile(r"(?i)(?:\b(?:with|and|has|are|an?|needs|requires|prefers)|,|\b" + HOME + r")\s+$")
_LEADS_TO_ONLY = lazy_re.compile(r"(?i)\b(?:be|being|as|is|am|\w+'[sm]) (?:the |an |your )?(?:one and )?$")
_STANDS_ALONE = lazy_re.compile(
    r"(?i)(?:^|[^\w\s'/-]|(?:^|\s)-|\b(?:so|but|please|sorry|absolutely|strictly|definitely))\s*$"
)
_MERELY_POSSIBLE = lazy_re.compile(
    r"(?i)\b(?:fine|ok|okay|happy|content|great|well|good) (?:as|being|in|with|without)\b|\b(?:also|even|or|either)\b"
)
_NEW_THOUGHT = any_word("so|but|therefore|now")
_NOT_A_RULE = any_word(HEDGES, PAST, "foster|current|currently|lives|living")
_OTHER_SUBJECT = any_word(wordlists.PEOPLE, wordlists.SIBLINGS, wordlists.PARENTS, "dog|resident|you|anyone|landlord")
_NEGATED = any_word(NEGATION)
_FUTURE = any_word(r"would|will|should|can|to be|\w+'(?:d|ll)")
_RETRACTION = lazy_re.compile(
    r"(?i)^\W*(?:or|no problem)\b|\b(?:unless|except|other than|yet|at first|right now|for now|as long as|if)\b"
    r"|\b(?:but|though|although|however|or)\b.*\b(?:them|one|ones|older|teens|teenagers|could|might|may)\b"
    r"|\bso\b.*\b(?:untested|tested|unknown|unsure|sure|know|say|tell)\b"
)


class _Claim(NamedTuple):
    company: str
    statement: Statement


@lru_cache(maxsize=16_384)  # Room for the names and descriptions of all that the gallery judges at once.
def read(text: str) -> dict[str, Statement]:
    """Reads what a text plainly says of each kind of company. Where it says both yes and no, it says nothing."""
    stated: dict[str, Statement] = {}
    disputed = set()
    for company, statement in _claims(text):
        if stated.setdefault(company, statement).answer != statement.answer:
            disputed.add(company)
    return {company: statement for company, statement in stated.items() if company not in disputed}


def _claims(text: str) -> Iterator[_Claim]:
    plain = prose.plain(text)
    for found in _LABELLED.finditer(plain):
        answer = vocabulary.yes(found["answer"])
        if answer is not None:
            for company in named_in(found[0], pets_too=not answer):
                yield _Claim(company, Statement(answer, text[found.start() : found.end()]))
    # Or else "Dogs: No Cats: Yes" would hold "No Cats".
    plain = _LABELLED.sub(lambda found: ";" * len(found[0]), plain)
    for pattern, answer, is_meant in (
        (_REFUSES, False, _is_about_this_cat),
        (_HOME_WITHOUT, False, _is_required_home),
        (_ONLY_PET, False, _is_required_alone),
        (_ACCEPTS, True, _is_known_to_accept),
    ):
        for phrase in filter(is_meant, prose.phrases(pattern, plain)):
            for company in named_in(phrase.found[0], pets_too=not answer):
                if not _is_in_doubt(phrase, company):
                    yield _Claim(company, Statement(answer, phrase.quote(text)))


def _is_in_doubt(phrase: Phrase, company: str) -> bool:
    """Whether the sentence asks, guesses, tells of another home, or goes on to make an exception."""
    thought = _NEW_THOUGHT.split(phrase.before)[-1]
    if phrase.is_question or _NOT_A_RULE.search(thought) or _RETRACTION.search(phrase.after):
        return True
    _, _, contrast = re.sub(r"(?i)\b(though|although|however|or)\b", "but", phrase.after).partition("but ")
    return bool(NAMES[company].search(contrast))


def _is_about_this_cat(phrase: Phrase) -> bool:
    if _OTHER_SUBJECT.search(phrase.clause_before) or _NEGATED.search(phrase.clause_before):
        return False
    return not phrase.found[0].lower().startswith("did")


def _is_known_to_accept(phrase: Phrase) -> bool:
    thought = _NEW_THOUGHT.split(phrase.before)[-1]
    if _NEGATED.search(thought) or _FUTURE.search(thought) or _NEED.search(thought) or phrase.after.startswith(":"):
        return False
    return _is_about_this_cat(phrase) and not phrase.before.lower().endswith(("non-", "less "))


def _is_required_home(phrase: Phrase) -> bool:
    if _stands_alone(phrase) and not phrase.found[0].lower().startswith("without"):
        return True
    if not _LEADS_TO_HOME.search(phrase.before):
        return False
    return _follows_a_need(phrase) or bool(re.match(_IS_BEST, phrase.after))


def _is_required_alone(phrase: Phrase) -> bool:
    if _stands_alone(phrase) and not re.search(r"(?i)\b(in|out)doors?\W*$", phrase.before):
        return True
    return bool(_LEADS_TO_ONLY.search(phrase.before)) and _follows_a_need(phrase)


def _stands_alone(phrase: Phrase) -> bool:
    """Whether a phrase opens a clause. In a list that has lost its line breaks, only the capital shows that."""
    if _STANDS_ALONE.search(phrase.before):
        return True
    words = phrase.found[0].split()
    is_in_title = re.search(r"(?i)\b(the|an?|with|has|met|or|indoor|outdoor)[ -]$", phrase.before)
    return (words[0].istitle() or words[0] == "NO") and not is_in_title


def _follows_a_need(phrase: Phrase) -> bool:
    """Whether words such as "must" or "would do best" lead up to a phrase."""
    needs = list(_NEED.finditer(phrase.before))
    if not needs:
        return False
    opening = phrase._replace(before=phrase.before[: needs[-1].start()]).clause_before
    between = phrase.before[needs[-1].end() :]
    if _NEGATED.search(opening) or _OTHER_SUBJECT.search(opening) or re.search(r"(?i)\b(not|never)\b|n't", between):
        return False
    return len(between.split()) <= _MAX_WORDS_AFTER_NEED and not _MERELY_POSSIBLE.search(between)
