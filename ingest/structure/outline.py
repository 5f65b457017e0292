"""The top level of an act: divisions, articles or points, and annexes."""

import re
from dataclasses import replace

from ingest.blocks import Block, Role
from ingest.report import ProblemKind, Report, excerpt
from ingest.structure.acts import ActText, annex_label, is_approval
from ingest.structure.markers import (
    DIVISION_LEVELS,
    ROMAN_HEADING,
    Heading,
    Marker,
    Style,
    article_heading,
    division_level,
    is_finished,
    is_repeal,
    marker,
)
from ingest.structure.numbers import follows, is_first
from ingest.structure.quotations import quoted_blocks
from ingest.structure.units import Paragraph, add_history, add_row, fill, set_text
from kg.tree import Article, Divisions, UnitKind

_ARTICLE_REPEALED = re.compile(r"\((?:Статья )?(?i:утратила силу|исключена)")
_LONGEST_HEADING = 400


def read_articles(act: ActText, report: Report) -> tuple[list[Article], list[str]]:
    """The top-level units, and the notes that stand after the last of them."""
    outline = _Outline(report)
    outline.read(act.body, signed=False)
    outline.read(act.back, signed=True)
    return outline.articles, outline.waiting


def read_preamble(blocks: list[Block]) -> Article | None:
    if not blocks:
        return None
    preamble = Article(UnitKind.PREAMBLE, "", blocks[0].text, page=blocks[0].page)
    preamble.notes = [block.text for block in blocks if block.is_note]
    fill(preamble, [Paragraph(block) for block in blocks[1:] if block.is_text])
    return preamble


