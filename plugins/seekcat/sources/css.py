"""Turns CSS selectors into XPath with the meaning that BeautifulSoup gives them, at a fraction of its cost."""

from collections import defaultdict
from functools import lru_cache
from typing import cast

from cssselect import HTMLTranslator, SelectorError, parse, parser
from cssselect.xpath import XPathExpr
from lxml import etree

from seekcat.domain import lazy_re

_AXES = {" ": "ancestor::", ">": "parent::", "+": "preceding-sibling::*[1]/self::", "~": "preceding-sibling::"}
_STRING = lazy_re.compile(r"""\\.|"[^"]*"|'[^']*'""")
# The two libraries differ on the other pseudo-classes, on namespaces, and on the case of a type.
_MEANS_SOMETHING_ELSE = lazy_re.compile(
    r"(?i):(?!(?:not|is|where|has|(?:-soup-)?contains|nth-[a-z-]+)\(|(?:first|last|only)-|scope\b)"
    r"|\|(?!=)|\[\s*type\s*[^\s\]]|:not\([^()]*[\s>+~]|:has\([\s>+~]*[^()\s>+~]+[\s>+~]"
)
_SIGN = lazy_re.compile(r"(?a)[a-z][a-z\d]*|\.[\w-]+")
_LOOKS_INSIDE = lazy_re.compile(r"(?i):(?:has|contains)\(")


class _Translator(HTMLTranslator):
    """Matches from right to left, so that "div p" finds a card's p whether or not the div is inside the card."""

    def xpath_combinedselector(self, combined: parser.CombinedSelector) -> XPathExpr:
        relative = f"{_AXES[combined.combinator]}{self.xpath(combined.selector)}"
        return self.xpath(combined.subselector).add_condition(relative)

    def xpath_attrib(self, selector: parser.Attrib) -> XPathExpr:
        """BeautifulSoup parts the words of these attributes with single spaces."""
        name = selector.attrib.lower()
        if name not in ("class", "rel") or not selector.value or selector.flag:
            return super().xpath_attrib(selector)
        compare = getattr(self, f"xpath_attrib_{self.attribute_operator_mapping[selector.operator]}")
        return cast(
            XPathExpr, compare(self.xpath(selector.selector), f"normalize-space(@{name})", selector.value.value)
        )

    def xpath_scope_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return xpath.add_condition("count(. | $scope) = 1")


class Css:
    """A selector, or several with commas between them."""

    def __init__(self, text: str) -> None:
        self._trees = [selector.parsed_tree for selector in parse(text)]
        steps = [str(_Translator().xpath(tree)) for tree in self._trees]
        self._on_page = etree.XPath(" | ".join(map(_path_on_page, self._trees, steps)))
        self._in_element = etree.XPath(" | ".join(f"descendant::{step}" for step in steps))
        self.looks_inside = bool(_LOOKS_INSIDE.search(text))
        """Whether it matters what an element holds."""

    def on_page(self, root: etree._Element) -> list[etree._Element]:
        found: list[etree._Element] = self._on_page(root, scope=root)
        return found

    def inside(self, element: etree._Element) -> list[etree._Element]:
        found: list[etree._Element] = self._in_element(element, scope=element)
        return found

    def signs(self) -> list[str] | None:
        """Returns ".pet" or "li" for each alternative: what the start tag of a match must have. None if any will do."""
        signs = [_sign(tree) for tree in self._trees]
        return list(filter(None, signs)) if all(signs) else None

    def questions_about_surroundings(self) -> list[str]:
        """Returns XPath tests that, put to a card, tell all that its surroundings add to what is found inside it."""
        questions = []
        for tree in self._trees:
            while isinstance(tree, parser.CombinedSelector):
                step = str(_Translator().xpath(tree.selector))
                if tree.combinator in " >" and "$scope" not in step:
                    questions.append(f"ancestor-or-self::{step}" if tree.combinator == " " else f"self::{step}")
                tree = tree.selector
        return questions


class Index:
    """What is inside a card, by ".name" or "h3". Most selectors are no more, and XPath takes longer to start."""

    def __init__(self, card: etree._Element) -> None:
        self._card = card
        self._by_sign: dict[str, list[etree._Element]] = defaultdict(list)
        for element in card.iterdescendants(etree.Element):
            for sign in _signs(str(element.tag), element.get("class")):
                self._by_sign[sign].append(element)

    def select(self, selector: str) -> list[etree._Element]:
        return self._by_sign[selector] if _is_sign(selector) else of(selector).inside(self._card)


@lru_cache(maxsize=1_024)
def _signs(tag: str, classes: str | None) -> set[str]:
    return {tag, *(f".{name}" for name in (classes or "").split())}


@lru_cache(maxsize=1_024)
def _is_sign(selector: str) -> bool:
    return bool(_SIGN.fullmatch(selector))


@lru_cache(maxsize=4_096)
def of(text: str) -> Css:
    return Css(text.replace(":-soup-contains(", ":contains("))


def can_translate(text: str) -> bool:
    if _MEANS_SOMETHING_ELSE.search(_STRING.sub("x", text)):
        return False
    try:
        of(text)
    except (SelectorError, etree.XPathError, ValueError):
        return False
    return True


@lru_cache(maxsize=1_024)
def surroundings(selectors: tuple[str, ...]) -> etree.XPath | None:
    """Returns what tells two equal cards apart if these selectors may find other things in them, as ".cats h3" may."""
    tests = [f"boolean({question})" for text in selectors for question in of(text).questions_about_surroundings()]
    return etree.XPath(f"concat('', {', '.join(dict.fromkeys(tests))})", smart_strings=False) if tests else None


def _path_on_page(tree: parser.Tree, step: str) -> str:
    sign = _sign(tree) or ""
    if not sign.startswith("."):
        return f"/descendant::{step}"
    # This first test is much cheaper, and rules out nearly every element.
    return f"/descendant::*/@class[contains(., {HTMLTranslator.xpath_literal(sign[1:])})]/parent::{step}"


def _sign(tree: parser.Tree) -> str | None:
    if isinstance(tree, parser.CombinedSelector):
        return _sign(tree.subselector)
    if isinstance(tree, parser.Class):
        return f".{tree.class_name}"
    if isinstance(tree, parser.Element):
        return tree.element and tree.element.lower()
    return _sign(tree.selector)
