"""Everything that a user has made, one line for each conversation."""

import json
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

import sqlalchemy as sql
from pydantic import BaseModel

from steering.runs.database import RunDatabase
from steering.runs.model import RunKind
from steering.runs.store import shortened
from steering.runs.tables import runs, works


class MadeKind(StrEnum):
    CONVERSATION = "conversation"
    CHECK = "check"
    EXAMINATION = "examination"
    CALCULATION = "calculation"


class Made(BaseModel):
    """It has the kind and the title of what the conversation began with."""

    kind: MadeKind
    # What erases it, or files it in a matter.
    conversation_id: str
    # Of that first run or work.
    id: str
    title: str
    updated_at: datetime


class History(BaseModel):
    total: int
    items: list[Made]


def history(
    database: RunDatabase,
    owner: str,
    *,
    kind: MadeKind | None = None,
    among: Sequence[str] | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> History:
    """The most recently active first. `among` are conversations' ids."""
    members = _members(owner)
    own = members.c.conversation_id
    ranked = sql.select(
        members,
        sql.func.row_number().over(partition_by=own, order_by=members.c.created_at).label("place"),
        sql.func.max(members.c.created_at).over(partition_by=own).label("updated_at"),
    ).subquery()
    query = sql.select(ranked).where(ranked.c.place == 1)
    if kind:
        query = query.where(ranked.c.kind == kind)
    if among is not None:
        query = query.where(ranked.c.conversation_id.in_(among))
    with database.reading() as connection:
        total = connection.scalar(sql.select(sql.func.count()).select_from(query.subquery()))
        page = query.order_by(ranked.c.updated_at.desc()).offset(offset).limit(limit)
        rows = connection.execute(page).mappings().all()
    return History(
        total=total or 0, items=[Made(**{**row, "title": _title(row["title"])}) for row in rows]
    )


def _members(owner: str) -> sql.Subquery:
    kinds = {
        RunKind.ASK: MadeKind.CONVERSATION,
        RunKind.VERIFY: MadeKind.CHECK,
        RunKind.EXAMINE: MadeKind.EXAMINATION,
    }
    kind = sql.case({str(run): str(made) for run, made in kinds.items()}, value=runs.c.kind)
    asked = sql.select(
        runs.c.id,
        runs.c.conversation_id,
        runs.c.created_at,
        kind.label("kind"),
        runs.c.question.label("title"),
    ).where(runs.c.owner == owner)
    calculated = sql.select(
        works.c.id, works.c.conversation_id, works.c.created_at, works.c.kind, works.c.title
    ).where(works.c.owner == owner, works.c.kind == MadeKind.CALCULATION)
    return sql.union_all(asked, calculated).subquery()


def _title(stored: str) -> str:
    value = json.loads(stored)
    return shortened(value if isinstance(value, str) else value["text"])
