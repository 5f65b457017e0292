"""Whether a query only reads the graph, judged from the server's own plan and not from its text."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import neo4j

from kg.errors import BadInputError

PROCEDURES = frozenset(
    {
        "db.labels",
        "db.relationshipTypes",
        "db.propertyKeys",
        "db.schema.visualization",
        "db.schema.nodeTypeProperties",
        "db.schema.relTypeProperties",
        "db.index.fulltext.queryNodes",
        "db.index.vector.queryNodes",
    }
)
# The server calls all of these reading queries.
_OPERATORS = {
    "LoadCSV": "LOAD CSV",
    "Show": "команда SHOW",
    "Terminate": "команда TERMINATE",
    "Transaction": "CALL … IN TRANSACTIONS",
}
_NESTED = re.compile(r"\b(?:COLLECT|COUNT|EXISTS)\s*\{")


def require_reading(tx: neo4j.Transaction, query: str, parameters: Mapping[str, Any]) -> None:
    # A plugin's function can run a query of its own, which no plan shows.
    functions = tx.run("SHOW USER DEFINED FUNCTIONS YIELD name").value()
    summary = tx.run(f"EXPLAIN {query}", dict(parameters)).consume()
    if summary.query_type != "r" or not summary.plan:
        writes = summary.query_type in ("w", "rw")
        raise refusal("запись в граф" if writes else "управление схемой или сервером")
    for operator, details in _steps(summary.plan):
        _check_step(operator, details)
        for function in functions:
            if re.search(rf"{re.escape(function)}\s*\(", details.replace("`", ""), re.IGNORECASE):
                raise refusal(f"функция {function}")


def _check_step(operator: str, details: str) -> None:
    for prefix, name in _OPERATORS.items():
        if operator.startswith(prefix):
            raise refusal(name)
    called = [details.partition("(")[0]] if "ProcedureCall" in operator else []
    # A subquery inside a comprehension or a CASE gets no operators of its own: the plan only
    # prints it, in the server's normal spelling.
    if _NESTED.search(details):
        if re.search(r"\bLOAD\s+CSV\b", details):
            raise refusal("LOAD CSV")
        called += re.findall(r"\bCALL\s+([^\s({][^\s(]*)", details)
    for procedure in called:
        if procedure not in PROCEDURES:
            raise refusal(f"процедура {procedure}")


def refusal(what: str) -> BadInputError:
    return BadInputError(f"Консоль Cypher только читает граф; запрещено: {what}.")


def _steps(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan["operatorType"], plan.get("args", {}).get("Details", "")
    for child in plan.get("children", ()):
        yield from _steps(child)
