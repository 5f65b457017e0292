"""The tools that exist. Nothing that a model says can add or change one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from kg.console.running import Console
from kg.store.library import Library
from steering.calculations.calculator import Calculator
from steering.procedures.catalog import Catalog
from steering.runs.store import RunStore
from steering.tools.bus import ToolBus
from steering.tools.calculating import CalculateDeadline, CalculateSum
from steering.tools.changing import PublishProcedure, RemoveAct
from steering.tools.options import ToolsOptions
from steering.tools.reading import Cypher, LookUp, Search
from steering.tools.release import ReleaseOpinion
from steering.tools.tool import Tool

if TYPE_CHECKING:
    from retrieval.searcher import Searcher


def tool_bus(
    *,
    library: Library,
    searcher: "Callable[[], Searcher]",
    console: Console,
    catalog: Catalog,
    calculator: Calculator,
    runs: RunStore,
    options: ToolsOptions,
) -> ToolBus:
    """The searcher is got on first use, so that reviewing a grant imports no model library."""
    tools: list[Tool[Any]] = [
        Search(library, searcher),
        LookUp(library),
        Cypher(console),
        CalculateDeadline(calculator),
        CalculateSum(calculator),
        ReleaseOpinion(runs, library, options),
        RemoveAct(library),
        PublishProcedure(library, catalog),
    ]
    return ToolBus(tools, runs.database, options.offered)
