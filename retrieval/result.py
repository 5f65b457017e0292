"""What a search returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kg.law.provision import Provision
from retrieval.context import Context
from retrieval.options import Mode


@dataclass(frozen=True)
class Hit:
    provision: Provision
    # Higher is better. Scores of different modes are on different scales.
    score: float
    # In `full`: what the score is made of, by the names in `Weights.signs`.
    signs: Mapping[str, float] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Relation:
    """A triplet with the provision that states it."""

    subject: str
    predicate: str
    object: str
    provision: Provision

    @property
    def shown(self) -> str:
        return f"{self.subject} — {self.predicate} → {self.object} [{self.provision.citation}]"


@dataclass(frozen=True)
class SearchResult:
    query: str
    mode: Mode
    hits: list[Hit]
    triplets: list[Relation]
    context: Context
    # What to quote as the answer: the best provisions of any article, with weak ones left out.
    closest: list[Provision]
    # What a model-driven mode did: the Cypher that it ran, or the searches that it chose.
    steps: tuple[str, ...] = ()
    # The reranker's best score, where it ran.
    confidence: float | None = None
    # All that the mode ranked, best first, whatever k is.
    ranked: Sequence[Hit] = ()
