"""The loaded models: as sentence-transformers runs them on a GPU, and arranged for a CPU."""

from collections.abc import Sequence
from threading import Lock

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from torch import Tensor

from kg.progress import Progress
from retrieval.models.batches import run_unpadded
from retrieval.models.int8 import set_precision
from retrieval.models.loading import load
from retrieval.options import EmbeddingOptions

# The reranker's time grows with a pair's length, and a provision's point comes early.
PAIR_TOKENS = 224
# No stored text is longer, and a pasted page must not hold a core for a minute.
_TEXT_TOKENS = 512


class SentenceRunner:
    def __init__(self, options: EmbeddingOptions, progress: Progress) -> None:
        self._model = model = load(SentenceTransformer, options.model, options.device, progress)
        self.dimensions = int(model.get_embedding_dimension())
        network = getattr(model[0], "auto_model", None)
        self._on_cpu = network is not None and model.device.type == "cpu"
        if self._on_cpu:
            set_precision(network, options.precision)
        if network is not None:
            model.max_seq_length = min(model.max_seq_length, _TEXT_TOKENS)
        self._prompt = model.prompts.get(model.default_prompt_name) or ""
        # A tokenizer keeps its truncation as state, so two threads cannot use it at once.
        self._tokenizing = Lock()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if not texts:
            return []
        with self._tokenizing:
            if not self._on_cpu:
                vectors = self._model.encode(list(texts), normalize_embeddings=True)
                return [vector.tolist() for vector in vectors]
            tokens = self._model.tokenizer(
                [self._prompt + text for text in texts],
                truncation=True,
                max_length=self._model.max_seq_length,
            )
        return [vector.tolist() for vector in run_unpadded(self._vectors, tokens)]

    def _vectors(self, batch: dict[str, Tensor]) -> Tensor:
        return torch.nn.functional.normalize(self._model(batch)["sentence_embedding"])


class PairRunner:
    def __init__(self, name: str, options: EmbeddingOptions, progress: Progress) -> None:
        self._model = load(CrossEncoder, name, options.device, progress)
        self._model.max_seq_length = PAIR_TOKENS
        self._network = self._model.model
        self._on_cpu = self._model.device.type == "cpu"
        if self._on_cpu:
            set_precision(self._network.base_model, options.precision)
        self._tokenizing = Lock()

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        if not texts:
            return []
        with self._tokenizing:
            if not self._on_cpu:
                pairs = [(query, text) for text in texts]
                scores = self._model.predict(pairs, activation_fn=torch.nn.Identity())
                return [float(score) for score in scores]
            tokens = self._model.tokenizer(
                [query] * len(texts), list(texts), truncation=True, max_length=PAIR_TOKENS
            )
        return [float(score) for score in run_unpadded(self._logits, tokens)]

    def _logits(self, batch: dict[str, Tensor]) -> Tensor:
        return self._network(**batch).logits[:, -1]
