"""Whether a text ends as an act does. A file that was cut and saved again shows no other sign."""

from ingest.blocks import Block
from ingest.report import ProblemKind, Report
from kg.errors import BadInputError
from kg.law.tree import Article, Statute, Unit, UnitKind

# Fewer say nothing of whether this text ends its sentences at all.
_FEWEST = 4
_QUOTED = 60


def check_ending(blocks: list[Block], statute: Statute, report: Report) -> None:
    """Refuses a text that stops in the middle of a provision, with no signature after it."""
    *earlier, article = statute.articles
    ending = next((block for block in reversed(blocks) if block.is_text), None)
    if ending is None or len(earlier) < _FEWEST or _is_ended(article):
        return
    last = _last(article)
    words = last.text or article.title or last.number
    if not ending.text.rstrip(".)").endswith(words[-_QUOTED:].rstrip(".)")):
        return
    if sum(map(_is_ended, earlier)) < 0.8 * len(earlier):
        return
    place = f"на словах «…{ending.text[-_QUOTED:]}» ({article.kind} {article.number})"
    # An annex may well end in a form, or in a list with no full stop.
    if article.divisions.annex or statute.excerpt:
        report.add(ProblemKind.READING, f"текст кончается {place}: файл не оборван?", last.page)
    else:
        raise BadInputError(
            f"файл оборван {place}, и подписи в нём нет: скачайте его заново; "
            "если акт так и кончается, поставьте в конце точку"
        )


def _is_ended(article: Article) -> bool:
    last = _last(article)
    ends_sentence = last.text.rstrip('"»”)*').endswith((".", "!", "?"))
    return ends_sentence or last.repealed or last.kind in (UnitKind.ROW, UnitKind.TABLE)


def _last(unit: Unit) -> Unit:
    return _last(unit.children[-1]) if unit.children else unit
