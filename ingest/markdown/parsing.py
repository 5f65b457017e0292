"""Our own Markdown back to statutes. Whatever does not fit is refused with its line number."""

import re
import unicodedata
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ingest.blocks import Block
from ingest.markdown.front_matter import FrontMatter
from ingest.markdown.repeals import without_repeal
from ingest.markdown.syntax import CAUTION_WORDS, UNIT_WORDS, unescape
from ingest.structure.kinds import name_like_the_rest
from ingest.structure.markers import DIVISION_LEVELS, division_level, marker
from ingest.structure.units import Paragraph, fill
from kg.errors import BadInputError
from kg.law.tree import Article, Caution, Divisions, Statute, Unit, UnitKind
from kg.russian.dates import dates_in

_FRONT_MATTER = re.compile(r"^--- *\n(pravograph:.*\n(?:.+\n)*?)--- *$", re.MULTILINE)
_NUMBER = r"[\dа-яёА-Я]+(?:[.-]\d+)*"
_PAGE = re.compile(r" ?(?<!\\)<!-- с\. (\d+|\?) -->$")
_ARTICLE = re.compile(
    rf"(?P<counted>\*?)(?P<word>[А-Я][а-я]+)(?: (?P<number>{_NUMBER}))?(?P=counted)"
    r"(?:(?:\. ?| (?=[*_(\[]|[Уу]тратил|[Ии]сключен))(?P<rest>.*))?"
)
_ITEM = re.compile(
    rf"(?P<stress>\*\*?)(?P<word>[а-я]+\.?)(?: (?P<number>{_NUMBER}))?(?P=stress)(?: (?P<rest>.*))?"
)
_ANNEX = re.compile(rf"Приложение ({_NUMBER})(?:: (.*))?")
_LEVEL = re.compile(rf" ?(?<!\\)<!-- ({'|'.join(DIVISION_LEVELS)}) -->$")
_CAUTION = re.compile(rf"\*\*({'|'.join(CAUTION_WORDS.values())})(?: с ([\d.]+))?:\*\* (.+)")
_UNIT_KINDS = {word: kind for kind, word in UNIT_WORDS.items()}
_CAUTION_KINDS = {word: kind for kind, word in CAUTION_WORDS.items()}
_ITEM_FORM = "«- **ч. 1** текст» или, для ненумерованного, «- *абз. 2* текст»"


def is_ours(text: str) -> bool:
    return bool(re.match(r"\s*--- *\npravograph:", text))


def parse_markdown(text: str) -> list[Statute]:
    text = unicodedata.normalize("NFC", text)
    fronts = list(_FRONT_MATTER.finditer(text))
    if not fronts:
        raise BadInputError("реквизиты в начале Markdown не закрыты строкой «---»")
    # Only blocks are parsed: inside them the form allows nothing but escapes.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).disable(
        ["inline", "reference", "lheading"]
    )
    statutes = []
    for front, end in zip(fronts, [*(f.start() for f in fronts[1:]), len(text)], strict=True):
        reader = _Reader(FrontMatter.parse(front[1]).statute(), text.count("\n", 0, front.end()))
        for token in parser.parse(text[front.end() : end]):
            reader.read(token)
        reader.place_unlabelled()
        if not reader.statute.articles:
            raise BadInputError("в Markdown нет ни одной статьи: нужен заголовок «### Статья 1»")
        statutes.append(reader.statute)
    return statutes


