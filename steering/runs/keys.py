"""Access keys. Only a key's hash is stored, so a key is seen once, when it is issued."""

import hashlib
import secrets
from datetime import datetime

from pydantic import BaseModel, ConfigDict

from kg.errors import BadInputError, NotFoundError
from steering.runs import audit_chain
from steering.runs.audit_chain import RecordKind
from steering.runs.database import RunDatabase
from steering.runs.roles import Role
from steering.runs.tables import access_keys, now

MAX_NAME_CHARS = 80


class AccessKey(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    # The user. Keys of one name see the same conversations, so a key can be replaced.
    name: str
    role: Role
    created_at: datetime
    revoked: bool


class KeyStore:
    def __init__(self, database: RunDatabase) -> None:
        self._database = database

    def issue(self, name: str, role: Role) -> tuple[AccessKey, str]:
        """The stored key and its secret."""
        name = name.strip()
        if not (0 < len(name) <= MAX_NAME_CHARS and name.isprintable()):
            raise BadInputError(f"Имя должно содержать от 1 до {MAX_NAME_CHARS} печатных знаков.")
        key = AccessKey(
            id=secrets.token_hex(6), name=name, role=role, created_at=now(), revoked=False
        )
        secret = f"pg_{secrets.token_urlsafe(32)}"
        with self._database.writing() as connection:
            connection.execute(access_keys.insert().values(**dict(key), hash=_hash(secret)))
        return key, secret

    def find(self, secret: str) -> AccessKey | None:
        """The key with this secret, unless it is revoked."""
        query = access_keys.select().where(
            access_keys.c.hash == _hash(secret), ~access_keys.c.revoked
        )
        with self._database.reading() as connection:
            row = connection.execute(query).mappings().first()
        return AccessKey.model_validate(row) if row else None

    def all(self) -> list[AccessKey]:
        with self._database.reading() as connection:
            rows = connection.execute(access_keys.select().order_by(access_keys.c.created_at))
            return [AccessKey.model_validate(row) for row in rows.mappings()]

    def revoke(self, id_or_name: str) -> list[AccessKey]:
        """One key by its id, or all of a user's."""
        keys = [key for key in self.all() if id_or_name in (key.id, key.name)]
        if not keys:
            raise NotFoundError(f"Нет ключа с номером или именем {id_or_name!r}.")
        chosen = access_keys.c.id.in_([key.id for key in keys])
        with self._database.writing() as connection:
            connection.execute(access_keys.update().where(chosen).values(revoked=True))
        return [key.model_copy(update={"revoked": True}) for key in keys]

    def clear(self) -> None:
        with self._database.writing() as connection:
            if ids := connection.scalars(access_keys.delete().returning(access_keys.c.id)).all():
                audit_chain.append(connection, RecordKind.KEYS_CLEARED, "", {"keys": sorted(ids)})


def _hash(secret: str) -> str:
    # The secret is 256 random bits: a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()
