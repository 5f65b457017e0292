"""Every contender on every question, in turn and in one process."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from evaluation.estimates import mean, percentile
from evaluation.journal import Journal
from evaluation.questions import GoldQuestion, QuestionSet
from evaluation.reports.model import Cell, Column, Report, Table
from evaluation.retrieval.metrics import Retrieved, Scored, score
from kg.citations.resolving import look_up
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.progress import Progress

Contender = Callable[[str], Retrieved]

_COLUMNS = (
    Column("article_at_1", "article@1", plotted=True),
    Column("article_at_3", "article@3", plotted=True),
    Column("mrr", "MRR"),
    Column("evidence", "evidence", plotted=True),
    Column("all_needed", "все нужные нормы", plotted=True),
    Column("quoted", "в цитатах"),
    Column("declined", "отказы"),
    Column("rightly_declined", "верные отказы"),
    Column("wrongly_declined", "напрасные отказы"),
    Column("context_chars", "контекст, знаков", 0),
    Column("p50_ms", "p50, мс", 0, plotted=True),
    Column("p95_ms", "p95, мс", 0),
)
_MISSES = (
    Column("text", "вопрос"),
    Column("expected", "ожидалось"),
    Column("found", "найдено"),
    Column("why", "почему промах"),
)
_LEGEND = (
    "article@N: нужная статья есть среди первых N разных статей в результатах; MRR: величина, "
    "обратная её месту. evidence: отрывок из строки вопроса целиком есть в контексте; в цитатах: "
    "он есть в том, что процитировал бы `ask` без модели. Отказы: доля вопросов, на которые тот не "
    "стал бы отвечать. Все нужные нормы: в контексте есть каждая из столбца needs. "
    "В скобках — 95%-й интервал."
)


def measure_retrieval(
    sets: Sequence[QuestionSet],
    contenders: Mapping[str, Contender],
    shelf: Shelf,
    journal: Journal[Scored],
    facts: Mapping[str, str],
    progress: Progress,
) -> Report:
    progress("Загрузка моделей")
    for contender in contenders.values():
        contender("Какой срок установлен законом?")
    results: dict[str, dict[str, list[Scored]]] = {}
    for group in sets:
        results[group.name] = {name: [] for name in contenders}
        for done, question in enumerate(group.questions):
            progress(f"Вопросы {group.name}", done, len(group.questions))
            needed = [p for citation in question.needs for p in look_up(citation, shelf)]
            for name, contender in contenders.items():
                timed = partial(_timed, contender, question, needed)
                scored = journal.result([name, question], timed)
                results[group.name][name].append(scored)
    tables = [_table(name, name, by_contender) for name, by_contender in results.items()]
    answerable = {
        name: [row for rows in results.values() for row in rows[name] if row.has_gold]
        for name in contenders
    }
    if len(sets) > 1 and any(answerable.values()):
        tables.append(_table("all", "Все вопросы с указанной статьёй", answerable))
    details = [
        {"set": group, "retriever": name, **row.model_dump()}
        for group, by_contender in results.items()
        for name, rows in by_contender.items()
        for row in rows
    ]
    notes = [_LEGEND, *_unreachable(sets, shelf)]
    misses = [
        _misses(name, [row for rows in results.values() for row in rows[name]])
        for name in contenders
    ]
    return Report("retrieval", "Качество поиска", tables, facts, notes, details, listings=misses)


def _timed(contender: Contender, question: GoldQuestion, needed: Sequence[Provision]) -> Scored:
    began = time.perf_counter()
    retrieved = contender(question.question)
    return score(question, retrieved, time.perf_counter() - began, needed)


def _table(key: str, title: str, results: Mapping[str, Sequence[Scored]]) -> Table:
    rows = {name: _figures(scored) for name, scored in results.items()}
    columns = [c for c in _COLUMNS if any(row[c.key] is not None for row in rows.values())]
    return Table(key, f"{title} (вопросов: {max(map(len, results.values()))})", columns, rows)


def _figures(rows: Sequence[Scored]) -> dict[str, Cell]:
    milliseconds = [1000 * row.seconds for row in rows]
    return {
        "article_at_1": mean(row.within(1) for row in rows),
        "article_at_3": mean(row.within(3) for row in rows),
        "mrr": mean(row.reciprocal_rank for row in rows),
        "evidence": mean(row.evidence for row in rows),
        "all_needed": mean(row.all_needed for row in rows),
        "quoted": mean(row.quoted for row in rows),
        "declined": mean(row.declined for row in rows),
        "rightly_declined": mean(row.declined for row in rows if not row.has_gold),
        "wrongly_declined": mean(row.declined for row in rows if row.has_gold),
        "context_chars": mean(row.context_chars for row in rows),
        "p50_ms": percentile(milliseconds, 50),
        "p95_ms": percentile(milliseconds, 95),
    }


def _misses(name: str, rows: Sequence[Scored]) -> Table:
    """Worst first."""
    missed = [(row, why) for row in rows if (why := _why_missed(row))]
    missed.sort(key=lambda each: each[0].reciprocal_rank or 0)
    cells: dict[str, dict[str, Cell]] = {
        row.question: {
            "text": row.text,
            "expected": "; ".join(row.expected) or "отказ",
            "found": "; ".join(row.articles[:3]),
            "why": why,
        }
        for row, why in missed
    }
    return Table(name, f"Промахи: {name}", _MISSES, cells)


def _why_missed(row: Scored) -> str:
    if not row.has_gold:
        return "нет отказа" if row.declined is False else ""
    place = f"статья на {row.rank}-м месте" if row.rank else "статьи нет в результатах"
    causes = {
        place: row.rank != 1,
        "напрасный отказ": row.declined,
        "отрывка нет в контексте": row.evidence is False,
    }
    return "; ".join(cause for cause, holds in causes.items() if holds)


def _unreachable(sets: Sequence[QuestionSet], shelf: Shelf) -> list[str]:
    """A misspelt or unloaded act would otherwise read as poor retrieval."""
    loaded = {(e.act.name, article.number) for e in shelf.editions for article in shelf.articles(e)}
    lost = [
        question.gold[0]
        for group in sets
        for question in group.questions
        if question.gold and not any((gold.act, gold.article) in loaded for gold in question.gold)
    ]
    if not lost:
        return []
    return [
        f"Вопросов, чья статья не загружена: {len(lost)} (например, ст. {lost[0].article} "
        f"{lost[0].act}); они засчитаны как промахи. Акты называйте, как в `pravograph acts`."
    ]
