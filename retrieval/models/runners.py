"""The loaded models: through the packed encoder where it applies, else as the library runs them."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from torch import Tensor

from retrieval.models.encoder import PackedEncoder, Tokens, can_pack
from retrieval.models.loading import load
from retrieval.options import EmbeddingOptions

# The reranker's time grows with a pair's length, and a provision's point comes early.
PAIR_TOKENS = 224


class SentenceRunner:
    def __init__(self, options: EmbeddingOptions) -> None:
        self._model = load(SentenceTransformer, options.model, options.device)
        self.dimensions = int(self._model.get_embedding_dimension())
        transformer, *self._heads = self._model
        network = getattr(transformer, "auto_model", None)
        packs = network is not None and can_pack(network)
        self._encoder = PackedEncoder(network, options.precision) if packs else None
        # A tokenizer keeps its truncation as state, so two threads cannot use it at once.
        self._tokenizing = Lock()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if not texts:
            return []
        with self._tokenizing:
            if self._encoder is None:
                vectors = self._model.encode(list(texts), normalize_embeddings=True)
                return [vector.tolist() for vector in vectors]
            tokens = _tokens(self._model.tokenizer, self._model.max_seq_length, list(texts))
        return [vector.tolist() for vector in self._encoder.encode(tokens, self._pool)]

    def _pool(self, states: Tensor) -> Tensor:
        features = {"token_embeddings": states[None], "attention_mask": torch.ones(1, len(states))}
        for head in self._heads:
            features = head(features)
        return torch.nn.functional.normalize(features["sentence_embedding"])[0]


class PairRunner:
    def __init__(self, name: str, options: EmbeddingOptions) -> None:
        self._model = load(CrossEncoder, name, options.device)
        self._model.max_seq_length = PAIR_TOKENS
        self._network = self._model.model
        base = self._network.base_model
        self._encoder = PackedEncoder(base, options.precision) if can_pack(base) else None
        self._tokenizing = Lock()

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        if not texts:
            return []
        with self._tokenizing:
            if self._encoder is None:
                pairs = [(query, text) for text in texts]
                scores = self._model.predict(pairs, activation_fn=torch.nn.Identity())
                return [float(score) for score in scores]
            tokens = _tokens(self._model.tokenizer, PAIR_TOKENS, [query] * len(texts), list(texts))
        return [float(score) for score in self._encoder.encode(tokens, self._classify)]

    def _classify(self, states: Tensor) -> Tensor:
        # BERT pools before its classifier; RoBERTa's classifier pools for itself.
        pooler = self._network.base_model.pooler
        return self._network.classifier(pooler(states[None]) if pooler else states[None])[0, -1]


def _tokens(tokenizer: Any, limit: int, *texts: list[str]) -> list[Tokens]:
    columns = tokenizer(*texts, truncation=True, max_length=limit, return_attention_mask=False)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
