"""Which of a claim's sources are not the law on the day asked about."""

import re
from collections.abc import Sequence

from kg.law.force import LapseKind
from steering.runs.records.claims import Span
from steering.runs.records.ledger import Entry, Lapsed

_NAMED = 3


def anywhere(law: Sequence[Entry]) -> list[Lapsed]:
    return [lapse for entry in law for lapse in _of(entry)]


def whole_entries(law: Sequence[Entry]) -> list[Lapsed]:
    """A citation of nothing but lapsed words fails the claim, whatever else it cites."""
    return [
        lapse
        for entry in law
        for lapse in _of(entry)
        if (lapse.start, lapse.end) == (0, len(entry.text)) and lapse.kind is not LapseKind.EXTENDED
    ]


def under(spans: Sequence[Span], law: Sequence[Entry]) -> list[Lapsed]:
    return [
        lapse
        for entry in law
        for lapse in _of(entry)
        if _bears(lapse, entry.text, [span for span in spans if span.entry == entry.label])
    ]


def without_lapsed_words(entry: Entry) -> Entry:
    """They are blanked, so that the other words keep their places."""
    text = entry.text
    for lapse in _of(entry):
        if lapse.kind is not LapseKind.EXTENDED:
            # With the line's number.
            start = text.rfind("\n", 0, lapse.start) + 1
            text = text[:start] + " " * (lapse.end - start) + text[lapse.end :]
    return entry.model_copy(update={"text": text})


def reason(lapses: Sequence[Lapsed]) -> str:
    cited: dict[str, list[str]] = {}
    for lapse in dict.fromkeys(lapses):
        cited.setdefault(lapse.reason, []).append(lapse.citation)
    return " ".join(
        f"{why.removesuffix('.')} ({'; '.join(names[:_NAMED])}{'; …' * (len(names) > _NAMED)})."
        for why, names in cited.items()
    )


def _of(entry: Entry) -> Sequence[Lapsed]:
    return entry.source.lapses if entry.source else ()


def _bears(lapse: Lapsed, text: str, spans: Sequence[Span]) -> bool:
    """A list that has gained an item fails only a claim that takes in every line of it."""
    lines = re.compile(r"[^\n]+").finditer(text, lapse.start, lapse.end)
    touched = (any(s.start < line.end() and line.start() < s.end for s in spans) for line in lines)
    return all(touched) if lapse.kind is LapseKind.EXTENDED else any(touched)
