"""Scores a group of elements as a list of animal cards."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from statistics import fmean, median_low

from seekcat.discovery import patterns, weights
from seekcat.discovery.features import CardFeatures
from seekcat.discovery.groups import CardGroup
from seekcat.sources.elements import HEADINGS

_MIN_STORY_LENGTH = 61
_MIN_CARDS_IN_CAROUSEL = 6
_TITLE_TAGS = frozenset({*HEADINGS, "b", "strong"})
_CARD_SELECTOR = re.compile(r"(?i)(card|item)$")


def share(cards: list[CardFeatures], test: Callable[[CardFeatures], object]) -> float:
    """Returns the part of the cards, from 0 to 1, that pass a test."""
    return len(list(filter(test, cards))) / len(cards)


def count_uses(cards: list[CardFeatures], values: Callable[[CardFeatures], Iterable[str]]) -> Counter[str]:
    """Counts the cards that have each value, such as each photo."""
    return Counter(chain.from_iterable(map(values, cards)))


def confidence(cards: list[CardFeatures], page_topic: float) -> float:
    """Scores, from 0 to 1, how likely these are the cards of animals that wait for a home."""
    if len(cards) == 1:
        if page_topic and _is_plainly_an_animal(cards[0]):
            return weights.SINGLE_CARD_CONFIDENCE
        return 0
    shape = _shape(cards)
    if not shape:
        return 0
    waiting = [card for card in cards if not card.under_adopted_heading]
    return shape * _subject(waiting or cards, page_topic)


def rank_weight(group: CardGroup, cards: list[CardFeatures]) -> float:
    """Weighs a group against others of the same confidence. `cards` are the features of a sample of it."""
    if len(group.cards) == 1:  # Round one card, all else is wrapping.
        return 1 / math.log2(1 + cards[0].element_count)
    # A few cards that state a sex outweigh many that might be anything.
    size = math.log2(1 + len(group.cards)) * (1 + weights.RANK_SEX * share(cards, lambda card: card.states_sex))
    # Of a card and its parts, the whole has the most to say.
    factor = 1 + weights.RANK_TEXT_LENGTH * math.log1p(fmean(len(card.text) for card in cards))
    # A grid's columns may later hold other things, so a selector that names the cards is better.
    names_the_cards = bool(patterns.ANIMAL.search(group.css) or _CARD_SELECTOR.search(group.css))
    has_no_condition = ":has" not in group.css
    factor += weights.RANK_PLAIN_SELECTOR * sum([names_the_cards, has_no_condition])
    if group.is_unwrapped:
        factor -= weights.RANK_UNWRAPPED_PENALTY
    return size * factor


def _is_plainly_an_animal(card: CardFeatures) -> bool:
    """Judges a card that has no others to be compared with."""
    if len(card.photos) != 1 or card.is_outside_list:
        return False
    if card.has_several_facts:
        return True
    return card.under_animal_heading and card.has_animal_markup and bool(card.text) and len(card.links) == 1


def _shape(cards: list[CardFeatures]) -> float:
    """Scores how much the elements are cards: built alike, each with its own text, photo and link."""
    with_photo = _share_with_unique(cards, lambda card: card.photos)
    with_link = _share_with_unique(cards, lambda card: card.links)
    with_story = share(cards, _tells_a_story)
    with_facts = share(cards, lambda card: card.has_facts)
    with_animal_story = share(cards, lambda card: card.has_animal_markup) * with_story * max(with_facts, with_link)
    described = max(share(cards, lambda card: card.has_several_facts), with_animal_story)
    if not with_photo and described < weights.MIN_DESCRIBED_WITHOUT_PHOTOS:
        return 0

    photo_score = max(math.sqrt(with_photo), weights.FACTS_IN_PLACE_OF_PHOTOS * described)
    # A card that tells the whole story needs no page of its own.
    link_score = max(with_link, weights.TEXT_IN_PLACE_OF_LINKS * max(described, with_story))
    score = weights.SHAPE_BASE + weights.SHAPE_PHOTOS * photo_score + weights.SHAPE_LINKS * link_score

    distinct_texts = {card.text for card in cards if card.text}
    score *= min(1, len(distinct_texts) / len(cards) + weights.TOLERATED_REPEATED_TEXT)
    score *= min(1, _similarity_of_build(cards) + weights.TOLERATED_OTHER_BUILD)
    # A path with no class in it may run through several unrelated grids.
    with_commonest_class = max(count_uses(cards, lambda card: card.classes).values()) / len(cards)
    score *= min(1, with_commonest_class + weights.TOLERATED_OTHER_CLASSES)
    crowded = share(cards, lambda card: len(card.photos) > 1 and len(card.links) > 2)
    return score * (1 - weights.CROWDED_PENALTY * crowded)


def _tells_a_story(card: CardFeatures) -> bool:
    return len(card.text) >= _MIN_STORY_LENGTH and (card.has_facts or bool(card.tags & _TITLE_TAGS))


def _similarity_of_build(cards: list[CardFeatures]) -> float:
    """Scores how close the cards are to the usual set of tags and the usual size."""
    tag_uses = count_uses(cards, lambda card: card.tags)
    usual_tags = {tag for tag, uses in tag_uses.items() if uses > len(cards) / 2}
    usual_size = median_low(card.element_count for card in cards)
    by_tags = []
    by_size = []
    for card in cards:
        by_tags.append(len(card.tags & usual_tags) / len(card.tags | usual_tags))
        smaller, larger = sorted([card.element_count, usual_size])
        by_size.append(min(1, weights.TOLERATED_SIZE_RATIO * smaller / larger))
    return fmean(by_tags) * fmean(by_size)


def _subject(cards: list[CardFeatures], page_topic: float) -> float:
    """Scores how much the cards are about animals that wait for a home."""
    with_sex = share(cards, lambda card: card.states_sex)
    with_facts = share(cards, lambda card: card.has_facts)
    under_animal_heading = share(cards, lambda card: card.under_animal_heading) * page_topic
    evidence = (
        weights.SUBJECT_PAGE_TOPIC * page_topic
        + weights.SUBJECT_ANIMAL_HEADING * under_animal_heading
        + weights.SUBJECT_ANIMAL_MARKUP * share(cards, lambda card: card.has_animal_markup)
        + weights.SUBJECT_FACTS * with_facts
        + weights.SUBJECT_SEX * with_sex
    )

    # Sponsors each link to a site of their own.
    sponsors = _share_with_unique(cards, lambda card: card.hosts) * (1 - with_facts)
    outside_list = max(
        sponsors,
        share(cards, lambda card: card.in_navigation),
        share(cards, lambda card: card.under_adopted_heading),
        share(cards, lambda card: card.under_other_heading) * (1 - weights.PENALTY_LIFTED_BY_EVIDENCE * with_sex),
    )

    posts_and_products = share(cards, lambda card: card.is_post_or_product)
    # Small shelters keep their animals in a blog or a shop.
    posts_and_products *= 1 - weights.PENALTY_LIFTED_BY_EVIDENCE * max(with_facts, under_animal_heading)
    people = min(1, weights.PEOPLE_PER_JOB_TITLE * share(cards, lambda card: card.is_person))

    score = min(1, evidence) * (1 - weights.OUTSIDE_LIST_PENALTY * outside_list)
    return score * (1 - weights.OTHER_SUBJECT_PENALTY * max(posts_and_products, people))


def _share_with_unique(cards: list[CardFeatures], values: Callable[[CardFeatures], Iterable[str]]) -> float:
    """Returns the share of the cards that have a value, such as a photo, that the others do not have."""
    uses = count_uses(cards, values)
    # A carousel may show a card twice.
    max_uses = 2 if len(cards) >= _MIN_CARDS_IN_CAROUSEL else 1
    return share(cards, lambda card: any(uses[value] <= max_uses for value in values(card)))
