"""How much of a question each candidate covers.

BM25 rewards a repeated word and punishes a long sentence, and statutes are made of both. Here a
word counts once, and counts for more the fewer of the other candidates have it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import fsum, log

from kg.law.provision import Provision
from kg.russian.morphology import words
from kg.russian.terms import root, stems
from retrieval.ranking.query import Query

# Keeps a share small when even the best candidate covers next to nothing.
_LEAST_WHOLE = 2.0


@dataclass(frozen=True)
class Overlap:
    """Each figure is a share of the best candidate's."""

    terms: float
    # The terms in its article's heading, times the share of the heading that they make up.
    heading: float
    # Two words side by side.
    pairs: float
    # Words in the very form that the question has: cases tell who does what to whom.
    forms: float


@dataclass(frozen=True)
class _Words:
    terms: frozenset[str]
    pairs: frozenset[str]
    forms: frozenset[str]


def overlaps(question: Query, candidates: Sequence[Provision]) -> list[Overlap]:
    read = [
        [_words(text) for text in (p.article.title, *(q.text for q in (*p.lead_ins, p)))]
        for p in candidates
    ]
    asked_pairs = {pair: weight for phrase, weight in question.phrases for pair in _pairs(phrase)}
    asked_forms = dict.fromkeys(words(question.wording), 1.0)
    terms = [_shared(question.terms, [text.terms for text in texts]) for texts in read]
    pairs = [_shared(asked_pairs, [text.pairs for text in texts]) for texts in read]
    forms = [_shared(asked_forms, [texts[-1].forms]) for texts in read]
    headings = [_shared(question.terms, [texts[0].terms]) for texts in read]
    fits = [
        len(found) / (len(texts[0].terms) or 1) for found, texts in zip(headings, read, strict=True)
    ]
    columns = (
        _shares(question.terms, terms, terms),
        [
            share * fit
            for share, fit in zip(_shares(question.terms, terms, headings), fits, strict=True)
        ],
        _shares(asked_pairs, pairs, pairs),
        _shares(asked_forms, forms, forms),
    )
    return [Overlap(*row) for row in zip(*columns, strict=True)]


def _shared(asked: Mapping[str, float], texts: Sequence[frozenset[str]]) -> set[str]:
    return set().union(*(text.intersection(asked) for text in texts))


def _shares(
    asked: Mapping[str, float], found: Sequence[Set[str]], scored: Sequence[Set[str]]
) -> list[float]:
    counts = Counter(word for each in found for word in each)
    worth = {word: asked[word] * log(1 + len(found) / count) for word, count in counts.items()}
    # A plain sum would depend on a set's order, and so differ from one process to the next.
    whole = max([_LEAST_WHOLE, *(fsum(map(worth.__getitem__, each)) for each in found)])
    return [fsum(map(worth.__getitem__, each)) / whole for each in scored]


def _pairs(phrase: Sequence[str]) -> list[str]:
    return [first + second for first, second in pairwise(map(root, phrase))]


@lru_cache(maxsize=10_000)
def _words(text: str) -> _Words:
    found = stems(text)
    return _Words(
        frozenset((*found, *map(root, found))), frozenset(_pairs(found)), frozenset(words(text))
    )
