"""The entailment model: a classifier that has nothing in common with the chat model."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from kg.errors import UnavailableError
from kg.progress import Progress, silent
from steering.claims.options import VerifierOptions


@dataclass(frozen=True)
class Scores:
    entailment: float
    contradiction: float

    def entails(self, threshold: float) -> bool:
        """A middling score is doubt about the wording only if contradiction is far less likely."""
        return self.entailment >= max(threshold, 2 * self.contradiction)


class Judge(Protocol):
    def __call__(self, premise: str, hypothesis: str) -> Scores: ...


class EntailmentModel:
    """Loads its weights on first use. Threads take turns: its tokenizer cannot be shared."""

    def __init__(self, options: VerifierOptions, progress: Progress = silent) -> None:
        self._options = options
        self._progress = progress
        self._encoder: Any = None
        self._lock = threading.Lock()
        self._remembered = lru_cache(maxsize=2048)(self._score)

    def __call__(self, premise: str, hypothesis: str) -> Scores:
        return self._remembered(premise, hypothesis)

    def _score(self, premise: str, hypothesis: str) -> Scores:
        with self._lock:
            if self._encoder is None:
                self._encoder = self._load()
            encoder = self._encoder
            (row,) = encoder.predict(
                [(premise, hypothesis)], apply_softmax=True, show_progress_bar=False
            )
        by_label = {label.lower(): float(row[i]) for i, label in encoder.config.id2label.items()}
        return Scores(by_label["entailment"], by_label["contradiction"])

    def _load(self) -> Any:
        from sentence_transformers import CrossEncoder

        from retrieval.models.int8 import set_precision
        from retrieval.models.loading import load

        name = self._options.model
        encoder = load(CrossEncoder, name, self._options.device, self._progress)
        if not {"entailment", "contradiction"} <= {
            v.lower() for v in encoder.config.id2label.values()
        }:
            raise UnavailableError(
                f"Модель «{name}» не различает entailment и contradiction: укажите в "
                "verifier.model модель логического вывода (NLI)."
            )
        if encoder.device.type == "cpu":
            set_precision(encoder.model.base_model, self._options.precision)
        return encoder
