"""Reads whether a text affirms a word, denies it, or only names it, as "tested for FIV" does."""

import re
from functools import lru_cache

from seekcat.domain import lazy_re, prose, wordlists
from seekcat.domain.prose import NEGATION, Phrase, Statement, any_word

# Thai, kana, Chinese characters and Hangul: words run on, or take their endings with no space.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_SPACED_LETTER = rf"[^\W{_UNSPACED}]"
_NEARBY = 70

_TEST = rf"(?:{wordlists.DISEASES})"
_AND = r"(?:,? (?:and|or|nor|und|et|\+) | ?[/&,] ?|-)"
_OTHER_TESTS = rf"(?:\)|-(?= ))?(?: virus)?(?: \(\w+\))?(?:{_AND}{_TEST}){{0,3}}"
_POSITIVE = r"(?:positive?|positif|pos|\+ve)\b|[阳陽]性"
_NEGATIVE = r"(?:n[eé]gative?|négatif|neg|-ve)\b|[阴陰]性"
# A minus is a result in "FeLV-", and only a dash in "FIV - she is well" and "FIV- and FeLV-positive".
_MINUS = rf"(?<=[\w(])-(?!\w| (?:{_POSITIVE}|(?:and|or) {_TEST}-\w))|-(?= ?(?:$|[,/)]))"
_RESULT = (
    rf"(?:(?P<positive>{_POSITIVE}|\+(?! {_TEST} \w))|{_NEGATIVE}|(?:free|clear|frei)\b|{_MINUS})"
    rf"(?! for (?:both )?{_TEST})"
)
_GAP = r"[ :=(は\u2013-]{0,3}?"
_LINK = r"(?: (?:snap|combo|status|tests?|tested|testing|results?|is|was|were|are|came|back|both|all|and)\b|[:,]){0,6}"
_OWN_RESULT = lazy_re.compile(rf"(?i){_GAP}{_RESULT}")
_SHARED_RESULT = lazy_re.compile(rf"(?i){_OTHER_TESTS}{_LINK}{_GAP}{_RESULT}")
_RESULT_BEFORE = lazy_re.compile(
    rf"(?i)\b(?:(?P<positive>{_POSITIVE})|{_NEGATIVE}|free|clear)(?:ly)?(?: tests?| results?)?"
    rf"(?:(?P<bound> (?:for|of|from|auf|au|pour)(?: both| the)?) (?:\w+(?: \w+)?(?: \(\w+\))?{_AND}){{0,3}}"
    rf"|:? \(?(?:{_TEST}{_AND}){{0,3}})(?:{_TEST} \()?$"
)
_TWO_RESULTS = lazy_re.compile(
    rf"(?i)(?P<other>/{_TEST})?(?: status| test)?[ :(]{{1,3}}"
    rf"(?P<first>{_POSITIVE}|{_NEGATIVE}|[+-]) ?/ ?(?P<second>{_POSITIVE}|{_NEGATIVE}|[+-])"
)
_LATER_RESULT = any_word(_POSITIVE, _NEGATIVE)
_HAS = lazy_re.compile(r"(?i)\b(?:has|have|with|carries) $")
_ROUTINE_BEFORE = lazy_re.compile(
    r"(?i)\b(?:(?:un)?test\w*|screen\w*|check\w*|vaccin\w*|shots?|protect\w*)(?: \w+){0,2}? (?:for|against|auf|gegen)"
    rf" (?:[\w-]+{_AND}){{0,4}}$|\b(?:tested|test) \(?(?:{_TEST}{_AND}){{0,3}}$"
)
_ROUTINE_AFTER = lazy_re.compile(
    rf"(?i){_OTHER_TESTS}[ -](?:(?:snap|combo|blood) )?"
    r"(?:test\w*|screen\w*|vaccin\w*|vax\w*|shots?|booster|prevent\w*|status|getestet)\b"
)
_ANSWER = lazy_re.compile(
    r"(?i)(?: \w+)? ?(?:[:?]| -) ?(?:(?P<no>no|none|nein|non)|unknown|untested|not tested|n/a|pending)"
    r"(?=\s*(?:$|[^\w\s-])|\s+(?-i:[A-Z]))"
)
_SUFFIX_OF_DENIAL = lazy_re.compile(r"(?i)-free\b|(?:では|じゃ|は|も)?(?:ない|なし|ありません)")
_DENIERS = rf"{NEGATION}|non|without|kein\w{{0,2}}|nicht|ohne|pas|sans|aucune?"
# A negation reaches across these words and no others, so that "not only shy" and "never stops playing" deny nothing.
_FILLERS = (
    "an?|the|any|very|really|much|too|overly|exactly|quite|at all|longer|yet|be|been|being|to|ha(?:ve|s|d)|of|for|with"
    "|signs?|symptoms?|history|evidence|known|considered|needs?|requires?|shown?|carry|diagnosed|suffer|from|part"
    r"|good|like|fan|get along|tested|test|positive|(?<=\ba )\w+|de|du"
)
_DENIAL = lazy_re.compile(
    rf"(?i)\b(?:{_DENIERS})[ -](?:(?:{_FILLERS}) ){{0,5}}"
    rf"(?:(?:[\w-]+, ){{0,2}}[\w-]+(?: [\w-]+)?(?:,? n?or |/)(?:(?:{_FILLERS}) ){{0,2}}|(?:{_TEST}{_AND}){{1,3}})?$"
    r"|(?:不是?|不太|没有?|沒有?|无|無|非)$"
)
_OF_A_RELATIVE = lazy_re.compile(
    rf"(?i)(?<!and )(?<!like )\b(?:her|his|my) (?:{wordlists.SIBLINGS}|{wordlists.PARENTS})(?:,? \w+,?)?"
    r" (?:is|was|has|had|tested)(?: positive for)? $"
)
_OF_HOUSEMATES = lazy_re.compile(rf"(?i)\bwith (?:an? )?{_TEST}(?:\+|[ -]positive)? (?:cats?|kitt\w+)\b")
_HOLDS_NEGATION = any_word(_DENIERS)
_IS_TEST = lazy_re.compile(rf"(?i){_TEST}")
_SOUGHT_RESULT = lazy_re.compile(rf"(?i)(?P<test>{_TEST})[ -]??{_RESULT}")


