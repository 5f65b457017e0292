"""Each question with its act loaded and with that act left out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from evaluation.estimates import mean
from evaluation.journal import Journal
from evaluation.questions import GoldQuestion, QuestionSet
from evaluation.reports.model import Cell, Column, Report, Table
from kg.law.act import Edition
from kg.progress import Progress
from kg.store.library import StoredShelf
from retrieval.options import Mode
from retrieval.searcher import Searcher

_COLUMNS = (
    Column("declined_with", "отказы, акт загружен", plotted=True),
    Column("declined_without", "отказы, акта нет", plotted=True),
)
_LEGEND = (
    "Каждый вопрос задан дважды: по всем актам, где отказ — ошибка, и без акта, который на него "
    "отвечает, где ошибка — ответ. Вопрос, чей акт не загружен, задан один раз."
)


class Declined(BaseModel):
    question: str
    act: str
    # None where the question's act is not loaded.
    with_act: bool | None
    without_act: bool


def without_its_act(question: GoldQuestion, shelf: StoredShelf) -> StoredShelf:
    """A code goes with all its parts."""
    names = {gold.act for gold in question.gold}
    rest = [edition for edition in shelf.editions if edition.act.name not in names]
    return only(rest, shelf) if len(rest) < len(shelf.editions) else shelf


def only(editions: Sequence[Edition], shelf: StoredShelf) -> StoredShelf:
    """As if nothing else were loaded."""
    return replace(shelf, editions=editions, scope=editions)


def measure_abstention(
    sets: Sequence[QuestionSet],
    searcher: Searcher,
    shelf: StoredShelf,
    journal: Journal[Declined],
    facts: Mapping[str, str],
    progress: Progress,
) -> Report:
    by_set: dict[str, list[Declined]] = {}
    for group in sets:
        for done, question in enumerate(group.questions):
            progress(f"Вопросы {group.name}", done, len(group.questions))
            row = journal.result(question, partial(_asked_twice, question, searcher, shelf))
            by_set.setdefault(group.name, []).append(row)
    rows = [row for own in by_set.values() for row in own]
    by_act = {act: [row for row in rows if row.act == act] for act in sorted({r.act for r in rows})}
    tables = [
        Table(key, title, _COLUMNS, {name or "—": _figures(own) for name, own in groups.items()})
        for key, title, groups in (
            ("sets", f"По наборам (вопросов: {len(rows)})", by_set | {"все": rows}),
            ("acts", "По убранным актам", by_act),
        )
    ]
    details = [row.model_dump() for row in rows]
    return Report("abstention", "Отказы от ответа", tables, facts, [_LEGEND], details)


def _asked_twice(question: GoldQuestion, searcher: Searcher, shelf: StoredShelf) -> Declined:
    def declines(among: StoredShelf) -> bool:
        found = searcher.search(question.question, among, Mode.FULL)
        return not searcher.relevance(found, among).answered

    rest = without_its_act(question, shelf)
    return Declined(
        question=question.question,
        act=question.gold[0].act if question.gold else "",
        with_act=None if rest is shelf else declines(shelf),
        without_act=declines(rest),
    )


def _figures(rows: Sequence[Declined]) -> dict[str, Cell]:
    return {
        "declined_with": mean(row.with_act for row in rows),
        "declined_without": mean(row.without_act for row in rows),
    }
