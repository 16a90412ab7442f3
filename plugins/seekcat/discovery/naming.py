"""Finds where the cards keep the animal's name."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from seekcat.discovery import outline, patterns, weights
from seekcat.discovery.facts import by_label
from seekcat.discovery.fields import CardSample, make_selector
from seekcat.domain import vocabulary
from seekcat.domain.wordlists import ANY_ANIMAL, ANY_SEX, BREEDS_AND_KINDS, LABELS, any_of
from seekcat.settings.shelters import Selector
from seekcat.sources import breeds, card_labels, wordings
from seekcat.sources.cards import extract
from seekcat.sources.elements import HEADINGS, attribute, column_headings, element_text

if TYPE_CHECKING:
    from bs4 import Tag

_HOLDS_MORE = re.compile(rf"(?i)\d{{4}}|:|,.*,|\b({ANY_SEX.plain})\b")
_JAPANESE_SENTENCE = re.compile("。|[一-龥][をにはが].{3}|について|こちら|です|ます")
_SENTENCE_OPENERS = "the|this|these|each|every|all|we|you|if|when|there|it|she|he|they|please|many|some|important"
_NOT_A_NAME = re.compile(rf"(?i){_SENTENCE_OPENERS}|available|new\W*|.*\.(jpe?g|png|webp)|{ANY_ANIMAL.unspaced}")
# As in "Barn Cats" and "Available Now".
_SECTION_TITLE = re.compile(
    rf"(?i)([\w&'-]+ ){{0,3}}({ANY_ANIMAL.plural}|seniors|adults)\W*|({ANY_ANIMAL.plural}|available|adoptable) .*"
    r"|(currently|now|still) available\W*|(new|recent|latest) arrivals?|special needs|bonded pairs?|featured"
    rf"|(featured|adoptable) ({ANY_ANIMAL.singular})|({ANY_ANIMAL.singular}) of the (week|month)"
    r"|.* (rescue|shelter|society)"
)
# As in "Grey cat on a sofa". "Tom the cat" is a name.
_CAPTION = re.compile(rf"(.* )?(?<!the )({ANY_ANIMAL.singular})\b.*|(?i:{ANY_ANIMAL.singular})")
_KIND = re.compile(rf"(?i)({any_of(*BREEDS_AND_KINDS.values())})s?")
# "Attila the Hun" has none of these.
_PHRASE = re.compile(
    r"(?i)^(an?|be|become|get|give|make|find|join|explore|discover|help|see|visit|meet the|open the|start|save|send) "
    r"| (an?|to|for|with|from|in|on|at|us|you|is|are|para|tu|su|pour|für|zu) \w| (us|you)$|[>»→]$"
)
_FACTS = (patterns.SEX, wordings.AGE.pattern, patterns.ANIMAL_FACT, rf"(?:{LABELS['breed']})\b")
_AFTER_GREETING = rf"(?i)^(?:{patterns.GREETING})?(.+?)[!.]*$"
_WHOLE_TEXT = "(.+)"
_GREETED = re.compile(_AFTER_GREETING)
_DATE = re.compile(r"\d年\d+月|20\d\d[./-]\d|\d[./]20\d\d")
_SPELLED_DATE = re.compile(r"(\d\d?\w{0,2}\.? \w{3,9}|\w{3,9} \d\d?\w{0,2}),? 20\d\d$")
# A status behind the age stays, since the name is where it is read.
_BEFORE_AGE = r"(?i)^(.+?)(?:(?:,| [-\u2013|·])? \(?(?:\d|(?:fe)?male\b)(?!.*(?:adopt|reserv|pending|hold)).*)?$"
# As in "No. 1234 Tom" and "ID: 1234 [Tom]". A note behind the name stays, since it may be a status.
_NUMBER = r"(?:[A-Za-z]{1,3}|\w{0,4}番号)?[ .:#\uff1a]*\d{3}[\dA-Z-]*(?![\dA-Za-z])[ :|\u2013-]*"
_OPENING = "(\\[【\uff08"
_CLOSING = ")\\]】\uff09"
_IN_BRACKETS = rf"[^{_OPENING}{_CLOSING}]+(?=[{_CLOSING}]$)"
_AFTER_NUMBER = rf"^(?:{_NUMBER}(?:[{_OPENING}](?={_IN_BRACKETS}))?)?({_IN_BRACKETS}|.+)"
_NUMBERED_NAME = re.compile(rf"{_NUMBER}[{_OPENING}]?[^\W\d]")
_OF_A_PHOTO = re.compile(r"(?i)^(an? )?(photo|picture|image) of | (photo|picture|image)$|の(写真|画像)$")
# As in "$75", "#adopt", "cat_17" and "thriftShop".
_CODE_OR_PRICE = re.compile(
    r"^[@#$€£<]\s?[^\s\d]|^[$€£]|\.com/|^[a-z\d]+(_[a-z\d]+)*_\d+$|^[a-z]{3,}([A-Z][a-z]+|\d)+$"
)
_START_OF_NOTE = re.compile(r" [-\u2013\u2014|] |[(,*\uff08]")
# As in "Coming soon: Tom". "Coming soon" alone is a notice.
_NOTE_BEFORE = re.compile(r"^[(*]+|^(?i:coming soon|urgent|new)[ *]*[.…:!\u2013-]+ *(?=[A-Z]\w+$)")
_PLACEHOLDER = re.compile(r"{{|\${|<%|\$\w+\[")
_END_OF_SENTENCE = re.compile(r"( \w+){4} [a-z]+\.$")
_LETTER = re.compile(r"[^\W\d]")
_MAX_LENGTH = 120
_MAX_USUAL_LENGTH = 80
_MAX_USUAL_WORDS = 3
_MAX_WORDS = 5


class NameChoice(NamedTuple):
    selector: Selector | None
    fit: float
    """From 0 to 1: how much what it reads is like animals' names."""


