"""A sentence with its structure, and a ledger entry read as such sentences."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import razdel

from kg.russian.clauses import Clause, ClauseKind, find_clauses
from kg.russian.quantities import Quantity, find_quantities
from kg.russian.ranges import Range, find_ranges
from kg.russian.words import Phrase, Word, marker, printed, read_words
from retrieval.context import GAP
from steering.claims.predications import Predication, find_predications
from steering.runs.records.ledger import Entry

_NUMBER = re.compile(r"(?:\d[\d.\-]*[.)]|[а-я][\d.]*\)|Примечание[ \d]*\.)\s+")
GENERALLY = marker("по общему правилу|как правило|обычно|в общем случае|по умолчанию")
_BRANCH = marker(r";|, а(?! также| равно| именно)")


class Sentence(Phrase):
    """An item of a list is read together with its lead-in, which is its first words."""

    def __init__(self, words: Sequence[Word], lead_in: Sequence[Word] = ()) -> None:
        super().__init__([*lead_in, *words])
        self.own_start = len(lead_in)

    @cached_property
    def text(self) -> str:
        return printed(self.words, len(self.words)) + "."

    @cached_property
    def clauses(self) -> list[Clause]:
        return find_clauses(self)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return find_quantities(self)

    @cached_property
    def ranges(self) -> list[Range]:
        return find_ranges(self, self.quantities)

    @cached_property
    def predications(self) -> list[Predication]:
        """Without those whose «не» only bounds a number: «не может быть короче часа»."""
        spent = {
            q.negator + step for q in self.quantities if q.negator is not None for step in (0, 1)
        }
        return [p for p in find_predications(self, self.clauses) if p.place not in spent]

    @cached_property
    def main(self) -> list[Predication]:
        return [said for said in self.predications if said.clause is ClauseKind.MAIN]

    @property
    def actions(self) -> list[Word]:
        return [said.action for said in self.main if said.action]

    @property
    def is_negative(self) -> bool:
        return any(said.force.is_negative for said in self.main)

    @cached_property
    def counted(self) -> set[int]:
        """The places of its quantities' words."""
        return {place for quantity in self.quantities for place in quantity.extent}

    @cached_property
    def ties(self) -> list[tuple[Word, Word]]:
        """Each noun with the word that governs it: «об инциденте», «вине работника»."""
        heads = [word for word in self.words if not word.tags & {"ADJF", "PRTF"}]
        return [
            (before, noun)
            for before, noun in pairwise(heads)
            if "NOUN" in noun.tags
            and noun.is_content
            and (before.is_content or "PREP" in before.tags)
        ]

    def has_tie(self, head: Word, noun: Word) -> bool:
        return any(
            noun.agrees(other)
            and (head.agrees(before) or head.text.rstrip("б") == before.text.rstrip("б"))
            for before, other in self.ties
        )

    @cached_property
    def branches(self) -> list[range]:
        """The cases that «, а» and «;» set side by side."""
        cuts = [found.start for found in self.places(_BRANCH) if found.stop < len(self.words)]
        return [range(a, b) for a, b in zip([0, *cuts], [*cuts, len(self.words)], strict=True)]

    @cached_property
    def _kinds(self) -> dict[int, ClauseKind]:
        return {place: clause.kind for clause in self.clauses for place in clause.places}

    def kind_at(self, place: int) -> ClauseKind:
        return self._kinds.get(place, ClauseKind.MAIN)

    def stretches_for(
        self, wanted: Sequence[Word], anchors: set[int], *, rest: bool = False
    ) -> list[range]:
        """Runs from mark to mark: those with an anchor, then the fewest that have the words.

        With `rest`, the others follow, those with more of the words first.
        """
        cuts = [place + 1 for place, word in enumerate(self.words) if word.text in ",;:()"]
        stretches = [range(a, b) for a, b in pairwise([0, *cuts, len(self.words)])]
        brings = {s: {word for word in wanted if word.among(self.at(s))} for s in stretches}
        chosen = [stretch for stretch in stretches if anchors.intersection(stretch)]
        lacking = set(wanted).difference(*(brings[stretch] for stretch in chosen))
        while lacking & brings[best := max(stretches, key=lambda s: len(lacking & brings[s]))]:
            chosen.append(best)
            lacking -= brings[best]
        others = sorted(stretches, key=lambda stretch: -len(brings[stretch])) if rest else []
        return list(dict.fromkeys([*chosen, *others]))

    def words_of(self, *kinds: ClauseKind) -> list[Word]:
        return self.at(sorted(p for c in self.clauses if c.kind in kinds for p in c.places))


def read_sentences(text: str, entry: str = "", offset: int = 0) -> Iterator[list[Word]]:
    """A question is read with the sentence that answers it."""
    words: list[Word] = []
    for sentence in razdel.sentenize(text):
        words += read_words(sentence.text, entry, offset + sentence.start)
        if words and not sentence.text.endswith("?"):
            yield words
            words = []
    if words:
        yield words


@lru_cache(maxsize=256)
def rules_of(entry: Entry) -> tuple[Sentence, ...]:
    """Each sentence of the entry. A list gives one for each item, and none for its lead-in."""
    rules: list[Sentence] = []
    # The lists that are open: how their items are numbered, and the words that lead in.
    lists: list[tuple[str | None, list[Word]]] = []
    for line in re.finditer(r"[^\n]+", entry.text):
        number = _NUMBER.match(line[0])
        skipped = number.end() if number else 0
        own = line[0][skipped:].replace(GAP, " " * len(GAP))
        sentences = [s for s in read_sentences(own, entry.label, line.start() + skipped) if s]
        if not sentences:
            continue
        lead_in = _lead_in(lists, _style(number[0] if number else "", own))
        if lead_in and rules and rules[-1].words == tuple(lead_in):
            rules.pop()
        rules += [Sentence(sentences[0], lead_in), *map(Sentence, sentences[1:])]
        if own.rstrip().endswith(":"):
            lists.append((None, list(rules[-1].words)))
    return tuple(rules)


def _style(number: str, text: str) -> str:
    if number:
        return "letter" if number[0].isalpha() else "digit" + number.strip()[-1]
    return "sentence" if text.lstrip()[:1].isupper() else "item"


def _lead_in(lists: list[tuple[str | None, list[Word]]], style: str) -> list[Word]:
    """The first line after a colon sets its list's style. Another style closes the list."""
    if lists and lists[-1][0] is None:
        lists[-1] = (style, lists[-1][1])
    # An unnumbered line under a numbered item is that item's later абзац.
    if style in ("sentence", "item") and all(known != style for known, _ in lists):
        return []
    while lists and lists[-1][0] != style:
        lists.pop()
    return lists[-1][1] if lists else []
