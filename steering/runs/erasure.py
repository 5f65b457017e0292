"""Erasing texts for good, while the chain keeps their salted hashes and still verifies."""

import logging
import threading
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

import sqlalchemy as sql
from pydantic import BaseModel

from kg.errors import NotFoundError, UnavailableError
from steering.runs.audit_chain import RecordKind, append
from steering.runs.database import RunDatabase
from steering.runs.store import is_id
from steering.runs.tables import (
    audit_chain,
    audit_texts,
    grants,
    ledger,
    matter_items,
    matters,
    now,
    runs,
    stamp,
    tool_calls,
    works,
)

# Under both databases' limits on a statement's parameters.
_BATCH = 500
# All that belongs to a conversation.
_MEMBERS = sql.union_all(
    *(
        sql.select(each.c.id, each.c.owner, each.c.conversation_id)
        for each in (runs, tool_calls, works)
    )
).subquery()


class Erasure(BaseModel):
    """The content of an erasure record, which is itself never erased."""

    cause: Literal["request", "retention"]
    # The role, not the name: a user who erases their own history leaves no name behind.
    by: Literal["owner", "operator"]
    # The random ids of the runs, grants, tool calls, works and matters.
    subjects: list[str]


def erase_conversation(
    database: RunDatabase, conversation_id: str, owner: str, by: Literal["owner", "operator"]
) -> Erasure:
    """A run of it that is still going can write nothing more."""
    query = sql.select(_MEMBERS.c.id).where(
        _MEMBERS.c.owner == owner, _MEMBERS.c.conversation_id == conversation_id
    )
    with database.writing() as connection:
        subjects = connection.scalars(query).all() if is_id(conversation_id) else []
        if not subjects:
            raise NotFoundError("Беседа не найдена.")
        erasure = _erase(
            connection, Erasure(cause="request", by=by, subjects=sorted(set(subjects)))
        )
    database.scrub()
    return erasure


def erase_matter(database: RunDatabase, matter_id: str) -> Erasure:
    """With its notes and saved provisions. Its conversations stay."""
    with database.writing() as connection:
        erasure = _erase(connection, Erasure(cause="request", by="owner", subjects=[matter_id]))
    database.scrub()
    return erasure


def owners_of(database: RunDatabase, conversation_id: str) -> Sequence[str]:
    query = (
        sql.select(_MEMBERS.c.owner).where(_MEMBERS.c.conversation_id == conversation_id).distinct()
    )
    with database.reading() as connection:
        return connection.scalars(query).all() if is_id(conversation_id) else []


def expire(database: RunDatabase, days: int) -> Erasure:
    """Erase each conversation, matter, grant and tool call that has had no record for this long."""
    cutoff = stamp(now() - timedelta(days=days))
    live = (
        sql.select(audit_chain.c.subject, audit_chain.c.at, runs.c.owner, runs.c.conversation_id)
        .join(audit_texts, audit_texts.c.link == audit_chain.c.hash)
        .outerjoin(runs, runs.c.id == audit_chain.c.subject)
        .where(audit_chain.c.kind.not_in([RecordKind.ERASURE, RecordKind.KEYS_CLEARED]))
        .subquery()
    )
    together = (live.c.owner, sql.func.coalesce(live.c.conversation_id, live.c.subject))
    active = sql.func.max(live.c.at).over(partition_by=together).label("active")
    aged = sql.select(live.c.subject, active).subquery()
    with database.writing() as connection:
        due = connection.scalars(
            sql.select(aged.c.subject).where(aged.c.active < cutoff).distinct()
        )
        erasure = Erasure(cause="retention", by="operator", subjects=sorted(due))
        if not erasure.subjects:
            return erasure
        _erase(connection, erasure)
    database.scrub()
    return erasure


def keep_expiring(database: RunDatabase, days: int) -> None:
    """Now, and then every hour for as long as this process lives."""

    def hourly() -> None:
        while True:
            time.sleep(3600)
            try:
                expire(database, days)
            except UnavailableError as error:
                logging.getLogger(__name__).warning("%s", error)

    expire(database, days)
    threading.Thread(target=hourly, name="retention", daemon=True).start()


def _erase(connection: sql.Connection, erasure: Erasure) -> Erasure:
    for start in range(0, len(erasure.subjects), _BATCH):
        subjects = erasure.subjects[start : start + _BATCH]
        links = sql.select(audit_chain.c.hash).where(audit_chain.c.subject.in_(subjects))
        is_filed = sql.exists().where(
            _MEMBERS.c.id.in_(subjects),
            _MEMBERS.c.owner == matter_items.c.owner,
            _MEMBERS.c.conversation_id == matter_items.c.conversation_id,
        )
        for deletion in (
            matter_items.delete().where(is_filed | matter_items.c.matter_id.in_(subjects)),
            matters.delete().where(matters.c.id.in_(subjects)),
            works.delete().where(works.c.id.in_(subjects)),
            audit_texts.delete().where(audit_texts.c.link.in_(links)),
            grants.delete().where(grants.c.run_id.in_(subjects) | grants.c.id.in_(subjects)),
            ledger.delete().where(ledger.c.run_id.in_(subjects)),
            tool_calls.delete().where(tool_calls.c.id.in_(subjects)),
            runs.delete().where(runs.c.id.in_(subjects)),
        ):
            connection.execute(deletion)
    append(connection, RecordKind.ERASURE, "", erasure)
    return erasure
