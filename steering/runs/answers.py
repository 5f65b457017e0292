"""Every user's stored answers, for figures on the whole store and for changes of the law."""

from collections.abc import Iterator

import sqlalchemy as sql

from steering.runs import tables
from steering.runs.database import RunDatabase
from steering.runs.model import Run
from steering.runs.records.answer import Answer


def stored_answers(database: RunDatabase) -> Iterator[Answer]:
    column = tables.runs.c.answer
    query = sql.select(column).where(column.is_not(None)).order_by(tables.runs.c.created_at)
    with database.reading() as connection:
        for stored in connection.execute(query.execution_options(yield_per=100)).scalars():
            yield Answer.model_validate_json(stored)


def answered_runs(database: RunDatabase, act_id: str, owner: str | None) -> Iterator[Run]:
    """Newest first, those whose answers name the act. With no owner, everyone's."""
    runs = tables.runs
    query = runs.select().where(runs.c.answer.contains(act_id, autoescape=True))
    if owner is not None:
        query = query.where(runs.c.owner == owner)
    query = query.order_by(runs.c.created_at.desc()).execution_options(yield_per=100)
    with database.reading() as connection:
        yield from map(Run.of, connection.execute(query).mappings())
