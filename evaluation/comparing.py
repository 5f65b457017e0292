"""`bench compare`: two retrieval runs side by side, question by question."""

import json
from collections import defaultdict
from pathlib import Path

from pydantic import ValidationError
from scipy.stats import binomtest

from evaluation.estimates import mean
from evaluation.reports.model import Cell, Column, Report, Table
from evaluation.retrieval.metrics import Scored
from kg.errors import BadInputError

_PLACES = (1, 3)
_TOTALS = (
    Column("count", "общих вопросов", 0),
    Column("before", "было", plotted=True),
    Column("after", "стало", plotted=True),
    Column("gained", "найдено впервые", 0),
    Column("lost", "потеряно", 0),
    Column("p", "p", 3),
)
_CHANGES = (Column("text", "вопрос"), Column("before", "было", 0), Column("after", "стало", 0))
_NOTE = (
    "p — точный парный критерий Макнемара: вероятность такой или большей разницы, если замеры "
    "равноценны. Было и стало у вопроса — место нужной статьи."
)

# By set, retriever and question.
Results = dict[tuple[str, str, str], Scored]


def compare(before: Path, after: Path) -> Report:
    old, new = _results(before), _results(after)
    pairs: dict[str, list[tuple[Scored, Scored]]] = defaultdict(list)
    for key in (key for key in old if key in new and old[key].has_gold):
        pairs[f"{key[0]}, {key[1]}"].append((old[key], new[key]))
    if not pairs:
        raise BadInputError("В отчётах нет общих вопросов: нужны те же наборы и режимы.")
    totals = {
        f"{name}, article@{n}": _paired(own, n) for name, own in pairs.items() for n in _PLACES
    }
    changed = [(name, a, b) for name, own in pairs.items() for a, b in own if a.rank != b.rank]
    changed.sort(key=lambda each: (each[2].reciprocal_rank or 0) - (each[1].reciprocal_rank or 0))
    changes: dict[str, dict[str, Cell]] = {
        f"{name}, {a.question}": {"text": b.text, "before": a.rank, "after": b.rank}
        for name, a, b in changed
    }
    tables = [
        Table("totals", "Итог", _TOTALS, totals),
        Table("changes", "Вопросы, у которых место изменилось, худшие выше", _CHANGES, changes),
    ]
    facts = {"Было": before.name, "Стало": after.name}
    return Report("compare", "Сравнение замеров", tables, facts, (_NOTE,))


def _paired(pairs: list[tuple[Scored, Scored]], places: int) -> dict[str, Cell]:
    hits = [(bool(a.within(places)), bool(b.within(places))) for a, b in pairs]
    gained, lost = hits.count((False, True)), hits.count((True, False))
    return {
        "count": len(hits),
        "before": mean(a for a, _ in hits),
        "after": mean(b for _, b in hits),
        "gained": gained,
        "lost": lost,
        "p": float(binomtest(gained, gained + lost).pvalue) if gained + lost else 1.0,
    }


def _results(path: Path) -> Results:
    try:
        rows = json.loads(path.read_bytes())["details"]
        return {(r["set"], r["retriever"], r["question"]): Scored.model_validate(r) for r in rows}
    except (ValueError, KeyError, TypeError, ValidationError) as error:
        raise BadInputError(f"{path}: нужен файл JSON, который записал bench retrieval.") from error
