"""Provisions packed into the text that a model or a reader is shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import razdel

from kg.law.provision import Provision
from kg.russian.morphology import lemmas

GAP = "[…]"
_BETWEEN = "\n\n"


@dataclass(frozen=True)
class Passage:
    """A provision as it must be read: after its lead-in, and with its items."""

    provision: Provision
    # Descendants that did not fit. The text marks the place of each run of them.
    omitted: frozenset[Provision] = frozenset()
    # Whole sentences that stand for a provision whose own words outrun the budget.
    excerpt: str = ""

    @property
    def text(self) -> str:
        lead_ins = self.provision.lead_ins
        own = self.excerpt or self.provision.text or self.provision.title
        lines = [
            *(_numbered(p) if place else p.text for place, p in enumerate(lead_ins)),
            f"{self.provision.marker} {own}".strip() if lead_ins else own,
            *self._lines_below(self.provision),
        ]
        unrepeated = (
            line
            for before, line in zip(["", *lines], lines, strict=False)
            if line != GAP or before != GAP
        )
        return "\n".join(line for line in unrepeated if line)

    @property
    def provisions(self) -> list[Provision]:
        """All whose words are in the text."""
        below = (p for p in self.provision.walk() if p not in self.omitted)
        return [*self.provision.lead_ins, *below]

    @property
    def shown(self) -> str:
        return f"[{self.provision.citation}]\n{self.text}"

    def _lines_below(self, provision: Provision) -> Iterator[str]:
        for child in provision.children:
            if child.repealed and not provision.repealed:
                continue
            if child in self.omitted:
                yield GAP
            else:
                yield _numbered(child)
                yield from self._lines_below(child)


def _numbered(provision: Provision) -> str:
    return f"{provision.marker} {provision.text}".strip()


@dataclass(frozen=True)
class Context:
    passages: tuple[Passage, ...] = ()
    text: str = ""


def pack(provisions: Iterable[Provision], budget: int, query: str = "") -> Context:
    """As many of the provisions as fit, best first, each whole and under its citation.

    A provision brings its items if there is room for them. Items of one list share a passage,
    so that no words stand twice. The query picks the sentences of a first provision that is
    longer than the whole budget.
    """
    packing = Packing(budget, query)
    for provision in provisions:
        packing.add(provision)
    return packing.context()


class Packing:
    """A context while it fills."""

    def __init__(self, budget: int, query: str = "") -> None:
        self._room = budget + len(_BETWEEN)
        self._query = query
        # By the provision that opens the sentence: what was chosen of it, and how that reads.
        self._chosen: dict[Provision, set[Provision]] = {}
        self._passages: dict[Provision, Passage] = {}

    def add(self, provision: Provision, *, items: bool = True) -> None:
        whole = [p for p in provision.walk() if p.text and not p.repealed] or [provision]
        if items and self._take(whole):
            return
        if provision.text:
            if not self._take([provision]) and not self._passages:
                self._take_excerpt(provision)
        elif items:
            # An article has no words of its own: it gives as many of its first parts as fit.
            for part in provision.children:
                if not part.repealed and not self._take([p for p in part.walk() if p.text]):
                    self.add(part)
                    break

    def context(self) -> Context:
        passages = tuple(self._passages.values())
        return Context(passages, _BETWEEN.join(passage.shown for passage in passages))

    def _take(self, provisions: Sequence[Provision]) -> bool:
        chosen = {
            opener: {*self._chosen.get(opener, ()), *group}
            for opener, group in groupby(provisions, _opener)
        }
        fresh = sum(len(p.text) for p in provisions if p not in self._chosen.get(_opener(p), ()))
        if fresh > self._room + sum(_size(self._passages.get(opener)) for opener in chosen):
            return False
        passages = {opener: _passage_of(group) for opener, group in chosen.items()}
        growth = sum(_size(p) - _size(self._passages.get(o)) for o, p in passages.items())
        if growth > self._room:
            return False
        self._room -= growth
        self._chosen.update(chosen)
        self._passages.update(passages)
        return True

    def _take_excerpt(self, provision: Provision) -> None:
        omitted = frozenset(provision.walk()) - {provision}
        room = self._room - _size(Passage(provision, omitted, GAP))
        excerpt = best_sentences(provision.text, self._query, min(room, self._room // 2))
        if excerpt:
            opener = _opener(provision)
            self._chosen[opener] = {provision}
            self._passages[opener] = Passage(provision, omitted, excerpt)
            self._room -= _size(self._passages[opener])


def best_sentences(text: str, query: str, limit: int, *, padded: bool = True) -> str:
    """The sentences that share the rarest words with the query, in order, with gaps marked.

    If `padded`, the room that is left goes to sentences that share nothing.
    """
    sentences = [sentence.text for sentence in razdel.sentenize(text)]
    asked = set(lemmas(query))
    shared = [asked.intersection(lemmas(sentence)) for sentence in sentences]
    rarity = {word: 1 / max(sum(word in found for found in shared), 1) for word in asked}
    scores = [sum(rarity[word] for word in sorted(found)) for found in shared]
    kept, room = set(), limit - len(GAP)
    for place in sorted(range(len(sentences)), key=lambda place: -scores[place]):
        cost = len(sentences[place]) + len(GAP) + 2
        if cost <= room and (padded or scores[place]):
            kept.add(place)
            room -= cost
    runs = groupby(range(len(sentences)), kept.__contains__)
    pieces = (" ".join(sentences[p] for p in run) if is_kept else GAP for is_kept, run in runs)
    return " ".join(pieces) if kept else ""


def _opener(provision: Provision) -> Provision:
    """The outermost provision above this one that has words of its own."""
    return next((above for above in provision.ancestors if above.text), provision)


def _passage_of(chosen: set[Provision]) -> Passage:
    """The lowest provision that holds all the chosen ones, less what was not chosen."""
    paths = [[*provision.ancestors, provision] for provision in chosen]
    root = [level[0] for level in zip(*paths, strict=False) if len(set(level)) == 1][-1]
    kept = {p for provision in chosen for p in (*provision.ancestors, *provision.lead_ins)} | chosen
    return Passage(root, frozenset(p for p in root.walk() if p not in kept))


def _size(passage: Passage | None) -> int:
    return len(passage.shown) + len(_BETWEEN) if passage else 0
