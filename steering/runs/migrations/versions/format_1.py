"""Format 1: runs, ledger, audit, grants and access keys."""

from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        Column("id", Text, primary_key=True),
        *_required("kind", "owner", "conversation_id", "status"),
        *_required("created_at", "updated_at", "question"),
        Column("attempt", Integer, nullable=False),
        *(Column(name, Text) for name in ("parent_id", "checkpoint", "answer", "error")),
    )
    op.create_index("runs_by_conversation", "runs", ["owner", "conversation_id", "created_at"])
    op.create_table(
        "ledger",
        Column("run_id", Text, ForeignKey("runs.id"), primary_key=True),
        Column("hash", Text, primary_key=True),
        Column("position", Integer, nullable=False),
        *_required("entry"),
    )
    op.create_table(
        "audit_chain",
        Column("number", Integer, primary_key=True, autoincrement=False),
        *_required("at", "kind", "subject", "content_hash", "previous", "hash"),
    )
    op.create_index("audit_by_subject", "audit_chain", ["subject"])
    op.create_table(
        "audit_texts",
        Column("link", Text, primary_key=True),
        *_required("salt", "content"),
    )
    op.create_table(
        "grants",
        Column("id", Text, primary_key=True),
        Column("run_id", Text),
        *_required("binding", "owner", "status", "created_at", "details"),
    )
    op.create_index("grants_by_binding", "grants", ["binding"])
    op.create_table(
        "access_keys",
        Column("id", Text, primary_key=True),
        Column("hash", Text, nullable=False, unique=True),
        Column("revoked", Boolean, nullable=False),
        *_required("name", "role", "created_at"),
    )
    _forbid_changes()


def _required(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, nullable=False) for name in names]


def _forbid_changes() -> None:
    """Ledger rows can still be deleted, since erasure must remove them."""
    refusal = "BEGIN SELECT RAISE(ABORT, 'append-only'); END"
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql "
            "AS $$ BEGIN RAISE EXCEPTION 'append-only'; END $$"
        )
        refusal = "EXECUTE FUNCTION refuse_change()"
    for table, change in (
        ("ledger", "update"),
        ("audit_chain", "update"),
        ("audit_chain", "delete"),
    ):
        op.execute(
            f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} FOR EACH ROW {refusal}"
        )
