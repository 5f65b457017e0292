"""The MCP server: the same search, look-up, check and answer as the HTTP routes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from typing import Annotated

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from api import schemas
from api.access.user import current_user
from api.search_result import SearchOut
from api.verification import Verification, checker
from api.wiring import Application
from kg.errors import PravographError
from kg.store.asked import as_asked
from kg.store.explanations import look_up_explained
from retrieval.options import MAX_K, Mode
from steering.runs.records.answer import Answer, Question
from steering.runs.roles import LOCAL

_INSTRUCTIONS = """\
Russian statutes, as loaded by the user; ask in Russian. Only a claim whose verdict is `supported`
has been checked against the text; `outdated` text is not the law on the day asked about. Unless a
reply has `direct: true`, its provisions are only the nearest ones: do not present them as the
answer. Pass on every warning, and the edition's date."""

AsOf = Annotated[date | None, Field(description="Use the editions that applied on this day.")]


def create_mcp(app: Application) -> MCPServer:
    server = MCPServer(
        "pravograph", instructions=_INSTRUCTIONS, version=version("pravograph"), log_level=None
    )
    reading = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    recorded = ToolAnnotations(destructive_hint=False, open_world_hint=False)

    @server.tool(annotations=reading)
    def search(
        query: schemas.Question,
        mode: Mode | None = None,
        k: Annotated[int | None, Field(ge=1, le=MAX_K)] = None,
        as_of: AsOf = None,
        acts: list[str] | None = None,
    ) -> SearchOut:
        """Find the provisions that bear on a question, best first."""
        with _as_tool_errors():
            shelf = as_asked(app.library.shelf(as_of, acts or ()), query)
            return SearchOut.of(app.searcher.search(query, shelf, mode, k), as_of)

    @server.tool(annotations=reading)
    def provision(citation: schemas.Question, as_of: AsOf = None) -> schemas.Cited:
        """Read a provision by its citation, such as «ч. 3.1 ст. 21 152-ФЗ»."""
        with _as_tool_errors():
            return schemas.Cited.explained(look_up_explained(app.library, citation, as_of), as_of)

    @server.tool(annotations=recorded)
    def verify(
        context: Context,
        claim: schemas.Question,
        citations: list[str] | None = None,
        as_of: AsOf = None,
    ) -> Verification:
        """Check one statement of law against the provisions that it cites."""
        with _as_tool_errors():
            return Verification.of(
                checker(app).claim(claim, citations or (), _owner(context), as_of)
            )

    @server.tool(annotations=recorded)
    def ask(
        context: Context,
        question: schemas.Question,
        mode: Mode | None = None,
        procedure: str | None = None,
        as_of: AsOf = None,
        conversation_id: str | None = None,
        run_id: Annotated[
            str | None,
            Field(description="A run that needs input; `question` is then the option or the fact."),
        ] = None,
    ) -> Answer:
        """Answer a question with checked claims, or say that the loaded acts do not."""
        with _as_tool_errors():
            if run_id:
                return app.consultant.resume(run_id, _owner(context), text=question)
            asked = Question(text=question, mode=mode, procedure=procedure, as_of=as_of)
            return app.consultant.ask(asked, _owner(context), conversation_id)

    return server


def _owner(context: Context) -> str:
    request = context.request_context.request
    return (current_user(request) if request else LOCAL).name


@contextmanager
def _as_tool_errors() -> Iterator[None]:
    try:
        yield
    except PravographError as error:
        raise ToolError(str(error)) from error
