"""Judges how much a set of elements looks like animal cards."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median_low

from seekcat.discovery.features import Look
from seekcat.sources.elements import HEADINGS

_STORY = 60
_TITLES = frozenset({*HEADINGS, "b", "strong"})


def _share_with_own(sets: Sequence[frozenset[str]]) -> float:
    seen = Counter(item for own in sets for item in own)
    # A carousel may show a card twice.
    most = 2 if len(sets) > 5 else 1
    return fmean(any(seen[item] <= most for item in own) for own in sets)


def likeness(looks: list[Look], page_topic: float) -> float:
    """From 0 to 1."""
    if len(looks) == 1:  # With nothing repeated, it has to be plain.
        [only] = looks
        is_linked = only.is_announced and only.of_animals and only.words and len(only.links) == 1
        return 0.5 * bool(
            page_topic and (only.kinds_of_fact > 1 or is_linked) and len(only.photos) == 1 and not only.is_apart
        )
    waiting = [look for look in looks if not look.is_former]
    return (shape := _shape(looks)) and shape * _subject(waiting or looks, page_topic)


def _shape(looks: list[Look]) -> float:
    """How much they are cards: built alike, each with its own words, photo and link."""
    photos, links = _share_with_own([look.photos for look in looks]), _share_with_own([look.links for look in looks])
    # A card that tells the whole story needs no page of its own.
    told = fmean(len(look.words) > _STORY and (look.kinds_of_fact > 0 or bool(look.tags & _TITLES)) for look in looks)
    described = fmean(look.kinds_of_fact > 1 for look in looks)
    has_facts = fmean(look.kinds_of_fact > 0 for look in looks)
    described = max(described, fmean(look.of_animals for look in looks) * told * max(has_facts, links))
    if not photos and described < 0.5:
        return 0
    distinct = len({look.words for look in looks if look.words}) / len(looks)
    seen = Counter(tag for look in looks for tag in look.tags)
    usual = {tag for tag, times in seen.items() if 2 * times > len(looks)}
    alike = fmean(len(look.tags & usual) / len(look.tags | usual) for look in looks)
    size = median_low(look.size for look in looks)
    alike *= fmean(min(1, 1.5 * min(look.size, size) / max(look.size, size)) for look in looks)
    # A path with no class in it may run through several unrelated grids.
    akin = max(Counter(name for look in looks for name in look.kin).values()) / len(looks)
    crowded = fmean(len(look.photos) > 1 and len(look.links) > 2 for look in looks)
    return (
        (0.2 + 0.45 * max(math.sqrt(photos), 0.3 * described) + 0.35 * max(links, 0.6 * described, 0.6 * told))
        * min(1, distinct + 0.2)
        * min(1, alike + 0.2)
        * min(1, akin + 0.1)
        * (1 - 0.2 * crowded)
    )


def _subject(looks: list[Look], page_topic: float) -> float:
    """How much they are about animals that wait for a home."""
    sexed, has_facts = fmean(look.is_sexed for look in looks), fmean(look.kinds_of_fact > 0 for look in looks)
    announced = fmean(look.is_announced for look in looks) * page_topic
    of_animals = fmean(look.of_animals for look in looks)
    subject = min(1, 0.4 * page_topic + 0.25 * announced + 0.3 * of_animals + 0.4 * has_facts + 0.3 * sexed)
    # Small shelters keep their animals in a blog or a shop.
    other_things = fmean(look.of_other_things for look in looks) * (1 - max(has_facts, announced) / 2)
    people = min(1, 2 * fmean(look.of_people for look in looks))
    # Sponsors each have a site of their own.
    sites = [look.sites for look in looks]
    apart = max(
        fmean(look.in_chrome for look in looks),
        fmean(look.is_elsewhere for look in looks) * (1 - sexed / 2),
        fmean(look.is_former for look in looks),
        _share_with_own(sites) * (1 - has_facts),
    )
    return subject * (1 - 0.7 * apart) * (1 - 0.6 * max(other_things, people))
