"""Runs one console query: a JSON job on standard input, a JSON outcome on standard output."""

import json
import math
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError
from neo4j.graph import Node, Path, Relationship

from kg.console.guard import refusal, require_reading
from kg.errors import BadInputError, PravographError, UnavailableError
from kg.options import CypherOptions
from kg.store.database import Endpoint, explain

# The indexes' working data would drown a node's own properties. Ask for them by name to see them.
_HIDDEN = frozenset(
    {"embedding", "embedding_2", "embedded", "embedded_2", "lemmas", "edition_token", "markdown"}
)


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    # JSON values. A node is its properties with `_id` and `_labels`; a relationship has `_id`,
    # `_type`, `_start` and `_end`; a path is `{_nodes, _relationships}`.
    rows: list[list[Any]]
    truncated: bool
    # To be shown with the rows: that the triplets among them were extracted by a program.
    notice: str = ""


def timed_out(seconds: float) -> BadInputError:
    return BadInputError(f"Запрос не уложился в {seconds:g} с: сузьте его или добавьте LIMIT.")


def run_query(
    endpoint: Endpoint, query: str, parameters: dict[str, Any], limits: CypherOptions
) -> QueryResult:
    try:
        with (
            endpoint.driver() as driver,
            driver.session(
                database=endpoint.database, default_access_mode=neo4j.READ_ACCESS, fetch_size=100
            ) as session,
        ):
            tx = session.begin_transaction(timeout=limits.timeout)
            require_reading(tx, query, parameters)
            result = _collect(tx.run(query, parameters), limits)
            # Closing rolls back. The server first discards the rows left, and may time out on that.
            with suppress(Neo4jError):
                tx.close()
            return result
    except (DriverError, Neo4jError) as error:
        raise _worded(error, endpoint, limits.timeout) from error
    except (OverflowError, UnicodeError, RecursionError) as error:
        raise BadInputError(f"Запрос или параметр нельзя передать в Neo4j: {error}") from error


def _collect(result: neo4j.Result, limits: CypherOptions) -> QueryResult:
    columns, size = list(result.keys()), 0
    rows: list[list[Any]] = []
    for record in result:
        row = [_plain(value) for value in record.values()]
        size += len(json.dumps(row, ensure_ascii=False).encode())
        if len(rows) == limits.rows or size > limits.bytes:
            return QueryResult(columns, rows, truncated=True)
        rows.append(row)
    return QueryResult(columns, rows, truncated=False)


def _plain(value: Any) -> Any:
    if isinstance(value, Node):
        shown = {name: _plain(each) for name, each in value.items() if name not in _HIDDEN}
        return {"_id": value.element_id, "_labels": sorted(value.labels), **shown}
    if isinstance(value, Relationship):
        start, end = (node.element_id for node in value.nodes if node is not None)
        ends = {"_id": value.element_id, "_type": value.type, "_start": start, "_end": end}
        return ends | _plain(dict(value))
    if isinstance(value, Path):
        nodes, relationships = _plain(list(value.nodes)), _plain(list(value.relationships))
        return {"_nodes": nodes, "_relationships": relationships}
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    is_json = isinstance(value, str | int | None) or (
        isinstance(value, float) and math.isfinite(value)
    )
    return value if is_json else str(value)


def _worded(error: Exception, endpoint: Endpoint, timeout: float) -> PravographError:
    code = getattr(error, "code", None) or ""
    if "TimedOut" in code or "Terminated" in code:
        return timed_out(timeout)
    if "Memory" in code or "StackOverFlow" in code:
        return BadInputError("Запросу не хватило памяти: сузьте его или добавьте LIMIT.")
    if "AccessMode" in code or "Forbidden" in code:
        return refusal("запись в граф или управление сервером")
    message = str(getattr(error, "message", None) or error).partition("\n")[0]
    return explain(error, endpoint) or BadInputError(f"Ошибка в запросе Cypher: {message}")


if __name__ == "__main__":
    job = json.loads(sys.stdin.buffer.readline())
    try:
        where, limits = Endpoint(**job["endpoint"]), CypherOptions(**job["limits"])
        reply = asdict(run_query(where, job["query"], job["parameters"], limits))
    except PravographError as failure:
        reply = {"error": str(failure), "unavailable": isinstance(failure, UnavailableError)}
    json.dump(reply, sys.stdout)
