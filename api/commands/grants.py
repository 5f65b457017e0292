"""`grants`: the review of calls that cannot be undone."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, application, emit
from steering.runs.roles import LOCAL

if TYPE_CHECKING:
    from steering.opinion.blocks import Block
    from steering.tools.grants import Grant

commands = typer.Typer()
grants = typer.Typer(help="Review releases, removals and publications.", no_args_is_help=True)
commands.add_typer(grants, name="grants")

GrantId = Annotated[str, typer.Argument(metavar="GRANT", help="The grant's id.")]
Comment = Annotated[str, typer.Option(help="Kept with the decision in the audit log.")]


@grants.command("list")
def list_grants(as_json: JsonFlag = False) -> None:
    """What waits for review, with each unverified claim beside its sources."""
    from steering.opinion.formats import plain

    queue = application().tools.queue(LOCAL)
    text = plain(block for grant in queue for block in _blocks(grant))
    emit(queue, as_json, text or "Очередь пуста.")


@grants.command()
def approve(grant_id: GrantId, comment: Comment = "", as_json: JsonFlag = False) -> None:
    """Allow the call, and run it."""

    report(application().tools.approve(grant_id, LOCAL, comment), as_json)


@grants.command()
def reject(grant_id: GrantId, comment: Comment = "", as_json: JsonFlag = False) -> None:
    """Refuse the call."""

    report(application().tools.reject(grant_id, LOCAL, comment), as_json)


@grants.command()
def confirm(grant_id: GrantId, comment: Comment = "", as_json: JsonFlag = False) -> None:
    """Record that a call of unknown outcome was done."""

    report(application().tools.confirm(grant_id, LOCAL, comment), as_json)


def report(grant: "Grant", as_json: bool) -> None:
    advice = f" Одобрить: pravograph grants approve {grant.id}" if grant.status == "pending" else ""
    emit(grant, as_json, _line(grant) + advice)
    if grant.error and grant.status != "rejected":
        raise typer.Exit(2)


def _line(grant: "Grant") -> str:
    state = f"Запрос {grant.id} ({grant.owner}): {grant.status.title_ru}."
    return " ".join(filter(None, (state, grant.summary, grant.error)))


def _blocks(grant: "Grant") -> "Iterator[Block]":
    from steering.opinion.blocks import Block, Style
    from steering.opinion.layout import claim_blocks

    yield Block(Style.HEADING, _line(grant))
    if grant.preview:
        yield Block(Style.QUOTE, grant.preview.text)
    for doubt in grant.doubts:
        yield from claim_blocks(doubt.claim)
        for source in doubt.sources:
            yield Block(Style.PARAGRAPH, f"Источник: {source.heading}")
            yield Block(Style.QUOTE, source.text)
