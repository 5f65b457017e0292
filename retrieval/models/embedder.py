"""Texts to unit vectors."""

import asyncio
from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING

from llama_index.core.base.embeddings.base import BaseEmbedding
from pydantic import PrivateAttr

from kg.progress import Progress, silent
from retrieval.options import FORMER_EMBEDDER, EmbeddingOptions

if TYPE_CHECKING:
    from retrieval.models.runners import SentenceRunner


class Embedder(BaseEmbedding):
    """Loads its weights on first use. Safe to share between threads."""

    _options: EmbeddingOptions = PrivateAttr()
    _progress: Progress = PrivateAttr()
    _loaded: "SentenceRunner | None" = PrivateAttr(default=None)
    _loading: Lock = PrivateAttr(default_factory=Lock)

    def __init__(self, options: EmbeddingOptions, progress: Progress = silent) -> None:
        # The store records this name, and a prefix changes every vector as another model would.
        prefix = f" («{options.passage_prefix}»)" if options.passage_prefix else ""
        super().__init__(model_name=options.model + prefix, embed_batch_size=2048)
        self._options = options
        self._progress = progress

    @property
    def dimensions(self) -> int:
        return self._runner().dimensions

    def former(self) -> "Embedder | None":
        """If this is the default, the default before it, which may have filled the store."""
        if self.model_name != EmbeddingOptions().model:
            return None
        return Embedder(self._options.model_copy(update={"model": FORMER_EMBEDDER}), self._progress)

    def embed_passages(self, texts: Sequence[str]) -> list[list[float]]:
        """Statutes repeat themselves, so each distinct text is read once."""
        distinct = list(dict.fromkeys(texts))
        vectors = self._runner().embed([self._options.passage_prefix + text for text in distinct])
        by_text = dict(zip(distinct, vectors, strict=True))
        return [by_text[text] for text in texts]

    def _runner(self) -> "SentenceRunner":
        with self._loading:
            if self._loaded is None:
                # Importing torch takes seconds, which a command that embeds nothing must not pay.
                from retrieval.models.runners import SentenceRunner

                self._loaded = SentenceRunner(self._options, self._progress)
            return self._loaded

    def _get_query_embedding(self, query: str) -> list[float]:
        return self._runner().embed([self._options.query_prefix + query])[0]

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return await asyncio.to_thread(self._get_query_embedding, query)

    def _get_text_embedding(self, text: str) -> list[float]:
        return self.embed_passages([text])[0]

    def _get_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return self.embed_passages(texts)
