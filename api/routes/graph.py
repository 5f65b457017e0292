"""Exploring the graph node by node, and what the Cypher console's page needs."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from api.routes.cypher import CypherRequest
from api.routes.dependencies import App, Offset
from api.routes.files import attachment, gives_files
from api.spreadsheet import result_as_csv
from kg.console.examples import EXAMPLES, Example
from kg.console.running import SCHEMA_SUMMARY
from kg.store.browsing import open_edition
from kg.store.exploring import Group, Node, Relation, entities_like, neighbourhood

router = APIRouter(tags=["graph"])


class Guide(BaseModel):
    graph_schema: str
    examples: list[Example]


class NodeOut(BaseModel):
    node: Node
    groups: list[Group]
    # A provision's.
    warnings: list[str]


@router.get("/v1/graph/node")
def node(
    app: App,
    node_id: Annotated[str, Query(alias="id", max_length=1000, examples=["entity:оператор"])],
    relation: Relation | None = None,
    offset: Offset = 0,
) -> NodeOut:
    """A node's links, 20 of each kind. `id` is a node's `key`, or `entity:NAME`."""
    warnings = []
    if "@" in node_id and not node_id.startswith("entity:"):
        opened = open_edition(app.library, node_id)
        provision = opened.provision(node_id) if "/" in node_id else None
        node_id = (provision or opened.edition).key
        warnings = provision.warnings() if provision else []
    found = neighbourhood(app.database, node_id, relation, offset)
    return NodeOut(node=found.node, groups=found.groups, warnings=warnings)


@router.get("/v1/graph/entities")
def entities(
    app: App, like: Annotated[str, Query(max_length=200, examples=["операторы"])] = ""
) -> list[Node]:
    """Entities whose names hold these words, the most mentioned first."""
    return entities_like(app.database, like)


@router.get("/v1/cypher/guide")
def guide() -> Guide:
    """The graph's schema and example queries."""
    return Guide(graph_schema=SCHEMA_SUMMARY, examples=list(EXAMPLES))


@router.post("/v1/cypher/csv", **gives_files("csv"))
def csv(app: App, request: CypherRequest) -> Response:
    """A read-only query's rows for a spreadsheet. Text that could be a formula gets a `'`."""
    return attachment(
        "cypher.csv", result_as_csv(app.console.run(request.query, request.parameters))
    )
