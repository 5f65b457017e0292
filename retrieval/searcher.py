"""One entry for every mode: a question in, hits and a packed context out."""

import re
from importlib import import_module

from llama_index.core.embeddings import BaseEmbedding
from llama_index.core.llms import LLM

from kg.console.running import Console
from kg.errors import BadInputError
from kg.russian.matching import as_typed
from kg.store import spaces
from kg.store.library import StoredShelf
from retrieval.models.reranker import Reranker
from retrieval.modes.agent import AgentRetriever
from retrieval.modes.base import ProvisionRetriever, Retrieved
from retrieval.modes.cypher import CypherRetriever
from retrieval.modes.full import FullRetriever
from retrieval.modes.paper import (
    BlankRetriever,
    ChunksRetriever,
    PaperFullRetriever,
    TripletsRetriever,
    VectorRetriever,
)
from retrieval.modes.walks import PageRankRetriever, WalkRetriever
from retrieval.options import MAX_K, MAX_QUERY_CHARS, Mode, RetrievalOptions
from retrieval.ranking.calibration import shipped
from retrieval.ranking.query import Query
from retrieval.ranking.relevance import Relevance, assess
from retrieval.ranking.weights import Weights
from retrieval.result import SearchResult

_AGENT_TOOLS = (Mode.FULL, Mode.CHUNKS, Mode.TRIPLETS, Mode.WALK, Mode.PAGERANK, Mode.CYPHER)


class Searcher:
    def __init__(
        self,
        embedder: BaseEmbedding,
        reranker: Reranker,
        options: RetrievalOptions,
        console: Console,
        llm: LLM | None,
        former: BaseEmbedding | None = None,
        weights: Weights | None = None,
    ) -> None:
        self._embedder = embedder
        self._former = former
        self.reranker = reranker
        self.options = options
        self._console = console
        self._llm = llm
        self._weights = weights or Weights()

    def varied(self, weights: Weights, *, rerank: bool) -> "Searcher":
        """The same models with `full` set otherwise, for a benchmark to compare."""
        options = self.options.model_copy(update={"rerank": rerank})
        return Searcher(
            self._embedder, self.reranker, options, self._console, self._llm, self._former, weights
        )

    def embedder(self, shelf: StoredShelf) -> BaseEmbedding:
        return spaces.fitting(shelf.database, self._embedder, self._former)

    def search(
        self,
        query: str,
        shelf: StoredShelf,
        mode: Mode | None = None,
        k: int | None = None,
        budget: int | None = None,
    ) -> SearchResult:
        query = _cleaned(query)
        mode = mode or self.options.mode
        retriever = self.retriever(shelf, mode, k)
        found = retriever.find(query) if shelf.editions and re.search(r"\w", query) else Retrieved()
        hits = found.hits[: retriever.k]
        return SearchResult(
            query,
            mode,
            hits,
            found.triplets,
            retriever.context(query, found, self.options.budget if budget is None else budget),
            found.closest or [hit.provision for hit in hits],
            found.steps,
            found.confidence,
            found.ranked or found.hits,
        )

    def retriever(self, shelf: StoredShelf, mode: Mode, k: int | None = None) -> ProvisionRetriever:
        k = self.options.k if k is None else k
        if not 1 <= k <= MAX_K:
            raise BadInputError(f"Число результатов k должно быть от 1 до {MAX_K}.")
        if mode is Mode.BLANK:
            return BlankRetriever(shelf, k)
        return self._retriever(shelf, mode, k)

    def relevance(self, result: SearchResult, shelf: StoredShelf) -> Relevance:
        """It is judged by `full` with the reranker, whatever the search itself was."""
        question = Query(result.query, shelf)
        if result.confidence is None and not question.cited:
            result = self.varied(self._weights, rerank=True).search(result.query, shelf, Mode.FULL)
        return assess(question, result.ranked, shipped())

    def warm_up(self, shelf: StoredShelf) -> None:
        """Load the models, so that the first question does not wait for them."""
        self.search("срок действия закона", shelf, Mode.FULL)

    def _retriever(self, shelf: StoredShelf, mode: Mode, k: int) -> ProvisionRetriever:
        options, embedder = self.options, self.embedder(shelf)
        match mode:
            case Mode.CHUNKS:
                return ChunksRetriever(shelf, k, embedder)
            case Mode.TRIPLETS:
                return TripletsRetriever(shelf, k, embedder)
            case Mode.PAPER_FULL:
                return PaperFullRetriever(shelf, k, embedder)
            case Mode.WALK:
                return WalkRetriever(shelf, k, embedder, options.walk_depth)
            case Mode.PAGERANK:
                return PageRankRetriever(shelf, k, embedder)
            case Mode.CYPHER:
                return CypherRetriever(shelf, k, self._console, self._chat_model(mode))
            case Mode.AGENT:
                tools = {tool: self._retriever(shelf, tool, k) for tool in _AGENT_TOOLS}
                return AgentRetriever(shelf, k, self._chat_model(mode), tools, options.agent_rounds)
            case _ if mode is not Mode.FULL:
                added: type[VectorRetriever] = import_module(
                    f"retrieval.modes.{mode}_mode"
                ).RETRIEVER
                return added(shelf, k, embedder)
        pairs = options.rerank_pairs if options.rerank else 0
        return FullRetriever(shelf, k, embedder, self.reranker, pairs, self._weights)

    def _chat_model(self, mode: Mode) -> LLM:
        if self._llm is None:
            raise BadInputError(
                f"Режиму {mode} нужна языковая модель: "
                "выполните pravograph model start или задайте llm.url."
            )
        return self._llm


def _cleaned(query: str) -> str:
    if len(query) > MAX_QUERY_CHARS:
        raise BadInputError(f"Запрос длиннее {MAX_QUERY_CHARS} знаков: сократите его.")
    cleaned = as_typed(query)
    if not cleaned:
        raise BadInputError("Запрос пуст: напишите вопрос или слова для поиска.")
    return cleaned
