"""The words on a card, in the reader's language. A template only arranges them."""

import re
from typing import Any, NamedTuple

from seekcat.domain import ages, lazy_re, statements, vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.clock import DAY, MONTH, WEEK, YEAR
from seekcat.domain.filters import COMPANY
from seekcat.domain.messages import Card, Reason
from seekcat.domain.text import clip, some, without_links
from seekcat.locales import Translate, translatable, translator

_TITLES = {
    "back": translatable("🐱 Back Again!"),
    "fits": translatable("🐱 Now a Fit for You!"),
    "sample": translatable("🐱 Listed Now"),
    "doubt": "",
    "listed": "",
}
_REMARKS = {
    "sample": translatable("Sample card: this one was already listed."),
    "test": translatable("Test card: this one is not new."),
}
_SENTENCE_END = lazy_re.compile(r"[.!?](?=\s)|[。\uff01\uff1f]")
_RUN_ON = lazy_re.compile(r"\.(?=[A-Z][a-z ])")


class Room(NamedTuple):
    """How many characters each part of a card may have."""

    opening: int
    fact: int
    note: int
    quote: int


ROOMS = (Room(280, 70, 300, 120), Room(140, 50, 300, 120), Room(0, 36, 300, 80), Room(0, 20, 140, 0))
"""From the most generous to one that always fits a photo's caption."""


def card_fields(card: Card, room: Room = ROOMS[0]) -> dict[str, Any]:
    animal = card.animal
    t = translator(card.language)
    facts = {label: clip(value, room.fact) for label, value in _facts(t, card).items() if value}
    opening = _opening(_as_text(animal.description or ""), room.opening)
    evidence = [_as_text(quote) for quote in card.evidence[:2]]
    quotes = [clip(quote, room.quote) for quote in evidence if room.quote and quote not in opening]
    apply = card.apply or ""
    return {
        "is_card": True,
        "kind": card.kind,
        "title": _title(t, card),
        "remark": t(_REMARKS.get(card.kind, "")) or clip(_reasons(t, card), 2 * room.fact),
        "status": _status(t, card),
        "name": clip(animal.name, room.fact),
        "facts": facts,
        "brief": " · ".join(facts[label] for label in (t("Sex"), t("Age"), t("Breed"), t("Shelter")) if label in facts),
        "company": clip(_company(t, card), 2 * room.fact),
        "unstated": clip(_unstated(t, card), 2 * room.fact),
        "evidence": quotes,
        "opening": opening,
        "note": card.note and clip(card.note, room.note),
        "quote": clip(card.quote, room.quote) if card.quote and room.quote else None,
        "photo_url": animal.photo_url,
        "profile_url": animal.profile_url or card.page,
        "link_text": t("View Full Profile") if animal.profile_url else t("View the Shelter's List"),
        "apply_text": "" if card.gone or not apply else _apply_text(t, apply),
        "apply_url": "" if card.gone else _apply_url(apply),
        "animal": animal,
        "ref": card.ref,
    }


def is_cat(animal: Animal) -> bool:
    return vocabulary.species(animal.species) in ("cat", None)


def _title(t: Translate, card: Card) -> str:
    if card.kind in _TITLES:
        return t(_TITLES[card.kind])
    return t("🐱 New Cat Found!") if is_cat(card.animal) else t("🐾 New Animal Found!")


def _facts(t: Translate, card: Card) -> dict[str, str | None]:
    animal = card.animal
    sex = vocabulary.sex(animal.sex)
    answers = {company: statements.good_with(animal, company) for company in COMPANY}
    return {
        t("Sex"): t(sex.title()) if sex and card.language != "en" else animal.sex,
        t("Breed"): animal.breed,
        t("Age"): age_in_words(t, animal, card.as_of),
        t("Colour"): animal.color,
        t("Good with"): ", ".join(t(company) for company, said in answers.items() if said and said.answer),
        t("Not with"): ", ".join(t(company) for company, said in answers.items() if said and not said.answer),
        t("Fee"): animal.fee,
        t("Shelter"): card.shelter,
        t("Location"): animal.location,
    }


