"""What the benchmark compares: the modes, variants of `full`, and the baselines."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from evaluation.questions import Gold
from evaluation.reports.model import listed
from evaluation.retrieval.baselines import VectorBaseline, WordBaseline
from evaluation.retrieval.benchmark import Contender
from evaluation.retrieval.metrics import Retrieved
from evaluation.retrieval.own import OwnRetriever
from kg.progress import Progress
from kg.store.library import StoredShelf
from retrieval.modes.cypher import UnusableQueryError
from retrieval.options import Mode
from retrieval.ranking.weights import Weights
from retrieval.searcher import Searcher
from steering.consultation.quoting import quoted_in_answer

_DEFAULT = Weights()
_UNRANKED = "full без реранкера"
_ABLATIONS = {
    "− векторы": _DEFAULT.without("cosine", "article_cosine"),
    "− слова": _DEFAULT.without("bm25", "terms", "pairs", "forms", "heading"),
    "− заголовок и глава": _DEFAULT.without("heading", "title_named", "chapter_others"),
    "− место в акте": _DEFAULT.without("earliness", "early_in_chapter", "opening"),
    "− вид и размер акта": _DEFAULT.without("statute", "act_size"),
    "− срок, сумма, санкция": _DEFAULT.without("figure", "penalty", "unasked_penalty"),
    "− названный акт и ссылка": _DEFAULT.without("named_act", "cited", "cited_briefly"),
    "− граф": replace(_DEFAULT, graph=False),
    "− словарь": replace(_DEFAULT, lexicon=False),
    "+ триплеты": replace(_DEFAULT, triplets=1),
    "+ PageRank": replace(_DEFAULT, pagerank=1),
}


def of_modes(
    searcher: Searcher, shelf: StoredShelf, modes: Sequence[Mode], k: int
) -> dict[str, Contender]:
    field: dict[str, Contender] = {
        str(mode): partial(_search, searcher, shelf, mode, k) for mode in modes
    }
    if Mode.FULL in modes and searcher.options.rerank:
        field[_UNRANKED] = _unranked(searcher, shelf, k, _DEFAULT)
    return field


def of_ablations(searcher: Searcher, shelf: StoredShelf, k: int) -> dict[str, Contender]:
    """All without the reranker, which would take most of the time and blur the differences."""
    variants = {_UNRANKED: _DEFAULT, **_ABLATIONS}
    return {name: _unranked(searcher, shelf, k, weights) for name, weights in variants.items()}


def of_baselines(
    searcher: Searcher, shelf: StoredShelf, k: int, cache: Path, progress: Progress
) -> dict[str, Contender]:
    baselines: dict[str, VectorBaseline | WordBaseline] = {
        "VectorStoreIndex": VectorBaseline(shelf, searcher.embedder(shelf), cache, progress),
        "BM25": WordBaseline(shelf),
    }
    budget = searcher.options.budget
    return {name: partial(b.search, k=k, budget=budget) for name, b in baselines.items()}


def of_files(searcher: Searcher, own: Mapping[Path, OwnRetriever], k: int) -> dict[str, Contender]:
    budget = searcher.options.budget
    return {str(file): partial(each.search, k=k, budget=budget) for file, each in own.items()}


def facts(searcher: Searcher, shelf: StoredShelf, k: int) -> dict[str, str]:
    options = searcher.options
    reranker = f"{options.reranker}, пар: {options.rerank_pairs}" if options.rerank else "выключен"
    return {
        "Акты": listed(shelf.editions),
        "Векторы": searcher.embedder(shelf).model_name,
        "Реранкер": reranker,
        "Поиск": f"k = {k}, контекст до {options.budget} знаков",
    }


def _unranked(searcher: Searcher, shelf: StoredShelf, k: int, weights: Weights) -> Contender:
    return partial(_search, searcher.varied(weights, rerank=False), shelf, Mode.FULL, k)


def _search(searcher: Searcher, shelf: StoredShelf, mode: Mode, k: int, query: str) -> Retrieved:
    try:
        result = searcher.search(query, shelf, mode, k)
    except UnusableQueryError:
        # A model that writes no query that runs has missed this question; the run goes on.
        return Retrieved([], "", quoted="")
    is_judged = result.confidence is not None
    return Retrieved(
        [Gold.of(hit.provision) for hit in result.hits],
        result.context.text,
        declined=not searcher.relevance(result, shelf).answered if is_judged else None,
        quoted="\n".join(p.text for p in quoted_in_answer(result.closest, query, shelf)),
        provisions={p for passage in result.context.passages for p in passage.provisions},
    )
