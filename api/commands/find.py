"""pravograph find."""

from typing import Annotated

import typer

from api.commands.common import AsOf, JsonFlag, application, emit
from kg.law.act import ActKind

commands = typer.Typer()


@commands.command()
def find(
    query: Annotated[str, typer.Argument(help='Words in any form, "exact phrases", -unwanted.')],
    acts: Annotated[
        list[str] | None, typer.Option("--act", help="Only this act; may be repeated.")
    ] = None,
    kinds: Annotated[
        list[ActKind] | None, typer.Option("--kind", help="Only such acts; may be repeated.")
    ] = None,
    as_of: AsOf = None,
    offset: Annotated[int, typer.Option(min=0, help="Skip so many hits.")] = 0,
    limit: Annotated[int, typer.Option(min=1, help="Show at most so many.")] = 50,
    as_json: JsonFlag = False,
) -> None:
    """List every provision that has the given words."""
    from api import finding
    from steering.opinion.formats import plain

    sought = finding.Sought(query, acts or (), kinds or (), as_of)
    found = finding.find(application().library, sought, offset, limit)
    emit(found, as_json, plain(finding.found_blocks(query, found)))
