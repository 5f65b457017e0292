"""What a finished tree says against itself: gaps, jumps, and counts that its notes dispute."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import groupby

from ingest.report import ProblemKind, Report
from ingest.structure.headings import REPEALED_DIVISION
from ingest.structure.markers import article_heading, counted_repeal
from ingest.structure.numbers import follows, is_first, sort_key
from kg.citations.commencement import act_terms
from kg.law.tree import Article, Statute, Unit, UnitKind
from kg.russian.number_words import ORDINAL, in_digits

_NOTED_PART = re.compile(rf"\(часть ({ORDINAL}) (?:в ред|введена)")
_SHOWN = 10


def check(statute: Statute, report: Report) -> None:
    units = [unit for article in statute.articles for unit in article.walk()]
    report.act, report.edition = statute.act.name, f"{statute.amended:%d.%m.%Y}"
    report.articles = len(statute.articles)
    report.counts = dict(Counter(unit.kind.value for unit in units))
    report.repealed = sum(unit.repealed for unit in units)
    report.notes = len(statute.notes) + sum(len(unit.notes) for unit in units)
    report.cautions = len(statute.cautions) + sum(len(unit.cautions) for unit in units)
    terms = (term for unit in units for term in act_terms(unit.text))
    report.remarks += [term.reason for term in terms if term.covers(date.today())]
    if statute.repealed_from:
        day = f"{statute.repealed_from:%d.%m.%Y}"
        report.remarks.append(f"Акт не действует с {day}: он отвечает только за дни до этого.")
    elif statute.repealed:
        report.remarks.append("Акт утратил силу: по умолчанию в ответы он не попадает.")
    elif re.search("РСФСР|СССР", statute.act.title):
        report.add(
            ProblemKind.REQUISITES,
            "акт советского времени, а пометки об утрате силы в файле нет: если он не действует, "
            "добавьте в реквизиты Markdown строку «repealed: true»",
        )
    if statute.excerpt:
        report.remarks.append("Загружена только часть акта: остальной его текст она не заменяет.")
    if statute.ocr:
        report.add(ProblemKind.READING, "текст распознан с изображения (OCR): сверьте с оригиналом")
    for annex, articles in groupby(statute.articles, lambda article: article.divisions.annex):
        _check_level(list(articles), f"приложение {annex}" if annex else "", report)


def check_bookmarks(bookmarks: list[str], built: list[tuple[Statute, Report]]) -> None:
    headings = filter(None, (article_heading(" ".join(title.split())) for title in bookmarks))
    marked = {number for heading in headings for number in heading.numbers}
    if not marked:
        return
    read = {article.number for statute, _ in built for article in statute.articles}
    if missing := marked - read:
        message = f"в закладках PDF есть статьи, которых нет в тексте: {_listed(missing)}"
        built[0][1].add(ProblemKind.BOOKMARKS, message)
    for statute, report in built:
        live = {a.number for a in statute.articles if a.kind is UnitKind.ARTICLE and not a.repealed}
        if extra := live - marked:
            report.add(ProblemKind.BOOKMARKS, f"статей нет в закладках PDF: {_listed(extra)}")
        elif not missing:
            report.remarks.append("Статьи совпадают с закладками PDF.")


def _listed(numbers: set[str]) -> str:
    ordered = sorted(numbers, key=sort_key)
    return ", ".join(ordered[:_SHOWN]) + ("…" if len(ordered) > _SHOWN else "")


def _check_level(units: Sequence[Unit], where: str, report: Report) -> None:
    last: dict[UnitKind, Unit] = {}
    seen: set[tuple[UnitKind, str]] = set()
    for unit in units:
        own = f"{where}, {unit.kind} {unit.number}".strip(", ")
        if (unit.kind, unit.number) in seen:
            report.add(ProblemKind.NUMBERING, f"{own}: номер повторяется", unit.page)
        elif fault := _miscount(unit) or _jump(last.get(unit.kind), unit):
            report.add(ProblemKind.NUMBERING, f"{own}: {fault}", unit.page)
        if not (unit.text or unit.children or unit.repealed):
            report.add(ProblemKind.UNPLACED, f"{own}: нет текста", unit.page)
        seen.add((unit.kind, unit.number))
        last[unit.kind] = unit
        _check_level(unit.children, own, report)


def _jump(previous: Unit | None, unit: Unit) -> str:
    if unit.positional or not unit.number:
        return ""
    if previous is None or not previous.number:
        # An excerpt or a later part of a code begins where it does.
        return "" if is_first(unit.number) or isinstance(unit, Article) else "нумерация не с начала"
    if follows(previous.number, unit.number) or is_first(unit.number):
        return ""
    is_gap = sort_key(unit.number) > sort_key(previous.number)
    # One paragraph may describe several road signs.
    shared = re.findall(r"\b\d+(?:\.\d+)+(?= [\"«–-])", previous.text)
    if is_gap and any(follows(number, unit.number) for number in shared):
        return ""
    if is_gap and any(note.startswith(REPEALED_DIVISION) for note in unit.notes):
        return ""
    return f"{'пропуск' if is_gap else 'нарушен порядок'} после номера {previous.number}"


def _miscount(unit: Unit) -> str:
    """Publishers name the positions of unnumbered units: an independent check of the count."""
    if not unit.positional:
        return ""
    for note in unit.notes:
        if (named := _NOTED_PART.match(note)) and unit.kind is UnitKind.PART:
            positions = [int(in_digits(named[1]))]
        elif repeal := counted_repeal(note):
            positions = repeal.positions
        else:
            continue
        if positions and int(unit.number) not in positions:
            return f"в пометке издателя это номер {positions[0]}"
    return ""
