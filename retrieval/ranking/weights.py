"""How `full` is set. A benchmark varies it; the product uses the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from retrieval.ranking.calibration import shipped


@dataclass(frozen=True)
class Weights:
    # A difference of 1 in the sum makes one candidate e times as likely to be the answer.
    signs: Mapping[str, float] = field(default_factory=lambda: shipped().search)
    reranker: float = field(default_factory=lambda: shipped().reranker)
    lexicon: bool = True
    # Whether references and definitions are followed, in the ranking and in the context.
    graph: bool = True
    # These two cost more time than they gain; they are here for the benchmark to measure.
    triplets: float = 0.0
    pagerank: float = 0.0

    def without(self, *names: str) -> "Weights":
        return replace(self, signs={n: w for n, w in self.signs.items() if n not in names})
