"""Finds an animal's facts wherever its card states them. This is what the selector `auto` reads.

A label counts first, then a short phrase, then the markup, and last a sentence in which the animal is introduced.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache

from seekcat.domain import ages, lazy_re, vocabulary, wordlists
from seekcat.domain.wordlists import ANY_AGE_GROUP, ANY_ANIMAL, LABELS
from seekcat.sources import breeds, card_labels, elements, wordings
from seekcat.sources.elements import Element, attribute, column_headings, element_text

AUTO = "auto"
FACTS = ("species", "sex", "age", "birthday", "breed")

_MAX_TEXT = 1_000
_MAX_TEXTS = 100
_MAX_PHRASE_WORDS = 8
_BETWEEN_PHRASES = lazy_re.compile(
    r"[|•·●・;、\uff0f。]| [-\u2013\u2014] (?!\d+ ?[a-z])|(?<=\w\w\w[.!?]) (?=[^\W\da-z])"
)
_CLAUSE = lazy_re.compile(r"[^,()\uff08\uff09/|]+")
_IS = lazy_re.compile(
    r"(?i)\b(?:is|am|are|ist|bin|est|suis|es|soy|é|è|tiene|tengo|tem|tenho|ha|this|meet)\b|\w['\u2019]m\b|\bs?he['\u2019]s\b"
)
# From here on, a phrase speaks of somebody else, of the past, or of a wish.
_DIGRESSION = lazy_re.compile(
    rf"(?i)\b(?:with|without|for|since|from|when|after|at|until|by|in|(?:who|that)(?! is)|no|not|was|were|came"
    r"|been|spent|need\w*|wants?|would|prefer\w*|(?<!looks )likes?|loves?|lived?|kids?|child\w*"
    rf"|posted|updated|added|ages|{wordlists.SIBLINGS}|{wordlists.PEOPLE}"
    r"|(?:his|her|my|their|our|another|other) (?!name\b)\w+"
    r"|mit|seit|vor|für|zu|keine?|kinder\w*|avec|depuis|pour|sans|enfants?|con|com|desde|hace|para|niños|met)\b"
    r"|\b\w+ \w+ (?:ago|later|into|away|before)\b|^.*(?:[$€£]|経ち|経っ|月前|年前|以上の)"
)
_SOMEBODY_ELSE = lazy_re.compile(
    rf"(?i)\b(?:kids?|child\w*|when|if|who|that|must|{wordlists.RELATIVES}|{wordlists.PEOPLE})\b"
)
_IS_OLD = lazy_re.compile(
    rf"(?i)(?:\b(?:is|am|are|s?he['\u2019]s|to be)|^at|^our(?: \w+)?) (?:now |just |only )?"
    rf"({wordings.AGE.pattern.removeprefix('(?i)')})(?<=old)"
)
_OLD = lazy_re.compile(r"(?i)\w[ -]old\b")
_SHORT_AGE = lazy_re.compile(r"(?i)(?:^|\baged? )(\d\d?[ym]|(?<= )\d\d?)\.?$")
# In a sentence, "baby" is a pet name and "a kitten" is often a likeness.
_GROUP_IN_SENTENCE = lazy_re.compile(r"(?i)\bsenior\b(?= (?:cat|kitty|dog|boy|girl|lady|(?:fe)?male|who)\b|\W*$)")
_SEX_CODE = lazy_re.compile(r"[MF]|[MF]/?[NS]|[NS]/?[MF]")
_SPECIES_IN_CODE = lazy_re.compile(
    rf"(?i)(?:(?:species|type|category|filter)[-_])?({ANY_ANIMAL.in_code})(?:s|n|e|[-_]card)?"
)
# After "Good with:", a species is company.
_COMPANY_LABEL = lazy_re.compile(r"(?i)\b(?:with|no|likes|ok|friendly|compatib\w+|mit|avec|ententes?|con|com)\W*$|相性")
_SPECIES_ALONE = lazy_re.compile(rf"(?i){ANY_ANIMAL.singular}|{ANY_ANIMAL.unspaced}")
_BREED_IN_SENTENCE = lazy_re.compile(
    rf"(?i)(?:(?:\b(?:{breeds.MODIFIERS})|{breeds.NAMED})[ /-]+){{0,5}}{breeds.NAMED}(?:[ -](?:{breeds.UNNAMED}))?"
)
_BESIDE_BREED = lazy_re.compile(
    rf"(?i)^.*\blooks like(?: an?)?\b|^(?:{LABELS['breed']})\b|\b(?:spayed|neutered|{ANY_AGE_GROUP.plain})\b"
    r"|\b[\d.]+ ?(?:lbs?|kg|pounds)\b|\w+ ?[:\uff1a]"
)
_BETWEEN_CLAUSES = lazy_re.compile(r"[,(]| / ")
_BEFORE_LETTERS = lazy_re.compile(r"^[\W\d]+")
_REST_OF_BREED = lazy_re.compile(r"(?:(?:[ /-]| [&x] )(?:[A-Z][\w.]*(?<!\.)|\([^()]*\)|breed|x\b))*")
_START_OF_NOTE = lazy_re.compile(r" [-\u2013\u2014|] |[(,*\uff08\d]")


class CardText:
    """What one card says. `name` is left out of it, since a cat may be called Tabby or Baby."""

    def __init__(self, card: Element, name: str = "") -> None:
        self._card = card
        self._name = _START_OF_NOTE.split(name)[0].strip()

    def read(self, fact: str) -> str:
        """Returns one of FACTS in the card's own words, or the empty text."""
        if fact == "birthday":
            return self._birthday
        labelled = card_labels.value_of(fact, self._cells + self._texts)
        if labelled:
            return labelled
        return {"species": self._species, "sex": self._sex, "age": self._age, "breed": self._breed}[fact]()

    @cached_property
    def _texts(self) -> list[str]:
        texts: list[str] = []
        for whole, holder in elements.texts(self._card)[:_MAX_TEXTS]:
            text = whole[:_MAX_TEXT]
            # Site builders write every value into each card, and hide those that do not apply.
            if "invisible" in attribute(holder, "class"):
                continue
            if texts and texts[-1].isdecimal() and wordings.AGE.fullmatch(f"{texts[-1]} {text}"):
                texts[-1] += f" {text}"  # The number is stressed, and its unit is not.
            else:
                texts.append(text)
        return texts

    @cached_property
    def _cells(self) -> list[str]:
        """Each cell behind its column's heading, if the card is a row of a table."""
        cells = elements.children(self._card, "th", "td")
        return [
            f"{title}: {element_text(cell)} |" for title, cell in zip(column_headings(self._card), cells, strict=False)
        ]

    @cached_property
    def _parts(self) -> list[str]:
        """The card's phrases and sentences, without the name."""
        parts: list[str] = []
        for text in self._texts:
            if self._name and self._name in text and not wordings.SEX.search(self._name):
                text = re.sub(rf"(?<!\w){re.escape(self._name)}(?!\w)", "", text, count=1)
            parts += filter(None, map(str.strip, _BETWEEN_PHRASES.split(text)))
        return parts

    @cached_property
    def _phrases(self) -> list[str]:
        """The parts that only list facts, as "Male, 2 years" does."""
        phrases = []
        previous = ""
        for part in self._parts:
            phrase = _before_digression(part)
            answers_other_label = previous.endswith(":") and _DIGRESSION.search(previous)
            is_short = all(len(clause.split()) <= _MAX_PHRASE_WORDS for clause in _CLAUSE.findall(phrase))
            if is_short and not _IS.search(phrase) and not answers_other_label:
                phrases.append(phrase)
            previous = part
        return phrases

    @cached_property
    def _introductions(self) -> list[str]:
        """The starts of sentences such as "Tom is a 2 year old male", as far as they speak of the animal."""
        introductions = []
        for part in self._parts:
            start = _before_digression(part)
            if _IS.search(start) or wordings.SEX.match(start) or _OLD.search(start):
                introductions.append(start)
        return introductions

    @cached_property
    def _stated_ages(self) -> list[str]:
        """The ages in "… and is 3 years old", wherever they stand in a sentence that names nobody else."""
        sentences = [part for part in self._parts if not _SOMEBODY_ELSE.search(part)]
        return [found[1] for found in map(_IS_OLD.search, sentences) if found]

    @cached_property
    def _birthday(self) -> str:
        labelled = card_labels.value_of("birthday", self._cells + self._texts)
        if re.search(r"\d", labelled):
            return labelled
        born = wordings.BORN.search(" ".join(self._texts))
        return (born[1] or born[2]) if born and not _is_about_others(born) else ""

    def _species(self) -> str:
        in_text: list[str] = []
        for phrase in self._phrases:
            in_text += filter(_SPECIES_ALONE.fullmatch, map(str.strip, _CLAUSE.findall(phrase)))
        if in_text and not any(map(_COMPANY_LABEL.search, self._texts)):
            return self.unless_a_cat(_agreed(in_text, vocabulary.species))
        in_code = []
        for name in attribute(self._card, "class").split():
            found = _SPECIES_IN_CODE.fullmatch(name)
            if found:
                in_code.append(found[1])
        return self.unless_a_cat(_agreed(in_code, vocabulary.species))

    def unless_a_cat(self, species: str) -> str:
        """Returns a species that the card's surroundings suggest. A site made for dogs may get its first cat."""
        if vocabulary.species(species) != "cat" and vocabulary.mentions_one_cat(" ".join(self._texts)):
            return ""
        return species

    def _sex(self) -> str:
        for wordings_found in self._sex_wordings():
            if wordings_found:
                return _agreed(wordings_found, vocabulary.sex)
        return ""

    def _sex_wordings(self) -> Iterator[list[str]]:
        yield _matches(wordings.SEX, self._phrases)
        yield list(self._sexes_in_markup())
        yield _matches(wordings.SEX, self._introductions)
        yield list(self._sex_codes())
        yield _matches(wordings.SEXED_NOUN, self._phrases)
        yield _matches(wordings.SEXED_NOUN, self._introductions)

    def _sexes_in_markup(self) -> Iterator[str]:
        """Yields the sex that a class, an attribute or an icon gives."""
        for element in [self._card, *elements.descendants(self._card)]:
            if "invisible" in attribute(element, "class"):
                continue
            for name in sorted(set(elements.attribute_names(element)) - {"href", "style", "srcset"}):
                value = attribute(element, name)
                if len(value.split()) > _MAX_PHRASE_WORDS and name != "class":
                    continue
                words = re.sub(r"[-_/]", " ", value.replace("fa-mars", "male").replace("fa-venus", "female"))
                yield from wordings.SEX.findall(words)

    def _sex_codes(self) -> Iterator[str]:
        for text in self._texts:
            clauses = [clause.strip() for part in _BETWEEN_PHRASES.split(text) for clause in _CLAUSE.findall(part)]
            # Alone, M may be a size.
            if text != "M" and "size" not in text.lower():
                yield from filter(_SEX_CODE.fullmatch, clauses)

    def _age(self) -> str:
        in_numbers = (
            _matches(wordings.AGE, self._phrases) or _matches(wordings.AGE, self._introductions) or self._stated_ages
        )
        if in_numbers:
            return in_numbers[0]
        for clause in _matches(_CLAUSE, [*self._phrases, *self._introductions]):
            if in_short := _SHORT_AGE.search(clause.strip()):
                return in_short[1]
        born = self._birthday
        if born and not ages.birthday(born):  # "May 2024" says more than "Kitten", and will be shown as the age.
            return ""
        groups = _matches(wordings.AGE_GROUP, self._phrases) + _matches(_GROUP_IN_SENTENCE, self._introductions)
        return next(iter(groups), "")

    def _breed(self) -> str:
        for phrase in self._phrases:
            breed = _breed_in_phrase(phrase, breeds.BREED)
            if breed:
                return breed
        in_sentences = _matches(_BREED_IN_SENTENCE, self._introductions)
        if in_sentences:
            return in_sentences[0]
        coats = [_breed_in_phrase(phrase, breeds.COAT) for phrase in self._phrases]
        return next(filter(None, coats + _matches(breeds.COAT, self._introductions)), "")


