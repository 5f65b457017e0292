"""The connection to Neo4j, with its failures put into the user's words."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Protocol

import neo4j
from neo4j import exceptions

from kg.errors import BadInputError, PravographError, UnavailableError
from kg.store import disk, schema, sources
from kg.store.kept import KeptMarkdown

# The driver logs each lost connection; the error that we raise says it once.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)
_STOPPED = (
    *("DatabaseUnavailable", "TransactionStartFailed"),
    *("TransactionLogError", "TransactionCommitFailed"),
)
_PROBE = "MATCH (s:Store) RETURN count(s)"


class ConnectionLostError(UnavailableError):
    """The next call connects again, and starts the built-in server if it has died."""


class StoppedError(ConnectionLostError):
    """The server answers, but its database does not."""


class DamagedError(UnavailableError):
    """The built-in server's database does not start, though there is room for it."""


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


class Builtin(Protocol):
    """What can be done for a server on this machine, and not for a user's own."""

    def serves(self, endpoint: Endpoint) -> bool: ...

    def require_room(self, size: int) -> None: ...

    def writing(self, size: int) -> AbstractContextManager[None]: ...

    def revive(self, endpoint: Endpoint) -> None: ...

    def failure(self) -> UnavailableError: ...


@dataclass(frozen=True)
class _Connection:
    endpoint: Endpoint
    driver: neo4j.Driver


class Database:
    def __init__(
        self,
        locate: Callable[[], Endpoint],
        kept: KeptMarkdown,
        builtin: Builtin | None = None,
        catch_up: Callable[[], None] | None = None,
    ) -> None:
        """Nothing is read from a store that is behind until `catch_up` has returned."""
        self.kept = kept
        self._locate = locate
        self._builtin = builtin
        self._catch_up = catch_up
        self._lock = threading.Lock()
        self._connection: _Connection | None = None

    @property
    def endpoint(self) -> Endpoint:
        return self._connected().endpoint

    def read(self, cypher: str, /, **parameters: Any) -> list[neo4j.Record]:
        def attempt() -> list[neo4j.Record]:
            with self._session(self._connected(), neo4j.READ_ACCESS) as session:
                return list(session.run(cypher, parameters))

        was_connected = self._connection is not None
        try:
            return attempt()
        except ConnectionLostError:
            if not was_connected:
                raise
            return attempt()

    @contextmanager
    def transaction(self, size: int = 0) -> Iterator[neo4j.Transaction]:
        """Commits if the block ends without an error. It is never retried.

        `size` is the most bytes that it may take on disk.
        """
        while True:
            self.read(_PROBE)
            connection = self._connected()
            with self._writing(size):
                # A backup may have stopped the server while we waited for our turn.
                if self._builtin and not self._builtin.serves(connection.endpoint):
                    self._forget(connection)
                    continue
                with (
                    self._session(connection, neo4j.WRITE_ACCESS) as session,
                    session.begin_transaction() as tx,
                ):
                    yield tx
                return

    def require_room(self, size: int) -> None:
        """Refuses before slow work what `transaction` would refuse after it."""
        if self._builtin:
            self._builtin.require_room(size)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.driver.close()
            self._connection = None

    def _connected(self) -> _Connection:
        with self._lock:
            if self._connection is None:
                self._connection = self._connect()
            return self._connection

    def _connect(self) -> _Connection:
        endpoint = self._locate()
        try:
            return self._open(endpoint)
        except ConnectionLostError as error:
            if self._builtin is None:
                raise
            if isinstance(error, StoppedError):
                self._builtin.revive(endpoint)
        try:
            return self._open(self._locate())
        except StoppedError as error:
            raise self._builtin.failure() from error

    def _open(self, endpoint: Endpoint) -> _Connection:
        with _explained(endpoint):
            driver = endpoint.driver()
            try:
                with driver.session(database=endpoint.database) as session:
                    if schema.stored_format(session) != schema.FORMAT:
                        with self._writing(0):
                            schema.prepare(session, bool(self._builtin and self.kept.editions()))
                    is_behind = sources.is_behind(lambda cypher: list(session.run(cypher)))
                if is_behind and self._catch_up:
                    self._catch_up()
            except BaseException:
                driver.close()
                raise
        return _Connection(endpoint, driver)

    def _writing(self, size: int) -> AbstractContextManager[None]:
        return self._builtin.writing(size) if self._builtin else nullcontext()

    def _forget(self, connection: _Connection) -> None:
        if self._connection is connection:
            self._connection = None

    @contextmanager
    def _session(self, connection: _Connection, access: str) -> Iterator[neo4j.Session]:
        endpoint, driver = connection.endpoint, connection.driver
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
            self._forget(connection)
            raise


def probe(endpoint: Endpoint) -> None:
    """Raises unless the database answers. Nothing is started, mended or written."""
    with (
        _explained(endpoint),
        endpoint.driver() as driver,
        driver.session(database=endpoint.database) as session,
    ):
        schema.stored_format(session)


@contextmanager
def _explained(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except (exceptions.DriverError, exceptions.Neo4jError) as error:
        raise explain(error, endpoint) or _unforeseen(error) from error


def _unforeseen(error: Exception) -> UnavailableError:
    code = getattr(error, "code", None) or type(error).__name__
    message = str(getattr(error, "message", None) or error).partition("\n")[0].rstrip(".")
    return UnavailableError(
        f"Neo4j не выполнил запрос ({code}): {message}. Если это повторяется, выполните "
        "`pravograph rebuild`."
    )


def explain(error: Exception, endpoint: Endpoint) -> PravographError | None:
    """None for a fault in the query itself."""
    code = getattr(error, "code", None) or ""
    if isinstance(error, _LOST) or code.endswith(".Terminated"):
        return ConnectionLostError(
            f"Neo4j по адресу {endpoint.uri} не отвечает: запустите сервер или исправьте "
            "настройку neo4j.uri; состояние покажет `pravograph db status`."
        )
    if code.endswith(_STOPPED):
        return StoppedError(
            f"База Neo4j по адресу {endpoint.uri} остановлена, чаще всего из-за нехватки места: "
            "проверьте диск сервера. Встроенный перезапустится сам, свой перезапустите."
        )
    if isinstance(error, exceptions.DatabaseError) and disk.is_full(error):
        return StoppedError(f"На диске Neo4j по адресу {endpoint.uri} нет места: освободите его.")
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
