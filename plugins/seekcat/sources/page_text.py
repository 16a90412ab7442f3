"""Sorts the text of an animal's own page into its story, its labelled facts and its tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from seekcat.domain import company, lazy_re, vocabulary, wordlists
from seekcat.domain.filters import COMPANY
from seekcat.domain.text import one_line
from seekcat.domain.wordlists import ANY_ANIMAL, LABELS
from seekcat.sources.elements import HEADINGS, class_and_id

if TYPE_CHECKING:
    from bs4.element import PageElement, Tag

_INLINE = frozenset(["a", "abbr", "b", "big", "em", "font", "i", "mark", "small", "span", "strong", "sub", "sup", "u"])
_GOOD_WITH = r"(?:(?:good|ok|okay|gets along|can live|lives?|suitable|compatible) (?:with|for) )?(?:other )?"
_LABELS_BY_FACT = {
    "birthday": LABELS["birthday"],
    "neutered": rf"{LABELS['neutered']}|spayed|desexed|spay(?:ed)? ?/ ?neuter(?:ed)?",
    "color": f"(?:coat |primary |fell)?(?:{LABELS['color']})s?",
    "fee": "(?:adoption |rehoming )?fee|schutzgebühr|frais d.adoption",
    "location": "(?:current )?location|standort",
    "intake_date": "intake(?: date)?|arrived|arrival(?: date)?|date of arrival|(?:in care|with us|im tierheim) seit"
    "|(?:in care|with us) since",
    "bonded": "bonded(?: pair)?",
    "bonded_with": "bonded (?:with|to)",
    "good_with_cats": f"{_GOOD_WITH}cats",
    "good_with_dogs": f"{_GOOD_WITH}dogs",
    "good_with_children": f"{_GOOD_WITH}(?:children|kids)",
}
# The listing gives these, or no filter asks for them.
_OTHER_LABELS = "|".join(LABELS[fact] for fact in ("name", "species", "sex", "breed", "age"))
_IGNORED_LABEL = lazy_re.compile(
    rf"(?i)(?:est\. |estimated )?(?:{_OTHER_LABELS}|size|weight)|(?:\w+ )?(?:id|ref|reference|number)|status|phone"
)
_TRAIT_LABEL = lazy_re.compile(r"(?i)personality|temperament|character|traits|health|medical|energy|needs|trained|home")
_LABELLED = lazy_re.compile(r"(?P<label>[^\W\d][^:\uff1a?!]{0,30}?) ?[:\uff1a?] ?(?P<value>.*)")
_TAG_CLASS = lazy_re.compile(r"(?i)tag|badge|trait|chip|pill")
_ABOUT_ONE_ANIMAL = lazy_re.compile(r"(?i)\b(s?he|her|his|him|i|my|er|sie|il|elle)\b")
_BETWEEN_FACTS = lazy_re.compile(r" [|•·] ")
_TRAIT = lazy_re.compile(rf"(?i)\b(bonded|special needs|declawed|indoor|{wordlists.DISEASES})\b")
_SENTENCE = lazy_re.compile(r"(?<=[.!?])\s+|(?<=。)")
_BOILERPLATE = lazy_re.compile(
    rf"(?i)\b(donat(e|ions?)|tax.deductible|501\(c\)|registered charity|newsletter|we use cookies|uses cookies"
    r"|privacy policy|copyright|share (my profile|this|on)|has been viewed|all rights|javascript"
    rf"|(all|each|every one) (of )?our (\w+ )?({ANY_ANIMAL.plural})"
    rf"|all ({ANY_ANIMAL.plural}) (are|come|have)|your (gift|support)|spenden\w*)\b|©"
)
_FULL_STOPS = (".", "!", "?", "…", "。", "\uff01")
_END_OF_SENTENCE = (*_FULL_STOPS, '"', "\u201d", ")", ":")
_MIN_PARAGRAPH = 60
_MAX_VALUE = 60
_ENOUGH_STORY = 300


@dataclass
class _Line:
    block: "Tag"
    text: str = ""
    linked: int = 0
    """How many of its characters are in links."""

    @property
    def is_link(self) -> bool:
        return self.linked > len(self.text) * 0.6

    @property
    def is_prose(self) -> bool:
        if self.is_link or self.block.name in HEADINGS:
            return False
        return len(self.text) >= _MIN_PARAGRAPH or self.text.endswith(_FULL_STOPS)


@dataclass
class PageContent:
    sentences: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)

    @property
    def story(self) -> str:
        # Pages repeat a text for small screens.
        return " ".join(dict.fromkeys(self.sentences))


def has_story(element: "Tag") -> bool:
    return _story_length(element) >= _ENOUGH_STORY // 2


def main_region(anchor: "Tag") -> "Tag":
    """Returns the animal's article, or else the smallest element round the anchor that holds most of the prose."""
    ancestors = [parent for parent in anchor.parents if parent.name not in ("html", "[document]")] or [anchor]
    in_page = _story_length(ancestors[-1])
    for ancestor in ancestors:
        length = _story_length(ancestor)
        is_article = ancestor.name in ("article", "main") and length > 0
        is_whole = length > in_page * 0.6 and ancestor.find("img")
        if is_article or is_whole or (length >= _ENOUGH_STORY and ancestor.find("img")):
            return ancestor
    return ancestors[-1]


