"""Format 3: examinations, calculations and matters. Nothing that is stored is touched."""

from alembic import op
from sqlalchemy import Column, ForeignKey, LargeBinary, Text

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "works",
        *_columns("kind", "owner", "conversation_id", "created_at", "title", "details"),
        Column("file", LargeBinary),
    )
    op.create_index("works_by_conversation", "works", ["owner", "conversation_id"])
    op.create_table("matters", *_columns("owner", "updated_at", "details"))
    op.create_index("matters_by_owner", "matters", ["owner"])
    op.create_table(
        "matter_items",
        *_columns("owner", "created_at", "details"),
        Column("matter_id", Text, ForeignKey("matters.id"), nullable=False),
        Column("conversation_id", Text),
    )
    op.create_index("items_by_matter", "matter_items", ["matter_id"])


def _columns(*required: str) -> list[Column[str]]:
    return [
        Column("id", Text, primary_key=True),
        *(Column(n, Text, nullable=False) for n in required),
    ]
