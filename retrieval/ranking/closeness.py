"""Cosines on one scale for every model.

Unrelated texts are at 0.2 for one embedder and at 0.7 for another, so a cosine is measured from
that of the question with rules that it cannot be about.
"""

from dataclasses import dataclass

import numpy as np
from llama_index.core.embeddings import BaseEmbedding
from numpy.typing import NDArray

from kg.store.vectors import Vector

_UNRELATED = (
    "Маяк осматривают дважды в год, весной и осенью.",
    "Хранитель гербария ведет опись засушенных растений.",
    "Высота флагштока измеряется от уровня мостовой.",
    "Участники хора выходят на сцену в порядке, установленном дирижером.",
    "Пасечник вправе перевозить ульи только после заката.",
    "Шахматная партия откладывается по соглашению игроков.",
)
_BY_MODEL: dict[str, NDArray[np.float64]] = {}


@dataclass(frozen=True)
class Probe:
    """A question's vector."""

    vector: Vector
    floor: float

    @classmethod
    def of(cls, text: str, embedder: BaseEmbedding) -> "Probe":
        if embedder.model_name not in _BY_MODEL:
            unrelated = embedder.get_text_embedding_batch(list(_UNRELATED))
            _BY_MODEL[embedder.model_name] = np.mean(unrelated, axis=0)
        vector = embedder.get_query_embedding(text)
        return cls(vector, min(float(_BY_MODEL[embedder.model_name] @ vector), 0.95))

    def closeness(self, cosine: float) -> float:
        """0 for an unrelated text, and 1 for the question itself."""
        return (cosine - self.floor) / (1 - self.floor)
