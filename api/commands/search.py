"""pravograph search."""

from datetime import date
from typing import Annotated

import typer

from api.commands.common import AsOf, JsonFlag, application, emit
from api.search_result import SearchOut
from kg.law.triplet import EXTRACTED
from retrieval.context import pack
from retrieval.options import Mode
from retrieval.result import Hit, SearchResult

commands = typer.Typer()

_HIT_CHARS = 2000


@commands.command()
def search(
    query: Annotated[str, typer.Argument(help="A question, words or a citation.")],
    mode: Annotated[Mode | None, typer.Option(help="Default: retrieval.mode.")] = None,
    k: Annotated[
        int | None, typer.Option("-k", help="How many hits. Default: retrieval.k.")
    ] = None,
    as_of: AsOf = None,
    acts: Annotated[
        list[str] | None, typer.Option("--act", help="Search only this act; may be repeated.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the provisions that bear on a question."""
    from kg.store.asked import as_asked

    app = application()
    shelf = as_asked(app.library.shelf(as_of, acts or ()), query)
    result = app.searcher.search(query, shelf, mode, k)
    nothing = (
        "Ничего не найдено."
        if shelf.editions
        else "Действующих актов не загружено: выполните `pravograph ingest ФАЙЛ`."
    )
    emit(SearchOut.of(result, as_of), as_json, _listing(result, as_of, nothing))


def _listing(result: SearchResult, on: date | None, nothing: str) -> str:
    hits = [_entry(place, hit, result.query, on) for place, hit in enumerate(result.hits, 1)]
    relations = "\n".join(f"  {relation.shown}" for relation in result.triplets)
    blocks = [*result.steps, *(hits or [nothing]), relations and f"{EXTRACTED}\n{relations}"]
    return "\n\n".join(block for block in blocks if block)


def _entry(place: int, hit: Hit, query: str, on: date | None) -> str:
    provision = hit.provision
    edition = f"ред. от {provision.edition.amended:%d.%m.%Y}"
    passages = pack([provision], _HIT_CHARS, query).passages
    lines = [
        f"{place}. {provision.citation} ({edition}; оценка {hit.score:.2f})",
        provision.article.title,
        *(passage.text for passage in passages if passage.text != provision.title),
        *(f"Внимание: {warning}" for warning in provision.warnings(on)),
    ]
    return "\n".join(line for line in lines if line)
