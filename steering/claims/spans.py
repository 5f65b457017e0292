"""Where words stand in the ledger's entries."""

from collections.abc import Iterable

from kg.russian.words import Word
from steering.runs.records.claims import Span


def spans(words: Iterable[Word]) -> tuple[Span, ...]:
    """Neighbouring words join into one span."""
    joined: list[Span] = []
    for word in sorted(set(words), key=lambda word: (word.entry, word.start)):
        if joined and joined[-1].entry == word.entry and word.start - joined[-1].end <= 1:
            joined[-1] = joined[-1].model_copy(update={"end": max(word.end, joined[-1].end)})
        else:
            joined.append(Span(entry=word.entry, start=word.start, end=word.end))
    return tuple(joined)
