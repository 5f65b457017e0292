"""Which procedure a question is about, judged by the words of their example questions."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from kg.russian.morphology import analyzer, words
from steering.procedures.model import Procedure

# The share of an example's weight that the question must repeat.
_MIN_SHARE = 0.6
# More than two words that no other procedure has is enough, however long the example.
_ENOUGH_WEIGHT = 2.1
_MIN_TERMS = 2
_FUNCTION_WORDS = {"PREP", "CONJ", "PRCL", "NPRO", "ADVB", "PRED", "INTJ"}


def best_fit(question: str, procedures: Sequence[Procedure]) -> Procedure | None:
    examples = [(p, _terms(example)) for p in procedures for example in p.examples]
    # A word that several procedures share says little about which of them is meant.
    spread = Counter(term for _, term in {(p.id, term) for p, terms in examples for term in terms})
    asked = _terms(question)

    def weight(terms: set[str]) -> float:
        return math.fsum(spread[term] ** -2 for term in terms)

    fits = [
        (weight(terms & asked), procedure)
        for procedure, terms in examples
        if len(terms & asked) >= _MIN_TERMS
        and weight(terms & asked) >= min(_MIN_SHARE * weight(terms), _ENOUGH_WEIGHT)
    ]
    return max(fits, key=lambda fit: fit[0])[1] if fits else None


def _terms(text: str) -> set[str]:
    return {term for word in words(text) if (term := _term(word))}


@lru_cache(maxsize=10_000)
def _term(word: str) -> str | None:
    readings = analyzer().parse(word)
    if readings[0].tag.POS in _FUNCTION_WORDS:
        return None
    # «Данные» is the noun here, though the participle is the likelier reading elsewhere.
    reading = next((r for r in readings if r.tag.POS == "NOUN"), readings[0])
    return None if "Apro" in reading.tag else str(reading.normal_form)
