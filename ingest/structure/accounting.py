"""Where each character of a file went. It is read off the finished tree, not off the builder."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from ingest.blocks import Block, Role
from ingest.report import ProblemKind, Report, Shares, excerpt
from ingest.structure.acts import ActText
from ingest.structure.markers import article_heading, marker
from ingest.structure.sections import is_heading_line
from kg.errors import BadInputError
from kg.law.tree import Statute, Unit

# A little, in characters and as a share of the act; and a loss that no size excuses.
_LITTLE, _LITTLE_SHARE, _MUCH = 300, 0.02, 3000
_ENDING = 40
_LONGEST_TITLE = 2000
_WORD = re.compile(r"[^\W_]+")
_LABEL = re.compile(
    r"(?:[-–—•·\uf0b7\uf02d] |Примечани[ея](?: [\d.]+?)?[.:]? ?|[Аа]бзац[.;,]?$|Часть[.;,]?$)"
)


def account(text: ActText, furniture: Sequence[Block], statute: Statute, report: Report) -> None:
    """Fills the report's shares, and refuses an act that has lost more than a little."""
    ledger = _Ledger(statute, report)
    sizes: Counter[str] = Counter()
    lost: list[tuple[str, Block]] = []
    back = set(map(id, text.back))
    for block in (*text.blocks, *furniture):
        outcome = ledger.claim(block)
        sizes[outcome] += len(block.text)
        if outcome == "lost":
            where = "после подписи" if id(block) in back else "вне статей и пунктов"
            lost.append((where, block))
            message = f"{where}, не загружено: {excerpt(block.text)}"
            report.add(ProblemKind.UNPLACED, message, block.page)
    total = sizes.total()
    report.characters = total
    report.shares = Shares(**{name: round(size / total, 4) for name, size in sizes.items()})
    if sizes["lost"] > min(max(_LITTLE, total * _LITTLE_SHARE), _MUCH):
        where, first = lost[0]
        page = f" (с. {first.page})" if first.page else ""
        raise BadInputError(
            f"при загрузке пропало бы {sizes['lost']} знаков из {total}, начиная с текста {where}"
            f"{page}: {excerpt(first.text)}. Если это приложение, поставьте над ним строку "
            "«Приложение»; если это не текст акта, уберите его из файла"
        )


class _Ledger:
    def __init__(self, statute: Statute, report: Report) -> None:
        tops = [top for top in (statute.preamble, *statute.articles) if top]
        units = [unit for top in tops for unit in top.walk()]
        self._texts = Counter(unit.text for unit in units)
        owners: list[Statute | Unit] = [statute, *units]
        notes = (
            note
            for owner in owners
            for note in (*owner.notes, *(caution.text for caution in owner.cautions))
        )
        # One note may stand for a range of repealed units, under a heading that is gone.
        self._notes = {_ending(note)[-size:] for note in notes for size in range(8, _ENDING + 1)}
        self._set_aside = set(report.set_aside)
        headings = {text for d in {top.divisions for top in tops} for text in astuple(d)}
        self._heading_words = _words({*headings, *(top.title for top in tops)})
        # A heading of several lines, with nothing under it, is set aside or noted as one line.
        self._aside_words = _words(report.set_aside)
        self._noted_words = _words([*statute.notes, *(note for top in tops for note in top.notes)])

    def claim(self, block: Block) -> str:
        """The field of `Shares` that the block counts towards."""
        if block.role is Role.FURNITURE:
            return "furniture"
        readings = list(_readings(block.text))
        if block.is_text:
            for reading in readings:
                if not reading or self._texts[reading] > 0:
                    self._texts[reading] -= 1
                    return "provisions"
            if block.text in self._set_aside:
                return "furniture"
            if len(block.text) < _LONGEST_TITLE and _words(readings[-1:]) <= self._heading_words:
                return "provisions"
        if any(ending in self._notes or len(ending) < 8 for ending in map(_ending, readings)):
            return "notes"
        if is_heading_line(block) and (words := _words([block.text])) <= self._noted_words:
            return "notes"
        return "furniture" if is_heading_line(block) and words <= self._aside_words else "lost"


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text)}


def _readings(text: str) -> Iterator[str]:
    """The words that a unit would keep, as more and more of their labels are taken off."""
    yield text
    if heading := article_heading(text):
        yield (text := heading.rest)
    if label := _LABEL.match(text):
        yield (text := text[label.end() :])
    if found := marker(text):
        yield found.rest


def _ending(text: str) -> str:
    return "".join(_WORD.findall(text[-3 * _ENDING :]))[-_ENDING:]
