"""What a general RAG library gives on the same text: a vector index, and BM25 over chunks."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import bm25s
import numpy as np
import razdel
import Stemmer
from llama_index.core import Document, VectorStoreIndex
from llama_index.core.embeddings import BaseEmbedding
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import BaseNode

from evaluation.questions import Gold
from evaluation.retrieval.metrics import Retrieved
from kg.law.shelf import Shelf
from kg.progress import Progress
from kg.store.vectors import text_hash

_TEXTS_PER_STEP = 128


class VectorBaseline:
    """LlamaIndex's VectorStoreIndex over chunks of 256 tokens, with the product's embedder."""

    def __init__(
        self, shelf: Shelf, embedder: BaseEmbedding, cache: Path, progress: Progress
    ) -> None:
        chunks = _chunks(shelf, 256)
        _embed(chunks, embedder, cache, progress)
        self._index = VectorStoreIndex(chunks, embed_model=embedder)

    def search(self, query: str, k: int, budget: int) -> Retrieved:
        found = self._index.as_retriever(similarity_top_k=k).retrieve(query)
        return _retrieved([hit.node for hit in found], budget)


class WordBaseline:
    """Stemmed BM25 over chunks of 1,024 tokens."""

    def __init__(self, shelf: Shelf) -> None:
        self._chunks = _chunks(shelf, 1024)
        self._stemmer = Stemmer.Stemmer("russian")
        self._index = bm25s.BM25()
        self._index.index(self._stems(c.get_content() for c in self._chunks), show_progress=False)

    def search(self, query: str, k: int, budget: int) -> Retrieved:
        known = self._index.get_tokens_ids(self._stems([query])[0])
        scores = self._index.get_scores_from_ids(known)
        best = np.argsort(-scores, kind="stable")[:k]
        return _retrieved([self._chunks[place] for place in best if scores[place] > 0], budget)

    def _stems(self, texts: Iterable[str]) -> list[list[str]]:
        stems: list[list[str]] = bm25s.tokenize(
            list(texts),
            stopwords="ru",
            stemmer=self._stemmer,
            return_ids=False,
            show_progress=False,
        )
        return stems


def _chunks(shelf: Shelf, tokens: int) -> list[BaseNode]:
    """No chunk crosses an article's end: that favours a baseline, and names each hit's article."""
    documents = [
        Document(
            text=f"Статья {article.number}. {article.title}\n{article.full_text}",
            metadata=Gold.of(article).model_dump(),
            excluded_embed_metadata_keys=list(Gold.model_fields),
            excluded_llm_metadata_keys=list(Gold.model_fields),
        )
        for edition in shelf.editions
        for article in shelf.articles(edition)
        if not article.repealed
    ]
    splitter = SentenceSplitter(
        chunk_size=tokens, chunk_overlap=20, chunking_tokenizer_fn=_sentences
    )
    return splitter.get_nodes_from_documents(documents)


def _sentences(text: str) -> list[str]:
    """With the spaces after them. The splitter's own model of sentences is for English."""
    starts = [sentence.start for sentence in razdel.sentenize(text)][1:]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]


def _embed(
    chunks: Sequence[BaseNode], embedder: BaseEmbedding, cache: Path, progress: Progress
) -> None:
    """This takes as long as loading the acts did, so the vectors are kept for later runs."""
    keys = [text_hash(f"{embedder.model_name}\n{chunk.get_content()}") for chunk in chunks]
    cache.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS vectors_1 (key TEXT PRIMARY KEY, vector BLOB)")
        known = dict(kept.execute("SELECT key, vector FROM vectors_1"))
        wanted = [(k, c.get_content()) for k, c in zip(keys, chunks, strict=True) if k not in known]
        for start in range(0, len(wanted), _TEXTS_PER_STEP):
            progress("Векторы для VectorStoreIndex", start, len(wanted))
            step = dict(wanted[start : start + _TEXTS_PER_STEP])
            vectors = np.array(embedder.get_text_embedding_batch(list(step.values())), np.float32)
            fresh = {key: vector.tobytes() for key, vector in zip(step, vectors, strict=True)}
            with kept:
                kept.executemany("INSERT OR REPLACE INTO vectors_1 VALUES (?, ?)", fresh.items())
            known |= fresh
    for key, chunk in zip(keys, chunks, strict=True):
        chunk.embedding = np.frombuffer(known[key], np.float32).tolist()


def _retrieved(chunks: Sequence[BaseNode], budget: int) -> Retrieved:
    context = "\n\n".join(chunk.get_content() for chunk in chunks)[:budget]
    return Retrieved([Gold.model_construct(**chunk.metadata) for chunk in chunks], context)
