"""`pravograph convert`: a file as Markdown or as a tree, with no database and no model."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, ProgressLines, date_option, emit, note
from kg.citations.mention import issuer_of
from kg.citations.numbering import edition_of
from kg.law.tree import Article, Unit

if TYPE_CHECKING:
    from ingest.convert import Conversion

commands = typer.Typer()


@commands.command()
def convert(
    file: Annotated[
        Path, typer.Argument(help="PDF, DOCX, DOC, ODT, RTF, HTML, MHTML, TXT or Markdown.")
    ],
    act: Annotated[str | None, typer.Option(help="The act, for a file with no title.")] = None,
    edition: Annotated[date | None, date_option("--edition", "The edition's date.")] = None,
    effective: Annotated[
        date | None, date_option("--effective", "The day that the edition took effect.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a statute as Markdown that you can correct and load; the report goes to stderr."""
    from api.settings_files import load_settings
    from ingest.convert import convert_apart

    conversions = convert_apart(
        file,
        load_settings(note).ingest,
        act=act,
        edition=edition,
        effective=effective,
        progress=ProgressLines(),
    )
    markdown = "\n".join(conversion.markdown for conversion in conversions).rstrip("\n")
    emit([_act(conversion) for conversion in conversions] if as_json else None, as_json, markdown)
    for conversion in conversions:
        note("\n".join(conversion.report.lines()))


def _act(conversion: "Conversion") -> dict[str, object]:
    statute = conversion.statute
    return {
        "act": statute.act.name,
        "id": statute.act.id,
        "title": statute.act.title,
        "edition": statute.amended,
        "effective": statute.effective,
        "repealed": edition_of(statute).is_repealed(),
        "repealed_from": statute.repealed_from,
        "ocr": statute.ocr,
        "kind": statute.act.kind,
        "issuer": issuer_of(statute.act),
        "number": statute.act.number,
        "adopted": statute.act.adopted,
        "force": statute.act.force,
        "excerpt": statute.excerpt,
        "preamble": _unit(statute.preamble) if statute.preamble else None,
        "articles": [_unit(article) for article in statute.articles],
        "report": conversion.report,
    }


def _unit(unit: Unit) -> dict[str, object]:
    heading = (
        {"title": unit.title, "annex": unit.divisions.annex} if isinstance(unit, Article) else {}
    )
    return {
        "kind": unit.kind,
        "number": unit.number,
        **heading,
        "text": unit.text,
        "repealed": unit.repealed,
        "positional": unit.positional,
        "page": unit.page,
        "warnings": [caution.text for caution in unit.cautions],
        "children": [_unit(child) for child in unit.children],
    }
