"""Compares breeds and colours, however a shelter spells, shortens or orders them."""

import re
import unicodedata
from functools import lru_cache

from seekcat.domain import lazy_re, vocabulary

# Each meaning, and its other spellings. They are applied in this order.
_BREED_SPELLINGS = {
    "domestic shorthair": "dsh|ekh|europaisch kurzhaar|european short ?hair",
    "domestic mediumhair": "dmh",
    "domestic longhair": "dlh",
    "british shorthair": "bsh|bkh|britisch kurzhaar",
    "shorthair": "short ?hair(?:ed)?|short coat|short|sh|kurzhaar",
    "mediumhair": "(?:medium|med|semi ?long) ?hair(?:ed)?|medium coat|medium|mh",
    "longhair": "long ?hair(?:ed)?|long coat|long|lh|langhaar",
    "domestic": "dom|moggy|moggie|hauskatze",
    "american": "amer",
    "british": "brit",
    "maine coon": "maine?coon|main coon",
    "norwegian": "norw|norweg",
    "ragdoll": "rag doll",
    "siamese": "siam|siamois",
    "persian": "perser|persan",
    "sphynx": "sphinx",
    "mix": "mixed|cross|crossbreed|x|mischling",
}
_COLOR_SPELLINGS = {
    "tortoiseshell": "tortie|torti|torty|tort|tor|tortoise ?shell|tortoise|schildpatt",
    "tabby": "tab|tby|tiger|striped|getigert|tigree?",
    "calico": "cal|calic|tri ?colou?r(?:ed)?|dreifarbig|tricolore",
    "torbie": "torby",
    "tuxedo": "tux",
    "point": "pt|pnt|points|pointed|colou?rpoint",
    "dilute": "dil|diluted",
    "black": "blk|bk|blck|schwarz|noire?",
    "white": "wht|wh|whi|weiss|blanc|blanche",
    "brown": "brn|br|brwn|braun|brun|marron",
    "orange": "org|orng|ginger|red|marmalade|rot|roux|rousse",
    "gray": "grey|gry|blue|blu|grau|blau|grise?|bleu",
    "cream": "crm|creme|buff",
    "silver": "slvr|slv",
    "chocolate": "choc",
    "lilac": "lil",
}
_PATTERNS_IN_ONE_WORD = lazy_re.compile(r"\b(seal|flame|lynx|blue|lilac)(point)\b")
# What a coat is as well, though the shelter does not spell it out.
_IMPLIED = {
    "tuxedo": {"black", "white"},
    "torbie": {"tortoiseshell", "tabby"},
    "silver": {"gray"},
    "chocolate": {"brown"},
    "apricot": {"orange"},
}
_PATTERNS = frozenset(["tabby", "tortoiseshell", "calico", "torbie", "tuxedo", "point"])
_COLORS = frozenset(_COLOR_SPELLINGS) - _PATTERNS - {"dilute"}
# Many shelters enter colours and no pattern. A cat with these colours may have the pattern.
_COLORS_OF_PATTERNS = {
    "tabby": [{"brown"}, {"orange"}, {"gray"}, {"cream"}],
    "tuxedo": [{"black", "white"}],
    "tortoiseshell": [{"black", "orange"}],
    "calico": [{"black", "orange"}, {"white", "orange", "gray"}],
}
_HAIR_LENGTHS = frozenset(["shorthair", "mediumhair", "longhair"])
_LONG_HAIRED = frozenset(["coon", "persian", "himalayan", "ragdoll", "birman", "siberian", "norwegian", "angora"])
_FILLERS = frozenset(["and", "with", "w", "or", "und", "et", "cat", "cats", "breed", "color", "colour", "coat"])
_NO_STATEMENT = frozenset(["mix", "other", "unknown", "various", "multi", "kitten"])
_UNSPACED = lazy_re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")


@lru_cache(maxsize=8_192)
def is_breed(breed: str | None, color: str | None, wanted: str) -> bool | None:
    """Whether a cat is of the wanted breed. People also ask for a pattern, such as "calico", as a breed."""
    stated = words_of(breed)
    if stated & _LONG_HAIRED and not stated & _HAIR_LENGTHS:
        stated |= {"longhair"}
    sought = words_of(wanted)
    if sought & _PATTERNS and sought <= _with_implied(stated | words_of(color)):
        return True
    if sought and _holds(stated, sought - {"mix"} or sought):
        return True
    if not stated - _NO_STATEMENT:
        return None
    if sought <= _PATTERNS | _COLORS and sought & _PATTERNS:
        return is_color(color, breed, wanted)
    # A "Manx" may have hair of any length, and so may a bare "Domestic".
    if sought - stated <= _HAIR_LENGTHS and not stated & _HAIR_LENGTHS:
        return None
    return False


@lru_cache(maxsize=8_192)
def is_color(color: str | None, breed: str | None, wanted: str) -> bool | None:
    """Whether a cat has the wanted colour. A breed such as "Tabby" can say yes, and never says no."""
    stated = words_of(color) - _NO_STATEMENT
    in_breed = words_of(breed) & (_PATTERNS | _COLORS)
    coat = _with_implied(stated | in_breed)
    sought = words_of(wanted)
    if sought and _holds(coat, sought):
        return True
    if not stated:
        return None
    missing = sought - coat
    if coat == {"tabby"} and missing <= _COLORS:
        return None  # It may be a tabby of any colour.
    if len(missing) == 1 and not coat & _PATTERNS:
        for colors in _COLORS_OF_PATTERNS.get(min(missing), ()):
            if colors <= coat:
                return None
    return False


def _holds(stated: frozenset[str], sought: frozenset[str]) -> bool:
    """Whether all the sought words are there. In Chinese and Japanese, a part of a word will do."""
    text = " ".join(stated)
    return all(_UNSPACED.search(word) and word in text for word in sought - stated)


def _with_implied(words: frozenset[str]) -> frozenset[str]:
    return words.union(*(_IMPLIED.get(word, ()) for word in words))


@lru_cache(maxsize=2_048)
def words_of(wording: str | None) -> frozenset[str]:
    """Returns the words of a breed or a colour, each in one spelling."""
    if not wording or vocabulary.is_unstated(wording.strip()):
        return frozenset()
    unaccented = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", wording.casefold()))
    text = _PATTERNS_IN_ONE_WORD.sub(r"\1 \2", re.sub(r"[\W_]+", " ", unicodedata.normalize("NFC", unaccented)))
    for meaning, spellings in (_BREED_SPELLINGS | _COLOR_SPELLINGS).items():
        text = re.sub(rf"\b(?:{spellings})\b", meaning, text)
    return frozenset(text.split()) - _FILLERS
