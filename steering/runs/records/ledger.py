"""Everything that one run showed to the model. Claims cite it, and the verifier reads only it."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum
from typing import Protocol

from pydantic import BaseModel, ConfigDict

from kg.law.act import Force
from kg.law.force import LapseKind
from kg.law.provision import Provision


class EntryKind(StrEnum):
    """Only a provision can support a statement of law. The values are stored."""

    PROVISION = "provision"
    # What the user said about their own case.
    FACT = "fact"
    # A procedure's own text, or a tool's output.
    GUIDANCE = "guidance"


class Lapsed(BaseModel):
    """Words of an entry, `text[start:end]`, that are not the law on the day asked about."""

    model_config = ConfigDict(frozen=True)

    citation: str
    kind: LapseKind
    reason: str
    start: int
    end: int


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
    lapses: tuple[Lapsed, ...] = ()
    # Entries of earlier releases have neither. The digest is the edition's.
    force: Force | None = None
    digest: str = ""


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

    @property
    def provisions(self) -> Sequence[Provision]: ...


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
        self.as_of = as_of
        self._lock = threading.Lock()

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(self._entries.values())

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def get(self, label: str) -> Entry | None:
        return self._entries.get(label)

    def add_passage(self, passage: Passage) -> Entry:
        return self._append(EntryKind.PROVISION, passage.text, _source(passage, self.as_of))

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


def lapses_in(passage: Passage, on: date | None) -> Iterator[Lapsed]:
    """A changed item marks its own line, and leaves the rest of its list alone."""
    root, text, held = passage.provision, passage.text, passage.provisions
    if (lapse := root.lapse(on)) and all(p.lapse(on) for p in root.walk()):
        yield Lapsed(
            citation=root.citation, kind=lapse.kind, reason=lapse.reason, start=0, end=len(text)
        )
        return
    places, end = {}, 0
    for provision in (p for p in held if p.text and not p.repealed):
        start = text.find(provision.text, end)
        # An excerpt has only some of its provision's sentences, and nothing after them.
        start, end = (end, len(text)) if start < 0 else (start, start + len(provision.text))
        places[provision] = start, end
    for provision in (p for p in root.walk() if p in places or p.children):
        lapse = provision.lapse(on) if provision in places else None
        inside = [provision]
        if lapse is None and (lapse := provision.extension(on)):
            inside = [p for p in provision.walk() if p.text and not p.repealed]
        if lapse and inside and all(p in places for p in inside):
            yield Lapsed(
                citation=provision.citation,
                kind=lapse.kind,
                reason=lapse.reason,
                start=places[inside[0]][0],
                end=places[inside[-1]][1],
            )


def _source(passage: Passage, as_of: date | None) -> Source:
    provision = passage.provision
    return Source(
        id=provision.id,
        key=provision.key,
        citation=provision.citation,
        act=provision.edition.act.name,
        article=provision.article.number,
        article_title=provision.article.title,
        edition=provision.edition.amended,
        repealed=provision.is_gone or provision.edition.is_repealed(as_of),
        warnings=tuple(provision.warnings(as_of)),
        lapses=tuple(lapses_in(passage, as_of)),
        force=provision.edition.act.force,
        digest=provision.edition.digest,
    )


def _content_hash(kind: EntryKind, text: str, source: Source | None) -> str:
    content = "\n".join((kind, source.key if source else "", text))
    return hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()
