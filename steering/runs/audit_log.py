"""Reading the chain, and finding where it was tampered with."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

import sqlalchemy as sql
from pydantic import BaseModel

from steering.runs.audit_chain import Head, Record, RecordKind, RecordView, head_of, parsed, sha256
from steering.runs.database import RunDatabase
from steering.runs.store import is_id
from steering.runs.tables import audit_chain, audit_texts, ledger, runs

_RECORDS = sql.select(audit_chain, audit_texts.c.salt, audit_texts.c.content).outerjoin(
    audit_texts, audit_texts.c.link == audit_chain.c.hash
)


class Fault(StrEnum):
    EDITED = "edited"
    REMOVED = "removed"
    # A text is gone, and no erasure record accounts for it.
    TEXT_REMOVED = "text_removed"
    # The chain does not hold the head that was exported from it.
    CUT_OFF = "cut_off"
    # A stored question, ledger or answer is not what the chain recorded.
    RUN_DIFFERS = "run_differs"


class Problem(BaseModel):
    fault: Fault
    # The record at which it shows, if there is one.
    number: int | None
    text: str


class Verification(BaseModel):
    ok: bool
    records: int
    erased: int
    head: Head
    problems: list[Problem]


def latest(database: RunDatabase, subject: str | None, limit: int | None) -> list[RecordView]:
    """The newest records, of one run or of all, oldest first."""
    query = _RECORDS.where(audit_chain.c.subject == subject) if subject else _RECORDS
    if subject and not is_id(subject):
        return []
    with database.reading() as connection:
        rows = connection.execute(query.order_by(audit_chain.c.number.desc()).limit(limit))
        return [RecordView.of(Record(**row)) for row in rows.mappings()][::-1]


@contextmanager
def exporting(database: RunDatabase, with_texts: bool) -> Iterator[tuple[Head, Iterator[str]]]:
    """The head, and in pieces one JSON document of the chain up to it, a record on each line."""
    left_out = None if with_texts else {"salt", "content"}

    def pieces() -> Iterator[str]:
        yield f'{{"format": 1, "head": {head.model_dump_json()}, "records": ['
        for place, record in enumerate(_every_record(connection)):
            yield (",\n" if place else "\n") + record.model_dump_json(exclude=left_out)
        yield "\n]}\n"

    with database.reading() as connection:
        head = head_of(connection)
        yield head, pieces()


def _every_record(connection: sql.Connection) -> Iterator[Record]:
    query = _RECORDS.order_by(audit_chain.c.number).execution_options(yield_per=200)
    with connection.execute(query) as rows:
        # Unvalidated: a damaged row must be reported, not raise.
        yield from (Record.model_construct(**row) for row in rows.mappings())


def verify(database: RunDatabase, earlier_head: str | None = None) -> Verification:
    """`earlier_head` is the hash of a head that was exported and kept elsewhere."""
    replay = _Replay()
    has_exported = earlier_head in (None, replay.head.hash)
    with database.reading() as connection:
        for record in _every_record(connection):
            replay.read(record)
            has_exported = has_exported or record.hash == earlier_head
        problems = [*replay.problems, *replay.lost_texts(), *replay.differences(connection)]
    if not has_exported:
        text = "В цепочке нет сохранённой вершины: конец журнала отрезан или переписан."
        problems.append(Problem(fault=Fault.CUT_OFF, number=None, text=text))
    return Verification(
        ok=not problems,
        records=replay.records,
        erased=replay.erased,
        head=replay.head,
        problems=problems,
    )


@dataclass
class _RunDigest:
    """A run as hashes, so that a long log fits in memory."""

    question: str = ""
    answer: str | None = None
    entries: list[str] = field(default_factory=list)


class _Replay:
    def __init__(self) -> None:
        self.head = Head()
        self.records = self.erased = 0
        self.problems: list[Problem] = []
        self._textless: dict[str, list[int]] = {}
        self._runs: dict[str, _RunDigest] = {}

    def read(self, record: Record) -> None:
        number, expected = record.number, self.head.number + 1
        if number != expected:
            gone = f"{expected}–{number - 1}" if number > expected + 1 else expected
            self._report(Fault.REMOVED, expected, f"Удалены записи: {gone}.")
        elif record.previous != self.head.hash:
            text = f"Запись {number} не продолжает предыдущую: одна из них изменена."
            self._report(Fault.EDITED, number, text)
        if record.hash != record.computed_hash:
            self._report(Fault.EDITED, number, f"Запись {number} изменена.")
        elif record.content is None:
            self._textless.setdefault(record.subject, []).append(number)
        elif not record.content_intact:
            self._report(Fault.EDITED, number, f"Текст записи {number} изменён.")
        else:
            self._apply(record, record.content)
        self.head = Head(number=number, hash=str(record.hash))
        self.records += 1

    def lost_texts(self) -> Iterator[Problem]:
        for number in sorted(n for numbers in self._textless.values() for n in numbers):
            text = f"Текст записи {number} удалён без записи об удалении."
            yield Problem(fault=Fault.TEXT_REMOVED, number=number, text=text)

    def differences(self, connection: sql.Connection) -> Iterator[Problem]:
        stored = _stored_runs(connection)
        for run_id in sorted(stored.keys() | self._runs.keys()):
            if stored.get(run_id) != self._runs.get(run_id):
                text = f"Запуск {run_id} в хранилище не совпадает с тем, что записано в журнале."
                yield Problem(fault=Fault.RUN_DIFFERS, number=None, text=text)

    def _apply(self, record: Record, content: str) -> None:
        run = self._runs.get(record.subject, _RunDigest())
        match record.kind:
            case RecordKind.QUESTION:
                asked = json.loads(content)
                self._runs[record.subject] = _RunDigest(_asked(asked["owner"], asked["question"]))
            case RecordKind.EVIDENCE:
                run.entries.append(sha256(content))
            case RecordKind.ANSWER:
                run.answer = sha256(content)
            case RecordKind.RESUMPTION | RecordKind.CANCELLATION:
                run.answer = None
            case RecordKind.ERASURE:
                for subject in json.loads(content)["subjects"]:
                    self.erased += len(self._textless.pop(subject, ()))
                    self._runs.pop(subject, None)

    def _report(self, fault: Fault, number: int, text: str) -> None:
        self.problems.append(Problem(fault=fault, number=number, text=text))


def _stored_runs(connection: sql.Connection) -> dict[str, _RunDigest]:
    streamed = {"yield_per": 200}
    rows = sql.select(runs.c.id, runs.c.owner, runs.c.question, runs.c.answer)
    stored = {
        row.id: _RunDigest(
            _asked(row.owner, parsed(row.question)), row.answer and sha256(row.answer)
        )
        for row in connection.execute(rows, execution_options=streamed)
    }
    entries = ledger.select().order_by(ledger.c.position)
    for row in connection.execute(entries, execution_options=streamed):
        stored.setdefault(row.run_id, _RunDigest()).entries.append(sha256(row.entry))
    return stored


def _asked(owner: str, question: object) -> str:
    return sha256(json.dumps([owner, question]))
