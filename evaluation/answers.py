"""The model's answers in each mode: its draft, as the paper scores it, and what is verified."""

import time
from collections.abc import Iterable, Mapping, Sequence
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
from steering.claims.gate import admit
from steering.consultation.consultant import Consultant
from steering.runs.records import answer as consultation
from steering.runs.records.claims import Claim, Draft
from steering.runs.records.events import ForkPaused, ModelReplied

PAPER_MODES = (Mode.BLANK, Mode.CHUNKS, Mode.TRIPLETS, Mode.FULL)
BORDERS = tuple(hundredths / 100 for hundredths in range(80, 91))
_OWNER = "bench"
_MOST_PAUSES = 8

_COLUMNS = (
    Column("mean_similarity", "Mean similarity", 3, plotted=True),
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
    "Полнота: доля статей gold, которые названы. В скобках 95%-й интервал (бутстреп).",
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
    verified: Score
    abstained: bool
    # The model wanted a fact. Nobody can be asked, so it went on by its likeliest branch.
    asked: bool
    # Its output failed the schema gate.
    refused: bool
    seconds: float


@dataclass(frozen=True)
class Examination:
    consultant: Consultant
    embedder: BaseEmbedding
    shelf: Shelf

    def __post_init__(self) -> None:
        """The modes are compared by their contexts, so the model must see each one whole."""
        self.consultant.reads_one_by_one = False

    def answered(self, question: GoldQuestion, mode: Mode) -> Answered:
        replies: list[ModelReplied] = []

        def keep_answer(event: object) -> None:
            if isinstance(event, ModelReplied) and event.purpose == "answer":
                replies.append(event)

        began = time.perf_counter()
        asked = consultation.Question(text=question.question, mode=mode)
        answer = first = self.consultant.ask(asked, _OWNER, on_event=keep_answer)
        for _ in range(_MOST_PAUSES):
            if option := _likeliest_option(answer):
                answer = self.consultant.resume(answer.run_id, _OWNER, option, on_event=keep_answer)
        seconds = time.perf_counter() - began
        claims = _models_own(answer, replies)
        return Answered(
            question=question.id,
            draft=self._score(question, claims, answer),
            verified=self._score(question, [c for c in claims if c.verified], answer),
            abstained=answer.status is consultation.Status.ABSTAINED,
            asked=first.status is consultation.Status.NEEDS_INPUT,
            refused=answer.failure is not None,
            seconds=seconds,
        )

    def _score(
        self, question: GoldQuestion, claims: Sequence[Claim], answer: consultation.Answer
    ) -> Score:
        text = " ".join(claim.text for claim in claims)
        labels = {label for claim in claims for label in claim.sources}
        sources = (entry.source for entry in answer.sources if entry.label in labels)
        cited = {_named(source.act, source.article) for source in sources if source}
        for claim in claims:
            # With no ledger to cite, a model names articles in its text.
            cited.update(() if claim.sources else self._named_in(claim.text))
        gold = {_named(each.act, each.article) for each in question.gold}
        return Score(
            text=text,
            cited=sorted(cited),
            similarity=self._similarity(text, question.answer) if question.answer else None,
            precision=len(cited & gold) / len(cited) if cited and gold else None,
            recall=len(cited & gold) / len(gold) if gold else None,
        )

    def _similarity(self, text: str, reference: str) -> float:
        if not text:
            return 0.0
        own, expected = self.embedder.get_text_embedding_batch([text, reference])
        return float(self.embedder.similarity(own, expected))

    def _named_in(self, text: str) -> Iterable[str]:
        for citation in find_citations(text):
            try:
                articles = map(Gold.of, resolve(citation, self.shelf))
                yield from (_named(each.act, each.article) for each in articles)
            except BadInputError:
                # An article that does not exist is a wrong citation, not a missing one.
                yield citation.text


def measure_answers(
    sets: Sequence[QuestionSet],
    modes: Sequence[Mode],
    examination: Examination,
    journal: Journal[Answered],
    facts: Mapping[str, str],
    progress: Progress,
) -> Report:
    tables: list[Table] = []
    details: list[object] = []
    for group in sets:
        results: dict[str, list[Answered]] = {mode.value: [] for mode in modes}
        for done, question in enumerate(group.questions):
            progress(f"Ответы на вопросы {group.name}", done, len(group.questions))
            for mode in modes:
                row = journal.result(
                    [mode, question], partial(examination.answered, question, mode)
                )
                results[mode].append(row)
                details.append({"set": group.name, "mode": mode, **row.model_dump()})
        tables += _tables(group, results)
    return Report("answers", "Качество ответов", tables, facts, _NOTES, details)


def _named(act: str, article: str) -> str:
    return f"ст. {article} {act}"


def _likeliest_option(answer: consultation.Answer) -> str | None:
    forks = (event for event in answer.trace if isinstance(event, ForkPaused))
    offered = [option for fork in forks for option in fork.options if option.id in answer.options]
    return max(offered, key=lambda option: option.probability or 0).id if offered else None


def _models_own(answer: consultation.Answer, replies: Sequence[ModelReplied]) -> list[Claim]:
    """They come first in an answer; the program's own quotes follow them."""
    if not replies:
        return []
    reply = replies[-1].replies[0]
    draft = admit(reply.text, reply.cut_off)
    return list(answer.claims[: len(draft.claims)]) if isinstance(draft, Draft) else []


def _tables(group: QuestionSet, results: Mapping[str, Sequence[Answered]]) -> Iterable[Table]:
    for stage, title in (("draft", "черновик модели"), ("verified", "после проверки")):
        scores: dict[str, list[Score]] = {
            mode: [getattr(row, stage) for row in rows] for mode, rows in results.items()
        }
        key, heading = f"{group.name}:{stage}", f"{group.name}, {title}"
        figures = {mode: _figures(rows) for mode, rows in scores.items()}
        yield Table(key, f"{heading} (вопросов: {len(group.questions)})", _COLUMNS, figures)
        if any(question.answer for question in group.questions):
            columns = [Column(mode, mode, plotted=True) for mode in scores]
            yield Table(f"{key}:border", f"{heading}: Border score", columns, _borders(scores))
    runs = {mode: _run_figures(rows) for mode, rows in results.items()}
    yield Table(f"{group.name}:runs", f"{group.name}, ход запусков", _RUN_COLUMNS, runs)


def _figures(scores: Sequence[Score]) -> dict[str, Cell]:
    return {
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
