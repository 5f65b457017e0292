"""Exploring the graph node by node, and what the Cypher console's page needs."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from api.access.user import Reviewer
from api.routes.cypher import CypherRequest
from api.routes.dependencies import App, Offset
from api.routes.files import attachment, gives_files
from api.spreadsheet import as_csv
from kg.console.examples import EXAMPLES, Example
from kg.console.running import SCHEMA_SUMMARY
from kg.store import corrections
from kg.store.browsing import open_edition
from kg.store.corrections import Said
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
    # How many of a provision's triplets have been corrected or struck.
    corrections: int


class TripletIn(BaseModel):
    subject: str = Field(max_length=1000)
    predicate: str = Field(max_length=1000)
    object: str = Field(max_length=1000)

    def said(self) -> Said:
        return Said(self.subject, self.predicate, self.object)


class CorrectionIn(BaseModel):
    provision_key: str = Field(max_length=1000)
    triplet: TripletIn
    corrected: TripletIn | None = Field(description="What it should say; `null` strikes it.")


@router.get("/v1/graph/node")
def node(
    app: App,
    node_id: Annotated[str, Query(alias="id", max_length=1000, examples=["entity:оператор"])],
    relation: Relation | None = None,
    offset: Offset = 0,
) -> NodeOut:
    """A node's links, 20 of each kind. `id` is a node's `key`, or `entity:NAME`."""
    warnings, made = [], []
    if "@" in node_id and not node_id.startswith("entity:"):
        opened = open_edition(app.library, node_id)
        provision = opened.provision(node_id) if "/" in node_id else None
        node_id = (provision or opened.edition).key
        if provision:
            warnings = provision.warnings()
            made = corrections.made_in(app.kept, provision)
    found = neighbourhood(app.database, node_id, relation, offset)
    return NodeOut(node=found.node, groups=found.groups, warnings=warnings, corrections=len(made))


@router.post("/v1/graph/corrections", status_code=204)
def correct(app: App, _: Reviewer, asked: CorrectionIn) -> None:
    """Correct or strike a triplet, in every edition where its provision has the same words."""
    key = asked.provision_key
    provision = open_edition(app.library, key).provision(key)
    corrected = asked.corrected.said() if asked.corrected else None
    app.corrector.correct(provision, asked.triplet.said(), corrected)


@router.delete("/v1/graph/corrections", status_code=204)
def restore(
    app: App, _: Reviewer, key: Annotated[str, Query(alias="provision_key", max_length=1000)]
) -> None:
    """Take back every correction of a provision's triplets."""
    app.corrector.restore(open_edition(app.library, key).provision(key))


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
    result = app.console.run(request.query, request.parameters)
    # The rows are data alone, so what is to be known of them goes in the file's name.
    marks = [*["обрезан"] * result.truncated, *["извлечено программой"] * bool(result.notice)]
    name = f"cypher ({', '.join(marks)}).csv" if marks else "cypher.csv"
    file = attachment(name, as_csv([result.columns, *result.rows]))
    file.headers["X-Truncated"] = str(result.truncated).lower()
    return file