class _NamePlace(NamedTuple):
    """A place on the cards that may hold the name, and the texts that are there."""

    selector: Selector
    prominence: float
    texts: list[str]


def find_name(sample: CardSample, common_words: frozenset[str]) -> NameChoice:
    """Picks the place that stands out most on the cards and reads most like names."""
    best = NameChoice(None, 0)
    best_score = 0.0
    places = list(map(_trimmed, [*_in_parts(sample), *_in_whole_card(sample)]))
    for place in places:
        fit = sum(name_score(text, common_words) for text in place.texts) / len(sample.cards)
        distinct = len(set(place.texts)) / len(place.texts)
        fit *= min(1, weights.TOLERATED_REPEATED_NAMES + distinct) ** 3
        regex = place.selector.regex
        if regex and regex.pattern == patterns.OPENING_NAME:  # Any sentence opens with a capital.
            fit *= weights.NAME_OPENS_SENTENCE
        if fit * place.prominence > best_score:
            best = NameChoice(_without_gaps(place, places, sample, common_words), fit)
            best_score = fit * place.prominence
    return best


def _without_gaps(
    place: _NamePlace, places: list[_NamePlace], sample: CardSample, common_words: frozenset[str]
) -> Selector:
    """Prefers a place that has the same names and the missing ones too, as where one name is not yet a link."""
    names = set(filter(None, place.texts))
    if len(list(filter(None, place.texts))) == len(sample.cards):
        return place.selector
    for other in places:
        added = set(other.texts) - names
        is_whole = len(other.texts) == len(sample.cards) and names < set(other.texts)
        if is_whole and all(reads_like_a_name(name, common_words) for name in added):
            return other.selector
    return place.selector


