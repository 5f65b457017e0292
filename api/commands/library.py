"""Reading what is loaded: the acts, a provision, and what changed between editions."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import AsOf, JsonFlag, application, date_option, emit
from api.schemas import Cited
from kg.law.provision import Provision
from steering.runs.roles import LOCAL

if TYPE_CHECKING:
    from api.holdings import Held, Holdings

commands = typer.Typer()

_MOST_CITED = 10
_MARKED = {"equal": "{}", "delete": "[-{}-]", "insert": "{{+{}+}}"}


@commands.command()
def acts(as_json: JsonFlag = False) -> None:
    """List the loaded editions, and the missing acts that they cite most."""
    from api.holdings import holdings

    held = holdings(application().library)
    emit(held, as_json, "\n".join(_holdings_lines(held)))


@commands.command()
def show(
    citation: Annotated[list[str], typer.Argument(metavar="CITATION")],
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """Print the provisions that a citation names, and list what explains them."""
    from kg.store.explanations import look_up_explained

    found = look_up_explained(application().library, " ".join(citation), as_of)
    shown = ((*_provision_lines(p, as_of), *_explanation_lines(found[p], as_of)) for p in found)
    emit(Cited.explained(found, as_of), as_json, "\n\n".join(map("\n".join, shown)))


@commands.command()
def diff(
    act: Annotated[str, typer.Argument(metavar="ACT")],
    since: Annotated[
        date | None, date_option("--from", "The earlier day; the previous edition by default.")
    ] = None,
    until: Annotated[
        date | None, date_option("--to", "The later day; the latest edition by default.")
    ] = None,
    with_affected: Annotated[
        bool,
        typer.Option(
            "--affected", help="List the answers and procedures that each change touches."
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Compare two editions of an act by provision, word by word."""
    from api.holdings import ComparisonOut
    from kg.store.diff import change_heading, compare

    app = application()
    found = compare(app.library, act, since, until)
    if with_affected:
        from api.affected import affected, affected_lines

        relied = affected(app, found, LOCAL)
        emit(relied, as_json, "\n".join(affected_lines(relied)))
        return
    lines = [
        f"{found.new.act.name}: {found.old.dates} → {found.new.dates}; "
        f"различий: {len(found.changes)}."
    ]
    for change in found.changes:
        words = " ".join(_MARKED[run.op].format(run.text) for run in change.words)
        lines += ["", change_heading(change.kind, change.citation, change.old_citation), words]
    emit(ComparisonOut.of(found), as_json, "\n".join(lines))


def _holdings_lines(held: "Holdings") -> Iterator[str]:
    if not held.acts:
        yield "Актов нет. Загрузите их командой `pravograph ingest ФАЙЛ` или `fetch АКТ`."
    yield from map(_held_line, held.acts)
    for code, parts in held.missing_parts.items():
        yield f"{code}: не загружены части {', '.join(map(str, parts))}."
    if held.missing_acts:
        yield "\nЧаще всего упоминаются, но не загружены:"
    for missing in held.missing_acts[:_MOST_CITED]:
        yield f"  {missing.act}: ссылок {missing.references}"


def _held_line(held: "Held") -> str:
    facts = [
        f"часть {held.code_part}" if held.code_part else "",
        f"ред. от {held.edition:%d.%m.%Y}",
        f"действует с {held.effective:%d.%m.%Y}" if held.effective else "",
        f"выдержка: {held.excerpt}" if held.excerpt else "",
        f"статей или пунктов: {held.articles}",
        "" if held.latest else "прежняя редакция",
        "утратил силу" if held.repealed else "",
        f"не действует с {held.repealed_from:%d.%m.%Y}" if held.repealed_from else "",
        "распознан (OCR)" if held.ocr else "",
        f"получен с портала {held.fetched_at:%d.%m.%Y}" if held.fetched_at else "",
    ]
    return f"{held.act} «{held.title}»: {', '.join(filter(None, facts))}"


def _provision_lines(provision: Provision, as_of: date | None) -> Iterator[str]:
    force = provision.edition.act.force.label
    page = f", с. {provision.page}" if provision.page else ""
    yield f"{provision.citation} ({provision.edition.dates}{page}) — {force}"
    if provision.article.title:
        yield provision.article.title
    yield ""
    for lead_in in provision.lead_ins:
        yield f"{lead_in.marker} {lead_in.text} …".strip()
    for each in provision.walk():
        text = each.text or ("(утратило силу)" if each.repealed else "")
        if line := f"{each.marker if each.parent else ''} {text}".strip():
            depth = len(each.ancestors) - max(len(provision.ancestors), 1)
            yield "  " * depth + line
    for warning in provision.warnings(as_of):
        yield f"\nВнимание: {warning}"


def _explanation_lines(explanations: list[Provision], as_of: date | None) -> Iterator[str]:
    if explanations:
        yield "\nРазъяснения:"
    for each in explanations:
        yield f"— {each.citation} ({each.edition.act.force.label})"
        yield from (f"  Внимание: {warning}" for warning in each.warnings(as_of))
