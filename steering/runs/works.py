"""Examinations and calculations. Each belongs to a conversation, and is erased with it."""

import json
from collections.abc import Callable
from enum import StrEnum
from typing import Any, TypeVar

import sqlalchemy as sql

from kg.errors import NotFoundError
from steering.runs import audit_chain
from steering.runs.audit_chain import RecordKind
from steering.runs.database import RunDatabase
from steering.runs.records.work import Work
from steering.runs.store import is_id
from steering.runs.tables import now, works


class WorkKind(StrEnum):
    """The values are stored."""

    EXAMINATION = "examination"
    CALCULATION = "calculation"


W = TypeVar("W", bound=Work)


def insert(
    connection: sql.Connection, kind: WorkKind, work: Work, owner: str, file: bytes | None = None
) -> None:
    connection.execute(
        works.insert().values(
            id=work.id,
            kind=kind,
            owner=owner,
            conversation_id=work.conversation_id,
            created_at=now(),
            title=json.dumps(work.title),
            details=work.model_dump_json(),
            file=file,
        )
    )
    audit_chain.append(connection, RecordKind.WORK, work.id, work)


class WorkStore:
    """Every call names the owner, and finds nothing of anyone else's."""

    def __init__(self, database: RunDatabase) -> None:
        self._database = database

    def add(self, kind: WorkKind, work: W, owner: str) -> W:
        with self._database.writing() as connection:
            insert(connection, kind, work, owner)
        return work

    def get(self, kind: WorkKind, shape: type[W], work_id: str, owner: str) -> W:
        with self._database.reading() as connection:
            return shape.model_validate_json(_cell(connection, "details", kind, work_id, owner))

    def file(self, work_id: str, owner: str) -> bytes:
        """Empty for a pasted text."""
        with self._database.reading() as connection:
            return _cell(connection, "file", WorkKind.EXAMINATION, work_id, owner) or b""

    def of_conversation(
        self, kind: WorkKind, shape: type[W], conversation_id: str, owner: str
    ) -> list[W]:
        """Oldest first."""
        query = sql.select(works.c.details).where(
            works.c.kind == kind, works.c.owner == owner, works.c.conversation_id == conversation_id
        )
        with self._database.reading() as connection:
            ordered = query.order_by(works.c.created_at)
            stored = connection.scalars(ordered).all() if is_id(conversation_id) else []
        return list(map(shape.model_validate_json, stored))

    def latest(self, kind: WorkKind, shape: type[W], owner: str, limit: int) -> list[W]:
        query = sql.select(works.c.details).where(works.c.kind == kind, works.c.owner == owner)
        with self._database.reading() as connection:
            stored = connection.scalars(query.order_by(works.c.created_at.desc()).limit(limit))
            return list(map(shape.model_validate_json, stored))

    def change(
        self,
        kind: WorkKind,
        shape: type[W],
        work_id: str,
        owner: str,
        changed: Callable[[W], W],
        record: object,
    ) -> W:
        """`record` tells the audit log what was changed."""
        with self._database.writing() as connection:
            stored = _cell(connection, "details", kind, work_id, owner)
            work = changed(shape.model_validate_json(stored))
            update = works.update().where(works.c.id == work_id)
            connection.execute(update.values(details=work.model_dump_json()))
            audit_chain.append(connection, RecordKind.WORK, work_id, record)
        return work


def _cell(connection: sql.Connection, column: str, kind: WorkKind, work_id: str, owner: str) -> Any:
    query = sql.select(works.c[column]).where(
        works.c.id == work_id, works.c.kind == kind, works.c.owner == owner
    )
    row = connection.execute(query).first() if is_id(work_id) else None
    if row is None:
        name = "Расчёт" if kind is WorkKind.CALCULATION else "Документ"
        raise NotFoundError(f"{name} не найден: возможно, его стёрли.")
    return row[0]