def _trimmed(place: _NamePlace) -> _NamePlace:
    """Cuts off a number, a "Meet" or a "My name is" that most texts start with, or else an age that they end with."""
    if place.selector.regex and place.selector.regex.pattern != _WHOLE_TEXT:
        return place
    numbered = list(filter(_NUMBERED_NAME.match, place.texts))
    greeted = [text for text in place.texts if re.match(patterns.GREETING, text, re.IGNORECASE)]
    with_age = [text for text in place.texts if len(text) <= _MAX_USUAL_LENGTH and wordings.AGE.search(text, 1)]
    if len(numbered) > len(place.texts) / 2 and not place.selector.attr:
        regex = _AFTER_NUMBER
    elif place.selector.regex:
        return place
    elif len(greeted) > len(place.texts) / 2:
        regex = _AFTER_GREETING
    elif len(with_age) > len(place.texts) / 2 and place.prominence >= weights.IN_HEADING_OR_EMPHASIS:
        regex = _BEFORE_AGE
    else:
        return place
    selector = make_selector(place.selector.css, place.selector.attr, regex)
    return _NamePlace(selector, place.prominence, [extract(text, selector.regex) for text in place.texts])


def _in_parts(sample: CardSample) -> Iterator[_NamePlace]:
    for css, elements in sample.parts.items():
        first = elements[0]
        if first.name in ("script", "style"):
            continue
        if first.find(["th", "dt"]) or len(first.find_all("td", limit=2)) > 1:  # A fact with its label.
            continue
        if card_labels.is_other_than_name(_label_of(first)):
            continue
        yield _NamePlace(make_selector(css), _prominence(css, first), list(map(element_text, elements)))
        if first.name in ("img", "a"):
            for name in ("alt", "title"):
                texts = [attribute(element, name) for element in elements]
                yield _NamePlace(make_selector(css, name), weights.IN_ALT_OR_TOOLTIP, texts)


def _label_of(element: "Tag") -> str:
    """Returns the label of the row, or the heading of the column, in which an element stands."""
    cell = element if element.name in ("td", "dd") else element.find_parent(["td", "dd"])
    if cell is None or cell.parent is None:
        return ""
    before = cell.find_previous_siblings(["th", "td", "dt", "dd"])
    if before and before[0].name in ("th", "dt"):
        return element_text(before[0])
    headings = column_headings(cell.parent)
    return headings[len(before)] if len(before) < len(headings) else ""


def _prominence(css: str, element: "Tag") -> float:
    classes = ""
    if "." in outline.last_step(css):
        classes = " ".join(outline.lasting_classes(element))

    if re.search(r"(?i)name|nom(bre|e)?\b|naam", classes):
        prominence = weights.IN_NAMED_CLASS
    elif element.name in HEADINGS or re.search(r"(?i)title|heading|caption", classes):
        prominence = weights.IN_TITLE
    elif element.name in ("a", "strong", "b", "figcaption"):
        prominence = weights.IN_EMPHASIS
    else:
        prominence = weights.IN_PLAIN_ELEMENT

    # What holds a heading or a photo may hold badges too.
    if element.find(HEADINGS) or (element.name in HEADINGS and element.find("img")):
        prominence = min(prominence, weights.IN_TITLE_WITH_BADGES)
    elif element.find("img"):
        prominence = min(prominence, weights.IN_PHOTO_WRAPPER)

    # A class outlasts a position.
    if classes:
        prominence += weights.CLASS_SELECTOR_BONUS
    if ":" in css:
        prominence -= weights.POSITION_SELECTOR_PENALTY
    return prominence


def _in_whole_card(sample: CardSample) -> Iterator[_NamePlace]:
    places = [
        (make_selector(regex=_WHOLE_TEXT), weights.IN_WHOLE_TEXT),
        (make_selector(attr="title"), weights.IN_CARD_TOOLTIP),
        (make_selector(attr="data-name"), weights.IN_DATA_NAME),
        (make_selector(regex=patterns.LEADING_NAME), weights.BEFORE_THE_FACTS),
        (make_selector(regex=patterns.OPENING_NAME), weights.OPENING_A_SENTENCE),
        (make_selector("h2, h3, h4", regex=patterns.OPENING_NAME), weights.OPENING_A_SENTENCE),
        (make_selector("h2, h3, h4, strong, b"), weights.IN_HEADING_OR_EMPHASIS),
    ]
    if len(sample.parts.keys() & HEADINGS) < 2:  # People pick a heading by its size.
        places.append((make_selector("h2, h3, h4, h5"), weights.IN_ANY_HEADING))
    for selector in by_label(LABELS["name"], sample):
        places.append((selector, weights.BEHIND_NAME_LABEL))
    for selector, prominence in places:
        yield _NamePlace(selector, prominence, sample.read(selector))


