"""The terms that an edition defines, and where its text uses them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kg.citations.definitions import Definition, applying_in, definitions_of
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.russian.morphology import analyzer
from kg.russian.spelling import fold
from kg.store.exploring import definitions
from kg.store.library import StoredShelf

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_POINTER = re.compile(r"\b(?:так|эт|указанн|данн|соответствующ)\w{1,3} $")


@dataclass(frozen=True)
class Term:
    name: str
    definitions: list[Definition]


@dataclass(frozen=True)
class Use:
    start: int
    end: int
    name: str
    # The definitions that hold where it stands.
    defined_in: list[Provision]


def terms_of(shelf: StoredShelf, edition: Edition) -> list[Term]:
    """In alphabetical order."""
    defining = defaultdict(list)
    for name, key in definitions(shelf.database, edition.key):
        if provision := shelf.provision(key):
            defining[name].append(provision)
    return [Term(name, definitions_of(name, found, shelf)) for name, found in defining.items()]


class Glossary:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._by_first_word = defaultdict(list)
        for term in terms:
            words = [_lemmas(word) for word in _WORD.findall(fold(term.name))]
            for first in words[0] if words else ():
                self._by_first_word[first].append((words, term))

    def uses(self, provision: Provision) -> Iterator[Use]:
        """In any grammatical case. The longest term that holds there wins."""
        folded = fold(provision.text)
        found = list(_WORD.finditer(folded))
        written = [_lemmas(word[0]) for word in found]
        end = 0
        for place, word in enumerate(found):
            fitting = [
                (len(words), term.name, holding)
                for first in written[place]
                for words, term in self._by_first_word.get(first, ())
                if _same(written[place : place + len(words)], words)
                and (holding := applying_in(provision, term.definitions))
            ]
            if fitting and word.start() >= end:
                size, name, holding = max(fitting, key=lambda fit: fit[:2])
                end = found[place + size - 1].end()
                is_narrowed = size == 1 and _names_another(folded, word.start(), end)
                if defined_in := [
                    definition.provision
                    for definition in holding
                    if not (definition.is_short_name and is_narrowed)
                    or definition.provision.article == provision.article
                ]:
                    yield Use(word.start(), end, name, defined_in)


def _names_another(text: str, start: int, end: int) -> bool:
    """Neither «реестр операторов» nor «такой реестр» is another article's plain «реестр»."""
    if _POINTER.search(text, max(start - 20, 0), start):
        return True
    word = _WORD.match(text, end + 1) if text[end : end + 1] == " " else None
    return word is not None and analyzer().parse(word[0])[0].tag.case == "gent"


def _same(written: Sequence[frozenset[str]], term: Sequence[frozenset[str]]) -> bool:
    return len(written) == len(term) and all(a & b for a, b in zip(written, term, strict=True))


@lru_cache(maxsize=100_000)
def _lemmas(word: str) -> frozenset[str]:
    """Every reading of it: alone, «данных» may be of «данные» or of «данный»."""
    return frozenset(parse.normal_form for parse in analyzer().parse(word))