@lru_cache(maxsize=1_024)  # Cards repeat their labels, and a few breeds and ages.
def _before_digression(part: str) -> str:
    return _DIGRESSION.split(part, maxsplit=1)[0]


def _is_about_others(born: re.Match[str]) -> bool:
    """Whether a birth is that of the animal's young, as in "her kittens were born in May"."""
    return bool(re.search(r"(?i)(kittens|puppies|pups|babies|litter)\W+(\w+ ){0,2}$", born.string[: born.start()]))


def _matches(pattern: re.Pattern[str], texts: Iterable[str]) -> list[str]:
    return [found[0] for text in texts for found in pattern.finditer(text)]


def _agreed(found: list[str], meaning: Callable[[str], str | None]) -> str:
    """Returns the first wording, if all mean the same. A pair may be of two sexes."""
    if len(set(map(meaning, found))) == 1:
        return found[0]
    return ""


@lru_cache(maxsize=1_024)
def _breed_in_phrase(phrase: str, breed_word: re.Pattern[str]) -> str:
    """Returns the clauses that name a breed, without the other facts in them."""
    for other_fact in (wordings.AGE, wordings.SEX, _BESIDE_BREED):
        phrase = other_fact.sub("|", phrase)
    for piece in phrase.split("|"):
        words = list(breed_word.finditer(piece))
        if words:
            before = _BETWEEN_CLAUSES.split(piece[: words[0].start()])[-1]
            after = _REST_OF_BREED.match(piece, words[-1].end())
            return _BEFORE_LETTERS.sub("", before + piece[words[0].start() : after.end() if after else None]).strip()
    return ""
