"""One process's hold on one run. Each write is on disk, with its audit record, when it returns."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

import sqlalchemy as sql
from pydantic import BaseModel

from kg.errors import ConflictError, PravographError, UnavailableError
from steering.runs import audit_chain, tables
from steering.runs.audit_chain import RecordKind
from steering.runs.database import RunDatabase
from steering.runs.model import LEASE, Run, RunStatus
from steering.runs.records.answer import Answer
from steering.runs.records.ledger import Entry, Ledger
from steering.runs.tables import now, runs

_WATCH_SECONDS = 0.5


class RunStoppedError(ConflictError):
    """The run was cancelled, erased or taken over, so this process may no longer write to it."""

    def __init__(self, run_id: str) -> None:
        super().__init__(f"Запуск {run_id} отменён или продолжен другим процессом.")


class Attempt:
    """A context manager. An exception that leaves it marks the run as failed."""

    def __init__(self, database: RunDatabase, run: Run, entries: Iterable[Entry] = ()) -> None:
        self.run = run
        self.ledger = Ledger(entries, self._store_entry, run.question.as_of)
        # Set when the run is no longer this attempt's: whichever process cancelled it.
        self.stopped = threading.Event()
        self._database = database
        self._ended = threading.Event()
        self._held = sql.and_(
            runs.c.id == run.run_id,
            runs.c.attempt == run.attempt,
            runs.c.status == RunStatus.RUNNING,
        )

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, name="run-lease", daemon=True).start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._ended.set()
        if error is None:
            return
        cause = str(error) if isinstance(error, PravographError) else "Запуск прерван."
        # If even this cannot be written, the lease runs out and the run reads as failed.
        with (
            suppress(RunStoppedError, UnavailableError),
            self._writing(status=RunStatus.FAILED, error=cause) as connection,
        ):
            details = {"error": cause, "exception": type(error).__name__}
            audit_chain.append(connection, RecordKind.FAILURE, self.run.run_id, details)

    def record(self, kind: RecordKind, details: object) -> None:
        with self._writing() as connection:
            audit_chain.append(connection, kind, self.run.run_id, details)

    def save(self, checkpoint: BaseModel) -> None:
        """What a later attempt starts from."""
        with self._writing(checkpoint=checkpoint.model_dump_json()):
            pass

    def finish(self, answer: Answer) -> Answer:
        with self._writing(status=answer.status, answer=answer.model_dump_json()) as connection:
            audit_chain.append(connection, RecordKind.ANSWER, self.run.run_id, answer)
        return answer

    @contextmanager
    def finishing(self) -> Iterator[sql.Connection]:
        """For a run that has no answer: what is written here is stored as it ends."""
        with self._writing(status=RunStatus.ANSWERED) as connection:
            yield connection

    def _store_entry(self, entry: Entry) -> None:
        with self._writing() as connection:
            store_entry(connection, self.run.run_id, len(self.ledger.entries), entry)

    @contextmanager
    def _writing(self, **changes: str) -> Iterator[sql.Connection]:
        with self._database.writing() as connection:
            update = runs.update().where(self._held).values(updated_at=now(), **changes)
            if not connection.execute(update).rowcount:
                self.stopped.set()
                raise RunStoppedError(self.run.run_id)
            yield connection

    def _watch(self) -> None:
        renewed = time.monotonic()
        while not (self._ended.wait(_WATCH_SECONDS) or self.stopped.is_set()):
            # A store that stays down fails the run at its own next write.
            with suppress(RunStoppedError, UnavailableError):
                if time.monotonic() - renewed > LEASE.total_seconds() / 6:
                    with self._writing():
                        renewed = time.monotonic()
                with self._database.reading() as connection:
                    if connection.scalar(sql.select(runs.c.id).where(self._held)) is None:
                        self.stopped.set()


def store_entry(connection: sql.Connection, run_id: str, position: int, entry: Entry) -> None:
    row = {"hash": entry.hash, "position": position, "entry": entry.model_dump_json()}
    connection.execute(tables.ledger.insert().values(run_id=run_id, **row))
    audit_chain.append(connection, RecordKind.EVIDENCE, run_id, entry)
