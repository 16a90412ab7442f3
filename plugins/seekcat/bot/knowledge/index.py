"""Ranks passages by keywords and by meaning together."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from seekcat.bot.knowledge.documents import Passage
from seekcat.store.passages import KeywordIndex

SENTENCE_WEIGHT = 0.7
"""Of a passage's closest sentence, against the passage as a whole."""
KEYWORD_WEIGHT = 0.3
MIN_COMBINED_SCORE = 0.33
MIN_KEYWORD_SCORE = 0.2
MAX_KEYWORDS = 60
_IDEOGRAPHS = re.compile(r"[\u3040-\u9fff]+")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=。)|\n")
_STOP_WORDS = (
    "a about am an and any are as at be by can could did do does for from get have how i if in is it me much my of "
    "on or our please should so that the their there they this to was we what when where which who will with would "
    "you your 请问 什么 怎么 多少 可以 你们 我们 是否 有没 没有"
)
FloatArray = NDArray[np.float64]


class Embedder(Protocol):
    name: str

    def embed(self, texts: list[str]) -> list[list[float]]: ...

    def understands(self, text: str) -> bool: ...


def has_ideographs(text: str) -> bool:
    return bool(_IDEOGRAPHS.search(text))


def texts_to_embed(passage: Passage) -> list[str]:
    """Return the whole passage and then each of its sentences, because the whole blurs the details in it."""
    sentences = [sentence for sentence in _SENTENCE_BREAK.split(passage.text) if sentence.strip()]
    return [passage.text, *sentences]


class PassageIndex:
    """Searches passages. `vectors` has one for each of their `texts_to_embed`; without it, keywords alone count."""

    def __init__(self, passages: Sequence[Passage], vectors: Mapping[str, list[float]] | None) -> None:
        self._passages = passages
        self._keywords = KeywordIndex(_separate_ideographs(passage.text) for passage in passages)
        self._vectors: list[FloatArray] = []
        if vectors:
            for passage in passages:
                passage_vectors = [vectors[text] for text in texts_to_embed(passage)]
                self._vectors.append(_unit_vectors(passage_vectors))

    @property
    def has_vectors(self) -> bool:
        return bool(self._vectors)

    def search(self, question: str, vector: list[float] | None, limit: int = 3) -> list[Passage]:
        """Return the best passages, or none if nothing is near enough to be an answer."""
        scores = self._keyword_scores(question)
        if vector:
            scores = self._meaning_scores(vector) + KEYWORD_WEIGHT * scores
            min_score = MIN_COMBINED_SCORE
        elif has_ideographs(question):
            min_score = MIN_KEYWORD_SCORE / 2  # Most pairs of characters straddle two words, and match nothing.
        else:
            min_score = MIN_KEYWORD_SCORE
        if scores.max(initial=0) < min_score:
            return []
        best_positions = np.argsort(-scores)[:limit]
        return [self._passages[position] for position in best_positions if scores[position] > 0]

    def _keyword_scores(self, question: str) -> FloatArray:
        """Score each passage by its share of the question's words. Rare words count for more."""
        scores = np.zeros(len(self._passages))
        total_rarity = 0.0
        for word in _keywords(question):
            bm25_by_position = self._keywords.scores(word)
            rarity = math.log((len(self._passages) + 1) / (len(bm25_by_position) + 0.5))
            total_rarity += rarity
            for position, bm25 in bm25_by_position.items():
                scores[position] += rarity + bm25 / 100  # BM25 only breaks ties.
        return scores / (total_rarity or 1)

    def _meaning_scores(self, vector: list[float]) -> FloatArray:
        question = _unit_vectors([vector])[0]
        scores = []
        for passage_vectors in self._vectors:
            similarities = passage_vectors @ question
            whole_passage = similarities[0]
            best_sentence = similarities[1:].max()
            scores.append(SENTENCE_WEIGHT * best_sentence + (1 - SENTENCE_WEIGHT) * whole_passage)
        return np.array(scores)


def _keywords(question: str) -> list[str]:
    stop_words = _STOP_WORDS.split()
    keywords = []
    for word in re.findall(r"\w+", _separate_ideographs(question.casefold())):
        if word not in stop_words and word not in keywords:
            keywords.append(word)
    return keywords[:MAX_KEYWORDS]


def _separate_ideographs(text: str) -> str:
    """Make a word of each pair of Chinese or Japanese characters, as those scripts have no spaces."""

    def as_pairs(match: re.Match[str]) -> str:
        characters = match[0]
        pairs = " ".join(first + second for first, second in pairwise(characters))
        return f" {pairs or characters} "

    return _IDEOGRAPHS.sub(as_pairs, text)


def _unit_vectors(vectors: list[list[float]]) -> FloatArray:
    matrix = np.array(vectors, dtype=np.float64)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)
    return matrix
