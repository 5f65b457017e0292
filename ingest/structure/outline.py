"""The top level of an act: divisions, articles or points, and annexes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from ingest.blocks import Block, Role
from ingest.report import ProblemKind, Report, excerpt
from ingest.structure.acts import ActText
from ingest.structure.headings import Headings
from ingest.structure.markers import (
    Heading,
    Marker,
    Style,
    article_heading,
    is_finished,
    is_own_repeal,
    is_punctuated,
    is_repeal,
    marker,
)
from ingest.structure.numbers import follows, sort_key
from ingest.structure.quotations import quoted_blocks
from ingest.structure.units import Paragraph, add_history, add_row, fill, set_text
from kg.law.tree import Article, UnitKind
from kg.russian.sentences import has_predicate

_ARTICLE_REPEALED = re.compile(r"\((?:Статья )?(?i:утратила силу|исключена)")
_LOOSE = (UnitKind.PARAGRAPH, UnitKind.TABLE)
_FIRST_NOTE = re.compile(r"Примечания[.:] (1)\. ")
_LONGEST_TITLE = 200
_LONGEST_MENU_ITEM = 80
# Blocks, with notes among them.
_AHEAD = 24


def read_articles(
    act: ActText, report: Report, *, is_prose: bool = False
) -> tuple[list[Article], list[str]]:
    """The top-level units, and the notes that stand after the last of them.

    `is_prose` is for a letter or a review, where words outside any point are no fault.
    """
    outline = _Outline(report, [*act.front, *act.body], is_prose)
    outline.read(act.body, signed=False)
    outline.read(act.back, signed=True)
    return outline.articles, outline.waiting + outline.headings.take_notes(last=True)


def read_preamble(blocks: list[Block]) -> Article | None:
    if not blocks:
        return None
    preamble = Article(UnitKind.PREAMBLE, "", blocks[0].text, page=blocks[0].page)
    preamble.notes = [block.text for block in blocks if block.is_note]
    fill(preamble, [Paragraph(block) for block in blocks[1:] if block.is_text])
    return preamble


def read_paragraphs(blocks: list[Block]) -> list[Article]:
    paragraphs: list[Article] = []
    for block in blocks:
        if block.is_text:
            number = str(len(paragraphs) + 1)
            paragraphs.append(
                Article(UnitKind.PARAGRAPH, number, block.text, True, page=block.page)
            )
        elif paragraphs:
            paragraphs[-1].notes.append(block.text)
    return paragraphs


class _Outline:
    def __init__(self, report: Report, body: list[Block], is_prose: bool) -> None:
        self.articles: list[Article] = []
        self.headings = Headings(report, body)
        # Notes that wait for the next provision.
        self.waiting: list[str] = []
        self._report = report
        self._open: Article | None = None
        self._paragraphs: list[Paragraph] = []
        self._last_inner = ""
        self._counts: dict[tuple[str, UnitKind], int] = {}
        self._signed = self._has_articles = self._untitled = False
        self._is_prose = is_prose
        self._last_point = self._previous = ""

    def read(self, blocks: list[Block], *, signed: bool) -> None:
        quoted = quoted_blocks(blocks)
        texts = [block for n, block in enumerate(blocks) if block.is_text and n not in quoted]
        headings = [h for b in texts if not b.cells and (h := article_heading(b.text))]
        self._has_articles, self._untitled = bool(headings), _are_untitled(headings)
        self.headings.begin(signed=signed, has_articles=self._has_articles)
        self._signed = signed
        for place, block in enumerate(blocks):
            if block.is_note:
                self._note(block)
            elif place in quoted and self._open:
                self._text(block, quoted=True)
            elif block.is_text and not self.headings.has_read(block):
                self._block(block, [b for b in blocks[place + 1 : place + _AHEAD] if b.is_text])
        self._close()

    def _block(self, block: Block, ahead: list[Block]) -> None:
        previous, self._previous = self._previous, block.text
        heading = None if block.cells else article_heading(block.text)
        if not heading and self.headings.take_annex([block, *ahead]):
            self._close()
            self._last_point = self._previous = previous = ""
            if self.headings.has_read(block):
                return
        if block.cells:
            self._row(block)
        elif heading and self._is_quoted_row(heading, ahead):
            self._text(block, quoted=True)
        elif heading:
            self._article(heading, block)
        elif self._open is not None and self._continues_title(self._open, block, ahead):
            self._open.title = f"{self._open.title} {block.text}".strip()
        elif self._is_unplaced() and not (marker(block.text) and self._goes_on(block)):
            self._text(block)
        elif self.headings.take([block, *ahead], self._last_point, previous):
            self._close()
            self._previous = ""
        elif (found := marker(block.text)) and self._is_mention(found):
            self._text(block, quoted=True)
        elif found and self._is_point(found):
            for number in found.numbers:
                set_text(self._begin(UnitKind.POINT, number, block), found.rest)
                self._last_point = number
        else:
            self._text(block)

    def _is_unplaced(self) -> bool:
        """After the signature only an annex, an article or the next point has a place."""
        is_outside = self._signed and not self.headings.divisions.annex
        return is_outside and self._open is None and not self._has_articles

    def _is_mention(self, found: Marker) -> bool:
        """«3.1 - 3.3 - на маршрутные средства» comes back to signs that are already described."""
        last = self._last_point
        return found.is_bare and bool(last) and sort_key(found.numbers[0]) <= sort_key(last)

    def _goes_on(self, block: Block) -> bool:
        found = marker(block.text)
        return bool(found and self._last_point and follows(self._last_point, found.numbers[0]))

    def _is_quoted_row(self, heading: Heading, ahead: list[Block]) -> bool:
        """An article out of its turn, past which the open article's parts go on."""
        if self._open is None or follows(self._open.number, heading.numbers[0]):
            return False
        above = _first_dotted(paragraph.block for paragraph in reversed(self._paragraphs))
        below = _first_dotted(ahead)
        return bool(above and below and follows(above, below) and not is_own_repeal(heading.rest))

    def _note(self, block: Block) -> None:
        if self._open is None and block.role is Role.NOTE_ON_PREVIOUS:
            self.headings.add_note(block.text)
        elif self._open is None or block.role is Role.NOTE_ON_NEXT:
            self.waiting.append(block.text)
        elif self._paragraphs:
            self._paragraphs[-1].after.append(block.text)
        elif self._open.kind is UnitKind.ARTICLE:
            self._open.notes.append(block.text)
            self._open.repealed |= bool(_ARTICLE_REPEALED.match(block.text))
        else:
            add_history((self._open.children or [self._open])[-1], [block.text])

    def _begin(self, kind: UnitKind, number: str, block: Block) -> Article:
        self._close()
        self._open = Article(kind, number, page=block.page, divisions=self.headings.divisions)
        self._open.notes, self.waiting = self.headings.take_notes() + self.waiting, []
        self.articles.append(self._open)
        return self._open

    def _begin_counted(self, kind: UnitKind, block: Block) -> Article:
        scope = self.headings.divisions.annex, kind
        self._counts[scope] = self._counts.get(scope, 0) + 1
        unit = self._begin(kind, str(self._counts[scope]), block)
        unit.positional, unit.text = True, block.text
        return unit

    def _close(self) -> None:
        article, paragraphs = self._open, self._paragraphs
        self._open, self._paragraphs, self._last_inner = None, [], ""
        if article is None or not paragraphs:
            return
        first = paragraphs[0]
        if (
            article.kind is UnitKind.ARTICLE
            and len(paragraphs) == 1
            and _is_article_repeal(first.block.text)
        ):
            article.repealed = True
            article.notes += [*first.before, first.block.text, *first.after]
            return
        fill(article, paragraphs)

    def _article(self, heading: Heading, block: Block) -> None:
        for number in heading.numbers:
            article = self._begin(UnitKind.ARTICLE, number, block)
            if is_own_repeal(heading.rest):
                article.repealed = True
                article.notes.append(heading.rest)
            elif heading.rest and (
                self._untitled or (not block.bold and _is_sentence(heading.rest))
            ):
                self._text(replace(block, text=heading.rest))
            else:
                article.title = heading.rest.rstrip("*")

    def _continues_title(self, article: Article, block: Block, ahead: list[Block]) -> bool:
        text = block.text
        if article.kind is not UnitKind.ARTICLE or article.repealed or self._paragraphs:
            return False
        if marker(text) or is_repeal(text) or self.headings.is_worded(block):
            return False
        if is_punctuated(text) and not text.endswith(","):
            return False
        # An article's only paragraph may merely have lost its full stop.
        has_body = bool(ahead) and not article_heading(ahead[0].text)
        return block.bold or (has_body and len(text) < _LONGEST_TITLE and text[-1] != ",")

    def _is_point(self, found: Marker) -> bool:
        is_outside = self._signed and not self.headings.divisions.annex
        if found.style is not Style.DOT or (is_outside and self._has_articles):
            return False
        if self._open is None or self._open.kind in _LOOSE:
            return True
        if self._open.kind is UnitKind.ARTICLE:
            return False
        # A list or notes inside a point may be numbered with dots too, from 1.
        number = found.numbers[0]
        is_inner = follows(self._last_inner, number) if self._last_inner else False
        if follows(self._open.number, number):
            is_inner = is_inner and found.rest[:1].islower()
        else:
            is_inner = is_inner or (number == "1" and self._introduces_list())
        self._last_inner = found.numbers[-1] if is_inner else ""
        return not is_inner

    def _introduces_list(self) -> bool:
        last = self._paragraphs[-1].block.text if self._paragraphs else self.articles[-1].text
        return last.endswith(":") or last.startswith("Примечани")

    def _row(self, block: Block) -> None:
        if self._open is not None and self._open.kind is UnitKind.TABLE:
            add_row(self._open, block)
        elif self._open is None or self._open.kind is UnitKind.PARAGRAPH:
            self._begin_counted(UnitKind.TABLE, block)
        else:
            self._text(block)

    def _text(self, block: Block, *, quoted: bool = False) -> None:
        in_annex = bool(self.headings.divisions.annex)
        if self._open is not None and self._open.kind not in _LOOSE:
            self._paragraphs.append(Paragraph(block, self.waiting, quoted=quoted))
            if (notes := _FIRST_NOTE.match(block.text)) and self._open.kind is UnitKind.POINT:
                self._last_inner = notes[1]
            self.waiting = []
        elif self._open is None and is_repeal(block.text):
            self.headings.add_note(block.text)
        elif self._signed and not in_annex:
            # A web page's menu. Anything more stays out of the tree, and `account` reports it.
            if len(block.text) < _LONGEST_MENU_ITEM and not is_punctuated(block.text):
                self._report.set_aside.append(block.text)
        else:
            unit = self._begin_counted(UnitKind.PARAGRAPH, block)
            if not (in_annex or self._is_prose):
                where = f"вне статей и пунктов, сохранено как абзац {unit.number}"
                self._report.add(
                    ProblemKind.UNPLACED, f"{where}: {excerpt(block.text)}", block.page
                )


def _first_dotted(blocks: Iterable[Block]) -> str:
    found = (marker(block.text) for block in islice(blocks, _AHEAD))
    return next((each.numbers[0] for each in found if each and each.style is Style.DOT), "")


def _are_untitled(headings: list[Heading]) -> bool:
    """«Статья 1. На территории … применяются …»: in such an act these words are the first part."""
    rests = [h.rest for h in headings[:_AHEAD] if h.rest and not is_own_repeal(h.rest)]
    sentences = sum(is_finished(rest) and has_predicate(rest) for rest in rests)
    return sentences > len(rests) / 2


def _is_sentence(text: str) -> bool:
    """In some acts the text follows the article's number on the same line."""
    return text.endswith(":") or (is_finished(text) and len(text) > 250) or bool(marker(text))


def _is_article_repeal(text: str) -> bool:
    return is_repeal(text.removeprefix("Статья "))