class _Reader:
    def __init__(self, statute: Statute, first_line: int) -> None:
        self.statute = statute
        self._first_line = self._line = first_line
        self._divisions = Divisions()
        self._page: int | None = None
        self._open: list[Unit] = []
        # What the next run of text is: a heading's tag, "item", "quote" or "".
        self._expected = ""
        self._titled = False
        # Paragraphs straight under a heading: its own text, or an article pasted in as printed.
        self._unlabelled: list[str] = []
        self._list_number = ""

    def place_unlabelled(self) -> None:
        texts, self._unlabelled = self._unlabelled, []
        if len(texts) == 1 and not marker(texts[0]):
            self._open[0].text = unescape(without_repeal(texts[0], self._open[0]))
        elif texts:
            fill(self._open[0], [Paragraph(Block(unescape(text), self._page)) for text in texts])
            name_like_the_rest(self._open[0], self.statute.articles)

    def read(self, token: Token) -> None:
        if token.map:
            self._line = self._first_line + token.map[0] + 1
        match token.type:
            case "heading_open":
                if token.level:
                    raise self._error("заголовок должен стоять без отступа")
                self.place_unlabelled()
                self._expected = token.tag
            case "list_item_open" | "list_item_close":
                self._list_item(token)
            case "blockquote_open":
                if self._expected:
                    raise self._error("примечание («>») пишется после текста положения")
                self._expected = "quote"
            case "blockquote_close" | "heading_close":
                self._expected = ""
            case "inline":
                self._text(" ".join(token.content.split()))
            case "code_block" | "fence" | "html_block":
                if not re.fullmatch(r"<!--(?:(?!-->).)*-->\s*", token.content, re.DOTALL):
                    raise self._error("лишний отступ или разметка, которой нет в формате")

    def _list_item(self, token: Token) -> None:
        if self._expected or not self._open:
            raise self._error(f"положение пишется под заголовком статьи как {_ITEM_FORM}")
        if token.markup in ".)":
            self._list_number += f"{token.info}{token.markup} " if token.nesting > 0 else ""
        elif token.nesting > 0:
            self.place_unlabelled()
            self._expected = "item"
        else:
            self._open.pop()

    def _text(self, text: str) -> None:
        match self._expected:
            case "quote":
                self._remark(text)
            case "item":
                self._expected = ""
                self._item(text)
            case "h1":
                self._title(text)
            case "h2" if _LEVEL.search(text) or not text.startswith("Статья"):
                self._division(text)
            case "":
                if len(self._open) != 1 or self._open[0].text or self._open[0].children:
                    raise self._error(f"текст без обозначения: напишите {_ITEM_FORM}")
                self._unlabelled.append(self._list_number + text)
                self._list_number = ""
            case _:
                self._article(text)

    def _title(self, text: str) -> None:
        if not self._titled and not self.statute.articles:
            self.statute.act = replace(self.statute.act, title=unescape(text))
        elif annex := _ANNEX.fullmatch(text):
            self._divisions = Divisions(annex=annex[1], annex_title=unescape(annex[2] or ""))
        else:
            raise self._error("здесь возможен только заголовок «# Приложение 1: название»")
        self._titled, self._open = True, []

    def _division(self, text: str) -> None:
        stated = _LEVEL.search(text)
        heading = unescape(_LEVEL.sub("", text))
        level = stated[1] if stated else division_level(heading) or "section"
        lower = dict.fromkeys(DIVISION_LEVELS[DIVISION_LEVELS.index(level) :], "")
        self._divisions = replace(self._divisions, **lower | {level: heading})
        self._open = []

    def _article(self, text: str) -> None:
        found = _ARTICLE.fullmatch(self._without_page(text))
        if not found or found["word"].lower() not in set(UnitKind):
            raise self._error("заголовок пишется как «### Статья 1. Название» или «### Пункт 1»")
        article = Article(
            UnitKind(found["word"].lower()),
            found["number"] or "",
            positional=bool(found["counted"]),
            page=self._page,
            divisions=self._divisions,
        )
        article.title = unescape(without_repeal(found["rest"] or "", article))
        if article.kind is UnitKind.PREAMBLE and self.statute.preamble is None:
            self.statute.preamble = article
        elif not article.number:
            raise self._error("в заголовке нет номера")
        else:
            self.statute.articles.append(article)
        self._open = [article]

    def _item(self, text: str) -> None:
        found = _ITEM.fullmatch(self._without_page(text))
        kind = _UNIT_KINDS.get(found["word"]) if found else None
        if not found or kind is None or not (found["number"] or kind is UnitKind.NOTE):
            raise self._error(f"положение пишется как {_ITEM_FORM}")
        unit = Unit(kind, found["number"] or "")
        unit.text = unescape(without_repeal(found["rest"] or "", unit))
        unit.positional, unit.page = found["stress"] == "*", self._page
        self._open[-1].children.append(unit)
        self._open.append(unit)

    def _remark(self, text: str) -> None:
        if not self._open and (self.statute.articles or self.statute.preamble):
            raise self._error("примечание («>») пишется под статьёй или под названием акта")
        owner = self._open[-1] if self._open else self.statute
        if not (found := _CAUTION.fullmatch(text)):
            owner.notes.append(unescape(text))
            return
        starts = next(iter(dates_in(found[2] or "")), None)
        if found[2] and starts is None:
            raise self._error(f"даты {found[2]} не бывает: напишите её как 01.07.2025")
        owner.cautions.append(Caution(_CAUTION_KINDS[found[1]], unescape(found[3]), starts))

    def _without_page(self, text: str) -> str:
        if not (page := _PAGE.search(text, max(len(text) - 50, 0))):
            return text
        self._page = int(page[1]) if page[1].isdecimal() else None
        return text[: page.start()]

    def _error(self, cause: str) -> BadInputError:
        return BadInputError(f"строка {self._line}: {cause}")
