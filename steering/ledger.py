"""Everything that one run showed to the model. Claims cite it, and the verifier reads only it."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from enum import StrEnum
from typing import Protocol

from pydantic import BaseModel, ConfigDict

from kg.provision import Provision


class EntryKind(StrEnum):
    """Only a provision can support a statement of law. The values are stored."""

    PROVISION = "provision"
    # What the user said about their own case.
    FACT = "fact"
    # A procedure's own text, or a tool's output.
    GUIDANCE = "guidance"


class Source(BaseModel):
    """Where a provision's text came from, copied so that the entry outlives its act."""

    model_config = ConfigDict(frozen=True)

    id: str
    key: str
    citation: str
    act: str
    article: str
    article_title: str
    edition: date
    repealed: bool
    warnings: tuple[str, ...]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True)

    # What the model cites: L1, L2, … in the order of writing.
    label: str
    hash: str
    kind: EntryKind
    text: str
    source: Source | None = None

    @property
    def heading(self) -> str:
        if self.source:
            return self.source.citation
        return "со слов пользователя" if self.kind is EntryKind.FACT else "пояснение, не закон"

    @property
    def shown(self) -> str:
        """The entry as it stands in a prompt."""
        return f"[{self.label}] {self.heading}\n{self.text}"

    @property
    def intact(self) -> bool:
        return self.hash == _content_hash(self.kind, self.text, self.source)


class Passage(Protocol):
    """A provision as it is read: its lead-in, own words and items, a line each."""

    @property
    def provision(self) -> Provision: ...

    @property
    def text(self) -> str: ...


class Ledger:
    """One run's entries. Nothing is ever changed or removed; the same content is one entry.

    The sink gets each new entry before anyone can cite it. If it raises, the entry is not added.
    """

    def __init__(
        self,
        entries: Iterable[Entry] = (),
        sink: Callable[[Entry], None] | None = None,
        as_of: date | None = None,
    ) -> None:
        self._entries = {entry.label: entry for entry in entries}
        self._sink = sink
        self._as_of = as_of
        self._lock = threading.Lock()

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(self._entries.values())

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def get(self, label: str) -> Entry | None:
        return self._entries.get(label)

    def add_passage(self, passage: Passage) -> Entry:
        return self._append(
            EntryKind.PROVISION, passage.text, _source(passage.provision, self._as_of)
        )

    def add_fact(self, text: str) -> Entry:
        return self._append(EntryKind.FACT, text)

    def add_guidance(self, text: str) -> Entry:
        return self._append(EntryKind.GUIDANCE, text)

    def _append(self, kind: EntryKind, text: str, source: Source | None = None) -> Entry:
        digest = _content_hash(kind, text, source)
        with self._lock:
            if known := next((e for e in self._entries.values() if e.hash == digest), None):
                return known
            label = f"L{len(self._entries) + 1}"
            entry = Entry(label=label, hash=digest, kind=kind, text=text, source=source)
            if self._sink:
                self._sink(entry)
            self._entries[label] = entry
            return entry


def _source(provision: Provision, as_of: date | None) -> Source:
    repealed = any(p.repealed for p in (*provision.ancestors, provision))
    return Source(
        id=provision.id,
        key=provision.key,
        citation=provision.citation,
        act=provision.edition.act.name,
        article=provision.article.number,
        article_title=provision.article.title,
        edition=provision.edition.amended,
        repealed=repealed or provision.edition.repealed,
        warnings=tuple(provision.warnings(as_of)),
    )


def _content_hash(kind: EntryKind, text: str, source: Source | None) -> str:
    content = "\n".join((kind, source.key if source else "", text))
    return hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()
