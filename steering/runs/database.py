"""The SQL database behind runs, ledgers, the audit log, grants and keys."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from filelock import FileLock
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from kg.errors import BadInputError, ConflictError, UnavailableError
from kg.store.disk import DiskFullError, is_exhausted, is_full
from steering.runs.options import RunsOptions
from steering.runs.tables import FORMAT, audit_chain, metadata

_WAIT_SECONDS = 30
# Any number would do; every process must use the same one.
_WRITE_LOCK = 0x5052_4156


class RunDatabase:
    """Writers take turns, in every process and in either database, so the chain has one order."""

    def __init__(self, url: sql.URL) -> None:
        self._url = url
        self._is_sqlite = url.get_backend_name() == "sqlite"
        # Waiting here is fair and quick; SQLite's own waiting is a sleep and a retry.
        self._turn = threading.Lock()
        if self._is_sqlite:
            self._open_sqlite(Path(str(url.database)))
        else:
            self._engine = sql.create_engine(
                url, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 5}
            )
            self._migrate()

    @classmethod
    def open(cls, options: RunsOptions, home: Path) -> "RunDatabase":
        if options.url is None:
            return cls.in_file(home / "runs.sqlite")
        return cls(_postgres_url(options.url.get_secret_value()))

    @classmethod
    def in_file(cls, path: Path) -> "RunDatabase":
        return cls(sql.URL.create("sqlite", database=str(path)))

    @property
    def location(self) -> str:
        """Holds no password."""
        if self._is_sqlite:
            return str(self._url.database)
        return f"postgresql://{self._url.host or ''}:{self._url.port or 5432}/{self._url.database}"

    @contextmanager
    def reading(self) -> Iterator[sql.Connection]:
        """One consistent view of all the tables."""
        start = "BEGIN" if self._is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        with self._transaction(start) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sql.Connection]:
        """On disk by the time the block ends."""
        start = (
            "BEGIN IMMEDIATE" if self._is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        )
        with self._turn, self._transaction(start) as connection:
            yield connection

    def scrub(self) -> None:
        """Drops the copies of deleted rows that the database keeps for itself."""
        erasable = (name for name in metadata.tables if name != audit_chain.name)
        command = (
            "PRAGMA wal_checkpoint(TRUNCATE)"
            if self._is_sqlite
            else f"VACUUM {', '.join(erasable)}"
        )
        with self._turn, self._explained(), self._engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql(command)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, start: str) -> Iterator[sql.Connection]:
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql(start)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DBAPIError, sql.exc.TimeoutError) as error:
            raise self._unavailable(getattr(error, "orig", error)) from error

    def _unavailable(self, cause: BaseException) -> UnavailableError:
        folder = Path(self.location).parent
        if self._is_sqlite and (is_full(cause) or is_exhausted(folder)):
            return DiskFullError(folder)
        remedy = (
            "Проверьте права и место на диске или восстановите его: pravograph db restore."
            if self._is_sqlite
            else "Проверьте сервер PostgreSQL и настройку runs.url."
        )
        first_line = str(cause).partition("\n")[0]
        return UnavailableError(
            f"Хранилище запусков {self.location} недоступно: {first_line}. {remedy}"
        )

    def _open_sqlite(self, path: Path) -> None:
        self._engine = sql.create_engine(
            self._url,
            hide_parameters=True,
            max_overflow=-1,
            connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
        )
        sql.event.listen(self._engine, "connect", _configure_sqlite)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # Switching a new file to WAL fails at once, rather than waits, if another process does.
            with FileLock(f"{path}.lock"):
                if not path.exists():
                    path.touch(mode=0o600)
                self._migrate()
        except OSError as error:
            raise self._unavailable(error) from error

    def _migrate(self) -> None:
        with self.reading() as connection:
            if self._format(connection) == FORMAT:
                return
        from alembic import command, config

        with self.writing() as connection:
            settings = config.Config(attributes={"connection": connection})
            folder = str(Path(__file__).with_name("migrations"))
            settings.set_main_option("script_location", folder.replace("%", "%%"))
            command.upgrade(settings, FORMAT)

    def _format(self, connection: sql.Connection) -> str | None:
        if not sql.inspect(connection).has_table("alembic_version"):
            return None
        found: str | None = connection.scalar(sql.text("SELECT version_num FROM alembic_version"))
        if found and not (found.isdecimal() and int(found) <= int(FORMAT)):
            raise ConflictError(
                f"Хранилище запусков {self.location} записано в формате {found}, а эта версия "
                f"читает форматы не новее {FORMAT}. Обновите Правограф."
            )
        return found


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # secure_delete overwrites what is erased, instead of leaving it in free pages.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _postgres_url(text: str) -> sql.URL:
    refusal = BadInputError(
        "Настройка runs.url должна иметь вид postgresql://пользователь:пароль@сервер/база; "
        "уберите её, чтобы хранить запуски в SQLite."
    )
    try:
        url = sql.make_url(text)
    except (ArgumentError, ValueError):
        raise refusal from None
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise refusal
    return url.set(drivername="postgresql+psycopg")
