"""Links and records. A link holds no one's words, only a salted hash of them."""

import hashlib
import json
import secrets
from enum import StrEnum

import sqlalchemy as sql
from pydantic import BaseModel, ConfigDict, JsonValue
from pydantic_core import to_json

from steering.runs.tables import audit_chain, audit_texts, now, stamp

# What the first link points back to.
ORIGIN = "0" * 64


class RecordKind(StrEnum):
    """The values are stored."""

    QUESTION = "question"
    # A run taken up again, with what the user replied.
    RESUMPTION = "resumption"
    # The model, the settings and the procedure's hash of one attempt.
    SETUP = "setup"
    # The query, and what it found.
    SEARCH = "search"
    # A prompt that a retriever sent, and its reply.
    EXCHANGE = "exchange"
    EVIDENCE = "evidence"
    # An event of the executor: a prompt and its reply, a step, a fork.
    EVENT = "event"
    # The claims with their verdicts, and the route.
    ANSWER = "answer"
    FAILURE = "failure"
    CANCELLATION = "cancellation"
    GRANT = "grant"
    TOOL = "tool"
    # An examination or a calculation, when it is made or its owner changes it.
    WORK = "work"
    # That a matter was changed. Its notes are not copied here, so a deleted one is gone.
    MATTER = "matter"
    # The ids of the deleted keys, which a restore must not bring back.
    KEYS_CLEARED = "keys_cleared"
    ERASURE = "erasure"


class Link(BaseModel):
    model_config = ConfigDict(frozen=True)

    number: int
    at: str
    kind: str
    subject: str
    content_hash: str
    previous: str
    hash: str

    @property
    def computed_hash(self) -> str:
        fields = (self.number, self.at, self.kind, self.subject, self.content_hash, self.previous)
        return sha256("\n".join(map(str, fields)))


class Record(Link):
    """A link with its text beside it. Salt and content are gone once erased."""

    salt: str | None
    content: str | None

    @property
    def content_intact(self) -> bool:
        return sha256(f"{self.salt}{self.content}") == self.content_hash


class RecordView(Link):
    """A record for reading. Only a record as stored can be hashed again."""

    # None once erased.
    content: JsonValue

    @classmethod
    def of(cls, record: Record) -> "RecordView":
        return cls(**{**dict(record), "content": parsed(record.content)})


class Head(BaseModel):
    """The newest link. Kept elsewhere, it later shows whether the tail was cut off."""

    model_config = ConfigDict(frozen=True)

    number: int = 0
    hash: str = ORIGIN


def head_of(connection: sql.Connection) -> Head:
    query = sql.select(audit_chain.c.number, audit_chain.c.hash)
    row = connection.execute(query.order_by(audit_chain.c.number.desc()).limit(1)).first()
    return Head(number=row.number, hash=row.hash) if row else Head()


def append(connection: sql.Connection, kind: RecordKind, subject: str, details: object) -> None:
    """Call it in the writing transaction that makes the change, so that both last or neither."""
    head = head_of(connection)
    salt, content = secrets.token_hex(16), to_json(details).decode()
    link = Link(
        number=head.number + 1,
        at=stamp(now()),
        kind=kind,
        subject=subject,
        content_hash=sha256(salt + content),
        previous=head.hash,
        hash="",
    )
    connection.execute(audit_chain.insert(), {**dict(link), "hash": link.computed_hash})
    connection.execute(
        audit_texts.insert(), {"link": link.computed_hash, "salt": salt, "content": content}
    )


def parsed(content: str | None) -> JsonValue:
    """Stored JSON; as it is, if someone has broken it."""
    try:
        value: JsonValue = json.loads(content or "null")
    except ValueError:
        return content
    return value


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
