"""How well a text answers a question, by a cross-encoder."""

from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING

from kg.progress import Progress, silent
from retrieval.options import EmbeddingOptions, RetrievalOptions

if TYPE_CHECKING:
    from retrieval.models.runners import PairRunner


class Reranker:
    """Loads its weights on first use. Safe to share between threads."""

    def __init__(
        self, options: RetrievalOptions, embedding: EmbeddingOptions, progress: Progress = silent
    ) -> None:
        self._progress = progress
        self._name = options.reranker
        self._embedding = embedding
        self._loaded: PairRunner | None = None
        self._loading = Lock()

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """Logits: above zero, the text more likely answers the question than not."""
        with self._loading:
            if self._loaded is None:
                from retrieval.models.runners import PairRunner

                self._loaded = PairRunner(self._name, self._embedding, self._progress)
        return self._loaded.score(query, texts)
