"""From a document to a stored examination."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from ingest.documents import Document
from kg.citations.act_names import find_acts
from kg.progress import Progress
from kg.store.library import Library, StoredShelf
from retrieval.ranking.weights import Weights
from retrieval.searcher import Searcher
from steering.checking.governing import Adviser
from steering.claims.verifier import Verifier
from steering.engines.engine import Engine
from steering.examination.catalog import Checklists
from steering.examination.checklist import Checklist
from steering.examination.comparing import Comparing
from steering.examination.findings import Recorder
from steering.examination.references import References
from steering.examination.revisions import earlier_copy, with_decisions
from steering.examination.ticking import Ticking
from steering.executor.reader import Reader
from steering.procedures.options import ProcedureOptions
from steering.runs import works
from steering.runs.attempt import Attempt
from steering.runs.audit_chain import RecordKind
from steering.runs.model import RunKind
from steering.runs.records.answer import Question
from steering.runs.records.events import Event, ignore
from steering.runs.records.examination import ClauseText, Examination, Finding, Standing
from steering.runs.store import RunStore

_WHOLE_CLAUSES = 5
_NO_CHECKLIST = "Чек-лист не применялся: каждое условие только сопоставлено с найденной нормой."
_FRAGMENT = "Это отрывок или документ без заголовка, поэтому обязательные условия не проверялись."


@dataclass(frozen=True)
class Request:
    title: str
    document: Document
    # Empty for a pasted text.
    file: bytes = b""
    checklist: str | None = None
    as_of: date | None = None


@dataclass(frozen=True)
class Examiner:
    library: Library
    searcher: Searcher
    verifier: Verifier
    checklists: Checklists
    runs: RunStore
    engine: Engine | None

    def examine(self, request: Request, owner: str, progress: Progress) -> Examination:
        clauses, shelf = request.document.clauses, self.library.shelf(request.as_of)
        checklist, is_whole = self._checklist(request)
        asked = Question(text=request.title, as_of=request.as_of)
        with self.runs.start(asked, owner, kind=RunKind.EXAMINE) as attempt:
            recorder = Recorder(clauses, attempt.ledger)
            ticking = checklist and Ticking(checklist, recorder, shelf, is_whole)
            findings = list(ticking.findings()) if ticking else []
            findings += self._others(
                findings, recorder, _acts_of(checklist, shelf), attempt, progress
            )
            notices = (
                [checklist.notice, *[_FRAGMENT] * (not is_whole)] if checklist else [_NO_CHECKLIST]
            )
            earlier = earlier_copy(works.WorkStore(self.runs.database), clauses, owner)
            examination = Examination(
                id=attempt.run.run_id,
                conversation_id=attempt.run.conversation_id,
                title=request.title,
                examined_on=date.today(),
                as_of=request.as_of,
                checklist=checklist.id if checklist else None,
                clauses=[ClauseText(**vars(clause)) for clause in clauses],
                findings=with_decisions(_worst_first(findings), earlier),
                present=ticking.present if ticking else [],
                missing_acts=ticking.missing_acts if ticking else [],
                notices=[*request.document.notices, *notices],
                previous=earlier.id if earlier else None,
            )
            with attempt.finishing() as connection:
                kind = works.WorkKind.EXAMINATION
                works.insert(connection, kind, examination, owner, request.file)
        return examination

    def _checklist(self, request: Request) -> tuple[Checklist | None, bool]:
        """With whether the text is the whole of such a document."""
        clauses = request.document.clauses
        if request.checklist:
            chosen = self.checklists.get(request.checklist)
            return chosen, len(clauses) >= _WHOLE_CLAUSES or self.checklists.titled(
                clauses
            ) == chosen
        if titled := self.checklists.titled(clauses):
            return titled, True
        return self.checklists.worded(clauses), False

    def _others(
        self,
        ticked: Sequence[Finding],
        recorder: Recorder,
        shelf: StoredShelf,
        attempt: Attempt,
        progress: Progress,
    ) -> list[Finding]:
        """With no reranker: it would take most of the time, and clauses are not questions."""
        searcher = self.searcher.varied(Weights(graph=False), rerank=False)
        cited = self.library.shelf(shelf.as_of, repealed=True)
        references = References(
            recorder, cited, self.verifier, Adviser(lambda: searcher, self.verifier)
        )
        comparing = Comparing(recorder, shelf, searcher, self.verifier, self._reader(attempt))
        judged, found = {finding.place for finding in ticked}, list[Finding]()
        for place, clause in enumerate(recorder.clauses):
            progress("Сверка условий с законом", place, len(recorder.clauses))
            if clause.is_heading:
                continue
            own = list(references.findings(place))
            found += own if own or place in judged else filter(None, [comparing.finding(place)])
        return found

    def _reader(self, attempt: Attempt) -> Reader | None:
        def log(event: Event) -> None:
            attempt.record(RecordKind.EVENT, event)

        if self.engine is None:
            return None
        return Reader(self.engine, attempt.ledger, ProcedureOptions(), "clause", log, ignore)


def _acts_of(checklist: Checklist | None, shelf: StoredShelf) -> StoredShelf:
    """An employment contract is compared with labour law, not with whatever is worded like it."""
    if checklist is None:
        return shelf
    named = {m.name: m for m in find_acts("; ".join(checklist.citations), shelf.editions)}
    own = (edition for mention in named.values() for edition in mention.among(shelf.editions))
    return replace(shelf, editions=list(dict.fromkeys(own)))


def _worst_first(findings: Sequence[Finding]) -> list[Finding]:
    """A clause with a fault is not also said to comply."""
    faulty = {finding.place for finding in findings if finding.needs_attention}
    kept = (f for f in findings if f.verdict is not Standing.COMPLIES or f.place not in faulty)

    def rank(finding: Finding) -> tuple[int, bool, int]:
        return (
            list(Standing).index(finding.verdict),
            not finding.needs_attention,
            finding.place or 0,
        )

    ranked = enumerate(sorted(kept, key=rank), 1)
    return [finding.model_copy(update={"id": f"f{number}"}) for number, finding in ranked]
