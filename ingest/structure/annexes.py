"""Where an annex begins, which number it takes, and which of its first lines are its title."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from ingest.blocks import Block
from ingest.structure.markers import (
    ROMAN_HEADING,
    Style,
    is_finished,
    is_heading,
    is_punctuated,
    is_repeal,
    marker,
)
from ingest.structure.numbers import follows, is_first
from ingest.structure.sections import LONGEST_HEADING
from kg.law.kinds import ANNEX_NOUN
from kg.russian.dates import DATE
from kg.russian.sentences import opens_obliquely
from kg.russian.spelling import fold, stem, title_stems

_LABEL = re.compile(
    r"(?:Приложени[ея]|ПРИЛОЖЕНИ[ЕЯ])(?: (?:[N№] ?)?(?P<number>\d+(?:\.\d+)*|[А-Я]\b))?"
    r"(?:\.|$| к | [А-ЯЁ(])"
    r"|(?:Утвержден[аоы]?|УТВЕРЖДЕН[АОЫ]?)(?:$| (?i:приказ|постановлени|указ|распоряжени|решени))"
)
# Garant gives an annex no label, only this under its title.
_APPROVED = re.compile(r"\(утв\. .*\)$")
_TO = re.compile(r"(?:^| )к (?:[а-я]+(?:ому|ым) )?([а-я]+)")
_ACT_WORDS = ("постановл", "приказ", "указу", "распоряж", "закон", "кодекс", "решени", "письм")
_NOUN = re.compile(rf"(?:[а-я]+(?:ый|ая|ое|ые|ой|ие) ){{0,2}}({ANNEX_NOUN}|обзор\b)")
_AFTER_NUMBER = re.compile(r"[N№] ?\d[\w/-]* (?=[А-ЯЁ])")
_ATTACHES = re.compile(r"(?i)утвердить|прилага|приложени")
_EDITIONS = "С изменениями и дополнениями"
_MOST_LINES = 12
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class Annex:
    number: str
    title: str
    # The lines that its label and title take.
    lines: Sequence[Block]
    # A publisher's boxed remarks between the two.
    remarks: Sequence[Block]


class Annexes:
    def __init__(self, body: Sequence[Block]) -> None:
        attaching = (b.text for b in body if b.is_text and _ATTACHES.search(b.text))
        self._attached = set(title_stems(" ".join(attaching)))
        self._taken: set[str] = set()
        self._outer = self._last = ""
        self._count = 0

    def begin(self, run: Sequence[Block], *, signed: bool) -> Annex | None:
        """The annex that begins with the first of these paragraphs, if one does."""
        block = run[0]
        if label := _label(block):
            if not (signed or block.displayed or len(block.text) < 20):
                return None
            labels = [block, *takewhile(_is_label_line, run[1:_MOST_LINES])]
        elif signed and self._is_unlabelled(run):
            labels = []
        else:
            return None
        words = " ".join(line.text for line in labels)
        remarks = list(takewhile(lambda b: b.tinted and is_finished(b.text), run[len(labels) :]))
        titles = _title_lines(run[len(labels) + len(remarks) :])
        title = " ".join(line.text for line in titles)
        if not title and label:
            title = _title_in(words, label)
        number = self._number(label["number"] if label else None, words)
        return Annex(number, title.partition("(утв. ")[0].strip(), [*labels, *titles], remarks)

    def _is_unlabelled(self, run: Sequence[Block]) -> bool:
        block = run[0]
        titles = _title_lines(run) if block.text[0].isupper() else []
        if any(_APPROVED.search(line.text) for line in titles):
            return True
        noun = _NOUN.match(fold(block.text)) if titles else None
        is_attached = noun is not None and stem(noun[1]) in self._attached
        if self._taken:
            return is_attached and _restarts(run[len(titles) :][:3])
        if titles:
            return bool(noun or (self._attached and block.bold)) or _restarts(run[len(titles) :])
        return bool(self._attached) and (bool(block.cells) or _restarts(run[:1]))

    def _number(self, printed: str | None, label: str) -> str:
        """One with no printed number is counted. An annex's own annex is 1.2."""
        to = _TO.search(fold(label))
        inner = self._last.removeprefix(f"{self._outer}.") if "." in self._last else ""
        if to:
            is_inner = not to[1].startswith(_ACT_WORDS)
        else:
            is_inner = bool(printed) and "твержд" not in label.lower()
            is_inner &= printed in self._taken or bool(
                printed and inner and follows(inner, printed)
            )
        if is_inner and self._outer:
            own = sum(number.startswith(f"{self._outer}.") for number in self._taken)
            number = f"{self._outer}.{printed or own + 1}"
        else:
            self._count += 1
            number = printed or str(self._count)
        while number in self._taken:
            number = f"{self._outer}.{number}"
        if not (is_inner and self._outer):
            self._outer = number.partition(".")[0]
        self._taken.add(number)
        self._last = number
        return number


