"""An examination as something to send: the user's own DOCX with comments, or a report."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from zipfile import BadZipFile

from steering.opinion.blocks import Block, Style
from steering.opinion.characters import printable
from steering.runs.records.examination import Examination, Finding, Standing

_OPENING_LETTERS = 60


def to_send(examination: Examination) -> list[Finding]:
    """What needs attention and was not dismissed, and anything else that the user accepted."""
    return [
        finding
        for finding in examination.findings
        if finding.decision == "accepted" or (finding.needs_attention and not finding.decision)
    ]


def report_blocks(examination: Examination, fixed: Sequence[Finding] = ()) -> Iterator[Block]:
    counts = Counter(finding.verdict for finding in examination.findings)
    tally = "; ".join(f"{verdict.title_ru}: {counts[verdict]}" for verdict in Standing)
    day = examination.as_of or examination.examined_on
    yield Block(Style.TITLE, f"Проверка документа: {examination.title}")
    yield Block(Style.PARAGRAPH, f"Правограф, на {day:%d.%m.%Y}. {tally.capitalize()}.")
    yield from (Block(Style.WARNING, f"не загружен {act}.") for act in examination.missing_acts)
    yield from (Block(Style.ITEM, notice) for notice in examination.notices)
    sent = to_send(examination)
    for finding in sent:
        yield Block(Style.HEADING, _heading(finding))
        yield from [Block(Style.QUOTE, finding.text)] if finding.text else ()
        yield Block(Style.PARAGRAPH, finding.reason)
        for law in finding.provisions:
            yield Block(Style.LABEL, f"{law.citation} (ред. от {law.edition:%d.%m.%Y})")
            yield Block(Style.QUOTE, law.text)
            yield from (Block(Style.WARNING, warning) for warning in law.warnings)
    if fixed:
        yield Block(Style.HEADING, "Исправлено после прошлой проверки")
        yield from (Block(Style.ITEM, f"{_heading(each)}. {each.reason}") for each in fixed)
    rest = [f for f in examination.findings if f not in sent and not f.decision]
    for verdict, title in (
        (Standing.COMPLIES, "Соответствуют"),
        (Standing.UNDECIDED, "Не оценены"),
    ):
        if labels := dict.fromkeys(f.clause for f in rest if f.verdict is verdict):
            yield Block(Style.HEADING, f"{title}: {len(labels)}")
            yield Block(Style.PARAGRAPH, f"Пункты {'; '.join(labels)}.")


def commented(examination: Examination, file: bytes) -> bytes | None:
    """None unless the file is a DOCX that can take comments."""
    from docx import Document
    from docx.text.run import Run

    try:
        document = Document(io.BytesIO(file))
    except (BadZipFile, KeyError, ValueError, AttributeError):
        return None
    paragraphs = [p for p in document.element.body.xpath(".//w:p") if p.xpath(".//w:t")]
    if not paragraphs:
        return None
    places = _paragraphs_of(examination, paragraphs)
    for finding in to_send(examination):
        paragraph = places.get(finding.place, paragraphs[0])
        runs = [Run(run, document) for run in paragraph.xpath(".//w:r[w:t]")]
        document.add_comment(runs, _comment(finding), author="Правограф", initials="П")
    result = io.BytesIO()
    document.save(result)
    return result.getvalue()


def _paragraphs_of(examination: Examination, paragraphs: Sequence[Any]) -> dict[int | None, Any]:
    """In order, since clauses repeat. Numbers are left out: Word may print them itself."""
    texts = [_letters("".join(p.xpath(".//w:t/text()"))) for p in paragraphs]
    found: dict[int | None, Any] = {}
    at = 0
    for place, clause in enumerate(examination.clauses):
        own = _letters(clause.text)
        for later in range(at, len(texts)):
            theirs = texts[later][:_OPENING_LETTERS]
            if theirs and (theirs in own[: 2 * _OPENING_LETTERS] or (own and own in texts[later])):
                found[place], at = paragraphs[later], later + (len(own) >= len(texts[later]))
                break
    return found


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower().replace("ё", "е")))


def _heading(finding: Finding) -> str:
    where = f"Пункт {finding.clause}" if finding.clause[:1].isdigit() else finding.clause
    return ": ".join(filter(None, (where, finding.verdict.title_ru))).capitalize()


def _comment(finding: Finding) -> str:
    lines = [f"{_heading(finding)}. {finding.reason}"]
    for law in finding.provisions:
        lines.append(f"{law.citation} (ред. от {law.edition:%d.%m.%Y}): {law.text}")
        lines += [f"Внимание: {warning}" for warning in law.warnings]
    return "\n".join(map(printable, lines))
