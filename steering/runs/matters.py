"""Matters: a user's conversations and saved provisions, kept together with their notes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

import sqlalchemy as sql
from pydantic import BaseModel

from kg.errors import BadInputError, NotFoundError
from steering.runs import audit_chain
from steering.runs.audit_chain import RecordKind
from steering.runs.database import RunDatabase
from steering.runs.erasure import Erasure, erase_matter, owners_of
from steering.runs.store import is_id, new_id
from steering.runs.tables import matter_items, matters, now

MAX_ITEMS = 500


class SavedProvision(BaseModel):
    """A copy, so that it outlives its edition."""

    key: str
    citation: str
    edition: date
    text: str


class Item(BaseModel):
    id: str
    note: str = ""
    # One of the two.
    conversation_id: str | None = None
    provision: SavedProvision | None = None


class Matter(BaseModel):
    id: str
    title: str
    note: str = ""
    updated_at: datetime


class MatterStore:
    """Every call names the owner, and finds nothing of anyone else's."""

    def __init__(self, database: RunDatabase) -> None:
        self.database = database

    def all(self, owner: str) -> list[Matter]:
        """The most recently changed first."""
        query = sql.select(matters.c.details).where(matters.c.owner == owner)
        with self.database.reading() as connection:
            stored = connection.scalars(query.order_by(matters.c.updated_at.desc()))
            return list(map(Matter.model_validate_json, stored))

    def get(self, matter_id: str, owner: str) -> tuple[Matter, list[Item]]:
        with self.database.reading() as connection:
            return _find(connection, matter_id, owner), _items(connection, matter_id)

    def create(self, title: str, note: str, owner: str) -> Matter:
        matter = Matter(id=new_id(), title=title, note=note, updated_at=now())
        with self.database.writing() as connection:
            connection.execute(matters.insert().values(id=matter.id, owner=owner, **_row(matter)))
            audit_chain.append(connection, RecordKind.MATTER, matter.id, {"change": "created"})
        return matter

    def describe(self, matter_id: str, owner: str, title: str | None, note: str | None) -> Matter:
        with self._changing(matter_id, owner, "described") as (_, matter):
            matter.title = title or matter.title
            matter.note = matter.note if note is None else note
        return matter

    def add(self, matter_id: str, owner: str, item: Item) -> Item:
        """What it already holds is not added twice."""
        filed = item.conversation_id
        if filed is not None and owner not in owners_of(self.database, filed):
            raise NotFoundError("Беседа не найдена.")
        with self._changing(matter_id, owner, "item added") as (connection, _):
            items = _items(connection, matter_id)
            same = (i for i in items if (i.conversation_id, i.provision) == (filed, item.provision))
            if known := next(same, None):
                notes = dict.fromkeys(filter(None, (known.note, item.note)))
                return _noted(connection, known, "\n".join(notes))
            if len(items) >= MAX_ITEMS:
                raise BadInputError(f"В деле уже {MAX_ITEMS} материалов: заведите ещё одно.")
            row = {"conversation_id": filed, "created_at": now(), "details": item.model_dump_json()}
            connection.execute(
                matter_items.insert().values(id=item.id, matter_id=matter_id, owner=owner, **row)
            )
        return item

    def annotate(self, matter_id: str, item_id: str, owner: str, note: str) -> Item:
        with self._changing(matter_id, owner, "item noted") as (connection, _):
            return _noted(connection, _item(connection, matter_id, item_id), note)

    def remove(self, matter_id: str, item_id: str, owner: str) -> None:
        with self._changing(matter_id, owner, "item removed") as (connection, _):
            item = _item(connection, matter_id, item_id)
            connection.execute(matter_items.delete().where(matter_items.c.id == item.id))
        self.database.scrub()

    def erase(self, matter_id: str, owner: str) -> Erasure:
        return erase_matter(self.database, self.get(matter_id, owner)[0].id)

    @contextmanager
    def _changing(
        self, matter_id: str, owner: str, change: str
    ) -> Iterator[tuple[sql.Connection, Matter]]:
        with self.database.writing() as connection:
            matter = _find(connection, matter_id, owner)
            yield connection, matter
            matter.updated_at = now()
            update = matters.update().where(matters.c.id == matter_id)
            connection.execute(update.values(**_row(matter)))
            audit_chain.append(connection, RecordKind.MATTER, matter_id, {"change": change})


def _row(matter: Matter) -> dict[str, object]:
    return {"updated_at": matter.updated_at, "details": matter.model_dump_json()}


def _find(connection: sql.Connection, matter_id: str, owner: str) -> Matter:
    query = sql.select(matters.c.details).where(matters.c.id == matter_id, matters.c.owner == owner)
    stored = connection.scalar(query) if is_id(matter_id) else None
    if stored is None:
        raise NotFoundError("Дело не найдено: возможно, его стёрли.")
    return Matter.model_validate_json(stored)


def _items(connection: sql.Connection, matter_id: str) -> list[Item]:
    query = sql.select(matter_items.c.details).where(matter_items.c.matter_id == matter_id)
    stored = connection.scalars(query.order_by(matter_items.c.created_at))
    return list(map(Item.model_validate_json, stored))


def _item(connection: sql.Connection, matter_id: str, item_id: str) -> Item:
    item = next((item for item in _items(connection, matter_id) if item.id == item_id), None)
    if item is None:
        raise NotFoundError("Этого в деле уже нет.")
    return item


def _noted(connection: sql.Connection, item: Item, note: str) -> Item:
    item.note = note
    update = matter_items.update().where(matter_items.c.id == item.id)
    connection.execute(update.values(details=item.model_dump_json()))
    return item
