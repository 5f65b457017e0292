"""A stored run, and a conversation of them."""

from datetime import datetime, timedelta
from enum import StrEnum

import sqlalchemy as sql
from pydantic import BaseModel, ConfigDict, Field

from steering.runs.records.answer import Answer, Question, Status
from steering.runs.records.ledger import Entry
from steering.runs.tables import now

# A run whose process has been silent for this long is taken for dead.
LEASE = timedelta(seconds=30)


class RunKind(StrEnum):
    ASK = "ask"
    VERIFY = "verify"
    # It has no answer: its findings are a work of the same id.
    EXAMINE = "examine"


class RunStatus(StrEnum):
    """An answer's statuses, and those of a run that has none."""

    ANSWERED = "answered"
    ABSTAINED = "abstained"
    NEEDS_INPUT = "needs_input"
    NEEDS_REVIEW = "needs_review"
    RUNNING = "running"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def title_ru(self) -> str:
        # Whether the question got its answer is for the answer to say.
        own = {
            "answered": "завершён",
            "running": "выполняется",
            "failed": "прерван",
            "cancelled": "отменён",
        }
        return own.get(self) or Status(self).title_ru


class Run(BaseModel):
    model_config = ConfigDict(frozen=True)

    run_id: str
    kind: RunKind
    owner: str
    conversation_id: str
    # The run that this one repeats from a changed fork.
    parent_id: str | None
    status: RunStatus
    created_at: datetime
    updated_at: datetime
    question: Question
    answer: Answer | None
    error: str | None
    attempt: int = Field(0, exclude=True)
    # Left as JSON: reading an old run must not depend on today's executor.
    checkpoint: str | None = Field(None, exclude=True)

    @classmethod
    def of(cls, row: sql.RowMapping) -> "Run":
        fields = {
            **row,
            "run_id": row["id"],
            "question": Question.model_validate_json(row["question"]),
            "answer": row["answer"] and Answer.model_validate_json(row["answer"]),
        }
        if row["status"] == RunStatus.RUNNING and now() - row["updated_at"] > LEASE:
            fields |= {"status": RunStatus.FAILED, "error": "Процесс, который вёл запуск, прерван."}
        return cls.model_validate(fields)


class RunWithLedger(Run):
    ledger: list[Entry]


class Conversation(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    # The start of its first question. It may hold only calls of the reading tools.
    title: str
    runs: int
    updated_at: datetime