def _story_length(element: "Tag") -> int:
    return sum(len(line.text) for line in _lines(element) if line.is_prose)


def read(region: "Tag", anchor: "Tag", name: re.Pattern[str]) -> PageContent:
    """Reads a region from the animal's heading on. What stands above that is the site's."""
    lines = _lines(region)
    if anchor.name in HEADINGS:
        lines = _from_heading(lines, anchor)
    content = PageContent()
    for line in _with_values(lines):
        if not line.is_link:
            _add_line(content, line, name)
    if all(_LABELLED.fullmatch(sentence) and len(sentence) < _MIN_PARAGRAPH for sentence in content.sentences):
        content.sentences.clear()
    return content


def _from_heading(lines: list[_Line], heading: "Tag") -> list[_Line]:
    for index, line in enumerate(lines):
        if line.block is heading:
            later = lines[index + 1 :]
            return later if any(line.is_prose for line in later) else lines
    return lines


def _lines(region: "Tag") -> list[_Line]:
    """Cuts an element's text where a browser would start a new line or cell."""
    lines = [_Line(region)]
    _collect(region, region, lines, is_linked=False)
    joined: list[_Line] = []
    for line in lines:
        line.text = one_line(line.text)
        if joined and _runs_on(joined[-1], line):
            joined[-1].text += f" {line.text}"
        elif line.text:
            joined.append(line)
    return joined


def _runs_on(line: _Line, following: _Line) -> bool:
    """Whether a line break stands in the middle of a sentence."""
    return line.block is following.block and following.text[:1].islower() and ":" not in following.text


def _collect(node: "PageElement", block: "Tag", lines: list[_Line], is_linked: bool) -> None:
    from bs4.element import NavigableString, Tag

    if type(node) is NavigableString:  # Comments are of a subclass.
        lines[-1].text += node
        lines[-1].linked += len(node.strip()) if is_linked else 0
    elif isinstance(node, Tag):
        is_own_line = node.name not in _INLINE or _is_chip(node)
        if is_own_line:
            lines.append(_Line(node))
        for child in node.children:
            _collect(child, node if is_own_line else block, lines, is_linked or node.name == "a")
        if is_own_line:
            lines.append(_Line(block))


def _is_chip(element: "Tag") -> bool:
    """Whether an inline element is styled as a label or a badge, with no running text round it."""
    if element.name != "span" or not element.get("class") or element.parent is None or element.parent.name != "div":
        return False
    return not any(text.strip() for text in element.parent.find_all(string=True, recursive=False))


