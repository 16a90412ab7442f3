"""Finds the animal cards on an unknown page: the elements that repeat, each with its own name, photo and link."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup, pager
from seekcat.sources.discovery import fields, identity, outline, signs
from seekcat.sources.discovery.fields import Cards
from seekcat.sources.discovery.likeness import Look, likeness, look_of, topic
from seekcat.sources.selectors import AND_WHAT_FOLLOWS, HEADINGS, is_blank, runs

if TYPE_CHECKING:
    from bs4 import Tag

MAX_TAGS = 100_000
_LARGEST_CARD = 400
_SAMPLE, _FINALISTS = 40, 12
_ENOUGH, _SURE, _NEARLY = 0.3, 0.45, 0.9
# All of today's animals may be of one kind, and tomorrow's of another.
_ONE_KIND = re.compile(r"(?i)category-|dog|kitten|pupp")
_ONE_CARD = "The page has one animal, so the layout of several is a guess. Run `seekcat try` when it has more."
_UNSURE = "Little on these cards speaks of animals, so check that the table shows the right things."
_MORE_PAGES = (
    "The list seems to go on, but no link to a next page was found, so later animals would be missed. "
    "Use an address that shows all or the newest first, or set selectors.next_page."
)


class Proposal(NamedTuple):
    selectors: dict[str, Any]
    caution: str | None


class Candidate(NamedTuple):
    score: float
    likeness: float
    css: str
    cards: Cards
    photos: frozenset[str]


def propose(page: Page) -> Proposal | None:
    if page.body.count(b"<") > MAX_TAGS:
        raise ParseError(f"the page has over {MAX_TAGS:,} tags, too many to search for cards. Write selectors")
    soup = markup.soup(page)
    if not (best := _best(sorted(_candidates(soup, topic(soup, page.url)), key=lambda one: -one.score)[:_FINALISTS])):
        return None
    selectors, caution = best
    is_cut_off = _shows_more(soup) and not pager.next_link(page)
    return Proposal(selectors, f"{caution or ''} {_MORE_PAGES}".strip() if is_cut_off else caution)


def _shows_more(soup: "Tag") -> bool:
    """Whether the page has a "2" to click, or a button that loads more."""
    wordings = (control.get_text(strip=True) for control in soup.select("a, button"))
    return any(re.fullmatch(r"(?i)2|(load|show) more|mehr laden|もっと見る", wording) for wording in wordings)


def _best(finalists: list[Candidate]) -> Proposal | None:
    best: Candidate | None = None
    best_fit, chosen = 0.0, None
    for one in finalists:
        # A missed animal is the greater harm, so the same cards and more may be a little less alike.
        is_wider = best and len(one.cards) > len(best.cards) and one.photos > best.photos
        bar = best.score * best_fit * (_NEARLY if is_wider else 1) if best else 0
        if one.score > bar:
            fit, proposal = _fit(one.css, one.cards)
            if proposal and one.likeness * fit >= _ENOUGH and one.score * fit > bar:
                best, best_fit, chosen = one, fit, proposal
    if best and chosen and best.likeness < _SURE and len(best.cards) > 1:
        return chosen._replace(caution=f"{_UNSURE} {chosen.caution or ''}".strip())
    return chosen


def _candidates(soup: "Tag", page_topic: float) -> Iterator[Candidate]:
    elements = soup.find_all(True)
    groups, headings = _groups(elements), outline.headings_above(elements)
    seen: dict[int, Look] = {}
    dividers = [(css, starts) for css, starts in groups.items() if _may_start_runs(starts)]
    # Each may copy most of the page, so only the commonest are tried.
    for css, starts in sorted(dividers, key=lambda one: -len(one[1]))[:_FINALISTS]:
        groups[css + AND_WHAT_FOLLOWS] = cards = runs(starts)
        for card, start in zip(cards, starts, strict=True):
            seen[id(card)] = look_of(card, start, headings[id(starts[0])])

    def looks(cards: Cards) -> list[Look]:
        seen.update({id(card): look_of(card, card, headings[id(card)]) for card in cards if id(card) not in seen})
        return [seen[id(card)] for card in cards]

    for found_by, group in groups.items():
        sample = _sample(group)
        pictured = [card for card, look in zip(sample, looks(sample), strict=True) if look.photos and look.words]
        if len(pictured) in (0, len(sample)):
            pictured = [card for card, look in zip(sample, looks(sample), strict=True) if look.kinds_of_fact > 1]
        for css, cards in ((found_by, group), *_without_strangers(found_by, group, pictured)):
            shown = looks(_sample(cards))
            if (how_like := likeness(shown, page_topic)) >= _ENOUGH:
                photos = frozenset(photo for look in shown for photo in look.photos)
                yield Candidate(how_like**2 * _weight(css, cards, shown), how_like, css, cards, photos)


def _may_start_runs(starts: Cards) -> bool:
    """Headings, rules or bare photos that stand side by side, with other things between them."""
    if len(starts) < 2 or 2 * len({id(start.parent) for start in starts}) > len(starts):
        return False
    return starts[0].find_next_sibling() is not starts[1] and all(map(_is_heading_or_wordless, starts))


def _is_heading_or_wordless(element: "Tag") -> bool:
    heading = element if element.name in HEADINGS else element.find(HEADINGS)
    if heading is None:
        return not outline.words(element)
    return outline.words(heading) == outline.words(element) and not element.find("img")


def _weight(css: str, cards: Cards, shown: list[Look]) -> float:
    if len(cards) == 1:  # Round one card, all else is wrapping.
        return 1 / math.log2(1 + shown[0].size)
    # Of a card and its parts, the whole has the most to say. A grid's columns may later hold other things.
    fullness = math.log1p(fmean(len(look.words) for look in shown)) / 100
    is_named = bool(signs.ANIMAL.search(css) or re.search(r"(?i)(card|item)$", css))
    is_run = css.endswith(AND_WHAT_FOLLOWS)
    return math.log2(1 + len(cards)) * (1 + fullness + 0.001 * is_named - 0.05 * is_run)


def _sample(cards: Cards, size: int = _SAMPLE) -> Cards:
    # Not at even steps, since cards may alternate with spacers.
    return cards if len(cards) <= size else cards[: size // 2] + cards[-size // 2 :]


def _groups(everything: Cards) -> dict[str, Cards]:
    """Each set of elements that a selector finds, under the plainest such selector."""
    elements = [element for element in everything if re.fullmatch(r"[a-z][\w-]*", element.name)]
    sizes: Counter[int] = Counter()
    for element in reversed(elements):
        sizes[id(element.parent)] += sizes[id(element)] + 1
    matches: dict[str, list[Tag]] = defaultdict(list)
    for element in elements:
        for css in dict.fromkeys(outline.selectors(element)):
            matches[css].append(element)
    groups: dict[tuple[int, ...], tuple[str, list[Tag]]] = {}
    for css in sorted(
        matches, key=lambda css: (css.count(">"), bool(_ONE_KIND.search(css)), not signs.ANIMAL.search(css))
    ):
        cards = [card for card in matches[css] if card.name in ("hr", "img") or not is_blank(card)]
        size = max((sizes[id(card)] for card in cards), default=0)
        if size <= _LARGEST_CARD and (size or _may_start_runs(cards)):
            groups.setdefault(tuple(map(id, cards)), (css, cards))
    return {
        css: cards
        for members, (css, cards) in groups.items()
        if {id(parent) for card in cards for parent in card.parents}.isdisjoint(members)
    }


def _without_strangers(css: str, group: Cards, pictured: Cards) -> Iterator[tuple[str, Cards]]:
    """Where headings and notices are built like the cards, narrows the selector by a part that only cards have.

    That part is never the photo, or an animal that has none yet would be missed.
    """
    if not 1 < len(pictured) < len(_sample(group)) or css.endswith(AND_WHAT_FOLLOWS):
        return
    contents = [outline.inside(card) for card in pictured]
    usual = [
        part
        for part, element in sorted(contents[-1].items(), key=lambda found: ":" in found[0])
        if not re.search(r">|(?<!^td):|:last", part) and outline.words(element) and not element.find("img")
        if all(part in own for own in contents)
    ]
    held = [outline.inside(card).keys() & usual for card in group]
    strangers = [own for own in held if len(own) < 0.8 * len(usual)]
    if strangers and (part := next((part for part in usual if all(part not in own for own in strangers)), None)):
        kept = [card for card, own in zip(group, held, strict=True) if part in own]
        yield f"{css}:has({part})", kept


def _fit(css: str, cards: Cards) -> tuple[float, Proposal | None]:
    """From 0 to 1: how well the cards give a name and an id."""
    sample = _sample(cards, 5 * _SAMPLE)
    parts = outline.parts(sample)
    name_fit, name = fields.name(sample, parts)
    link, photo = fields.link(sample, parts), fields.photo(sample, parts)
    if not (known := identity.choose(sample, parts, link, photo)):
        return 0, None
    places = {"id": known.selector, "name": name, **fields.facts_of(sample, parts, link), "photo": photo, "link": link}
    if name_fit < 0.5 and places.keys() >= {"sex", "age"}:  # Pounds give their animals numbers.
        name_fit, places["name"] = 0.7, None
    selectors = {"card": css} | {fact: place.model_dump() for fact, place in places.items() if place}
    caution = _ONE_CARD if len(cards) == 1 else known.caution
    return name_fit * (0.9 if known.caution else 1), Proposal(selectors, caution)
