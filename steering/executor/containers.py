"""Retrieve: a step's knowledge container, filled from the graph and written to the ledger."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from kg.citations.act_names import select_editions
from kg.citations.errors import NoSuchProvisionError
from kg.citations.resolving import look_up
from kg.errors import BadInputError, UnavailableError
from kg.law.act import Edition
from kg.law.triplet import EXTRACTED
from kg.store.library import StoredShelf
from retrieval.context import pack
from retrieval.options import Mode
from retrieval.result import SearchResult
from steering.executor.faults import SearchError
from steering.executor.reader import only_searches
from steering.executor.task import Task, Variant
from steering.procedures.approval import has_changed
from steering.procedures.model import QUESTION, Knowledge, Procedure
from steering.runs.records.events import StepFinished
from steering.runs.records.ledger import Entry, Ledger


class Searcher(Protocol):
    def search(self, query: str, shelf: StoredShelf, mode: Mode | None = None) -> SearchResult: ...


@dataclass(frozen=True)
class Container:
    # The author's text, which a prompt never loses.
    guidance: Entry | None = None
    # Best first, and dropped from the end.
    ranked: tuple[Entry, ...] = ()
    missing: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()

    def within(self, chars: int) -> "Container":
        """The first entry stays whatever its length: only the model's window can refuse it."""
        kept: list[Entry] = []
        for entry in self.ranked:
            chars -= len(entry.text)
            if kept and chars < 0:
                break
            kept.append(entry)
        return replace(self, ranked=tuple(kept))


def labels(entries: Sequence[Entry]) -> tuple[str, ...]:
    return tuple(entry.label for entry in entries if entry.source)


def citations(entries: Sequence[Entry]) -> tuple[str, ...]:
    return tuple(entry.source.citation for entry in entries if entry.source)


class Containers:
    """Of one run."""

    def __init__(
        self, task: Task, procedure: Procedure, searcher: Searcher, ledger: Ledger
    ) -> None:
        self._task = task
        self._procedure = procedure
        self._searcher = searcher
        self._ledger = ledger
        self._searches: dict[tuple[str, tuple[Edition, ...]], SearchResult] = {}
        if task.found:
            self._searches[task.question, tuple(task.shelf.editions)] = task.found
        self._shows_text = task.variant not in (Variant.DIRECT, Variant.PROCEDURE_ONLY)
        self._shows_law = self._shows_text and task.mode is not Mode.BLANK

    def fill(self, knowledge: Knowledge, route: Sequence[StepFinished]) -> Container:
        text = knowledge.text if self._shows_text else ""
        guidance = self._ledger.add_guidance(text) if text else None
        if not self._shows_law:
            return Container(guidance)
        parts = [self._cited(citation) for citation in knowledge.cite]
        if knowledge.query:
            parts.append(self._searched(knowledge))
        if knowledge.earlier:
            parts.append(self.of_route(route))
        return Container(
            guidance,
            ranked=tuple(dict.fromkeys(entry for part in parts for entry in part.ranked)),
            missing=tuple(name for part in parts for name in part.missing),
            changed=tuple(name for part in parts for name in part.changed),
        )

    def of_route(self, route: Sequence[StepFinished]) -> Container:
        """Each step's best provision before any step's second, and conclusions' first."""
        ranks = sorted(
            (rank, not step.conclusion, place, label)
            for place, step in enumerate(route)
            for rank, label in enumerate(step.entries)
        )
        entries = (self._ledger.get(label) for *_, label in ranks)
        return Container(ranked=tuple(dict.fromkeys(entry for entry in entries if entry)))

    def for_answer(self, route: Sequence[StepFinished]) -> Container:
        """A procedure that cites no law at all is answered from a search for the question."""
        container = self.of_route(route)
        is_gathered = container.ranked and not only_searches(self._procedure)
        return container if is_gathered else self.fill(Knowledge(query=QUESTION), route)

    def _cited(self, citation: str) -> Container:
        try:
            found = look_up(citation, self._task.shelf)
        except BadInputError as error:
            was_there = citation in self._procedure.wording
            is_gone = was_there and isinstance(error, NoSuchProvisionError)
            return Container(missing=(citation,), changed=(citation,) if is_gone else ())
        in_force = [p for p in found if not p.is_gone]
        if not in_force:
            return Container(missing=(f"{citation} (утратило силу)",), changed=(citation,))
        return Container(
            ranked=tuple(map(self._ledger.add_passage, pack(in_force, sys.maxsize).passages)),
            changed=(citation,) if has_changed(self._procedure.wording, citation, found) else (),
        )

    def _searched(self, knowledge: Knowledge) -> Container:
        shelf, missing = self._narrowed(knowledge.acts)
        if not shelf.editions:
            return Container(missing=missing)
        query = knowledge.query.replace(QUESTION, self._task.question)
        key = (query, tuple(shelf.editions))
        if key not in self._searches:
            try:
                self._searches[key] = self._searcher.search(query, shelf, self._task.mode)
            except UnavailableError as error:
                raise SearchError(str(error)) from error
        result = self._searches[key]
        entries = [self._ledger.add_passage(passage) for passage in result.context.passages]
        if relations := [r.shown for r in result.triplets if r.shown in result.context.text]:
            entries.append(self._ledger.add_guidance("\n".join([EXTRACTED, *relations])))
        return Container(ranked=tuple(entries), missing=missing)

    def _narrowed(self, acts: Sequence[str]) -> tuple[StoredShelf, tuple[str, ...]]:
        shelf = self._task.shelf
        if not acts:
            return shelf, ()
        named: list[Edition] = []
        missing = []
        for act in acts:
            try:
                named += select_editions(act, shelf.editions)
            except BadInputError:
                missing.append(act)
        return replace(shelf, editions=[e for e in shelf.editions if e in named]), tuple(missing)
