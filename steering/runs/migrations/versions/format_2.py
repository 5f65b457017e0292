"""Format 2: a reading tool's call belongs to a conversation. The audit chain is left as it is."""

import json
from contextlib import suppress

from alembic import op
from sqlalchemy import Column, Text, text

revision = "2"
down_revision = "1"

_CALLS = text(
    "SELECT subject, at, content FROM audit_chain JOIN audit_texts ON link = hash "
    "WHERE kind = 'tool'"
)


def upgrade() -> None:
    table = op.create_table(
        "tool_calls",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("owner", "conversation_id", "at")),
    )
    op.create_index("tool_calls_by_conversation", "tool_calls", ["owner", "conversation_id"])
    calls = {
        subject: {"id": subject, "owner": _owner(content), "conversation_id": "tools", "at": at}
        for subject, at, content in op.get_bind().execute(_CALLS)
    }
    op.bulk_insert(table, list(calls.values()))


def _owner(content: str) -> str:
    """A damaged record must not keep the store shut: `audit verify` reports it."""
    with suppress(ValueError, KeyError, TypeError):
        return str(json.loads(content)["by"])
    return "local"
