"""BM25 over a few chosen acts, as the full-text index would give it if it held no others.

The index weighs a word by how rare it is in the whole store, so loading an unrelated act would
change what a search of the chosen ones finds.
"""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from scipy import sparse

from kg.law.act import Edition
from kg.store.database import Database

# About 50 MB. A wider choice of acts is left to the index.
MOST_PROVISIONS = 80_000
_LEMMAS = """
MATCH (p:Provision {edition_key: $key}) WHERE p.lemmas <> ''
RETURN collect([p.key, p.lemmas])
"""
# Lucene's constants. It rounds what a length has over _EXACT_LENGTH down to four binary digits.
_K1, _B = 1.2, 0.75
_EXACT_LENGTH = 24


@dataclass(frozen=True)
class _Counts:
    keys: Sequence[str]
    columns: Mapping[str, int]
    # A row for each provision, a column for each term.
    matrix: sparse.csc_array
    lengths: NDArray[np.int64]

    def of(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The rows that have the term, and how many times."""
        column = self.columns.get(term)
        span = slice(0) if column is None else slice(*self.matrix.indptr[column : column + 2])
        return self.matrix.indices[span], self.matrix.data[span]


class WordCounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: LRUCache[tuple[Edition, str], _Counts] = LRUCache(
            MOST_PROVISIONS, lambda counts: min(len(counts.keys) + 1, MOST_PROVISIONS)
        )
        self._lock = threading.Lock()

    def bm25(
        self, terms: Mapping[str, float], scope: Sequence[Edition], stamp: str
    ) -> dict[str, float]:
        """Every provision that has one of the weighted terms. `stamp` is the catalogue's."""
        editions = [self._counts(edition, stamp) for edition in scope]
        total = sum(len(counts.keys) for counts in editions)
        usual = sum(counts.lengths.sum() for counts in editions) / max(total, 1)
        spread = {term: sum(len(counts.of(term)[0]) for counts in editions) for term in terms}
        found: dict[str, float] = {}
        for counts in editions:
            scores = np.zeros(len(counts.keys))
            damping = _K1 * (1 - _B + _B * _rounded(counts.lengths) / (usual or 1))
            for term, weight in terms.items():
                rows, times = counts.of(term)
                rarity = np.log1p((total - spread[term] + 0.5) / (spread[term] + 0.5))
                scores[rows] += weight * rarity * times / (times + damping[rows])
            found |= {counts.keys[row]: float(scores[row]) for row in np.flatnonzero(scores)}
        return found

    def _counts(self, edition: Edition, stamp: str) -> _Counts:
        with self._lock:
            if (edition, stamp) not in self._kept:
                self._kept[edition, stamp] = self._read(edition)
            return self._kept[edition, stamp]

    def _read(self, edition: Edition) -> _Counts:
        rows = [row for row in self._database.read(_LEMMAS, key=edition.key)[0][0] if all(row)]
        columns: dict[str, int] = {}
        texts = [[columns.setdefault(t, len(columns)) for t in text.split()] for _, text in rows]
        lengths = np.array([len(text) for text in texts], dtype=np.int64)
        places = np.repeat(np.arange(len(texts)), lengths), [c for text in texts for c in text]
        ones = np.ones(lengths.sum(), dtype=np.int32)
        matrix = sparse.csc_array((ones, places), shape=(len(texts), len(columns)))
        return _Counts([key for key, _ in rows], columns, matrix, lengths)


def _rounded(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    over = np.maximum(lengths - _EXACT_LENGTH, 0)
    dropped = np.maximum(np.frexp(over)[1] - 4, 0)
    rounded: NDArray[np.int64] = np.minimum(lengths, _EXACT_LENGTH) + (over >> dropped << dropped)
    return rounded
