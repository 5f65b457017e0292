"""The tools that change nothing. They return provisions as ledger entries, with their hashes."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field, JsonValue

from kg.console.running import MAX_QUERY_CHARACTERS, Console
from kg.law.provision import Provision
from kg.store.asked import as_asked
from kg.store.library import Library
from retrieval.context import Passage
from retrieval.options import MAX_K, MAX_QUERY_CHARS, Mode
from steering.runs.records.ledger import Entry, Ledger
from steering.tools.tool import Arguments, ReadingTool

if TYPE_CHECKING:
    from retrieval.searcher import Searcher


class Provisions(BaseModel):
    provisions: tuple[Entry, ...]

    @classmethod
    def of(cls, provisions: Iterable[Provision], as_of: date | None) -> "Provisions":
        ledger = Ledger(as_of=as_of)
        return cls(provisions=tuple(ledger.add_passage(Passage(p)) for p in provisions))


class SearchArguments(Arguments):
    query: str = Field(min_length=1, max_length=MAX_QUERY_CHARS)
    mode: Mode | None = None
    k: int | None = Field(None, ge=1, le=MAX_K)
    as_of: date | None = None
    acts: tuple[str, ...] = Field((), max_length=100)


class Search(ReadingTool[SearchArguments]):
    """Find the provisions that bear on a question, best first."""

    name, arguments, output = "search", SearchArguments, Provisions

    def __init__(self, library: Library, searcher: "Callable[[], Searcher]") -> None:
        self._library = library
        self._searcher = searcher

    def read(self, arguments: SearchArguments) -> Provisions:
        shelf = as_asked(self._library.shelf(arguments.as_of, arguments.acts), arguments.query)
        found = self._searcher().search(arguments.query, shelf, arguments.mode, arguments.k)
        return Provisions.of((hit.provision for hit in found.hits), arguments.as_of)


class LookUpArguments(Arguments):
    citation: str = Field(min_length=1, max_length=1000)
    as_of: date | None = None


class LookUp(ReadingTool[LookUpArguments]):
    """Read the provisions that a citation names."""

    name, arguments, output = "look_up", LookUpArguments, Provisions

    def __init__(self, library: Library) -> None:
        self._library = library

    def read(self, arguments: LookUpArguments) -> Provisions:
        found = self._library.look_up(arguments.citation, arguments.as_of)
        return Provisions.of(found, arguments.as_of)


class CypherArguments(Arguments):
    query: str = Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)
    parameters: dict[str, JsonValue] = Field(default_factory=dict)


class Rows(BaseModel):
    columns: list[str]
    rows: list[list[JsonValue]]
    truncated: bool


class Cypher(ReadingTool[CypherArguments]):
    """Run a read-only Cypher query, within the console's limits."""

    name, arguments, output = "cypher", CypherArguments, Rows

    def __init__(self, console: Console) -> None:
        self._console = console

    def read(self, arguments: CypherArguments) -> Rows:
        return Rows(**asdict(self._console.run(arguments.query, arguments.parameters)))