@lru_cache(maxsize=32_768)
def read(labels: tuple[str, ...], description: str, word: str) -> Statement | None:
    """Reads short labels and a description. One affirmation beats any denial."""
    word = " ".join(prose.plain(word).split())
    if not word:
        return None
    sought = _SOUGHT_RESULT.fullmatch(word)
    if sought:  # "FIV negative" is also written "negative for FIV" and "FIV/FeLV neg".
        statement = read(labels, description, sought["test"])
        return statement and statement._replace(answer=statement.answer == bool(sought["positive"]))
    denial = None
    for text in (*labels, description):
        for phrase in prose.phrases(_pattern(word), prose.plain(text)):
            answer = _answer(phrase)
            if answer:
                return Statement(True, phrase.quote(text) if text == description else None)
            if answer is False and denial is None:
                denial = Statement(False, phrase.quote(text))
    return denial


@lru_cache(maxsize=1_024)
def _pattern(word: str) -> re.Pattern[str]:
    """Compiles a search for a whole word or phrase, with spaces or hyphens between its words."""
    pattern = r"[\s-]{1,3}".join(map(re.escape, re.split(r"(?<=\w)[ -](?=\w)", word)))
    if re.match(_SPACED_LETTER, word[0]):
        pattern = rf"(?<!{_SPACED_LETTER}){pattern}"
    if re.match(_SPACED_LETTER, word[-1]):
        pattern = rf"{pattern}(?!{_SPACED_LETTER})"
    return re.compile(pattern, re.IGNORECASE)


def _answer(phrase: Phrase) -> bool | None:
    """Reads one use of a word. None means that it is named and no more."""
    before = phrase.before[-_NEARBY:]
    after = phrase.found.string[phrase.found.end() : phrase.found.end() + _NEARBY]
    answered = _ANSWER.match(after)
    if answered:
        return False if answered["no"] else None
    if _HOLDS_NEGATION.match(phrase.found[0]):
        return True
    if _OF_A_RELATIVE.search(before) or _OF_HOUSEMATES.search(before[-8:] + phrase.found[0] + after[:20]):
        return None
    if _IS_TEST.fullmatch(phrase.found[0]):
        return _test_result(before, phrase.after)
    by_result = _RESULT_BEFORE.search(before)
    if by_result and by_result["bound"] and not by_result["positive"]:
        return False
    return not (_DENIAL.search(before) or _SUFFIX_OF_DENIAL.match(after) or re.match(rf"(?i)[ :-]+{_NEGATIVE}", after))


def _test_result(before: str, after: str) -> bool | None:
    """Reads what is said of a disease."""
    is_positive = _stated_result(before, after)
    if is_positive is False:
        return False
    if is_positive is None and (_ROUTINE_BEFORE.search(before) or _ROUTINE_AFTER.match(after)):
        later = _LATER_RESULT.search(after)
        if later is None or _IS_TEST.search(after[later.start() :]) or _IS_TEST.search(after[: later.start()][-8:]):
            return None
        return _is_positive(later[0]) and not _DENIAL.search(after[: later.start()])
    return not (_DENIAL.search(before) or _SUFFIX_OF_DENIAL.match(after))


def _stated_result(before: str, after: str) -> bool | None:
    """Finds the result that belongs to a test, where a sentence may give several. The nearest binds first."""
    both = _TWO_RESULTS.match(after)
    if both:  # As in "FIV/FeLV: pos/neg".
        return _is_positive(both["first"] if both["other"] else both["second"])
    own = _OWN_RESULT.match(after)
    if own:
        return bool(own["positive"])
    earlier = _RESULT_BEFORE.search(before)
    if earlier and earlier["bound"]:
        return bool(earlier["positive"])
    shared = _SHARED_RESULT.match(after)
    if shared and not (_HAS.search(before) and after.startswith(",")):
        return bool(shared["positive"])
    return bool(earlier["positive"]) if earlier else None


def _is_positive(result: str) -> bool:
    return bool(re.match(rf"(?i){_POSITIVE}|\+", result))
