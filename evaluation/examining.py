"""`bench examine`: labelled clauses, each examined alone."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from evaluation.estimates import mean
from evaluation.journal import Journal
from evaluation.questions import Gold
from evaluation.reports.model import Cell, Column, Report, Table
from kg.progress import Progress
from kg.store.library import StoredShelf
from steering.runs.records.examination import Examination, Standing

_COLUMNS = (
    Column("count", "условий", 0),
    Column("found", "противоречие найдено, статья верна", plotted=True),
    Column("false_alarms", "ложная тревога", plotted=True),
    Column("cleared", "противоречие названо законным"),
    Column("confirmed", "законное подтверждено"),
)


class LabelledClause(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    clause: str = Field(min_length=1)
    label: Literal["contradiction", "entailment", "neutral"]
    gold: tuple[Gold, ...] = ()


class Outcome(BaseModel):
    clause: str
    label: str
    conflicts: bool
    has_right_article: bool
    complies: bool
    reasons: list[str]


def measure_examining(
    sets: Mapping[str, Sequence[LabelledClause]],
    examine: Callable[[str], Examination],
    shelf: StoredShelf,
    journal: Journal[Outcome],
    facts: Mapping[str, str],
    progress: Progress,
) -> Report:
    def outcome(row: LabelledClause) -> Outcome:
        findings = examine(row.clause).findings
        conflicts = [finding for finding in findings if finding.verdict is Standing.CONFLICTS]
        cited = shelf.provisions(law.key for finding in conflicts for law in finding.provisions)
        return Outcome(
            clause=row.clause,
            label=row.label,
            conflicts=bool(conflicts),
            has_right_article=any(Gold.of(provision) in row.gold for provision in cited.values()),
            complies=any(finding.verdict is Standing.COMPLIES for finding in findings),
            reasons=[finding.reason for finding in findings],
        )

    by_set: dict[str, list[Outcome]] = {}
    for name, rows in sets.items():
        for done, row in enumerate(rows):
            progress(f"Условия {name}", done, len(rows))
            by_set.setdefault(name, []).append(journal.result(row, partial(outcome, row)))
    table = Table("examine", "Условия", _COLUMNS, {n: _figures(own) for n, own in by_set.items()})
    details = [{"set": name, **o.model_dump()} for name, own in by_set.items() for o in own]
    return Report("examine", "Проверка документов", [table], facts, (), details)


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Cell]:
    unlawful = [o for o in outcomes if o.label == "contradiction"]
    return {
        "count": len(outcomes),
        "found": mean(o.has_right_article for o in unlawful),
        "false_alarms": mean(o.conflicts for o in outcomes if o.label != "contradiction"),
        "cleared": mean(o.complies for o in unlawful),
        "confirmed": mean(o.complies for o in outcomes if o.label == "entailment"),
    }
