"""Any supported file to Markdown, and the Markdown to statutes."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from ingest.blocks import Source
from ingest.markdown.parsing import is_ours, parse_markdown
from ingest.markdown.writing import write_markdown
from ingest.options import IngestOptions
from ingest.publishers.cleaning import separate
from ingest.readers import formats
from ingest.readers.formats import SUFFIXES
from ingest.readers.limits import MAX_BYTES
from ingest.readers.spelling import visible
from ingest.readers.worker import apart
from ingest.report import ProblemKind, Report
from ingest.structure.cautions import label_typed_notes
from ingest.structure.checks import check, check_bookmarks
from ingest.structure.ending import check_ending
from ingest.structure.statutes import Stated, build_statutes, check_single
from kg.citations.act_names import parse_act
from kg.law.tree import Statute
from kg.progress import Progress, silent

__all__ = ["MAX_BYTES", "SUFFIXES", "Conversion", "convert", "convert_apart"]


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
        return _convert(formats.read(path) if data is None else data, path, stated, progress)


def convert_apart(
    path: Path,
    limits: IngestOptions,
    *,
    act: str | None = None,
    edition: date | None = None,
    effective: date | None = None,
    data: bytes | None = None,
    progress: Progress = silent,
) -> list[Conversion]:
    """`convert` in a worker process, which is how a user's file is read."""
    stated = Stated(act, edition, effective)
    with formats.naming(path):
        data = formats.read(path) if data is None else data
        return apart(partial(_convert, data, path, stated), limits, progress)


def _convert(data: bytes, path: Path, stated: Stated, progress: Progress) -> list[Conversion]:
    text = formats.plain_text(data, path)
    if text is not None and is_ours(text := visible(text).replace("\xa0", " ")):
        built = _from_markdown(text, stated)
    else:
        built = _from_source(formats.parse(data, path, progress), stated)
    return [_conversion(statute, report) for statute, report in built]


def _from_source(source: Source, stated: Stated) -> list[tuple[Statute, Report]]:
    source.blocks = separate(source.blocks)
    built = build_statutes(source, stated)
    check_bookmarks(source.bookmarks, built)
    check_ending(source.blocks, *built[-1])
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
