"""A citation that names an edition is read from that edition, and from no other."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Protocol, runtime_checkable

from kg.citations.citation import Citation
from kg.citations.errors import EditionNotLoadedError
from kg.citations.stated_editions import StatedEdition, adjoining, stated_editions
from kg.errors import AmbiguousError
from kg.law.act import Edition
from kg.law.force import Lapse, LapseKind
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.wording import wording


@runtime_checkable
class Archive(Protocol):
    """A shelf that can also open the editions that do not stand on it."""

    @property
    def archive(self) -> Sequence[Edition]: ...

    @property
    def as_of(self) -> date | None: ...


@dataclass(frozen=True)
class _Reopened:
    editions: Sequence[Edition]
    shelf: Shelf

    def articles(self, edition: Edition) -> Sequence[Provision]:
        return self.shelf.articles(edition)


def with_editions(citations: Sequence[Citation], text: str) -> list[Citation]:
    """Each citation takes in the words beside it that name its edition."""
    found, starts = list(citations), [citation.start for citation in citations]
    for stated in stated_editions(text) if found else ():
        first = max(bisect_left(starts, stated.start) - 1, 0)
        near = adjoining(stated, [(c.start, c.end) for c in found[first : first + 2]], text)
        if near is not None:
            citation = found[first + near]
            start, end = min(citation.start, stated.start), max(citation.end, stated.end)
            # Two editions at once name neither.
            named = StatedEdition(text[start:end], start, end) if citation.edition else stated
            found[first + near] = replace(
                citation, text=text[start:end], start=start, end=end, edition=named
            )
    return found


def reopened(shelf: Shelf, stated: StatedEdition, acts: Sequence[Edition]) -> Shelf:
    """The shelf with the stated edition in place of these."""
    archive, as_of = (shelf.archive, shelf.as_of) if isinstance(shelf, Archive) else ((), None)
    return _Reopened(swapped(shelf.editions, stated, acts, archive or shelf.editions, as_of), shelf)


def swapped(
    editions: Sequence[Edition],
    stated: StatedEdition,
    acts: Sequence[Edition],
    loaded: Sequence[Edition],
    as_of: date | None,
) -> list[Edition]:
    """A part of a code that lacks the edition is left out: its other text must not answer."""
    if stated.is_undated and as_of:
        return list(editions)
    ids = {edition.act.id for edition in acts}
    own = sorted((e for e in loaded if e.act.id in ids), key=lambda e: (e.applies_from, e.amended))
    histories = ([e for e in own if e.series == s] for s in dict.fromkeys(e.series for e in own))
    chosen = [e for history in histories for e in _named(stated, history, editions)]
    if not chosen:
        is_told = stated.is_first or stated.amended or stated.on or stated.year
        cause = "такая редакция не загружена" if is_told else "непонятно, какая это редакция"
        advice = "Загрузите её или назовите одну из загруженных" if is_told else "Назовите её дату"
        raise EditionNotLoadedError(
            f"{acts[0].act.name}, «{stated.text}»: {cause}. {advice}: "
            f"{'; '.join(dict.fromkeys(edition.dates for edition in own))}.",
            acts[0].act.name,
        )
    return [*(edition for edition in editions if edition.act.id not in ids), *chosen]


def dated_against(found: Sequence[Provision], shelf: Shelf) -> list[Provision]:
    """Words that the shelf's later edition has changed come with that lapse.

    A memo keeps the «(в ред. от …)» that it was written with, and must not pass for today's law.
    """
    standing = {edition.series: edition for edition in shelf.editions}
    copies: dict[str, Provision] = {}
    for article in dict.fromkeys(provision.article for provision in found):
        later = standing.get(article.edition.series, article.edition)
        if later.applies_from > article.edition.applies_from:
            same = (top for top in shelf.articles(later) if top.id == article.id)
            kept = {wording(p.text) for top in same for p in top.walk() if not p.repealed}
            reason = f"Это прежняя редакция: в действующей ({later.dates}) этих слов уже нет."
            lapse = Lapse(LapseKind.CHANGED, reason, since=later.applies_from)
            copies |= {p.key: p for p in _copy(article, None, kept, lapse).walk()}
    return [copies.get(provision.key, provision) for provision in found]


def _copy(unit: Provision, parent: Provision | None, kept: set[str], lapse: Lapse) -> Provision:
    """The stored provisions are shared between requests."""
    is_changed = any(p.text and wording(p.text) not in kept for p in (*unit.lead_ins, unit))
    copy = replace(unit, parent=parent, terms=unit.terms + (lapse,) * is_changed)
    copy.children = [_copy(child, copy, kept, lapse) for child in unit.children]
    return copy


def _named(
    stated: StatedEdition, history: Sequence[Edition], standing: Sequence[Edition]
) -> list[Edition]:
    if stated.on:
        return [edition for edition in history if edition.applies_from <= stated.on][-1:]
    fitting = [edition for edition in history if _fits(stated, edition)]
    if stated.is_first:
        return fitting[:1]
    # One date can name two texts. The reader copies only the date, from the one that applies.
    if stated.amended and (shown := [edition for edition in fitting if edition in standing]):
        return shown
    if len(fitting) > 1:
        raise AmbiguousError(
            f"Под «{stated.text}» подходит несколько редакций {history[0].act.name}, укажите одну",
            [edition.dates for edition in fitting],
        )
    return fitting


def _fits(stated: StatedEdition, edition: Edition) -> bool:
    if stated.is_first:
        return edition.amended == edition.act.adopted
    if stated.amended:
        return edition.amended == stated.amended and stated.effective in (None, edition.effective)
    return edition.amended.year == stated.year
