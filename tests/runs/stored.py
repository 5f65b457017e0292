"""Small runs, written straight into a store."""

from datetime import date

from steering.runs import tables
from steering.runs.records.answer import Answer, Method, Question, Status


def answer_of(attempt, status=Status.ANSWERED, **fields):
    run = attempt.run
    return Answer(
        run_id=run.run_id,
        conversation_id=run.conversation_id,
        status=status,
        question=run.question,
        answered_on=date(2025, 1, 1),
        method=Method.QUOTES,
        **fields,
    )


def stored_run(store, text="Вопрос?", owner="anna", conversation=None, **fields):
    with store.start(Question(text=text), owner, conversation) as attempt:
        attempt.ledger.add_fact(f"Факт: {text}")
        return attempt.finish(answer_of(attempt, **{"text": f"Ответ: {text}"} | fields))


def everything(database):
    with database.reading() as connection:
        return {
            name: sorted(map(repr, connection.execute(table.select())))
            for name, table in tables.metadata.tables.items()
        }
