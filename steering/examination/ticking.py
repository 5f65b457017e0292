"""A checklist's items against a document's sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import razdel

from ingest.documents import Clause
from kg.citations.errors import ActNotLoadedError
from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.russian.cues import first_place, has_any
from kg.russian.words import read_words
from kg.store.library import StoredShelf
from steering.claims.sentences import Sentence
from steering.examination.checklist import Checklist, Exemption, Item
from steering.examination.figures import (
    Comparison,
    Figure,
    comparable,
    compare,
    figure_of,
    figures_in,
)
from steering.examination.findings import Recorder
from steering.procedures.approval import has_changed
from steering.runs.records.examination import Basis, Finding, Present, Standing

_BLANK = re.compile(r"_{3}")
# Grammar takes more than linear time.
_LONGEST_SENTENCE = 1500

Outcome = tuple[Standing, str]


@dataclass(frozen=True)
class Said:
    """A sentence, after the words that lead in to its clause."""

    place: int
    text: str


def sentences_of(clauses: Sequence[Clause]) -> list[Said]:
    return [
        Said(place, f"{clause.lead_in} {piece}".strip()[:_LONGEST_SENTENCE])
        for place, clause in enumerate(clauses)
        if not clause.is_heading
        for sentence in razdel.sentenize(clause.words)
        for piece in sentence.text.split("; ")
    ]


@dataclass
class Ticking:
    checklist: Checklist
    recorder: Recorder
    shelf: StoredShelf
    # Of a fragment nothing can be called missing.
    is_whole: bool
    present: list[Present] = field(default_factory=list)
    missing_acts: list[str] = field(default_factory=list)

    @cached_property
    def _sentences(self) -> list[Said]:
        return sentences_of(self.recorder.clauses)

    def findings(self) -> Iterator[Finding]:
        for item in self.checklist.items:
            if item.only_if and not self._in_document(item.only_if):
                continue
            if item.rule in ("required", "if_applicable"):
                outcomes = self._of_term(item) if self.is_whole else []
            else:
                about = (said for said in self._sentences if has_any(item.about, said.text))
                outcomes = [(s.place, found) for s in about if (found := self._judged(item, s))]
            yield from self._on_the_law(item, outcomes)

    def _of_term(self, item: Item) -> list[tuple[int | None, Outcome]]:
        """A term may take a whole clause, and a heading with the clause under it."""
        clauses = self.recorder.clauses
        texts = [
            f"{before.words if before.is_heading else ''} {clause.lead_in} {clause.words}"
            for before, clause in zip([*clauses[:1], *clauses], clauses, strict=False)
        ]
        places = (at for at, text in enumerate(texts) if has_any(item.about, text))
        place = next((at for at in places if not clauses[at].is_heading), None)
        if place is None and item.rule == "required":
            reason = item.reason or f"В документе не нашлось обязательного условия: {item.title}."
            return [(None, (Standing.MISSING, reason))]
        if place is None:
            return [(None, (Standing.UNDECIDED, item.reason))]
        label = clauses[place].label + " (есть пропуск)" * bool(_BLANK.search(clauses[place].text))
        self.present.append(Present(title=item.title, citation=item.cite[0], clause=label))
        return []

    def _judged(self, item: Item, said: Said) -> Outcome | None:
        match item.rule:
            case "limit":
                return self._compared(item, said)
            case "lawful":
                return None if _is_ban(said.text) else (Standing.COMPLIES, item.reason)
            case "doubtful":
                return Standing.UNDECIDED, item.reason
            case "banned" if _is_ban(said.text):
                return None
        case = next(self._exemptions(item, said), None)
        if case:
            return Standing.UNDECIDED, f"{item.title}. {case.ask}"
        return Standing.CONFLICTS, f"{item.title}. По закону: {item.reason}"

    def _compared(self, item: Item, said: Said) -> Outcome | None:
        limits = [
            (limit, is_ceiling)
            for text, is_ceiling in ((item.at_most, True), (item.at_least, False))
            if (limit := figure_of(text))
        ]
        figure = _figure_for(item, said.text, limits[0][0])
        if figure is None:
            return None
        wanted = " и ".join(
            f"не {'более' if top else 'менее'} чем «{x.words}»" for x, top in limits
        )
        reason = f"{item.title}: в документе «{figure.words}», а по закону {wanted}."
        results = {compare(figure, limit, is_ceiling=top) for limit, top in limits}
        if results == {Comparison.WITHIN}:
            return Standing.COMPLIES, reason
        if Comparison.BEYOND not in results:
            return Standing.UNDECIDED, f"{reason} Единицы разные: сосчитайте по календарю."
        for case in self._exemptions(item, said):
            higher = figure_of(case.at_most)
            if not higher or compare(figure, higher, is_ceiling=True) is not Comparison.BEYOND:
                return Standing.UNDECIDED, f"{reason} {case.ask}"
        return Standing.CONFLICTS, reason

    def _exemptions(self, item: Item, said: Said) -> Iterator[Exemption]:
        words = self.recorder.clauses[said.place].words
        for case in item.unless:
            if has_any(case.in_clause, words) or self._in_document(case.in_document):
                yield case

    def _in_document(self, cues: Sequence[str]) -> bool:
        headings = (clause.words for clause in self.recorder.clauses if clause.is_heading)
        return any(has_any(cues, t) for t in (*headings, *(s.text for s in self._sentences)))

    def _on_the_law(
        self, item: Item, outcomes: Sequence[tuple[int | None, Outcome]]
    ) -> Iterator[Finding]:
        """Nothing is decided by an item whose provision is absent, amended or out of force."""
        provisions, doubt = self._provisions(item)
        if doubt and not outcomes and self.is_whole and not provisions:
            outcomes = [(None, (Standing.UNDECIDED, ""))] if item.rule == "required" else []
        # Of a clause's outcomes the worst comes last, and stays.
        for place, (verdict, reason) in dict(sorted(outcomes, key=_severity, reverse=True)).items():
            if doubt:
                verdict, reason = Standing.UNDECIDED, f"{item.title}: не проверено. {doubt}"
            yield self.recorder.finding(
                place, verdict, Basis.CHECKLIST, reason, provisions, item.id
            )

    def _provisions(self, item: Item) -> tuple[list[Provision], str]:
        found: list[Provision] = []
        for citation in item.cite:
            try:
                cited = look_up(citation, self.shelf)
            except ActNotLoadedError as error:
                self.missing_acts += [] if error.act in self.missing_acts else [error.act]
                return [], f"Не загружен {error.act}."
            except BadInputError:
                return [], f"В загруженной редакции нет нормы {citation}."
            found += cited
            if lapse := next(filter(None, (p.lapse(self.shelf.as_of) for p in cited)), None):
                return found, f"{citation}: {lapse.reason}"
            if has_changed(self.checklist.written_on, citation, cited):
                return found, f"Чек-лист написан по другому тексту {citation}: сверьте сами."
        return found, ""


def _severity(outcome: tuple[int | None, Outcome]) -> int:
    return list(Standing).index(outcome[1][0])


def _is_ban(text: str) -> bool:
    return Sentence(read_words(text)).is_negative


def _figure_for(item: Item, text: str, limit: Figure) -> Figure | None:
    """The first after the word that names the thing, or else the last before it."""
    figures = list(comparable(figures_in(text), limit, item.units))
    anchor = first_place(item.about, (word.text for word in read_words(text))) or 0
    after = [figure for figure in figures if figure.quantity.place.start >= anchor]
    return after[0] if after else next(reversed(figures), None)
