"""A clause that no checklist knows, against the provision that the search finds for it."""

from dataclasses import dataclass

from kg.law.provision import Provision
from kg.russian.bounds import Bound
from kg.russian.sentences import has_predicate
from kg.russian.terms import roots
from kg.store.library import StoredShelf
from retrieval.context import Passage
from retrieval.options import Mode
from retrieval.searcher import Searcher
from steering.claims.verifier import Verifier
from steering.examination.figures import Comparison, comparable, compare, figures_in
from steering.examination.findings import Recorder
from steering.executor.reader import Reader
from steering.runs.records.claims import Verdict
from steering.runs.records.examination import Basis, Finding, Standing

_FEWEST_WORDS = 4
_LONGEST = 1000
# The share of a clause's words that a provision has if it is on the same thing, or a retelling.
_SAME_THING, _RETELLING = 0.55, 0.8
_SUSPECTED = 0.8
_NOTHING = "Нормы об этом не нашлось: оцените условие сами."
_UNWEIGHED = "Программа это условие не оценила; рядом ближайшая по словам норма."


@dataclass
class Comparing:
    recorder: Recorder
    shelf: StoredShelf
    searcher: Searcher
    verifier: Verifier
    reader: Reader | None
    # How many more clauses the chat model may read.
    readings: int = 12

    def finding(self, place: int) -> Finding | None:
        """None for requisites, signatures and the like."""
        clause = self.recorder.clauses[place]
        text = f"{clause.lead_in} {clause.words}".strip()[:_LONGEST]
        own = roots(text)
        if clause.words.endswith(":") or len(own) < _FEWEST_WORDS or not has_predicate(text):
            return None
        hits = self.searcher.search(text, self.shelf, Mode.FULL, budget=0).hits
        law = (h.provision for h in hits if not h.provision.edition.act.force.explains)
        shares = {p: _share(own, p) for p in law if not p.lapse(self.shelf.as_of)}
        nearest = max(shares, key=shares.__getitem__, default=None)
        if nearest is None or shares[nearest] < _SAME_THING:
            return self.recorder.finding(place, Standing.UNDECIDED, Basis.NONE, _NOTHING)
        outcome = _by_figure(text, nearest) or self._by_words(text, nearest, shares[nearest])
        return self.recorder.finding(place, *outcome, [nearest])

    def _by_words(self, text: str, law: Provision, share: float) -> tuple[Standing, Basis, str]:
        if share >= _RETELLING:
            checked = self.verifier.compare(text, Passage(law).text)
            if checked and all(part.verdict is Verdict.SUPPORTED for part in checked):
                return Standing.COMPLIES, Basis.COMPARISON, "Условие повторяет норму."
        if self.reader and self.readings:
            self.readings -= 1
            ledger = self.recorder.ledger
            odds = self.reader.contradicts(ledger.add_fact(text), ledger.add_passage(Passage(law)))
            if odds >= _SUSPECTED:
                reason = "Модель видит здесь расхождение с нормой; её оценка не проверена."
                return Standing.UNDECIDED, Basis.MODEL, reason
        return Standing.UNDECIDED, Basis.NONE, _UNWEIGHED


def _share(own: set[str], provision: Provision) -> float:
    text = f"{provision.article.title} {Passage(provision).text}"
    return len(own & roots(text)) / len(own)


def _by_figure(text: str, law: Provision) -> tuple[Standing, Basis, str] | None:
    """One figure against the provision's one limit. Which case the limit is for, a person says."""
    limits = [f for f in figures_in(law.text) if f.quantity.bound is not Bound.NONE]
    figures = list(comparable(figures_in(text), limits[0], ())) if len(limits) == 1 else []
    if len(figures) != 1:
        return None
    is_ceiling = limits[0].quantity.bound is Bound.AT_MOST
    if compare(figures[0], limits[0], is_ceiling=is_ceiling) is not Comparison.BEYOND:
        return None
    bound = "более" if is_ceiling else "менее"
    reason = (
        f"В документе «{figures[0].words}», а в норме не {bound} «{limits[0].words}»: проверьте, "
        "об этом ли она случае и можно ли отступить от неё по договору."
    )
    return Standing.UNDECIDED, Basis.COMPARISON, reason
