"""The MCP server: what the HTTP routes do, as tools."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from typing import Annotated

from anyio import from_thread, sleep, to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from api import calculating, examining, finding, schemas
from api.access.user import current_user
from api.routes.streaming import updates
from api.search_result import SearchOut
from api.verification import Verification, checker
from api.wiring import Application
from kg.errors import PravographError
from kg.store.asked import as_asked
from kg.store.explanations import look_up_explained
from retrieval.options import MAX_K, Mode
from steering.calculations.requests import DeadlineRequest, SumRequest
from steering.consultation.consultant import RunFailedError
from steering.consultation.updates import RunStarted, Watcher
from steering.runs.model import RunStatus
from steering.runs.records.answer import Answer, Question
from steering.runs.roles import LOCAL

_INSTRUCTIONS = """\
Russian statutes, as loaded by the user; ask in Russian. Only a claim whose verdict is `supported`
has been checked against the text; `outdated` text is not the law on the day asked about. Unless a
reply has `direct: true`, its provisions are only the nearest ones: do not present them as the
answer. Pass on every warning, and the edition's date."""

AsOf = Annotated[date | None, Field(description="Use the editions that applied on this day.")]
Wait = Annotated[int, Field(ge=0, le=3600, description="After this, call `answer` with the run.")]
# Clients give a tool sixty seconds, and few of them start that anew on progress.
_PATIENCE_SECONDS = 50
_LOOKS_A_SECOND = 10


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
    async def ask(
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
        wait_seconds: Wait = _PATIENCE_SECONDS,
    ) -> Answer:
        """Answer a question with checked claims, or say that the loaded acts do not."""
        asked = Question(text=question, mode=mode, procedure=procedure, as_of=as_of)
        owner = _owner(context)

        def consult(watch: Watcher | None) -> Answer:
            if run_id:
                return app.consultant.resume(run_id, owner, text=question, on_event=watch)
            return app.consultant.ask(asked, owner, conversation_id, watch)

        with _as_tool_errors():
            coming = updates(consult)
            started = await to_thread.run_sync(lambda: next(filter(None, coming)))
            assert isinstance(started, RunStarted)
            return await _awaited(app, context, started.run_id, wait_seconds)

    @server.tool(annotations=reading)
    async def answer(
        context: Context, run_id: str, wait_seconds: Wait = _PATIENCE_SECONDS
    ) -> Answer:
        """Wait for the answer of a run that `ask` left going."""
        with _as_tool_errors():
            return await _awaited(app, context, run_id, wait_seconds)

    _add_jobs(server, app, reading, recorded)
    return server


def _add_jobs(
    server: MCPServer, app: Application, reading: ToolAnnotations, recorded: ToolAnnotations
) -> None:
    @server.tool(annotations=reading)
    def find(
        query: schemas.Question,
        acts: list[str] | None = None,
        as_of: AsOf = None,
        offset: Annotated[int, Field(ge=0, le=10**6)] = 0,
    ) -> finding.Found:
        """Every provision with these words, in any form, 20 at a time. Quotes make a phrase."""
        with _as_tool_errors():
            return finding.find(
                app.library, finding.Sought(query, acts or (), (), as_of), offset, 20
            )

    @server.tool(annotations=recorded)
    def calculate_deadline(context: Context, request: DeadlineRequest) -> calculating.DeadlineOut:
        """The last day of a period, on the production calendar, with the provisions behind it."""
        with _as_tool_errors():
            return calculating.deadline(app, request, _owner(context))

    @server.tool(annotations=recorded)
    def calculate_sum(context: Context, request: SumRequest) -> calculating.SumOut:
        """Interest or a penalty, as a table by period."""
        with _as_tool_errors():
            return calculating.total(app, request, _owner(context))

    @server.tool(annotations=recorded)
    def examine(
        context: Context, text: str, checklist: str | None = None, as_of: AsOf = None
    ) -> examining.Examined:
        """Examine the text of a contract, policy or consent. `undecided` does not mean lawful."""

        def progress(step: str, done: int = 0, total: int = 0) -> None:
            from_thread.run(context.report_progress, done, total or None, step)

        with _as_tool_errors():
            return examining.examine(app, text, _owner(context), checklist, as_of, progress)


async def _awaited(app: Application, context: Context, run_id: str, seconds: int) -> Answer:
    """The run goes on even if this gives up."""
    for beat in range(seconds * _LOOKS_A_SECOND + 1):
        run = await to_thread.run_sync(app.runs.get, run_id, _owner(context))
        if run.status is RunStatus.FAILED:
            raise RunFailedError(run_id, run.error or "")
        if run.status is not RunStatus.RUNNING:
            return app.runs.answer(run_id, _owner(context))
        if not beat % (5 * _LOOKS_A_SECOND):
            await context.report_progress(beat / _LOOKS_A_SECOND, None, "Ответ готовится")
        await sleep(1 / _LOOKS_A_SECOND)
    raise ToolError(f"Ответ ещё готовится. Вызовите answer с run_id={run_id}.")


def _owner(context: Context) -> str:
    request = context.request_context.request
    return (current_user(request) if request else LOCAL).name


@contextmanager
def _as_tool_errors() -> Iterator[None]:
    try:
        yield
    except PravographError as error:
        raise ToolError(str(error)) from error
