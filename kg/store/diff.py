"""What changed between two editions of an act, by provision and word by word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from typing import Literal

from kg.citations.act_names import select_editions
from kg.errors import AmbiguousError, BadInputError
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.russian.wording import wording
from kg.store.catalogue import applying, histories
from kg.store.library import Library, TooEarlyError
from kg.store.pairing import paired

# Past this many words, exact alignment would take the square of it.
_LONG_TEXT = 1500
_CHANGES = {
    "added": "добавлено",
    "removed": "исключено",
    "repealed": "утратило силу",
    "changed": "изменено",
    "renumbered": "сменило номер",
}

ChangeKind = Literal["added", "removed", "repealed", "changed", "renumbered"]


@dataclass(frozen=True)
class Run:
    op: Literal["equal", "delete", "insert"]
    text: str


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    id: str
    citation: str
    # Differs from `citation` where the provision has moved.
    old_citation: str | None
    old_id: str | None
    words: list[Run]


@dataclass(frozen=True)
class Comparison:
    old: Edition
    new: Edition
    changes: list[Change]


def compare(
    library: Library, act: str, since: date | None = None, until: date | None = None
) -> Comparison:
    """The editions that applied on two days: by default the latest and the one before it."""
    found = list(histories(select_editions(act, library.editions())).values())
    # Excerpts are compared only where the act has nothing else.
    found = [history for history in found if not history[0].excerpt] or found
    comparable = [history for history in found if len(history) > 1]
    if not comparable:
        raise BadInputError(f"Загружена только одна редакция «{act}»: загрузите ещё одну.")
    if len(comparable) > 1:
        raise AmbiguousError("Уточните часть кодекса", [h[0].act.title for h in comparable])
    history = comparable[0]
    new = _applying(history, until) if until else history[-1]
    old = _applying(history, since) if since else history[max(history.index(new) - 1, 0)]
    return Comparison(old, new, list(changes(library.articles(old), library.articles(new))))


def changes(old: Sequence[Provision], new: Sequence[Provision]) -> Iterator[Change]:
    """Between two lists of siblings, and all that they contain."""
    return filter(None, (_change(before, after) for before, after in paired(old, new)))


def change_heading(kind: ChangeKind, citation: str, old_citation: str | None) -> str:
    was = "" if old_citation in (None, citation) else f" (было: {old_citation})"
    return f"{citation}{was}: {_CHANGES[kind]}"


def compared_words(old: str, new: str) -> list[Run]:
    return list(_runs(old.split(), new.split()))


def _applying(history: Sequence[Edition], day: date) -> Edition:
    if edition := applying(history, day):
        return edition
    raise TooEarlyError(day, history[:1])


def _change(before: Provision | None, after: Provision | None) -> Change | None:
    old_words, new_words = _words(before), _words(after)
    kind: ChangeKind
    if before is None or after is None:
        kind = "added" if after else "removed"
    elif after.repealed and not before.repealed:
        kind = "repealed"
    elif wording("".join(old_words)) != wording("".join(new_words)):
        kind = "changed"
    elif before.id != after.id and before.citation != after.citation:
        kind = "renumbered"
    else:
        return None
    shown = after or before
    assert shown
    old_citation, old_id = (before.citation, before.id) if before else (None, None)
    runs = list(_runs(old_words, new_words))
    return Change(kind, shown.id, shown.citation, old_citation, old_id, runs)


def _words(provision: Provision | None) -> list[str]:
    return f"{provision.title} {provision.text}".split() if provision else []


def _runs(old: list[str], new: list[str]) -> Iterator[Run]:
    matcher = SequenceMatcher(
        None, [*map(wording, old)], [*map(wording, new)], len(new) > _LONG_TEXT
    )
    for op, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if old_end > old_start:
            yield Run("equal" if op == "equal" else "delete", " ".join(old[old_start:old_end]))
        if op in ("insert", "replace"):
            yield Run("insert", " ".join(new[new_start:new_end]))