def bare_name(text: str) -> str:
    """Drops a greeting before a name and a note behind it, as in "Meet Tom (in foster)"."""
    return extract(_without_notes(text), _GREETED)


def _without_notes(text: str) -> str:
    return _START_OF_NOTE.split(_NOTE_BEFORE.sub("", text))[0].strip() or text


def reads_like_a_name(text: str, common_words: frozenset[str]) -> bool:
    return name_score(text, common_words) >= weights.GOOD_NAME


def is_plain(name: str) -> bool:
    """Whether a name is a word or two, with none of the small words of a phrase."""
    bare = bare_name(name)
    return len(bare.split()) <= _MAX_USUAL_WORDS and not _PHRASE.search(bare)


def first_name(text: str) -> str:
    """Returns the first word of a name, in lower case and after any greeting."""
    words = re.findall(r"\w+", text.casefold())
    return next((word for word in words if word not in ("meet", "about", "adopt")), "")


def name_score(text: str, common_words: frozenset[str]) -> float:
    """Scores, from 0 to 1, how much a text reads like a name. The page writes `common_words` in lower case."""
    if not _LETTER.search(text) or len(text) > _MAX_LENGTH or _CODE_OR_PRICE.search(text) or _PLACEHOLDER.search(text):
        return 0
    name = _without_notes(text)
    if _is_site_wording(name):
        return weights.NAME_IS_SITE_WORDING
    if text.endswith(":") or _is_fact(name) or _OF_A_PHOTO.search(name):
        return weights.NAME_IS_FACT
    if _is_sentence(name, text):
        return weights.NAME_IS_SENTENCE
    words = name.split()
    if _is_description(name) or common_words.issuperset(map(str.lower, words)):
        return weights.NAME_IS_COMMON_WORD

    score = 1.0
    if len(words) > _MAX_WORDS:
        score = weights.NAME_IS_VERY_LONG
    elif len(words) > _MAX_USUAL_WORDS:
        score = weights.NAME_IS_LONG
    is_phrase = any(len(word) > 3 and word.islower() for word in words[1:])
    if _PHRASE.search(name):
        score *= weights.NAME_IS_PHRASE
    elif is_phrase or _HOLDS_MORE.search(text):
        score *= weights.NAME_HOLDS_MORE
    return score


def _is_fact(name: str) -> bool:
    is_whole_card = re.search(patterns.SEX, name) and wordings.AGE.search(name)
    label, colon, _ = name.partition(":")
    if colon and card_labels.is_other_than_name(label):
        return True
    return bool(is_whole_card) or any(re.match(fact, name) for fact in _FACTS)


def _is_sentence(name: str, text: str) -> bool:
    """Whether this is a sentence or a date."""
    words = name.split()
    if name.endswith(".") and len(words) > 2 and words[-1].islower():
        return True
    if _DATE.search(name) or _SPELLED_DATE.match(text):
        return True
    return len(text) > _MAX_USUAL_LENGTH or bool(_END_OF_SENTENCE.search(text)) or bool(_JAPANESE_SENTENCE.search(text))


def _is_description(name: str) -> bool:
    """Whether this is an age group, a breed, a kind of animal or a photo's caption. One cat may still be called so."""
    if _KIND.fullmatch(name):
        return True
    return bool(wordings.AGE_GROUP.fullmatch(name) or _CAPTION.fullmatch(name) or breeds.BREED.match(name))


def _is_site_wording(name: str) -> bool:
    """Whether this is a menu item, a question, a label or a badge."""
    if patterns.SITE_WORDING.search(name) or name.endswith("?") or re.fullmatch(LABELS["name"], name):
        return True
    if _SECTION_TITLE.fullmatch(name) or patterns.is_gone_title(name):
        return True
    if " " in name:
        return False
    return vocabulary.adopted(name) or vocabulary.reserved(name) or bool(_NOT_A_NAME.fullmatch(name))
