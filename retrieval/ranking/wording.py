"""How much of a question a text holds, on a scale that is the same for every question."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from math import fsum, log

from kg.law.provision import Provision
from kg.russian.terms import root
from retrieval.context import Passage
from retrieval.ranking.query import Query
from retrieval.ranking.titles import roots_of


class Wording:
    """A question's words, each worth more the fewer of the provisions found have it."""

    def __init__(self, question: Query, found: Iterable[Provision]) -> None:
        self._question = question
        self._found = list(found)

    @cached_property
    def _worth(self) -> dict[str, float]:
        own, _ = self._question.phrases[-1]
        counts = Counter(word for p in self._found for word in roots_of(text_with_title(p)))
        return {
            root(stem): self._question.terms[stem]
            * log(1 + len(self._found) / max(counts[root(stem)], 1))
            for stem in own
        }

    @property
    def size(self) -> int:
        return len(self._worth)

    def share_in(self, text: str) -> float:
        held = roots_of(text)
        shared = fsum(worth for word, worth in self._worth.items() if word in held)
        return shared / (fsum(self._worth.values()) or 1)

    def others_in(self, text: str) -> int:
        """How many of the text's words the question has neither itself nor by a synonym."""
        return len(roots_of(text).difference(self._question.terms))


def own_words(provision: Provision) -> str:
    """With its lead-in, and without its items."""
    return " ".join(p.text for p in (*provision.lead_ins, provision))


def text_with_title(provision: Provision) -> str:
    return f"{provision.article.title}\n{Passage(provision).text}"
