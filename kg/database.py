"""The connection to Neo4j, with its failures put into the user's words."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import neo4j
from neo4j import exceptions

from kg.errors import BadInputError, PravographError, UnavailableError
from kg.schema import prepare

# The driver logs each lost connection; the error that we raise says it once.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)


class ConnectionLostError(UnavailableError):
    """The next call connects again, and starts the built-in server if it has died."""


@dataclass(frozen=True)
class Endpoint:
    uri: str
    user: str
    password: str
    database: str

    def driver(self) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(
            self.uri,
            auth=(self.user, self.password),
            connection_timeout=10,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
        )


class Database:
    def __init__(self, locate: Callable[[], Endpoint]) -> None:
        self._locate = locate
        self._lock = threading.Lock()
        self._connection: tuple[Endpoint, neo4j.Driver] | None = None

    @property
    def endpoint(self) -> Endpoint:
        return self._connected()[0]

    def read(self, cypher: str, /, **parameters: Any) -> list[neo4j.Record]:
        def attempt() -> list[neo4j.Record]:
            with self._session(neo4j.READ_ACCESS) as session:
                return list(session.run(cypher, parameters))

        was_connected = self._connection is not None
        try:
            return attempt()
        except ConnectionLostError:
            if not was_connected:
                raise
            return attempt()

    @contextmanager
    def transaction(self) -> Iterator[neo4j.Transaction]:
        """Commits if the block ends without an error. It is never retried."""
        with self._session(neo4j.WRITE_ACCESS) as session, session.begin_transaction() as tx:
            yield tx

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection[1].close()
            self._connection = None

    def _connected(self) -> tuple[Endpoint, neo4j.Driver]:
        with self._lock:
            if self._connection is None:
                endpoint = self._locate()
                with _explained(endpoint):
                    driver = endpoint.driver()
                    with driver.session(database=endpoint.database) as session:
                        prepare(session)
                self._connection = endpoint, driver
            return self._connection

    @contextmanager
    def _session(self, access: str) -> Iterator[neo4j.Session]:
        endpoint, driver = self._connected()
        try:
            with (
                _explained(endpoint),
                driver.session(
                    database=endpoint.database,
                    default_access_mode=access,
                    # On a cluster a read then sees the write before it. They are the driver's, and
                    # go with it: a server restored from a backup would never reach the old ones.
                    bookmark_manager=driver.execute_query_bookmark_manager,
                    fetch_size=-1,
                ) as session,
            ):
                yield session
        except ConnectionLostError:
            self._connection = None
            raise


@contextmanager
def _explained(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except (exceptions.DriverError, exceptions.Neo4jError) as error:
        if explanation := explain(error, endpoint):
            raise explanation from error
        raise


def explain(error: Exception, endpoint: Endpoint) -> PravographError | None:
    """None for a fault in the query itself."""
    code = getattr(error, "code", None) or ""
    if isinstance(error, _LOST):
        return ConnectionLostError(
            f"Neo4j по адресу {endpoint.uri} не отвечает: запустите сервер или исправьте "
            "настройку neo4j.uri; состояние покажет `pravograph db status`."
        )
    if isinstance(error, exceptions.ConfigurationError):
        return BadInputError(f"Неверная настройка neo4j.uri: {error}")
    if code.startswith("Neo.ClientError.Security."):
        return UnavailableError(
            f"Neo4j по адресу {endpoint.uri} отказал в доступе: проверьте настройки neo4j.user "
            "и neo4j.password."
        )
    if "DatabaseNotFound" in code:
        return UnavailableError(f"В Neo4j нет базы {endpoint.database}: исправьте neo4j.database.")
    if "Memory" in code:
        return UnavailableError(
            "Neo4j не хватило памяти, ничего не изменено: увеличьте neo4j.heap_mb и выполните "
            "`pravograph db stop`."
        )
    if isinstance(error, exceptions.TransientError):
        return UnavailableError(f"Neo4j временно недоступен ({code}): повторите запрос.")
    return None
