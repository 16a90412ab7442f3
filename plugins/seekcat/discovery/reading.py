"""Writes the selectors for one group of cards, and judges each card by what they read."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from seekcat.discovery import fields, identity, naming, outline, patterns
from seekcat.discovery.features import Look, sample
from seekcat.discovery.groups import Group
from seekcat.sources.selectors import value

_SAMPLE = 200
_MOST = 0.6
_OPTIONAL_TAGS = frozenset({"img", "picture", "source", "figure", "br"})
_ONE_CARD = "The page has one animal, so the layout of several is a guess. Run `seekcat try` when it has more."


class Reading(NamedTuple):
    selectors: dict[str, Any]
    caution: str | None
    fit: float
    """From 0 to 1: how well the cards give a name and an id."""
    names: list[str]
    worth: list[float]
    """For each card, from 1 for an animal that is read to -1 for something else that is."""


def read(group: Group, looks: list[Look], common_words: frozenset[str]) -> Reading | None:
    everything = [card.element for card in group.cards]
    cards = sample(everything, _SAMPLE)
    parts = outline.parts(cards)
    fit, name = naming.choose(cards, parts, common_words)
    link, photo = fields.link(cards, parts), fields.photo(cards, parts)
    facts = fields.facts_of(cards, parts, link)
    if fit < 0.5 and facts.keys() >= {"sex", "age"}:  # Pounds give their animals numbers.
        fit, name = 0.7, None
    names = [value(card, name) if name else "" for card in everything]
    sites = Counter(site for look in looks for site in look.sites)
    verdicts = [
        min(_verdict(look, naming.as_name(wording, common_words), lacks), _ceiling(look, sites, group))
        for look, wording, lacks in zip(looks, names, _lacking(looks), strict=True)
    ]
    animals = [card for card, verdict in zip(everything, verdicts, strict=True) if verdict == 1]
    if not (known := identity.choose(cards, sample(animals, _SAMPLE), parts, link=link, photo=photo, name=name)):
        return None
    places = {"id": known.selector, "name": name, **facts, "photo": photo, "link": link}
    judged = [(value(card, known.selector), verdict) for card, verdict in zip(everything, verdicts, strict=True)]
    worth = [verdict if own_id else min(0, verdict / 5) for own_id, verdict in judged]
    notices = {one for one, verdict in judged if verdict < 0} - {one for one, verdict in judged if verdict >= 0} - {""}
    skip = {"skip": sorted(notices)} if 0 < 2 * len(notices) <= len(everything) else {}
    return Reading(
        {"card": group.css, "by_column": group.by_column}
        | {fact: place.model_dump() for fact, place in places.items() if place}
        | skip,
        _ONE_CARD if len(cards) == 1 else known.caution,
        fit * (0.9 if known.caution else 1),
        names,
        worth,
    )


def _lacking(looks: list[Look]) -> Iterator[set[str]]:
    """For each card, what it lacks that most of them have."""
    uses = Counter(thing for look in looks for thing in look.photos | look.links)
    seen = Counter(tag for look in looks for tag in look.tags - _OPTIONAL_TAGS)
    usual = {tag for tag, times in seen.items() if times >= _MOST * len(looks)}
    traits = [
        {
            "photo": any(uses[photo] <= 2 for photo in look.photos),
            "link": any(uses[link] <= 2 for link in look.links),
            "sex": look.is_sexed,
            "build": len(usual & look.tags) >= 0.7 * len(usual),
        }
        for look in looks
    ]
    normal = {trait for trait in traits[0] if sum(own[trait] for own in traits) >= _MOST * len(looks)}
    return ({trait for trait in normal if not own[trait]} for own in traits)


def _ceiling(look: Look, sites: Counter[str], group: Group) -> float:
    """A name alone proves little: so has a sponsor with a site of its own, a post, and any heading over some text."""
    if group.is_run and not look.photos and not look.kinds_of_fact:
        return -1
    is_sponsor = len(sites) > 1 and any(sites[site] == 1 for site in look.sites)
    return 0.3 if (is_sponsor or look.of_other_things) and not look.kinds_of_fact else 1


def _verdict(look: Look, as_name: float, lacks: set[str]) -> float:
    if look.is_former:  # Each check leaves these out.
        return 0
    if (
        look.in_chrome
        or look.of_people
        or patterns.NOT_WAITING.search(look.heading)
        or (look.is_elsewhere and not look.is_sexed)
    ):
        return -1
    if look.is_sexed and (look.photos or (look.kinds_of_fact > 1 and (as_name or "build" not in lacks))):
        return 1
    if as_name >= 0.7 and (lacks <= {"photo"} or lacks == {"sex"}):
        return 1
    is_like_the_rest = look.photos and not lacks and (look.kinds_of_fact or as_name > 0.1)
    return 0.3 if (as_name >= 0.3 and len(lacks) <= 1) or is_like_the_rest else -1
