"""The tables in the current format. A change here needs a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    Boolean,
    Column,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

# The newest migration's revision.
FORMAT = "3"


def now() -> datetime:
    return datetime.now(UTC)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


class Moment(TypeDecorator[datetime]):
    """UTC as text of one length, so that it sorts, and hashes alike in either database."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> str | None:
        return stamp(value) if value else None

    def process_result_value(self, value: str | None, dialect: Dialect) -> datetime | None:
        return datetime.fromisoformat(value) if value else None


metadata = MetaData()

# Users' words are stored as JSON, which can carry any character into PostgreSQL.
runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    Column("parent_id", Text),
    Column("status", Text, nullable=False),
    # Grows each time a process takes the run. Only the newest attempt may write.
    Column("attempt", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    # While the run is going, its process keeps this fresh.
    Column("updated_at", Moment, nullable=False),
    Column("question", Text, nullable=False),
    Column("checkpoint", Text),
    Column("answer", Text),
    Column("error", Text),
    Index("runs_by_conversation", "owner", "conversation_id", "created_at"),
)

ledger = Table(
    "ledger",
    metadata,
    Column("run_id", Text, ForeignKey("runs.id"), primary_key=True),
    Column("hash", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("entry", Text, nullable=False),
)

tool_calls = Table(
    "tool_calls",
    metadata,
    # The subject of the call's audit record.
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Index("tool_calls_by_conversation", "owner", "conversation_id"),
)

# An examination of a document, or a calculation.
works = Table(
    "works",
    metadata,
    # The subject of its audit records. An examination's is that of its run.
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("title", Text, nullable=False),
    Column("details", Text, nullable=False),
    # The user's own file.
    Column("file", LargeBinary),
    Index("works_by_conversation", "owner", "conversation_id"),
)

matters = Table(
    "matters",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("details", Text, nullable=False),
    Index("matters_by_owner", "owner"),
)

matter_items = Table(
    "matter_items",
    metadata,
    Column("id", Text, primary_key=True),
    Column("matter_id", Text, ForeignKey("matters.id"), nullable=False),
    Column("owner", Text, nullable=False),
    # None for a saved provision.
    Column("conversation_id", Text),
    Column("created_at", Moment, nullable=False),
    Column("details", Text, nullable=False),
    Index("items_by_matter", "matter_id"),
)

audit_chain = Table(
    "audit_chain",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", Text, nullable=False),
    Column("kind", Text, nullable=False),
    # The random id of a run, a grant or a tool call.
    Column("subject", Text, nullable=False),
    Column("content_hash", Text, nullable=False),
    Column("previous", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Index("audit_by_subject", "subject"),
)

audit_texts = Table(
    "audit_texts",
    metadata,
    # The link's hash.
    Column("link", Text, primary_key=True),
    Column("salt", Text, nullable=False),
    Column("content", Text, nullable=False),
)

grants = Table(
    "grants",
    metadata,
    Column("id", Text, primary_key=True),
    # Hash of the tool, its version and the arguments.
    Column("binding", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("run_id", Text),
    Column("status", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("details", Text, nullable=False),
    Index("grants_by_binding", "binding"),
)

access_keys = Table(
    "access_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("revoked", Boolean, nullable=False),
)
