"""Ranks passages by keywords and by meaning together."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from seekcat.bot.knowledge.documents import Passage
from seekcat.store.passages import KeywordIndex

_IDEOGRAPHS = re.compile(r"[\u3040-\u9fff]+")
_COMMON = (
    "a about am an and any are as at be by can could did do does for from get have how i if in is it me much my of "
    "on or our please should so that the their there they this to was we what when where which who will with would "
    "you your 请问 什么 怎么 多少 可以 你们 我们 是否 有没 没有"
)
SENTENCE_WEIGHT, KEYWORD_WEIGHT = 0.7, 0.3
ENOUGH_WITH_MEANING, ENOUGH_WORDS = 0.33, 0.2
MOST_WORDS = 60
Scores = NDArray[np.float64]


class Embedder(Protocol):
    name: str

    def embed(self, texts: list[str]) -> list[list[float]]: ...

    def understands(self, text: str) -> bool: ...


def has_ideographs(text: str) -> bool:
    return bool(_IDEOGRAPHS.search(text))


def _spaced(text: str) -> str:
    """Chinese and Japanese have no spaces, so each pair of characters counts as a word."""
    return _IDEOGRAPHS.sub(
        lambda run: f" {' '.join(run[0][i : i + 2] for i in range(len(run[0]) - 1)) or run[0]} ", text
    )


def pieces(passage: Passage) -> list[str]:
    """What is embedded: the whole, and each sentence, because a passage blurs the details in it."""
    return [passage.text, *filter(str.strip, re.split(r"(?<=[.!?])\s+|(?<=。)|\n", passage.text))]


class Index:
    def __init__(self, passages: Sequence[Passage], vectors: Mapping[str, list[float]] | None) -> None:
        """`vectors` has one for each of the passages' pieces."""
        self._passages = passages
        self._keywords = KeywordIndex(_spaced(passage.text) for passage in passages)
        self._vectors = (
            [_unit([vectors[piece] for piece in pieces(passage)]) for passage in passages] if vectors else []
        )

    @property
    def has_vectors(self) -> bool:
        return bool(self._vectors)

    def search(self, question: str, vector: list[float] | None, limit: int = 3) -> list[Passage]:
        """Empty when nothing is near enough to be an answer."""
        scores = self._by_words(question)
        # Most pairs of characters straddle two words, and match nothing.
        enough = ENOUGH_WORDS / (2 if has_ideographs(question) else 1)
        if vector:
            scores, enough = self._by_meaning(vector) + KEYWORD_WEIGHT * scores, ENOUGH_WITH_MEANING
        best = np.argsort(-scores)[: limit if scores.max(initial=0) >= enough else 0]
        return [self._passages[position] for position in best if scores[position] > 0]

    def _by_words(self, question: str) -> Scores:
        """The share of the question's words that each passage holds. Rare words count for more."""
        words = dict.fromkeys(re.findall(r"\w+", _spaced(question.casefold())))
        scores, total = np.zeros(len(self._passages)), 0.0
        for word in [word for word in words if word not in _COMMON.split()][:MOST_WORDS]:
            found = self._keywords.scores(word)
            total += (rarity := math.log((len(scores) + 1) / (len(found) + 0.5)))
            for position, bm25 in found.items():
                scores[position] += rarity + bm25 / 100  # BM25 only breaks ties.
        return scores / (total or 1)

    def _by_meaning(self, vector: list[float]) -> Scores:
        [question] = _unit([vector])
        closeness = (own @ question for own in self._vectors)
        return np.array([SENTENCE_WEIGHT * one[1:].max() + (1 - SENTENCE_WEIGHT) * one[0] for one in closeness])


def _unit(vectors: list[list[float]]) -> Scores:
    matrix = np.array(vectors, dtype=np.float64)
    unit: Scores = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)
    return unit
