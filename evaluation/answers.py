"""The model's answers in each mode, scored as the GraphRAG paper does and by their citations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from llama_index.core.embeddings import BaseEmbedding
from pydantic import BaseModel

from evaluation.estimates import mean, percentile
from evaluation.journal import Journal
from evaluation.questions import Gold, GoldQuestion, QuestionSet
from evaluation.reports.model import Cell, Column, Report, Table
from kg.citations.finding import find_citations
from kg.citations.resolving import resolve
from kg.errors import BadInputError
from kg.law.shelf import Shelf
from kg.progress import Progress
from retrieval.options import Mode

PAPER_MODES = (Mode.BLANK, Mode.CHUNKS, Mode.TRIPLETS, Mode.PAPER_FULL, Mode.FULL)
BORDERS = tuple(hundredths / 100 for hundredths in range(80, 91))
# It does not follow the search's embedder, or figures of different releases could not be compared.
SIMILARITY_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_COLUMNS = (
    Column("mean_similarity", "Mean similarity", 3, plotted=True),
    Column("gain", "к blank", 3),
    Column("citation_precision", "точность ссылок", plotted=True),
    Column("citation_recall", "полнота ссылок", plotted=True),
    Column("has_claims", "есть утверждения"),
)
_RUN_COLUMNS = (
    Column("abstained", "отказы"),
    Column("asked", "уточнения"),
    Column("refused", "не по схеме"),
    Column("p50_seconds", "p50, с", 1),
)
_NOTES = (
    "Mean similarity: косинус между векторами ответа и эталона (поле answer); пустой ответ даёт 0. "
    "Border score: доля ответов с косинусом не ниже порога. Похожие слова не делают ответ верным.",
    "Точность ссылок: доля названных статей, которые есть в gold, среди ответов со ссылками. "
    "Полнота: доля статей gold, которые названы. В скобках 95%-й интервал. "
    "«К blank»: средняя разница с ответом на тот же вопрос без поиска.",
    "Черновик: всё, что утверждала модель. После проверки: только подтверждённые утверждения; "
    "в режиме blank подтверждать нечем. Цитаты, которые добавляет сама программа, не считаются.",
)


class Score(BaseModel):
    """None where the row has no reference answer, no gold, or the answer cites nothing."""

    text: str
    cited: list[str]
    similarity: float | None
    precision: float | None
    recall: float | None


class Answered(BaseModel):
    question: str
    draft: Score
    seconds: float
    # The rest is None for a free answer, which nothing checks.
    verified: Score | None = None
    abstained: bool | None = None
    # The model wanted a fact. Nobody can be asked, so it went on by its likeliest branch.
    asked: bool | None = None
    # Its output failed the schema gate.
    refused: bool | None = None


@dataclass(frozen=True)
class Scorer:
    embedder: BaseEmbedding
    shelf: Shelf

    def score(self, question: GoldQuestion, text: str, cited: Iterable[str]) -> Score:
        named = set(cited)
        gold = {article_name(each.act, each.article) for each in question.gold}
        return Score(
            text=text,
            cited=sorted(named),
            similarity=self._similarity(text, question.answer) if question.answer else None,
            precision=len(named & gold) / len(named) if named and gold else None,
            recall=len(named & gold) / len(gold) if gold else None,
        )

    def named_in(self, text: str) -> Iterable[str]:
        for citation in find_citations(text):
            try:
                articles = map(Gold.of, resolve(citation, self.shelf))
                yield from (article_name(each.act, each.article) for each in articles)
            except BadInputError:
                # An article that does not exist is a wrong citation, not a missing one.
                yield citation.text

    def _similarity(self, text: str, reference: str) -> float:
        if not text:
            return 0.0
        own, expected = self.embedder.get_text_embedding_batch([text, reference])
        return float(self.embedder.similarity(own, expected))


def article_name(act: str, article: str) -> str:
    return f"ст. {article} {act}"


def measure_answers(
    sets: Sequence[QuestionSet],
    modes: Sequence[Mode],
    answered: Callable[[GoldQuestion, Mode], Answered],
    journal: Journal[Answered],
    facts: Mapping[str, str],
    progress: Progress,
    jobs: int = 1,
) -> Report:
    tables: list[Table] = []
    details: list[object] = []
    for group in sets:
        pairs = [(mode, question) for question in group.questions for mode in modes]
        planned = [(pair, partial(answered, pair[1], pair[0])) for pair in pairs]
        rows = journal.results(planned, jobs, partial(progress, f"Ответы на вопросы {group.name}"))
        results = {mode.value: rows[place :: len(modes)] for place, mode in enumerate(modes)}
        details += [
            {"set": group.name, "mode": mode, **row.model_dump()}
            for (mode, _), row in zip(pairs, rows, strict=True)
        ]
        tables += _tables(group, results)
    return Report("answers", "Качество ответов", tables, facts, _NOTES, details)


def _tables(group: QuestionSet, results: Mapping[str, Sequence[Answered]]) -> Iterable[Table]:
    for stage, title in (("draft", "черновик модели"), ("verified", "после проверки")):
        scores: dict[str, list[Score]] = {
            mode: [getattr(row, stage) for row in rows] for mode, rows in results.items()
        }
        if any(None in rows for rows in scores.values()):
            continue
        key, heading = f"{group.name}:{stage}", f"{group.name}, {title}"
        figures = {
            mode: _figures(rows, scores.get(Mode.BLANK, ())) for mode, rows in scores.items()
        }
        yield Table(key, f"{heading} (вопросов: {len(group.questions)})", _COLUMNS, figures)
        if any(question.answer for question in group.questions):
            columns = [Column(mode, mode, plotted=True) for mode in scores]
            yield Table(f"{key}:border", f"{heading}: Border score", columns, _borders(scores))
    runs = {mode: _run_figures(rows) for mode, rows in results.items()}
    yield Table(f"{group.name}:runs", f"{group.name}, ход запусков", _RUN_COLUMNS, runs)


def _figures(scores: Sequence[Score], blank: Sequence[Score]) -> dict[str, Cell]:
    paired = [(own.similarity, other.similarity) for own, other in zip(scores, blank, strict=False)]
    gains = [own - other for own, other in paired if own is not None and other is not None]
    return {
        "gain": None if scores is blank else mean(gains),
        "mean_similarity": mean(score.similarity for score in scores),
        "citation_precision": mean(score.precision for score in scores),
        "citation_recall": mean(score.recall for score in scores),
        "has_claims": mean(bool(score.text) for score in scores),
    }


def _borders(scores: Mapping[str, Sequence[Score]]) -> dict[str, dict[str, Cell]]:
    return {
        f"{border:.2f}": {
            mode: mean(row.similarity >= border for row in rows if row.similarity is not None)
            for mode, rows in scores.items()
        }
        for border in BORDERS
    }


def _run_figures(rows: Sequence[Answered]) -> dict[str, Cell]:
    return {
        "abstained": mean(row.abstained for row in rows),
        "asked": mean(row.asked for row in rows),
        "refused": mean(row.refused for row in rows),
        "p50_seconds": percentile((row.seconds for row in rows), 50),
    }
