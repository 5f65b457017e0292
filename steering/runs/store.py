"""Runs and conversations. Every call names the owner, and finds nothing of anyone else's."""

import re
import secrets
from collections.abc import Sequence

import sqlalchemy as sql
from pydantic import BaseModel

from kg.errors import BadInputError, ConflictError, NotFoundError
from steering.runs import audit_chain, tables
from steering.runs.attempt import Attempt, store_entry
from steering.runs.audit_chain import RecordKind
from steering.runs.database import RunDatabase
from steering.runs.model import Conversation, Run, RunKind, RunStatus, RunWithLedger
from steering.runs.records.answer import Answer, Question
from steering.runs.records.ledger import Entry
from steering.runs.tables import now, runs, tool_calls

MAX_ID_CHARS = 128
_TITLE_CHARS = 120
_UNFINISHED = (RunStatus.RUNNING, RunStatus.NEEDS_INPUT, RunStatus.FAILED)


class RunStore:
    def __init__(self, database: RunDatabase) -> None:
        self.database = database

    def start(
        self,
        question: Question,
        owner: str,
        conversation_id: str | None = None,
        *,
        kind: RunKind = RunKind.ASK,
        parent: Run | None = None,
        checkpoint: BaseModel | None = None,
    ) -> Attempt:
        """A conversation begins with its first run, under an id that the client may choose.

        A run with a parent starts with a copy of the parent's ledger.
        """
        conversation_id = conversation_id or new_id()
        require_conversation_id(conversation_id)
        require_text(question.text)
        run_id = new_id()
        origin = {
            "kind": kind,
            "owner": owner,
            "conversation_id": conversation_id,
            "parent_id": parent.run_id if parent else None,
        }
        with self.database.writing() as connection:
            started = now()
            connection.execute(
                runs.insert().values(
                    id=run_id,
                    status=RunStatus.RUNNING,
                    attempt=1,
                    created_at=started,
                    updated_at=started,
                    question=question.model_dump_json(),
                    checkpoint=checkpoint.model_dump_json() if checkpoint else None,
                    **origin,
                )
            )
            audit_chain.append(
                connection, RecordKind.QUESTION, run_id, {"question": question, **origin}
            )
            entries = ledger_of(connection, parent.run_id) if parent else []
            for position, entry in enumerate(entries):
                store_entry(connection, run_id, position, entry)
            return Attempt(self.database, _find(connection, run_id, owner), entries)

    def take_up(self, run: Run, reply: object, checkpoint: BaseModel | None = None) -> Attempt:
        """Of all who read the run in this state, exactly one gets it."""
        with self.database.writing() as connection:
            current = _find(connection, run.run_id, run.owner)
            if current.attempt != run.attempt:
                raise ConflictError(f"Запуск {run.run_id} уже продолжен другим запросом.")
            require_resumable(current)
            connection.execute(
                runs.update()
                .where(runs.c.id == run.run_id)
                .values(
                    status=RunStatus.RUNNING,
                    attempt=run.attempt + 1,
                    updated_at=now(),
                    answer=None,
                    error=None,
                    checkpoint=checkpoint.model_dump_json() if checkpoint else current.checkpoint,
                )
            )
            audit_chain.append(connection, RecordKind.RESUMPTION, run.run_id, reply)
            taken = _find(connection, run.run_id, run.owner)
            return Attempt(self.database, taken, ledger_of(connection, run.run_id))

    def cancel(self, run_id: str, owner: str) -> Run:
        with self.database.writing() as connection:
            run = _find(connection, run_id, owner)
            if run.status is RunStatus.CANCELLED:
                return run
            if run.status not in _UNFINISHED:
                raise ConflictError(f"Запуск {run_id} уже завершён: отменять нечего.")
            cancelled = runs.update().values(
                status=RunStatus.CANCELLED, answer=None, updated_at=now()
            )
            connection.execute(cancelled.where(runs.c.id == run_id))
            audit_chain.append(connection, RecordKind.CANCELLATION, run_id, {"by": owner})
            return _find(connection, run_id, owner)

    def get(self, run_id: str, owner: str) -> Run:
        with self.database.reading() as connection:
            return _find(connection, run_id, owner)

    def with_ledger(self, run_id: str, owner: str) -> RunWithLedger:
        with self.database.reading() as connection:
            run = _find(connection, run_id, owner)
            return RunWithLedger(**dict(run), ledger=ledger_of(connection, run_id))

    def answer(self, run_id: str, owner: str) -> Answer:
        run = self.get(run_id, owner)
        if run.answer is None:
            raise ConflictError(f"У запуска {run_id} нет ответа: он не был доведён до конца.")
        return run.answer

    def recent(self, owner: str, limit: int = 20, offset: int = 0) -> list[Run]:
        query = runs.select().where(runs.c.owner == owner).order_by(runs.c.created_at.desc())
        return self._read(query.limit(limit).offset(offset))

    def conversation(
        self, conversation_id: str, owner: str, last: int | None = None, until: Run | None = None
    ) -> list[Run]:
        """Its runs, oldest first; none if it has not begun."""
        if not is_id(conversation_id):
            return []
        query = runs.select().where(
            runs.c.owner == owner, runs.c.conversation_id == conversation_id
        )
        if until:
            query = query.where(runs.c.created_at <= until.created_at)
        return self._read(query.order_by(runs.c.created_at.desc()).limit(last))[::-1]

    def conversations(self, owner: str, limit: int = 50, offset: int = 0) -> list[Conversation]:
        """The most recently active first."""
        asked = sql.select(runs.c.conversation_id, runs.c.updated_at, runs.c.id).where(
            runs.c.owner == owner, runs.c.kind == RunKind.ASK
        )
        called = sql.select(tool_calls.c.conversation_id, tool_calls.c.at, sql.null()).where(
            tool_calls.c.owner == owner
        )
        turns = sql.union_all(asked, called).subquery()
        opening = (
            sql.select(runs.c.question)
            .where(runs.c.owner == owner, runs.c.conversation_id == turns.c.conversation_id)
            .order_by(runs.c.created_at)
            .limit(1)
            .scalar_subquery()
        )
        active = sql.func.max(turns.c.updated_at)
        query = (
            sql.select(turns.c.conversation_id, opening, sql.func.count(turns.c.id), active)
            .group_by(turns.c.conversation_id)
            .order_by(active.desc())
        )
        with self.database.reading() as connection:
            rows = connection.execute(query.limit(limit).offset(offset)).all()
        return [
            Conversation(id=id, title=_title(question), runs=count, updated_at=updated)
            for id, question, count, updated in rows
        ]

    def _read(self, query: sql.Executable) -> list[Run]:
        with self.database.reading() as connection:
            return [Run.of(row) for row in connection.execute(query).mappings()]


