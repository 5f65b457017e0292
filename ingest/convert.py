"""Any supported file to Markdown, and the Markdown to statutes."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from ingest.blocks import Source
from ingest.markdown.parsing import is_ours, parse_markdown
from ingest.markdown.writing import write_markdown
from ingest.publishers.cleaning import separate
from ingest.readers import formats
from ingest.readers.formats import SUFFIXES
from ingest.readers.limits import MAX_BYTES
from ingest.report import ProblemKind, Report
from ingest.structure.cautions import label_typed_notes
from ingest.structure.checks import check, check_bookmarks
from ingest.structure.statutes import Stated, build_statutes, check_single
from kg.citations.act_names import parse_act
from kg.law.tree import Statute
from kg.progress import Progress, silent

__all__ = ["MAX_BYTES", "SUFFIXES", "Conversion", "convert"]


@dataclass(frozen=True)
class Conversion:
    markdown: str
    # Parsed from that Markdown, so that loading the file and loading its Markdown are the same.
    statute: Statute
    report: Report


def convert(
    path: Path,
    *,
    act: str | None = None,
    edition: date | None = None,
    effective: date | None = None,
    data: bytes | None = None,
    progress: Progress = silent,
) -> list[Conversion]:
    """One conversion for each act in the file. `act` and `edition` override its title block."""
    stated = Stated(act, edition, effective)
    with formats.naming(path):
        content = formats.load(path, data)
        if isinstance(content, str) and is_ours(content):
            built = _from_markdown(content, stated)
        else:
            built = _from_source(formats.parse(content, path, progress), stated)
        return [_conversion(statute, report) for statute, report in built]


def _from_source(source: Source, stated: Stated) -> list[tuple[Statute, Report]]:
    source.blocks = separate(source.blocks)
    built = build_statutes(source, stated)
    check_bookmarks(source.bookmarks, built)
    for _, report in built:
        for doubt in source.doubts:
            report.add(ProblemKind.READING, doubt)
    return built


def _from_markdown(text: str, stated: Stated) -> list[tuple[Statute, Report]]:
    statutes = parse_markdown(text)
    check_single(len(statutes), stated)
    for statute in statutes:
        if stated.act:
            statute.act = parse_act(stated.act, first_article=statute.articles[0].number)
        statute.amended = stated.edition or statute.amended
        statute.effective = stated.effective or statute.effective
        label_typed_notes(statute)
    return [(statute, Report()) for statute in statutes]


def _conversion(draft: Statute, report: Report) -> Conversion:
    markdown = write_markdown(draft)
    [statute] = parse_markdown(markdown)
    check(statute, report)
    return Conversion(markdown, statute, report)
