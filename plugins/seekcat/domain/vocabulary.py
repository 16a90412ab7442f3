"""Reads the meaning out of a shelter's wording. None means not stated."""

import re
import unicodedata
from functools import lru_cache

from seekcat.domain import lazy_re, wordlists
from seekcat.domain.wordlists import any_of

KNOWN_SPECIES = tuple(wordlists.SPECIES)

# Alone, N is a neutered male and S a spayed female. "Spayed / Neutered" names no sex.
_SEX_CODES = {"female": r"^[fw]\b(?!/m)|^(s|s/?f|fs|spayed)$", "male": r"^m\b(?!/[fw])|^(n|n/?m|mn)$"}
_INTACT = lazy_re.compile(
    r"(?i)\b(intact|un(altered|neutered|spayed|kastriert)"
    r"|(not|nicht|non|pas)[ -](yet )?(spay|neut|alter|kastr|st[eé]r|castr))|未(去勢|避妊)"
)
_NEUTERED = lazy_re.compile(
    r"(?i)\b(spayed|neutered|altered|desexed|kastriert|st[eé]rili[sz]|castré)|^[ns]$|(去勢|避妊).{0,2}済"
)
_YES = frozenset(["yes", "y", "true", "1", "ja", "oui", "はい"])
_NO = frozenset(["no", "n", "false", "0", "nein", "non", "いいえ"])
_ADOPTED = lazy_re.compile(
    rf"(?i)\b({wordlists.ADOPTED}|{wordlists.ADOPTED_SINGULAR}|{wordlists.ADOPTED_PLURAL})\b"
    rf"|{wordlists.ADOPTED_UNSPACED}|{wordlists.ADOPTED_SINGULAR_UNSPACED}"
)
_NOT_WAITING = lazy_re.compile(rf"(?i)\W*({wordlists.NOT_WAITING_ALONE})\W*")
_RESERVED = lazy_re.compile(rf"(?i)\b({wordlists.RESERVED})\b|^pending$|\bhold$|{wordlists.RESERVED_UNSPACED}")
_NEGATION = lazy_re.compile(rf"(?i)\b({wordlists.NEGATIONS})\b")
_STATUS_DOUBT = lazy_re.compile(rf"(?i)\b({wordlists.STATUS_DOUBTS}|{wordlists.RELATIVES})\b|\?")
_AVAILABLE = lazy_re.compile(r"(?i)\bavailable\b")
_ABOUT_COMPANY = lazy_re.compile(
    r"(?i)\b(with|not?|likes?|friendly|tested|savvy|love[sr]|watch\w+|mit|keine|avec|sans)\b"
)
_ONE_CAT = lazy_re.compile(
    rf"(?i)\b({wordlists.SPECIES['cat'].singular}|{wordlists.BREEDS_AND_KINDS['cat']})\b(?![ -](friendly|tested|free))"
    rf"|{wordlists.SPECIES['cat'].unspaced}"
)
_PLACEHOLDER_FILE = lazy_re.compile(
    r"(^|[_-])(no[_-]?(pic|photo|image|img)|kein[_-]?(bild|foto)|(pic\w*|photo|image)[_-]?(not[_-]?|un)available)"
    r"|placeholder|platzhalter|coming([_ +-]|%20)?soon|^default[_-](pet|cat|dog|animal|image|photo|thumb)"
)


@lru_cache(maxsize=256)
def species(wording: str | None) -> str | None:
    """Returns one of KNOWN_SPECIES, a further kind such as "ferret" or "reptile", or "other".

    A word that we do not know gives None, as do several species. The setting "any" stays as it is.
    """
    folded = _folded(wording or "").strip()
    if folded == "any":
        return folded
    if re.fullmatch(wordlists.OTHER_SPECIES, folded):
        return "other"
    named = _species_named(folded) or _kinds_named(folded)
    if len(named) > 1 and set(named).isdisjoint(KNOWN_SPECIES):
        return "other"
    if named != ["cat"] and _ABOUT_COMPANY.search(folded):
        return None
    return _only(named)


