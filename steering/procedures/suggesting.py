"""Which procedure a question is about, judged by the words of their example questions."""

import math
from collections import Counter
from collections.abc import Sequence

from kg.morphology import analyzer, lemmas
from steering.procedures.model import Procedure

# The share of an example's weight that the question must repeat.
_MIN_SHARE = 0.45
_MIN_TERMS = 2
_CONTENT_WORDS = {"NOUN", "ADJF", "INFN", None}


def best_fit(question: str, procedures: Sequence[Procedure]) -> Procedure | None:
    examples = [(p, _terms(example)) for p in procedures for example in p.examples]
    # A word that several procedures share says little about which of them is meant.
    spread = Counter(term for _, term in {(p.id, term) for p, terms in examples for term in terms})
    asked = _terms(question)

    def share(terms: set[str]) -> float:
        if len(terms & asked) < _MIN_TERMS:
            return 0
        return math.fsum(1 / spread[t] for t in terms & asked) / math.fsum(
            1 / spread[t] for t in terms
        )

    best = max(examples, key=lambda example: share(example[1]), default=None)
    return best[0] if best and share(best[1]) >= _MIN_SHARE else None


def _terms(text: str) -> set[str]:
    tags = ((lemma, analyzer().parse(lemma)[0].tag) for lemma in lemmas(text))
    return {lemma for lemma, tag in tags if tag.POS in _CONTENT_WORDS and "Apro" not in tag}