def require_resumable(run: Run) -> None:
    if run.status is RunStatus.RUNNING:
        raise ConflictError(f"Запуск {run.run_id} ещё выполняется: дождитесь его или отмените.")
    if run.status not in _UNFINISHED or run.kind is not RunKind.ASK:
        ended = "отменён" if run.status is RunStatus.CANCELLED else "завершён"
        raise ConflictError(f"Запуск {run.run_id} уже {ended}: задайте новый вопрос.")


def require_conversation_id(text: str) -> None:
    if not is_id(text):
        raise BadInputError(
            f"Идентификатор беседы должен содержать не более {MAX_ID_CHARS} печатных знаков, "
            "без косой черты."
        )


def require_text(text: str) -> None:
    if re.search("[\ud800-\udfff]", text):
        raise BadInputError("В тексте есть повреждённые знаки: передайте его в UTF-8.")


def ledger_of(connection: sql.Connection, run_id: str) -> list[Entry]:
    query = sql.select(tables.ledger.c.entry).where(tables.ledger.c.run_id == run_id)
    stored: Sequence[str] = connection.scalars(query.order_by(tables.ledger.c.position)).all()
    return [Entry.model_validate_json(entry) for entry in stored]


def new_id() -> str:
    return secrets.token_hex(8)


def is_id(text: str) -> bool:
    """Whether it may be put into a query or a path."""
    return 0 < len(text) <= MAX_ID_CHARS and text.isprintable() and "/" not in text


def _find(connection: sql.Connection, run_id: str, owner: str) -> Run:
    query = runs.select().where(runs.c.id == run_id, runs.c.owner == owner)
    row = connection.execute(query).mappings().first() if is_id(run_id) else None
    if row is None:
        raise NotFoundError("Запуск не найден: возможно, его стёрли.")
    return Run.of(row)


def _title(question: str | None) -> str:
    if question is None:
        return "Вызовы инструментов"
    return shortened(Question.model_validate_json(question).text)


def shortened(title: str) -> str:
    text = " ".join(title.split())
    return text if len(text) <= _TITLE_CHARS else text[: _TITLE_CHARS - 1] + "…"
