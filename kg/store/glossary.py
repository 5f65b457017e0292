"""The terms that an edition defines, and where its text uses them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kg.law.act import Edition
from kg.law.provision import Provision
from kg.russian.morphology import analyzer
from kg.russian.spelling import fold
from kg.store.exploring import definitions
from kg.store.library import StoredShelf

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


@dataclass(frozen=True)
class Term:
    name: str
    defined_in: list[Provision]


@dataclass(frozen=True)
class Use:
    start: int
    end: int
    term: Term


def terms_of(shelf: StoredShelf, edition: Edition) -> list[Term]:
    """In alphabetical order."""
    defining = defaultdict(list)
    for name, key in definitions(shelf.database, edition.key):
        if provision := shelf.provision(key):
            defining[name].append(provision)
    return [Term(name, provisions) for name, provisions in defining.items()]


class Glossary:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._by_first_word = defaultdict(list)
        for term in terms:
            words = [_lemmas(word) for word in _WORD.findall(fold(term.name))]
            for first in words[0] if words else ():
                self._by_first_word[first].append((words, term))

    def uses(self, text: str) -> Iterator[Use]:
        """In any grammatical case. The longest term wins."""
        folded = fold(text)
        found = list(_WORD.finditer(folded))
        written = [_lemmas(word[0]) for word in found]
        end = 0
        for place, word in enumerate(found):
            fitting = [
                (len(words), term.name, term)
                for first in written[place]
                for words, term in self._by_first_word.get(first, ())
                if _same(written[place : place + len(words)], words)
            ]
            if fitting and word.start() >= end:
                size, _, term = max(fitting, key=lambda fit: fit[:2])
                end = found[place + size - 1].end()
                yield Use(word.start(), end, term)


def _same(written: Sequence[frozenset[str]], term: Sequence[frozenset[str]]) -> bool:
    return len(written) == len(term) and all(a & b for a, b in zip(written, term, strict=True))


@lru_cache(maxsize=100_000)
def _lemmas(word: str) -> frozenset[str]:
    """Every reading of it: alone, «данных» may be of «данные» or of «данный»."""
    return frozenset(parse.normal_form for parse in analyzer().parse(word))
