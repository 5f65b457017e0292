"""Permission for one irreversible call, and what came of it."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum

import sqlalchemy as sql
from pydantic import BaseModel, ConfigDict, JsonValue

from steering.runs import audit_chain
from steering.runs.audit_chain import RecordKind
from steering.runs.records.claims import Claim
from steering.runs.records.ledger import Entry
from steering.runs.tables import grants, now

# Longer than any tool takes. A grant still running after it has lost its process.
_LONGEST_ACT = timedelta(minutes=10)


class GrantStatus(StrEnum):
    PENDING = "pending"
    REJECTED = "rejected"
    # What the arguments point at changed before the tool ran.
    VOID = "void"
    RUNNING = "running"
    DONE = "done"
    # Certainly not done, so the same grant may try again.
    FAILED = "failed"
    # Perhaps done. It is never tried again unless a reviewer says so.
    UNKNOWN = "unknown"

    @property
    def title_ru(self) -> str:
        return {
            GrantStatus.PENDING: "ждёт проверяющего",
            GrantStatus.REJECTED: "отклонено",
            GrantStatus.VOID: "потеряло силу",
            GrantStatus.RUNNING: "выполняется",
            GrantStatus.DONE: "выполнено",
            GrantStatus.FAILED: "не выполнено",
            GrantStatus.UNKNOWN: "исход неизвестен",
        }[self]


AWAITING_REVIEW = (GrantStatus.PENDING, GrantStatus.FAILED, GrantStatus.UNKNOWN)


class Doubt(BaseModel):
    """A claim that is not verified, beside the texts that it cites."""

    claim: Claim
    sources: tuple[Entry, ...]


class Preview(BaseModel):
    """What a release would send."""

    question: str
    text: str


class Grant(BaseModel):
    """A reviewer sees all of this, and nothing else of the run."""

    model_config = ConfigDict(frozen=True)

    id: str
    tool: str
    version: int
    arguments: dict[str, JsonValue]
    # Hash of what the arguments pointed at when the grant was asked for.
    target: str
    summary: str
    doubts: tuple[Doubt, ...]
    owner: str
    run_id: str | None
    status: GrantStatus
    created_at: datetime
    updated_at: datetime
    # A model proposed it. Only the run's owner sees it, and policy never grants it.
    by_model: bool = False
    by_policy: bool = False
    decided_by: str | None = None
    comment: str = ""
    output: JsonValue = None
    error: str | None = None
    # Only in the reviewer's queue: it is made afresh there, and never stored.
    preview: Preview | None = None


def binding_of(tool: str, version: int, arguments: JsonValue) -> str:
    return audit_chain.sha256(json.dumps([tool, version, arguments], sort_keys=True))


def select(connection: sql.Connection, *conditions: sql.ColumnElement[bool]) -> list[Grant]:
    """Oldest first."""
    query = sql.select(grants.c.details).where(*conditions).order_by(grants.c.created_at)
    stored: Sequence[str] = connection.scalars(query).all()
    return [_as_it_stands(Grant.model_validate_json(details)) for details in stored]


def save(connection: sql.Connection, grant: Grant, **changes: object) -> Grant:
    grant = grant.model_copy(update={**changes, "updated_at": now()})
    connection.execute(grants.delete().where(grants.c.id == grant.id))
    connection.execute(
        grants.insert().values(
            binding=binding_of(grant.tool, grant.version, grant.arguments),
            details=grant.model_dump_json(),
            **grant.model_dump(include={"id", "owner", "run_id", "status", "created_at"}),
        )
    )
    audit_chain.append(connection, RecordKind.GRANT, grant.run_id or grant.id, grant)
    return grant


def _as_it_stands(grant: Grant) -> Grant:
    if grant.status is GrantStatus.RUNNING and now() - grant.updated_at > _LONGEST_ACT:
        lost = {"status": GrantStatus.UNKNOWN, "error": "Процесс прерван во время выполнения."}
        return grant.model_copy(update=lost)
    return grant
