"""Calls of the reading tools. Their words are in the audit log, and go with a conversation."""

import sqlalchemy as sql

from steering.runs import audit_chain
from steering.runs.audit_chain import RecordKind
from steering.runs.store import new_id
from steering.runs.tables import now, tool_calls

# Each user's conversation for the calls that name none.
TOOLS_CONVERSATION = "tools"


def record_call(
    connection: sql.Connection, owner: str, conversation_id: str, details: dict[str, object]
) -> None:
    call_id = new_id()
    row = {"id": call_id, "owner": owner, "conversation_id": conversation_id, "at": now()}
    connection.execute(tool_calls.insert(), row)
    origin = {"by": owner, "conversation_id": conversation_id}
    audit_chain.append(connection, RecordKind.TOOL, call_id, details | origin)