def lists_editions(block: Block) -> bool:
    """Garant's list of amendments, which it repeats under each annex's title."""
    return block.text.startswith(_EDITIONS)


def _label(block: Block) -> re.Match[str] | None:
    is_sentence = block.text.endswith((";", ":")) or (
        len(block.text) > 60 and is_finished(block.text) and not (block.displayed or block.bold)
    )
    return None if is_sentence or block.cells else _LABEL.match(block.text)


def _is_label_line(block: Block) -> bool:
    text = block.text
    if label := _label(block):
        return not label["number"]
    if not _is_bare(block, LONGEST_HEADING) or _NOUN.match(fold(text)):
        return False
    is_requisite = text[0].islower() or text[0] in "(N№" or bool(re.search(DATE, text[:40]))
    return is_requisite or text.startswith("К ") or (opens_obliquely(text) and not block.bold)


def _title_lines(run: Sequence[Block]) -> list[Block]:
    lines: list[Block] = []
    for block in run[:_MOST_LINES]:
        text = block.text
        if not _is_bare(block, _LONGEST_LINE) or _label(block):
            break
        if lines and not _goes_on(lines, block):
            break
        if not lines and len(text) > LONGEST_HEADING and not _is_shown(block):
            break
        lines.append(block)
    return lines


def _goes_on(lines: Sequence[Block], block: Block) -> bool:
    """The lines of a list with no stops must not be taken for its title."""
    first, text = lines[0], block.text
    if _APPROVED.search(lines[-1].text):
        return False
    if text.startswith("(") or _APPROVED.search(text):
        return True
    if first.text.isupper() and text.isupper():
        return True
    if first.bold:
        return block.bold
    if first.displayed and block.displayed and not lines[-1].text.isupper():
        return True
    is_rest = text[0].islower() or opens_obliquely(text)
    return is_rest and len(lines) < 5 and (len(lines) == 1 or not lines[-1].text.isupper())


def _title_in(words: str, label: re.Match[str]) -> str:
    """A title may share a line with the label: «Приложение 1. Перечень …»."""
    if glued := _AFTER_NUMBER.search(words, label.end()):
        return words[glued.end() :]
    rest = words[label.end() - label[0][-1].isupper() :].strip()
    return rest if _NOUN.match(fold(rest)) else ""


def _is_bare(block: Block, longest: int) -> bool:
    text = block.text
    if block.cells or len(text) > longest or lists_editions(block) or is_repeal(text):
        return False
    if marker(text) or is_heading(text) or ROMAN_HEADING.match(text):
        return False
    return not is_finished(text) or (_is_shown(block) and not text.endswith((":", ";")))


def _is_shown(block: Block) -> bool:
    return block.bold or block.displayed or block.text.isupper()


def _restarts(run: Sequence[Block]) -> bool:
    for block in run:
        if block.text.startswith("I. "):
            return True
        if found := marker(block.text):
            return found.style is Style.DOT and is_first(found.numbers[0])
        if is_punctuated(block.text) and not lists_editions(block) and len(block.text) < 30:
            break
    return False
