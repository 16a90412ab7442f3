"""Patterns that pick a sex, an age or a date of birth out of a card's text."""

from seekcat.domain import lazy_re, wordlists
from seekcat.domain.wordlists import ANY_AGE_GROUP, ANY_ANIMAL, ANY_SEX, LABELS, any_of

_UNIT = wordlists.merged(*wordlists.AGE_UNITS.values())
_NUMBER = rf"(?:(?<![\d/$€£])\d{{1,3}}(?:[.,]\d\d?| ?½| 1/2)?|\b(?:{any_of(*wordlists.NUMBERS)})\b)(?: and a half)?"
_AMOUNT = (
    rf"(?:\d\d? ?(?:[-\u2013\uff5e~〜]|to|bis) ?)?{_NUMBER}\+?[ -]?(?:וחצי )?"
    rf"(?:(?:{_UNIT.plain})\b(?:\(s\))?|{_UNIT.unspaced})"
    rf"|\b\d\d?y,? ?\d\d?m\b|(?:{any_of(*wordlists.AGES_IN_ONE_WORD)})\b"
)
_ROUGHLY = (
    r"(?:\b(?:under|over|less than|more than|about|around|almost|approx\w*\.?|c?ca\.?|около|etwa|environ) |[~<>] ?)"
)
_UP_TO = r" ?(?:[-\u2013\uff5e~〜]|to|bis|à|から) ?"
_AND = r"(?:,? ?(?:and |& |und |et |y |e |\u05d5-? ?)?)"
# "Young children" and "male dogs" are company, and "adult only" is a home.
_NOT_OF_OTHERS = rf"(?![ -](?:{ANY_ANIMAL.plural}|children|kids|only|homes?|households?|companions?|friends?|food)\b)"

AGE = lazy_re.compile(
    rf"(?i){_ROUGHLY}?(?:{_AMOUNT})(?:(?:{_UP_TO}|{_AND})(?:{_AMOUNT})){{0,2}}"
    r"(?:\+|[ -](?:old|alt)\b| וחצי|半|以上|以下|未満)?"
)
AGE_GROUP = lazy_re.compile(rf"(?i)\b(?:{ANY_AGE_GROUP.plain})\b{_NOT_OF_OTHERS}|{ANY_AGE_GROUP.unspaced}")
SEX = lazy_re.compile(rf"(?i)\b(?:spayed |neutered )?(?:{ANY_SEX.plain})\b{_NOT_OF_OTHERS}|{ANY_SEX.unspaced}")
SEXED_NOUN = lazy_re.compile(rf"(?i)\b(?:boy|girl|{any_of(*wordlists.SEXED_NOUNS.values())})\b")
_DATE = (
    r"(?:(?:19|20)\d\d|(?:令和|平成)\d\d?)[-/.年]\d\d?(?!\d)(?:[-/.月]\d\d?)?[月日]?"
    r"|(?:\d\d?(?:st|nd|rd|th|er)?[-./ ]+)?(?:(?:\d\d?|[^\W\d]{3,9})[-./ ]+)?(?:\d\d?(?:st|nd|rd|th)?,? )?"
    r"(?:19|20)\d\d(?: ?[/-] ?20\d\d)?"
    r"|\d\d?[/.]\d\d?[/.]\d\d\b"
)
BORN = lazy_re.compile(
    rf"(?i)(?:\b(?:{LABELS['birthday']}|geb|née?|nacid[oa]|nat[oa])(?![^\W\d])|\*)[^\d*]{{0,20}}?(?<![^\W\d])({_DATE})"
    rf"|({_DATE})[頃ごろ ]{{0,3}}生"
)