def is_species(wording: str | None, wanted: str) -> bool | None:
    """Reads whether an animal is of a wanted species. "other" stands for all but cats and dogs."""
    named = species(wording)
    if named is None:
        return None
    if wanted == "other":
        return named not in ("cat", "dog")
    return wanted in ("any", named)


def _species_named(folded: str) -> list[str]:
    named = []
    for name, words in wordlists.SPECIES.items():
        if re.search(any_of(rf"\b({words.singular}|{words.plural})\b", words.unspaced), folded):
            named.append(name)
    return named


def _kinds_named(folded: str) -> list[str]:
    return [name for name, words in wordlists.BREEDS_AND_KINDS.items() if re.search(rf"\b({words})s?\b", folded)]


def mentions_one_cat(text: str) -> bool:
    """Whether a text has a word for one cat, or a cat's breed. "Good with cats" has neither."""
    return bool(_ONE_CAT.search(text))


def species_of_tag(tag: str) -> str | None:
    """Returns the known species that a category such as "Kittens" names. "Good with dogs" and "Dove" name none."""
    return species(tag) if _species_named(_folded(tag)) else None


@lru_cache(maxsize=256)
def sex(wording: str | None) -> str | None:
    """Returns "female" or "male", if the wording names just one of them."""
    named = []
    for name, words in wordlists.SEXES.items():
        spaced = any_of(words.plain, words.loose, wordlists.SEXED_NOUNS[name])
        if re.search(any_of(rf"\b({spaced})\b", words.unspaced, _SEX_CODES[name]), _folded(wording or "")):
            named.append(name)
    return _only(named)


def neutered(wording: str | None) -> bool | None:
    """Reads wordings such as "Spayed Female" and "intact"."""
    if not wording:
        return None
    if _INTACT.search(wording):
        return False
    if _NEUTERED.search(wording):
        return True
    return None


def yes(wording: str | None) -> bool | None:
    """Reads a plain yes or no."""
    if not wording:
        return None
    word = _folded(wording).rstrip(".")
    if word in _YES:
        return True
    if word in _NO:
        return False
    return None


def adopted(wording: str | None) -> bool:
    """Whether a status or a badge says so. In doubt it does not: one card too many is the smaller harm."""
    if wording and _NOT_WAITING.fullmatch(wording):
        return True
    return bool(wording and _ADOPTED.search(wording) and not is_in_doubt(wording) and not _RESERVED.search(wording))


def reserved(wording: str | None) -> bool:
    """Whether a status or a badge says that the animal is reserved, on hold or applied for."""
    if not wording or not _RESERVED.search(wording):
        return False
    # A reserved animal is often "available" too.
    return not is_in_doubt(_AVAILABLE.sub("", wording))


def is_in_doubt(wording: str) -> bool:
    """Whether a status in the wording is denied, is past, or may be a relative's."""
    return is_negated(wording) or bool(_STATUS_DOUBT.search(wording))


def is_negated(wording: str) -> bool:
    """Whether a status in the wording is denied, or is only a wish or a condition."""
    return bool(_NEGATION.search(wording))


def is_unstated(wording: str) -> bool:
    """Whether a field is empty, or says "Unknown" or the like."""
    return wording.casefold() in wordlists.UNSTATED


def is_placeholder_photo(text: str) -> bool:
    """Whether an address or a file name is that of a picture that stands in for a missing photo."""
    address = text.lower()
    file_name = address.rpartition("/")[2]
    return "photo-not-available" in address or bool(_PLACEHOLDER_FILE.search(file_name))


def _folded(wording: str) -> str:
    # Japanese keyboards type wide letters, and Macs split accents off.
    return unicodedata.normalize("NFKC", wording).casefold()


def _only(meanings: list[str]) -> str | None:
    return meanings[0] if len(meanings) == 1 else None
