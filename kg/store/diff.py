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
from kg.store.library import Library, TooEarlyError, applying, histories

# Two counted units that share less than this are a removal and an addition, not one rewording.
_SAME_UNIT = 0.5

Pair = tuple[Provision | None, Provision | None]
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
    # Differs from `citation` where a counted unit has moved.
    old_citation: str | None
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
    found = histories(select_editions(act, library.editions())).values()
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
    for before, after in _aligned(old, new):
        if change := _change(before, after):
            yield change
        yield from changes(before.children if before else (), after.children if after else ())


def _applying(history: Sequence[Edition], day: date) -> Edition:
    if edition := applying(history, day):
        return edition
    raise TooEarlyError(day, history[:1])


def _aligned(old: Sequence[Provision], new: Sequence[Provision]) -> Iterator[Pair]:
    """A numbered unit is known by its number, and a counted one by its text."""

    def identity(provision: Provision) -> str:
        return f" {provision.text}" if provision.positional else provision.id.rpartition("/")[2]

    matcher = SequenceMatcher(None, [*map(identity, old)], [*map(identity, new)], autojunk=False)
    for op, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        befores, afters = old[old_start:old_end], new[new_start:new_end]
        yield from zip(befores, afters, strict=True) if op == "equal" else _paired(befores, afters)


def _paired(old: Sequence[Provision], new: Sequence[Provision]) -> Iterator[Pair]:
    unmatched = list(old)
    for after in new:
        likeness = {p: _likeness(p, after) for p in unmatched if p.positional and after.positional}
        before = max(likeness, key=likeness.__getitem__, default=None)
        if before is None or likeness[before] < _SAME_UNIT:
            yield None, after
        else:
            unmatched.remove(before)
            yield before, after
    for before in unmatched:
        yield before, None


def _likeness(before: Provision, after: Provision) -> float:
    # A repealed unit has no text left, but keeps its place.
    if after.repealed and before.number == after.number:
        return _SAME_UNIT
    return SequenceMatcher(None, before.text.split(), after.text.split(), autojunk=False).ratio()


def _change(before: Provision | None, after: Provision | None) -> Change | None:
    old_words, new_words = _words(before), _words(after)
    kind: ChangeKind
    if before is None or after is None:
        kind = "added" if after else "removed"
    elif after.repealed and not before.repealed:
        kind = "repealed"
    elif old_words != new_words:
        kind = "changed"
    elif before.number != after.number:
        kind = "renumbered"
    else:
        return None
    shown = after or before
    assert shown
    old_citation = before.citation if before else None
    return Change(kind, shown.id, shown.citation, old_citation, list(_runs(old_words, new_words)))


def _words(provision: Provision | None) -> list[str]:
    return f"{provision.title} {provision.text}".split() if provision else []


def _runs(old: list[str], new: list[str]) -> Iterator[Run]:
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for op, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if old_end > old_start:
            yield Run("equal" if op == "equal" else "delete", " ".join(old[old_start:old_end]))
        if op in ("insert", "replace"):
            yield Run("insert", " ".join(new[new_start:new_end]))
