"""Every user's stored answers, for figures on the whole store."""

from collections.abc import Iterator

import sqlalchemy as sql

from steering.runs import tables
from steering.runs.database import RunDatabase
from steering.runs.records.answer import Answer


def stored_answers(database: RunDatabase) -> Iterator[Answer]:
    column = tables.runs.c.answer
    query = sql.select(column).where(column.is_not(None)).order_by(tables.runs.c.created_at)
    with database.reading() as connection:
        for stored in connection.execute(query.execution_options(yield_per=100)).scalars():
            yield Answer.model_validate_json(stored)
