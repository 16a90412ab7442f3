"""Reads the meaning out of a shelter's wording. None means not stated."""

import re
import unicodedata
from functools import lru_cache

from seekcat.domain import wordlists
from seekcat.domain.wordlists import any_of

KNOWN_SPECIES = tuple(wordlists.SPECIES)

# Alone, N is a neutered male and S a spayed female. "Spayed / Neutered" names no sex.
_SEX_CODES = {"female": r"^[fw]\b(?!/m)|^s$|^spayed$", "male": r"^m\b(?!/[fw])|^n$"}
_INTACT = re.compile(
    r"(?i)\b(intact|un(altered|neutered|spayed|kastriert)"
    r"|(not|nicht|non|pas)[ -](yet )?(spay|neut|alter|kastr|st[eé]r|castr))|未(去勢|避妊)"
)
_NEUTERED = re.compile(
    r"(?i)\b(spayed|neutered|altered|desexed|kastriert|st[eé]rili[sz]|castré)|^[ns]$|(去勢|避妊).{0,2}済"
)
_YES = frozenset(["yes", "y", "true", "1", "ja", "oui", "はい"])
_NO = frozenset(["no", "n", "false", "0", "nein", "non", "いいえ"])
_ADOPTED = re.compile(
    rf"(?i)\b({wordlists.ADOPTED}|{wordlists.ADOPTED_SINGULAR}|{wordlists.ADOPTED_PLURAL})\b"
    rf"|{wordlists.ADOPTED_UNSPACED}|{wordlists.ADOPTED_SINGULAR_UNSPACED}"
)
_RESERVED = re.compile(rf"(?i)\b({wordlists.RESERVED})\b|^pending$|\bhold$|{wordlists.RESERVED_UNSPACED}")
_NEGATION = re.compile(rf"(?i)\b({wordlists.NEGATIONS})\b")
_COMPANY = {"cats": "cats?", "dogs": "dogs?", "children": "kids|children"}
_ABOUT_COMPANY = re.compile(r"(?i)\b(with|no|friendly|tested|savvy|likes|love\w*|watch\w+|mit|keine|avec|sans)\b")
_PLACEHOLDER_FILE = re.compile(r"^no[_-]?(pic|photo|image)|placeholder|coming([_ +-]|%20)?soon")


@lru_cache(maxsize=256)
def species(wording: str | None) -> str | None:
    """Returns one of KNOWN_SPECIES, or else the wording itself in lower case. Several species give None."""
    if not wording or is_unstated(wording):
        return None
    named = []
    for name, words in wordlists.SPECIES.items():
        if re.search(any_of(rf"\b({words.singular}|{words.plural})\b", words.unspaced), _folded(wording)):
            named.append(name)
    if not named:
        return wording.casefold()
    return _only(named)


def species_of_tag(tag: str) -> str | None:
    """Returns the known species that a category such as "Kittens" names. "Good with dogs" names none."""
    named = species(tag)
    if named not in KNOWN_SPECIES or (named != "cat" and _ABOUT_COMPANY.search(tag)):
        return None
    return named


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
    """Whether a name or a status says so. In doubt it does not: one card too many is the smaller harm."""
    return bool(wording and _ADOPTED.search(wording) and not is_negated(wording) and not reserved(wording))


def reserved(wording: str | None) -> bool:
    """Whether a name or a status says that the animal is reserved, on hold or applied for."""
    return bool(wording and _RESERVED.search(wording) and not is_negated(wording))


def is_negated(wording: str) -> bool:
    """Whether a status in the wording is denied, or is only a wish or a condition."""
    return bool(_NEGATION.search(wording))


def is_unstated(wording: str) -> bool:
    """Whether a field is empty, or says "Unknown" or the like."""
    return wording.casefold() in wordlists.UNSTATED


def good_with(company: str, tags: list[str]) -> bool | None:
    """Reads tags such as "Good with Cats", "No dogs" and "OK with kids"."""
    whom = _COMPANY[company]
    for tag in tags:
        if re.fullmatch(rf"(?i)(no|not (good|ok) with) (other )?({whom})", tag):
            return False
        if re.fullmatch(rf"(?i)(good|ok|has done well) with (other )?({whom})", tag):
            return True
    return None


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
