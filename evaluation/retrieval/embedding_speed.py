"""The product's embedder against a plain sentence-transformers call, on the loaded acts."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer

from evaluation.reports.model import Column, Report, Table
from ingest.indexing import embedded_texts
from kg.law.shelf import Shelf
from kg.progress import Progress
from retrieval.models.embedder import Embedder
from retrieval.models.loading import load
from retrieval.options import EmbeddingOptions

_PLAIN = "sentence-transformers"
_COLUMNS = (
    Column("per_second", "текстов в секунду", 1, plotted=True),
    Column("speedup", "ускорение"),
    Column("cosine", "косинус с исходным вектором", 4),
)
# The contenders take turns, so that a busy minute slows all alike.
_TEXTS_PER_TURN = 512


def measure_embedding(
    shelf: Shelf, options: EmbeddingOptions, limit: int, progress: Progress
) -> Report:
    provisions = (
        p for e in shelf.editions for article in shelf.articles(e) for p in article.walk()
    )
    # Without repeats, which the product embeds once and a plain call would not.
    everything = list(
        dict.fromkeys(text for p in provisions for text in embedded_texts(p, options.model))
    )
    texts = everything[:: max(len(everything) // limit, 1)][:limit]
    plain = load(SentenceTransformer, options.model, options.device)
    contenders: dict[str, Callable[[Sequence[str]], Any]] = {
        _PLAIN: partial(plain.encode, prompt=options.passage_prefix, normalize_embeddings=True)
    }
    for precision in dict.fromkeys(("float32", options.precision)):
        embedder = Embedder(options.model_copy(update={"precision": precision}))
        contenders[f"Pravograph, {precision}"] = embedder.embed_passages
    seconds = dict.fromkeys(contenders, 0.0)
    vectors: dict[str, list[Any]] = {name: [] for name in contenders}
    for embed in contenders.values():
        embed(texts[:32])
    for start in range(0, len(texts), _TEXTS_PER_TURN):
        progress("Векторы", start, len(texts))
        for name, embed in contenders.items():
            began = time.perf_counter()
            vectors[name].extend(embed(texts[start : start + _TEXTS_PER_TURN]))
            seconds[name] += time.perf_counter() - began
    rows = {
        name: {
            "per_second": len(texts) / seconds[name],
            "speedup": seconds[_PLAIN] / seconds[name],
            "cosine": float(np.multiply(vectors[name], vectors[_PLAIN]).sum(axis=1).mean()),
        }
        for name in contenders
    }
    table = Table("embedding", f"Текстов: {len(texts)}", _COLUMNS, rows)
    facts = {"Модель": options.model, "Устройство": str(plain.device)}
    return Report("embedding", "Скорость вычисления векторов", [table], facts)