def _with_values(lines: list[_Line]) -> Iterator[_Line]:
    """Joins each label to its value, where they are in two cells."""
    waiting = list(reversed(lines))
    while waiting:
        line = waiting.pop()
        if waiting and _is_label(line) and len(waiting[-1].text) <= _MAX_VALUE and not _is_label(waiting[-1]):
            value = waiting.pop()
            yield _Line(value.block, f"{line.text.rstrip(':?： ')}: {value.text.lstrip(': ')}")
        else:
            yield line


def _is_label(line: _Line) -> bool:
    label = line.text.rstrip(":?： ")
    if line.is_link or len(label) > _MAX_VALUE // 2:
        return False
    if line.block.name == "dt" or line.text.endswith((":", "：")):
        return True
    is_first_cell = line.block.name in ("th", "td") and line.block.find_previous_sibling(["th", "td"]) is None
    if is_first_cell and line.block.find_next_sibling("td"):
        return True
    return line.block.name != "li" and _is_known_label(label)


def _fact_named(label: str) -> str | None:
    for fact, labels in _LABELS_BY_FACT.items():
        if re.fullmatch(labels, label, re.IGNORECASE):
            return fact
    return None


def _add_line(content: PageContent, line: _Line, name: re.Pattern[str]) -> None:
    parts = [_LABELLED.fullmatch(part) for part in _BETWEEN_FACTS.split(line.text)]
    facts = [part for part in parts if part and 0 < len(part["value"]) <= _MAX_VALUE]
    if len(facts) == len(parts) and (not line.is_prose or len(facts) > 1 or _is_known_label(facts[0]["label"])):
        for fact in facts:
            _add_fact(content, fact["label"], fact["value"].rstrip("."))
    elif line.is_prose:
        _add_paragraph(content, line.text, name)
    elif _is_tag(line):
        content.tags.append(line.text)
    elif line.block.name == "p" and len(line.text.split()) > 3 and not line.text.endswith(":"):
        _add_paragraph(content, line.text, name)


def _is_known_label(label: str) -> bool:
    return bool(_fact_named(label) or _IGNORED_LABEL.fullmatch(label))


def _add_fact(content: PageContent, label: str, value: str) -> None:
    fact = _fact_named(label)
    text = f"{label}: {value}"
    if fact:
        content.facts.setdefault(fact, value)
        if fact.startswith("good_with") and vocabulary.yes(value) is None and not vocabulary.is_unstated(value):
            content.tags.append(text)  # As in "Children: over 12".
    elif _TRAIT_LABEL.search(label) or _states_a_trait(text):
        content.tags.append(text)
    elif _states_a_trait(f"{label} {value}"):  # As in "Good with: cats, dogs".
        content.tags.append(f"{label} {value}")


def _is_tag(line: _Line) -> bool:
    """Whether a short line is one of the shelter's labels for the animal."""
    if _BOILERPLATE.search(line.text) or line.text.endswith(":"):
        return False
    if _states_a_trait(line.text):
        return True
    is_listed = line.block.name == "li" or _TAG_CLASS.search(class_and_id(line.block))
    return bool(is_listed) and not re.search(r"\d", line.text) and not vocabulary.sex(line.text)


def _states_a_trait(text: str) -> bool:
    return bool(_TRAIT.search(text)) or any(company.from_tags((text,), whom) is not None for whom in COMPANY)


def _add_paragraph(content: PageContent, text: str, name: re.Pattern[str]) -> None:
    """Adds a paragraph's sentences. Where it holds boilerplate, only those that speak of one animal count."""
    has_boilerplate = _BOILERPLATE.search(text)
    for sentence in filter(None, _SENTENCE.split(text)):
        is_personal = name.search(sentence) or _ABOUT_ONE_ANIMAL.search(sentence)
        if has_boilerplate and (_BOILERPLATE.search(sentence) or not is_personal):
            continue
        content.sentences.append(sentence if sentence.endswith(_END_OF_SENTENCE) else f"{sentence}.")