def age_in_words(t: Translate, animal: Animal, now: float | None) -> str | None:
    """Give the age from the birthday, where there is one, and otherwise the shelter's wording."""
    age = ages.age_range(animal, now) if animal.birthday and now else None
    if age is None:
        return animal.age or animal.birthday
    if age.least < 2 * WEEK:
        return t.plural("{number} day", "{number} days", int(age.least / DAY))
    if age.least < 4 * MONTH:
        return t.plural("{number} week", "{number} weeks", int(age.least / WEEK))
    if age.least < 2 * YEAR:
        return t.plural("{number} month", "{number} months", int(age.least / MONTH))
    return t.plural("{number} year", "{number} years", int(age.least / YEAR))


def _status(t: Translate, card: Card) -> str:
    if card.gone:
        return t("No longer listed")
    if card.unfit:
        return t("No longer a fit for you")
    return t("Reserved") if card.animal.reserved else ""


def _reasons(t: Translate, card: Card) -> str:
    if card.kind != "fits":
        return ""
    phrases = dict.fromkeys(_reason(t, reason) for reason in card.reasons)
    return t("Why now: {reasons}.", reasons=", ".join(phrases) or t("listed again"))


def _reason(t: Translate, reason: Reason) -> str:
    if reason.fact == "reserved":
        return t("no longer reserved")
    if reason.fact == "description" and reason.found:
        return t("the shelter now says {words}", words=reason.found)
    if reason.fact == "age":
        return t("the age now fits")
    if reason.found == "yes":
        return t("stated to be {fact}", fact=t(reason.fact))
    return t("the shelter has updated the {fact}", fact=t(reason.fact))


def _company(t: Translate, card: Card) -> str:
    """Say whom the cat is bonded with, or came with."""
    bonded = statements.bonded(card.animal)
    partner = statements.partner(card.animal)
    if partner:
        return t("💞 Bonded with {name}", name=partner)
    if bonded and bonded.answer:
        if card.came_with:
            return t("💞 One of a bonded pair. Came with {name}", name=card.came_with)
        return t("💞 One of a bonded pair")
    if card.littermates:
        names = some(card.littermates, 4, more=t("{names} and others"))
        return t("🐾 Maybe a litter: came with {names}, of the same age", names=names)
    return ""


def _unstated(t: Translate, card: Card) -> str:
    if not card.unstated:
        return ""
    facts = ", ".join(map(t, card.unstated))
    return t("Not read yet: {facts}", facts=facts) if card.unread else t("Not stated: {facts}", facts=facts)


def _as_text(prose: str) -> str:
    """Keep a shelter's prose from becoming links. Sentences that lack a space between them only look like one."""
    spaced = _RUN_ON.sub(". ", prose[: 3 * ROOMS[0].opening])
    return without_links(spaced, mark="…")


def _opening(description: str, limit: int) -> str:
    """Take the first sentences that fit, or else as many words."""
    if len(description) <= limit:
        return description
    if not limit:
        return ""
    ends = [found.end() for found in _SENTENCE_END.finditer(description, 0, limit)]
    if ends and ends[-1] > limit / 3:
        return f"{description[: ends[-1]]} …"
    return clip(description, max(description.rfind(" ", 0, limit) + 1, limit // 2))


def _is_link(apply: str) -> bool:
    return apply.lower().startswith(("http://", "https://"))


def _apply_text(t: Translate, apply: str) -> str:
    return t("Apply to Adopt") if _is_link(apply) else t("To apply: {contact}", contact=clip(apply, 70))


def _apply_url(apply: str) -> str:
    if _is_link(apply) or not apply:
        return apply
    if "@" in apply:
        return f"mailto:{apply}"
    number = re.match(r"[\d\s+().\-/]+", apply)  # Not an extension after it.
    return f"tel:{re.sub(r'[^0-9+]', '', number[0])}" if number else ""
