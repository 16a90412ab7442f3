"""The words for a cat's company (cats, dogs and children), and what a shelter's tags say of it."""

import re
from functools import lru_cache

from seekcat.domain import lazy_re, prose
from seekcat.domain.prose import any_word

NOUNS = {
    "cats": "cats?|kitty|kitties|felines?",
    "dogs": "dogs?|canines?",
    "children": "kids?|kiddos|child|children",
}
PETS = "pets?|animals?|fur ?bab(?:y|ies)"
NAMES = {company: any_word(nouns) for company, nouns in NOUNS.items()}
_NAMES_PETS = any_word(PETS)
NOUN = "|".join([*NOUNS.values(), PETS])
AGE_LIMIT = "under|over|younger|older|below|above|aged?|less"
# "No young children" is no answer about children.
_SOME_CHILDREN = (
    rf"(?:very )?(?:young|younger|small|little|older) (?:{NOUNS['children']})|toddlers"
    rf"|(?:{NOUNS['children']}) \(?(?:{AGE_LIMIT})[a-z ]{{0,18}}\d+\)?"
)
ITEM = rf"(?:{_SOME_CHILDREN}|(?:any )?(?:other )?(?:{NOUN}))\b"
LIST = rf"{ITEM}(?:(?:,? (?:and/or|and|or|nor|&) |, | ?/ ?){ITEM}){{0,3}}"
HOME = "(?:home|house|household|family|environment)s?"
GETS_ON = (
    r"(?:(?:good|great|ok|okay|fine|wonderful|excellent|friendly|compatible|suitable)"
    r"|(?:do|does|done) (?:very |really )?(?:well|great|good)"
    r"|gets? (?:along|on)(?: (?:very |really )?(?:well|great|fine))?)"
    r" (?:with|w/|around|for)"
)
FRIENDLY = rf"(?:{NOUN})[ -](?:friendly|compatible)"

# They are compiled at their first use, since a quiet check reads no tag.
_YES_TAG = (
    rf"(?:has )?(?:{GETS_ON}|experienced with|likes|loves) {LIST}|{FRIENDLY}|{LIST}:? (?:ok|okay|yes)"
    rf"|{GETS_ON} {LIST}[:?] yes"
)
_NO_TAG = (
    rf"(?:no|(?:does )?not {GETS_ON}|dislikes) {LIST}(?: please)?|not {FRIENDLY}|(?:{GETS_ON} )?{LIST}[:?] no"
    rf"|(?:(?:must|needs to|prefers to) be (?:the |an )?)?(?:only|single) (?:{NOUN})(?: {HOME}| in (?:the )?{HOME})?"
    rf"|adults? only(?: {HOME})?|(?:{NOUN}) free {HOME}"
)
_LIMITING_TAG = any_word("selective|depends|older|teens?|teenagers|preferred", _SOME_CHILDREN)
_YOUNG_CHILDREN_TOO = lazy_re.compile(r"\b(?:young|younger|small) (?=kid|child)")


@lru_cache(maxsize=4_096)
def from_tags(tags: tuple[str, ...], company: str) -> bool | None:
    """Reads tags such as "Experienced with Dogs", "NO_KIDS" and "Only Pet". Tags that disagree say nothing."""
    answers = set()
    for tag in map(_plain_tag, tags):
        for_all_ages = _YOUNG_CHILDREN_TOO.sub("", tag)
        if re.fullmatch(_YES_TAG, for_all_ages) and company in named_in(for_all_ages, pets_too=False):
            answers.add(True)
        elif re.fullmatch(_NO_TAG, tag) and company in named_in(tag):
            answers.add(False)
    return answers.pop() if len(answers) == 1 else None


@lru_cache(maxsize=4_096)
def is_limited(tags: tuple[str, ...], company: str) -> bool:
    """Whether a tag such as "Dog Selective" or "Older Kids" says that it depends."""
    return any(_LIMITING_TAG.search(tag) and NAMES[company].search(tag) for tag in map(_plain_tag, tags))


def _plain_tag(tag: str) -> str:
    return " ".join(prose.plain(tag).lower().replace("-", " ").replace("n't", " not").split()).strip(".!")


def named_in(words: str, pets_too: bool = True) -> list[str]:
    """Lists the kinds of company that a phrase speaks of as a whole."""
    words = re.sub(_SOME_CHILDREN, "", words.lower())
    named = {company for company, nouns in NAMES.items() if nouns.search(words)}
    if pets_too and _NAMES_PETS.search(words):
        named.update(("cats", "dogs"))
    if "adult" in words:
        named.add("children")
    return sorted(named)
