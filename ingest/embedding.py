"""Provisions and entities through an embedding model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ingest.indexing import embedded_texts
from kg.law.provision import Provision
from kg.progress import Progress
from kg.store.vectors import Embedded, Vector, text_hash

if TYPE_CHECKING:
    from llama_index.core.embeddings import BaseEmbedding

_TEXTS_PER_STEP = 512


@dataclass
class Embedding:
    model: "BaseEmbedding"
    progress: Progress
    # How many texts have gone through the model.
    count: int = 0

    @property
    def dimensions(self) -> int:
        return len(self.model.get_text_embedding("закон"))

    def of_provisions(
        self, provisions: Iterable[Provision], known: Mapping[str, Vector], step: str
    ) -> dict[Provision, list[Embedded]]:
        """`known` are vectors by the hashes of their texts."""
        texts = {p: embedded_texts(p, self.model.model_name) for p in provisions}
        wanted = {text for own in texts.values() for text in own if text_hash(text) not in known}
        fresh = self.of_texts(wanted, step)
        by_hash = {**known, **{text_hash(text): vector for text, vector in fresh.items()}}
        return {
            provision: [Embedded(digest, by_hash[digest]) for digest in map(text_hash, own)]
            for provision, own in texts.items()
        }

    def of_texts(self, texts: Iterable[str], step: str) -> dict[str, Vector]:
        # Texts of like length share batches, and a fixed order gives the same vectors every time.
        ordered = sorted(texts, key=lambda text: (len(text), text))
        found: list[Vector] = []
        for start in range(0, len(ordered), _TEXTS_PER_STEP):
            self.progress(step, start, len(ordered))
            found += self.model.get_text_embedding_batch(ordered[start : start + _TEXTS_PER_STEP])
        self.count += len(ordered)
        return dict(zip(ordered, found, strict=True))
