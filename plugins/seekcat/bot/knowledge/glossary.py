"""Adopters and shelters have different words for the same things. A question gains the shelter's."""

import re

_SHELTER_WORDS = {
    r"fixed|steril\w+|desexed|snipped": "spayed neutered",
    r"chips?|chipped": "microchip",
    r"shots|jabs?|immuni\w+|boosters?": "vaccines",
    r"giv\w+ up|hand\w* (\w+ ){0,2}(in|over)|re-?hom\w+": "surrender",
    r"crate|box|cage|basket": "carrier",
    r"lost|wandering|homeless": "stray",
    r"price\w*|costs?|expensive|cheap\w*|charges?": "fee",
    r"free": "complimentary",
    r"check-?up|vet check": "exam",
    r"sick|unwell": "illness",
    r"put (\w+ ){0,2}(down|to sleep)": "euthanasia",
    r"book(ing)?|reservation": "appointment",
    r"paperwork|papers|documents|identification": "ID",
    r"abus\w+|mistreat\w+": "cruelty",
    r"elderly": "senior",
}


def expand(question: str) -> str:
    """Append the shelter's words for whatever the question mentions."""
    parts = [question]
    for pattern, shelter_words in _SHELTER_WORDS.items():
        if re.search(rf"(?i)\b({pattern})\b", question):
            parts.append(shelter_words)
    return " ".join(parts)