class _Outline:
    def __init__(self, report: Report) -> None:
        self.articles: list[Article] = []
        # Notes that wait for the next provision.
        self.waiting: list[str] = []
        self._report = report
        self._divisions = Divisions()
        self._open: Article | None = None
        self._paragraphs: list[Paragraph] = []
        # The field of the divisions whose heading may go on in the next block.
        self._heading = ""
        self._annexes: list[str] = []
        self._counts = {UnitKind.PARAGRAPH: 0, UnitKind.TABLE: 0}
        self._blocks: list[Block] = []
        self._has_articles = self._signed = False

    def read(self, blocks: list[Block], *, signed: bool) -> None:
        self._blocks, self._signed, self._heading = blocks, signed, ""
        quoted = quoted_blocks(blocks)
        self._has_articles = any(
            block.is_text and place not in quoted and article_heading(block.text)
            for place, block in enumerate(blocks)
        )
        for place, block in enumerate(blocks):
            if block.is_note:
                self._note(block)
            elif place in quoted and self._open:
                self._text(block, quoted=True)
            elif block.is_text:
                self._block(block, place)
        self._close()

    def _block(self, block: Block, place: int) -> None:
        text = block.text
        if block.cells:
            self._row(block)
        elif heading := article_heading(text):
            self._article(heading, block)
        elif (level := division_level(text)) and self._is_division(block, level):
            self._division(level, text)
        elif label := self._annex_label(block, place):
            self._annex(label, text)
        elif not self._continues_heading(block, place) and not self._subheading(block, place):
            found = marker(text)
            if found and self._is_point(found):
                self._point(found, block)
            else:
                self._text(block)

    def _is_division(self, block: Block, level: str) -> bool:
        """«Часть первая.» and «Глава 5.» can also open a sentence."""
        is_repealed = re.search("(?i)утратил|исключен", block.text)
        is_plain = not (block.bold or block.displayed or block.text.isupper())
        if level == "part" and is_plain:
            return not is_finished(block.text)
        return not (is_plain and block.text.endswith((";", ":"))) or bool(is_repealed)

    def _note(self, block: Block) -> None:
        if block.role is Role.NOTE_ON_NEXT or self._open is None:
            self.waiting.append(block.text)
        elif self._paragraphs:
            self._paragraphs[-1].after.append(block.text)
        elif self._open.kind is UnitKind.ARTICLE:
            self._open.notes.append(block.text)
            self._open.repealed |= bool(_ARTICLE_REPEALED.match(block.text))
        elif self._open.kind is UnitKind.TABLE:
            (self._open.children or [self._open])[-1].notes.append(block.text)
        else:
            add_history(self._open, [block.text])

    def _begin(self, kind: UnitKind, number: str, block: Block) -> Article:
        self._close()
        self._open = Article(kind, number, page=block.page, divisions=self._divisions)
        self._open.notes, self.waiting, self._heading = self.waiting, [], ""
        self.articles.append(self._open)
        return self._open

    def _begin_counted(self, kind: UnitKind, block: Block) -> Article:
        self._counts[kind] += 1
        unit = self._begin(kind, str(self._counts[kind]), block)
        unit.positional, unit.text = True, block.text
        return unit

    def _close(self) -> None:
        article, paragraphs = self._open, self._paragraphs
        self._open, self._paragraphs = None, []
        if article is None or not paragraphs:
            return
        if article.kind is UnitKind.ARTICLE and len(paragraphs) == 1:
            only = paragraphs[0]
            if is_repeal(only.block.text):
                article.repealed = True
                article.notes += [*only.before, only.block.text, *only.after]
                return
        fill(article, paragraphs)
        if article.repealed and any(unit.text for unit in article.walk()):
            # The repeal was of a paragraph that opened it.
            article.repealed = False

    def _article(self, heading: Heading, block: Block) -> None:
        for number in heading.numbers:
            article = self._begin(UnitKind.ARTICLE, number, block)
            title, text = heading.rest, ""
            if is_repeal(title):
                article.repealed, title = True, ""
                article.notes.append(heading.rest)
            elif not block.bold and _is_sentence(title):
                title, text = "", title
            article.title = title.rstrip("*")
            if text:
                self._text(replace(block, text=text))
            elif not article.repealed:
                self._heading = "title"

    def _is_point(self, found: Marker) -> bool:
        if found.style is not Style.DOT:
            return False
        if self._open is None or self._open.kind in (UnitKind.PARAGRAPH, UnitKind.TABLE):
            return True
        if self._open.kind is UnitKind.ARTICLE:
            return False
        # A list or notes inside a point may be numbered with dots too, from 1.
        inner = [
            m for p in self._paragraphs if (m := marker(p.block.text)) and m.style is Style.DOT
        ]
        if follows(self._open.number, found.numbers[0]):
            return not (inner and found.rest[:1].islower())
        return not is_first(found.numbers[0]) and not (
            inner and follows(inner[-1].numbers[-1], found.numbers[0])
        )

    def _point(self, found: Marker, block: Block) -> None:
        for number in found.numbers:
            set_text(self._begin(UnitKind.POINT, number, block), found.rest)

    def _row(self, block: Block) -> None:
        if self._open is not None and self._open.kind is UnitKind.TABLE:
            add_row(self._open, block)
        elif self._open is None or self._open.kind is UnitKind.PARAGRAPH:
            self._begin_counted(UnitKind.TABLE, block)
        else:
            self._text(block)

    def _text(self, block: Block, *, quoted: bool = False) -> None:
        self._heading = ""
        if self._open is not None and self._open.kind not in (UnitKind.PARAGRAPH, UnitKind.TABLE):
            self._paragraphs.append(Paragraph(block, self.waiting, quoted=quoted))
            self.waiting = []
        elif is_repeal(block.text) and self._open is None:
            self.waiting.append(block.text)
        elif self._signed and not self._divisions.annex:
            self._report.add(
                ProblemKind.UNPLACED,
                f"после подписи, не загружено: {excerpt(block.text)}",
                block.page,
            )
        else:
            unit = self._begin_counted(UnitKind.PARAGRAPH, block)
            if not self._divisions.annex:
                message = f"текст вне статей и пунктов сохранён как абзац {unit.number}: "
                self._report.add(ProblemKind.UNPLACED, message + excerpt(block.text), block.page)

    def _division(self, level: str, text: str) -> None:
        self._close()
        lower = DIVISION_LEVELS[DIVISION_LEVELS.index(level) + 1 :]
        self._divisions = replace(self._divisions, **{level: text}, **dict.fromkeys(lower, ""))
        self._heading = level

    def _continues_heading(self, block: Block, place: int) -> bool:
        text, level = block.text, self._heading
        if not level or marker(text) or is_repeal(text) or len(text) > _LONGEST_HEADING:
            return False
        if level == "title" and self._open is not None:
            unfinished = not is_finished(text) and not text.endswith((",", "-"))
            if not (
                block.bold
                or (self._open.title and text[0].islower())
                or (unfinished and len(text) < 200 and not self._is_last(place))
            ):
                return False
            self._open.title = f"{self._open.title} {text}".strip()
            return True
        is_shown = block.bold or block.displayed or text.isupper()
        if (ROMAN_HEADING.match(text) and not self._has_articles) or (
            is_finished(text) and not is_shown
        ):
            return False
        heading = f"{getattr(self._divisions, level)} {text}".strip()
        self._divisions = replace(self._divisions, **{level: heading})
        return True

    def _is_last(self, place: int) -> bool:
        following = self._following(place)
        return following is None or bool(article_heading(following.text))

    def _following(self, place: int) -> Block | None:
        return next((b for b in self._blocks[place + 1 : place + 30] if b.is_text), None)

    def _subheading(self, block: Block, place: int) -> bool:
        """A heading with no word for its level: «2. Полное товарищество», «II. Требования»."""
        text = block.text
        if is_finished(text) or len(text) > _LONGEST_HEADING or text.endswith((",", "-")):
            return False
        is_shown = block.bold or block.displayed
        following = self._following(place)
        found = marker(text)
        if self._has_articles:
            above_article = following is not None and (
                article_heading(following.text) or is_repeal(following.text)
            )
            is_numbered = (found and found.style is Style.DOT) or ROMAN_HEADING.match(text)
            if not ((is_numbered and (above_article or is_shown)) or (is_shown and above_article)):
                return False
            above = self._divisions.subchapter.partition(" / ")[0]
            self._division("subchapter", f"{above} / {text}" if above.startswith("§") else text)
            return True
        below = marker(following.text) if following else None
        above_point = below is not None and below.style is Style.DOT
        if found and not (
            is_shown
            and (not above_point or follows(found.numbers[0], below.numbers[0]) if below else True)
        ):
            return False
        if (
            ROMAN_HEADING.match(text)
            or (is_shown and (block.bold or above_point))
            or (above_point and not found and text[0].isupper() and len(text) < 150)
        ):
            self._division("section", text)
            return True
        return False

    def _annex_label(self, block: Block, place: int) -> str:
        """The annex's number, if one begins here. An unnumbered one is counted."""
        if self._heading == "annex_title":
            return ""
        label = annex_label(block)
        is_bare_title = (
            self._signed
            and (
                block.bold
                or block.text.isupper()
                or (self._open is None and not self._divisions.annex)
            )
            and any(map(is_approval, self._blocks[place : place + 4]))
        )
        if not is_bare_title and not (
            label and (self._signed or block.displayed or len(block.text) < 20)
        ):
            return ""
        number = label["number"] if label and label["number"] else str(len(self._annexes) + 1)
        while number in self._annexes:
            number = f"{self._annexes[-1].partition('.')[0]}.{number}"
        return number

    def _annex(self, number: str, text: str) -> None:
        self._close()
        self._annexes.append(number)
        self._divisions = Divisions(annex=number, annex_title=text)
        self._heading = "annex_title"
        self._counts = dict.fromkeys(self._counts, 0)


def _is_sentence(text: str) -> bool:
    """In some old acts the text follows the article's number on the same line."""
    return text.endswith(":") or (is_finished(text) and len(text) > 250) or bool(marker(text))
