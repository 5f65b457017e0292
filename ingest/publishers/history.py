"""Amendment history in brackets, which every publisher but Garant prints in the text's own type."""

import re
from collections.abc import Iterator

from ingest.blocks import Block, Role

_UNIT = (
    r"(?:пп?\.|ч\.|част[ьи]|(?:под)?пункты?|абзацы?|стать[яи]|глава|(?:под)?раздел|(?:под)?параграф"
    r"|§|примечани[ея]|преамбула|наименование|название|обозначение|сноска|приложени[ея]|позиция"
    r"|таблица|строка|нумерация|предложение)"
)
_EVENT = (
    r"(?:в ред\.|в редакции|введен[аоы]? |дополнительно включен|дополнен[аоы]? |утратил[аои]? силу"
    r"|исключен[аоы]?\b|изменен[аоы]? |с изм(?:\.|енениями, внес)|дополнени\w+ |редакции )"
)
_OPENING = re.compile(
    rf"\( ?(?:(?:{_UNIT}[^()]{{0,70}}? )?{_EVENT}|с уч[её]том|особенности применения"
    r"|(?:действие|положения) [^()]{0,80}приостановлен|см\. постановлени)",
    re.IGNORECASE,
)
_SOURCE = re.compile(r"[N№] ?\d|\d{4} г")
# Found in a publisher's note, and never in the law's own bracket.
_TELLTALE = re.compile(
    r"введенной в действие|редакцию\)|дополнительно включен"
    r"|(?:\.|\w) - (?:Ведомости|Собрание|\"Российск)"
)
_BRACKET = re.compile(r"[()]")
_PUNCTUATION = ".;:,"


def mark(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if not block.is_text or "(" not in block.text:
            yield block
            continue
        text, notes = _without_history(block.text)
        if text.strip(_PUNCTUATION + " |"):
            block.text = text
            yield block
        for note in notes:
            yield Block(note, block.page, role=Role.NOTE_ON_PREVIOUS)


def _without_history(text: str) -> tuple[str, list[str]]:
    notes: list[str] = []
    for start, end in reversed(list(_candidates(text))):
        note, before, after = text[start:end], text[:start].rstrip(), text[end:]
        at_end = not after.strip(_PUNCTUATION + " |")
        # The law's own bracket is inside a sentence, so that something follows it.
        stands_alone = not after.strip(" |") or (at_end and not before)
        if note[1].isupper() or stands_alone or _TELLTALE.search(note):
            closed = at_end and before[-1:] in _PUNCTUATION and "|" not in after
            text = before if closed else (before + after).strip()
            notes.insert(0, note)
    return text, notes


def _candidates(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for opening in _OPENING.finditer(text):
        if opening.start() < end:
            continue
        depth, end = 0, len(text)
        for bracket in _BRACKET.finditer(text, opening.start()):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                end = bracket.end()
                break
        if _SOURCE.search(text, opening.start(), end):
            yield opening.start(), end
