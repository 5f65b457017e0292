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
    rf"\( ?(?:(?:{_UNIT}(?:[^()]|\(\d\d?\)){{0,70}}? )?{_EVENT}|с уч[её]том|особенности применения"
    r"|(?:действие|положения) [^()]{0,80}приостановлен|см\. постановлени)",
    re.IGNORECASE,
)
_SOURCE = re.compile(r"[N№] ?[А-Я]*\d|\d{4} г")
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
    # Read from the end. What follows a bracket is kept in pieces, and as the set of its signs.
    notes: list[str] = []
    kept: list[str] = []
    after: set[str] = set()
    stop = len(text)
    for start, end in reversed(list(_candidates(text))):
        kept.append(text[end:stop])
        after.update(kept[-1])
        note, stop = text[start:end], start
        while stop and text[stop - 1].isspace():
            stop -= 1
        at_end = after <= set(_PUNCTUATION + " |")
        # The law's own bracket is inside a sentence, so that something follows it.
        stands_alone = after <= set(" |") or (at_end and not stop)
        if note[1].isupper() or stands_alone or _TELLTALE.search(note):
            if at_end and text[max(stop - 1, 0) : stop] in _PUNCTUATION and "|" not in after:
                kept, after = [], set()
            notes.append(note)
        else:
            stop = end
    rest = text[:stop] + "".join(reversed(kept))
    return rest.strip() if notes else text, notes[::-1]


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
