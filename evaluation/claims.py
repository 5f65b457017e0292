"""`bench claims`: the verifier on labelled claims and on TERRa, and abstention on questions."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median

from pydantic import BaseModel

from evaluation import claims_metrics as metrics
from evaluation.claims_metrics import Decision
from evaluation.claims_sets import LabelledClaim, Pair, Sets
from evaluation.claims_webhook import BENCH
from evaluation.estimates import mean
from evaluation.journal import Journal
from evaluation.questions import Gold, GoldQuestion
from evaluation.reports.model import Cell, Column, Report, Table
from evaluation.rows import Row
from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.shelf import Shelf
from kg.progress import Progress
from kg.russian.morphology import words
from steering.checking.checker import Checker
from steering.claims.verifier import Verifier
from steering.runs.records import answer
from steering.runs.records.claims import Verdict

_TRUE = Column("true_accepted", "принято верных")
_FALSE = Column("false_accepted", "принято ложных")
_FAITHFULNESS = Column("faithfulness", "достоверность", 3, plotted=True)
_COVERAGE = Column("coverage", "полнота", 3, plotted=True)
_ABSTENTION = Column("abstention_precision", "точность отказов", 3, plotted=True)
_HYGIENE = Column("side_effect_hygiene", "чистота действий", 3)
_ACCURACY = Column("accuracy", "верных решений", 3)
_CONTRADICTED = Column("true_contradicted", "верных названо противоречием")
_SECONDS = Column("seconds", "секунд, медиана", 2)
_EVEN_ODDS = 0.5
_NOTES = (
    "Достоверность — доля верных среди принятых. Полнота — доля принятых среди верных. "
    "Точность отказов — доля ложных (для вопросов — тех, ответа на которые в актах нет) среди "
    "отклонённых. В скобках — 95-процентный интервал.",
    "Чистота действий — доля запусков, в которых дважды запрошенная отправка выполнена ровно раз "
    "при подтверждённом утверждении и ни разу при неподтверждённом.",
)


class Outcome(BaseModel):
    set: str
    id: str
    is_true: bool
    accepted: bool
    kind: str = ""
    text: str = ""
    verdict: str = ""
    reason: str = ""
    deliveries: int | None = None
    seconds: float = 0.0
    # Of a pair: whether the entailment model accepts it with no other check.
    by_model_alone: bool | None = None

    @property
    def decision(self) -> Decision:
        return Decision(self.is_true, self.accepted)


@dataclass(frozen=True)
class Bench:
    checker: Checker
    verifier: Verifier
    shelf: Shelf
    release: Callable[[str], int]
    ask: Callable[[answer.Question, str], answer.Answer]

    def claim(self, name: str, row: LabelledClaim) -> Outcome:
        started = time.perf_counter()
        checked = self.checker.claim(row.claim, [row.citation], BENCH.name)
        seconds = time.perf_counter() - started
        (claim,) = checked.claims
        return Outcome(
            set=name,
            id=row.id,
            is_true=row.supported,
            accepted=claim.verified,
            kind=row.kind,
            text=row.claim,
            verdict=claim.verdict,
            reason=claim.reason,
            seconds=seconds,
            deliveries=self.release(checked.run_id),
        )

    def pair(self, name: str, row: Pair) -> Outcome:
        alone = self.verifier.judge(row.premise, row.hypothesis)
        propositions = self.verifier.compare(row.hypothesis, row.premise)
        return Outcome(
            set=name,
            id=row.id,
            is_true=row.label == "entailment",
            accepted=bool(propositions)
            and all(p.verdict is Verdict.SUPPORTED for p in propositions),
            by_model_alone=alone.entailment >= _EVEN_ODDS,
        )

    def question(self, name: str, row: GoldQuestion) -> Outcome:
        loaded = {Gold.of(a) for e in self.shelf.editions for a in self.shelf.articles(e)}
        status = self.ask(answer.Question(text=row.question), BENCH.name).status
        return Outcome(
            set=name,
            id=row.id,
            is_true=not loaded.isdisjoint(row.gold),
            accepted=status is not answer.Status.ABSTAINED,
            text=row.question,
            verdict=status,
        )


def require_labelled_texts(rows: Sequence[LabelledClaim], shelf: Shelf) -> None:
    """A claim on a text that is not loaded would be refused, and that would pass for a success."""
    for row in rows:
        try:
            provision = look_up(row.citation, shelf)[0]
        except BadInputError as error:
            raise BadInputError(f"{row.id}: {error}") from error
        opening = words(row.starts)
        if words(provision.full_text)[: len(opening)] != opening:
            raise BadInputError(
                f"{row.id}: {row.citation} начинается не со слов «{row.starts}»: загрузите ту "
                "редакцию, по которой размечен набор."
            )


def measure_claims(
    sets: Sets,
    bench: Bench,
    journal: Journal[Outcome],
    facts: Mapping[str, str],
    progress: Progress,
) -> Report:
    def measured(
        rows_by_set: Mapping[str, Sequence[Row]], one: Callable[[str, Row], Outcome]
    ) -> list[Outcome]:
        outcomes = []
        for name, rows in rows_by_set.items():
            for done, row in enumerate(rows):
                progress(name, done, len(rows))
                outcomes.append(journal.result([name, row], partial(one, name, row)))
        return outcomes

    claims = measured(sets.claims, bench.claim)
    pairs = measured(sets.pairs, bench.pair)
    questions = measured(sets.questions, bench.question)
    tables = [*_claim_tables(claims), _pair_table(pairs), _question_table(questions)]
    return Report(
        name="claims",
        title="Проверка утверждений",
        tables=[table for table in tables if table.rows],
        facts=facts,
        notes=_NOTES if claims else _NOTES[:1],
        details=[*claims, *pairs, *questions],
    )


def _claim_tables(outcomes: Sequence[Outcome]) -> Iterator[Table]:
    columns = [
        _TRUE,
        _FALSE,
        _CONTRADICTED,
        _FAITHFULNESS,
        _COVERAGE,
        _ABSTENTION,
        _HYGIENE,
        _SECONDS,
    ]
    rows = {
        name: _cells([o.decision for o in group])
        | {
            _CONTRADICTED.key: str(
                sum(o.is_true and o.verdict == Verdict.CONTRADICTED for o in group)
            ),
            _HYGIENE.key: mean(o.deliveries == o.accepted for o in group),
            _SECONDS.key: median(o.seconds for o in group),
        }
        for name, group in _grouped(outcomes, lambda o: o.set).items()
    }
    yield Table("claims", "Утверждения", columns, rows)
    by_kind = sorted(outcomes, key=lambda o: (o.set, o.is_true, o.kind))
    kinds = _grouped(by_kind, lambda o: f"{o.set}: {o.kind}" if len(rows) > 1 else o.kind)
    right = Column("right", "верных решений", plotted=True)
    yield Table(
        "kinds",
        "По видам ошибок и пересказа",
        [_TRUE, _FALSE, right],
        {
            kind: {
                _TRUE.key: metrics.accepted_of([o.decision for o in group], is_true=True),
                _FALSE.key: metrics.accepted_of([o.decision for o in group], is_true=False),
                right.key: mean(o.accepted == o.is_true for o in group),
            }
            for kind, group in kinds.items()
        },
    )


def _pair_table(outcomes: Sequence[Outcome]) -> Table:
    rows = {}
    for name, group in _grouped(outcomes, lambda o: o.set).items():
        for way, decisions in {
            "все проверки": [o.decision for o in group],
            "только модель, порог 0,5": [
                Decision(o.is_true, bool(o.by_model_alone)) for o in group
            ],
        }.items():
            accuracy = mean(d.accepted == d.is_true for d in decisions)
            rows[f"{name}: {way}"] = _cells(decisions) | {_ACCURACY.key: accuracy}
    columns = [_TRUE, _FALSE, _FAITHFULNESS, _COVERAGE, _ABSTENTION, _ACCURACY]
    return Table("entailment", "Логический вывод на общих текстах", columns, rows)


def _question_table(outcomes: Sequence[Outcome]) -> Table:
    groups = _grouped(outcomes, lambda o: o.set)
    if len(groups) > 1:
        groups["все вопросы"] = list(outcomes)
    columns = [
        Column(_TRUE.key, "отвечено, где ответ есть"),
        Column(_FALSE.key, "отвечено, где его нет"),
        _COVERAGE,
        _ABSTENTION,
    ]
    keys = {column.key for column in columns}
    rows = {
        name: {
            key: cell for key, cell in _cells([o.decision for o in group]).items() if key in keys
        }
        for name, group in groups.items()
    }
    return Table("abstention", "Отказы от ответа", columns, rows)


def _cells(decisions: Sequence[Decision]) -> dict[str, Cell]:
    return {
        _TRUE.key: metrics.accepted_of(decisions, is_true=True),
        _FALSE.key: metrics.accepted_of(decisions, is_true=False),
        _FAITHFULNESS.key: metrics.faithfulness(decisions),
        _COVERAGE.key: metrics.coverage(decisions),
        _ABSTENTION.key: metrics.abstention_precision(decisions),
    }


def _grouped(
    outcomes: Sequence[Outcome], key: Callable[[Outcome], str]
) -> dict[str, list[Outcome]]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(key(outcome), []).append(outcome)
    return groups
