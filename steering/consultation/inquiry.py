"""A question once it has been searched: what it continues, what was found, what likely answers."""

from dataclasses import dataclass, field

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from retrieval.options import Mode
from retrieval.ranking.choice import Choice
from retrieval.ranking.chooser import Chooser
from retrieval.ranking.figures import lacks_what_is_asked
from retrieval.ranking.query import Query
from retrieval.ranking.subject import Subject
from retrieval.result import SearchResult
from retrieval.searcher import Searcher
from steering.runs.attempt import Attempt
from steering.runs.audit_chain import RecordKind
from steering.runs.records.claims import Claim
from steering.runs.records.ledger import Ledger

_MOST_ARTICLES = 3
# Another article is shown if it has this share of the first one's probability.
_RIVAL_SHARE = 0.1
# The same for another provision of the first article.
_FELLOW_SHARE = 0.3
_SINGLED_OUT = 0.6
_OWN_WORDS = 0.5
# The weight that a message's question has by itself, chosen on the development messages.
_WITHOUT_FACTS = 1 / 3


@dataclass(frozen=True)
class Inquiry:
    text: str
    # In the mode that was asked for. Its query has the opening question too, if this follows one.
    found: SearchResult
    choice: Choice = field(default_factory=Choice)
    follows: str | None = None
    # The least confidence of a direct answer.
    bar: float = 1.0

    @property
    def is_sure_of_article(self) -> bool:
        return self.choice.confidence >= self.bar

    @property
    def is_sure(self) -> bool:
        """Where an article's parts compete, the first could give another case's deadline."""
        choice = self.choice
        if not self.is_sure_of_article or choice.singled_out < _SINGLED_OUT:
            return False
        # With few of a follow-up's own words, it only answers the question before it again.
        return not self.follows or choice.signs[choice.ranked[0]]["in_text"] >= _OWN_WORDS

    @property
    def closest(self) -> list[Provision]:
        """What to quote. Only `full` is reordered: the other modes are there to be compared."""
        choice = self.choice
        if self.found.mode is not Mode.FULL or not choice.logits:
            return self.found.closest
        first, *others = choice.leaders[:_MOST_ARTICLES]
        least = _FELLOW_SHARE * choice.probabilities[first]
        own = (p for p in choice.ranked if p.article == first.article)
        rivals = (p for p in others if choice.of_article(p) >= _RIVAL_SHARE * choice.confidence)
        fellows = (p for p in own if choice.probabilities[p] >= least)
        # What the question cites is always shown.
        cited = (
            p for p in choice.logits if not choice.signs or choice.signs.get(p, {}).get("cited")
        )
        return list(dict.fromkeys((*fellows, *rivals, *cited)))

    def is_answered_by(self, claim: Claim, ledger: Ledger) -> bool:
        """True text is not yet an answer: it must stand in the provision that was asked for."""
        if not claim.verified or not self.is_sure:
            return False
        best = self.choice.ranked[0]
        entry = ledger.get(claim.sources[0])
        cited = entry.source.key if entry and entry.source else ""
        line = [provision.key for provision in (*best.ancestors, *best.walk())]
        return cited in line and not lacks_what_is_asked(self.text, claim.text)


@dataclass(frozen=True)
class Inquirer:
    """Of one run, whose audit log gets every search."""

    attempt: Attempt
    shelf: StoredShelf
    searcher: Searcher
    chooser: Chooser

    def in_turn(self, subject: Subject | None) -> Inquiry:
        """The run's question, which may continue the conversation's subject."""
        text, mode = self.attempt.run.question.text, self.attempt.run.question.mode
        chooser, shelf = self.chooser, self.shelf
        found = self._search(text, mode)
        if found.mode is Mode.BLANK:
            return Inquiry(text, found)
        is_full = found.mode is Mode.FULL
        ranked = found if is_full else self._search(text, Mode.FULL)
        alone = chooser.alone(ranked, shelf)
        if subject is None or not chooser.keeps(subject, found.query, alone, shelf):
            return Inquiry(found.query, found, alone, bar=chooser.calibration.direct)
        joint = self._search(subject.joined(found.query), Mode.FULL)
        return Inquiry(
            found.query,
            joint if is_full else self._search(joint.query, mode),
            chooser.in_turn(subject, ranked, joint, shelf),
            subject.opener,
            chooser.calibration.direct,
        )

    def in_context(self, text: str, facts: Subject | None) -> Inquiry:
        """One question of a message. It is sure only where it means the same with the facts."""
        chooser, shelf = self.chooser, self.shelf
        found, asked = self._search(text, Mode.FULL), Query(text, shelf)
        choice = chooser.alone(found, shelf)
        # The facts are about a loaded act, and would hide that the question is about another.
        if facts and not (asked.cited or asked.missing or asked.absent_subjects):
            joint = self._search(facts.joined(found.query), Mode.FULL)
            choice = chooser.in_turn(facts, found, joint, shelf).mixed(choice, _WITHOUT_FACTS)
            found = found if self.searcher.relevance(found, shelf).answered else joint
        return Inquiry(text, found, choice, bar=chooser.calibration.direct)

    def _search(self, query: str, mode: Mode | None) -> SearchResult:
        found = self.searcher.search(query, self.shelf, mode)
        hits = {hit.provision.key: hit.score for hit in found.hits}
        details = {"query": query, "mode": found.mode, "hits": hits, "steps": found.steps}
        self.attempt.record(RecordKind.SEARCH, details)
        return found
