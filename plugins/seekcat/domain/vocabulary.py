"""Reads the meaning out of a shelter's wording, in English, German, French or Japanese. None means not stated."""

import re
import unicodedata
from functools import lru_cache

_SPECIES = {
    "cat": r"\b(cats?|kittens?|kitty|felines?|katzen?|kater|kätzchen|\w+katzen?|chat(te|on)?s?|gat+[oa]s?|kat|kot)\b"
    r"|猫|ねこ|ネコ",
    "dog": r"\b(dogs?|pupp(y|ies)|canines?|hunde?|hündin|rüde|welpen?|chien(ne)?s?|chiots?"
    r"|perr[oa]s?|can[ei]|cão|cães|hond(en)?)\b|犬|いぬ|イヌ",
    "rabbit": r"\b(rabbits?|bunn(y|ies)|kaninchen|lapins?)\b|うさぎ|ウサギ",
    "bird": r"\b(birds?|vogel|vögel|oiseaux?)\b",
    "horse": r"\b(horses?|equine|pferde?|cheval)\b",
}
KNOWN_SPECIES = tuple(_SPECIES)
# Alone, N is a neutered male and S a spayed female. "Spayed / Neutered" names no sex.
_SEXES = {
    "female": r"\b(females?|girl|weiblich|weibchen|kätzin|hündin|femelle|hembra|femmina|fêmea)\b"
    r"|^[fw]\b(?!/m)|^s$|^spayed$|メス|雌|女の子|♀",
    "male": r"\b(males?|boy|männlich|männchen|kater|rüde|mâle|macho|maschio)\b|^m\b(?!/[fw])|^n$|オス|雄|男の子|♂",
}
_INTACT = re.compile(
    r"(?i)\b(intact|un(altered|neutered|spayed|kastriert)"
    r"|(not|nicht|non|pas)[ -](yet )?(spay|neut|alter|kastr|st[eé]r|castr))|未(去勢|避妊)"
)
_NEUTERED = re.compile(
    r"(?i)\b(spayed|neutered|altered|desexed|kastriert|st[eé]rili[sz]|castré)|^[ns]$|(去勢|避妊).{0,2}済"
)
_ADOPTED = re.compile(
    r"(?i)\b(adopted|rehomed|vermittelt|adoptiert|zuhause gefunden|adoptée?s?"
    r"|ado[pt]?tad[oa]s?|adottat[oaie]|geadopteerd|found (a|my|his|her) (\w+ )?home)\b"
    r"|譲渡済|譲渡決定|里親(さん|様)?決定|譲渡しました|譲渡(が決ま|にな)りました|飼い主(さん|様)?が決まりました"
)
_RESERVED = re.compile(
    r"(?i)\b(reserved|on[ -]hold|(adoption|application)s?[ -]pending|pending[ -]adoption|pre-?adopted|reserviert"
    r"|réservée?s?)\b|^pending$|\bhold$|トライアル中|交渉中"
)
# As in "must be adopted with Tom", "wird nur zu zweit vermittelt" and "not reserved".
_NOT_SO = re.compile(
    r"(?i)\b(be|not|never|no|nein|get|getting|if|until|together|nicht|wird|werden|nur|zusammen|être|ser|essere|pas|non|ensemble"
    r"|junt[oa]s|insieme|samen|niet|worden)\b"
    r"|\badopt\w+ (with|as|avec)\b"
)
_COMPANY = {"cats": "cats?", "dogs": "dogs?", "children": "kids|children"}


@lru_cache(maxsize=256)
def species(wording: str | None) -> str | None:
    if not wording or wording.casefold() in ("unknown", "unbekannt", "inconnu", "n/a", "-"):
        return None
    found = _meanings(wording, _SPECIES)
    return wording.casefold() if not found else found[0] if len(found) == 1 else None


@lru_cache(maxsize=256)
def sex(wording: str | None) -> str | None:
    found = _meanings(wording or "", _SEXES)
    return found[0] if len(found) == 1 else None


def neutered(wording: str | None) -> bool | None:
    if not wording:
        return None
    return False if _INTACT.search(wording) else bool(_NEUTERED.search(wording)) or None


def yes(wording: str | None) -> bool | None:
    word = _folded(wording or "").rstrip(".")
    if word in ("yes", "y", "true", "1", "ja", "oui", "はい"):
        return True
    return False if word in ("no", "n", "false", "0", "nein", "non", "いいえ") else None


def adopted(wording: str | None) -> bool:
    """Whether a name or a status says so. In doubt it does not: one card too many is the smaller harm."""
    return bool(wording and _ADOPTED.search(wording) and not _NOT_SO.search(wording) and not reserved(wording))


def reserved(wording: str | None) -> bool:
    return bool(wording and _RESERVED.search(wording) and not _NOT_SO.search(wording))


def good_with(company: str, tags: list[str]) -> bool | None:
    """From tags such as "Good with Cats", "No dogs" and "OK with kids"."""
    whom = _COMPANY[company]
    for tag in tags:
        if re.fullmatch(rf"(?i)(no|not (good|ok) with) (other )?({whom})", tag):
            return False
        if re.fullmatch(rf"(?i)(good|ok|has done well) with (other )?({whom})", tag):
            return True
    return None


def _folded(wording: str) -> str:
    """Japanese keyboards type wide letters, and Macs split accents off."""
    return unicodedata.normalize("NFKC", wording).casefold()


def _meanings(wording: str, meanings: dict[str, str]) -> list[str]:
    return [meaning for meaning, spellings in meanings.items() if re.search(spellings, _folded(wording))]


def is_placeholder_photo(text: str) -> bool:
    return bool(
        re.search(r"(?i)photo-not-available|coming.?soon|no[_-]?(pic|photo|image)[^/]*$|placeholder[^/]*$", text)
    )
