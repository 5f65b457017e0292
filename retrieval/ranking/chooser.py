"""The reranker and the fitted weights, put to a search's results."""

from dataclasses import dataclass, field

from kg.store.library import StoredShelf
from retrieval.models.reranker import Reranker
from retrieval.ranking.calibration import Calibration, logit, shipped
from retrieval.ranking.choice import Choice
from retrieval.ranking.evidence import evidence, shortlist
from retrieval.ranking.parts import evidence_within
from retrieval.ranking.query import Query
from retrieval.ranking.subject import Subject, continuity, evidence_in_turn
from retrieval.result import SearchResult

# An article less likely than this is not looked into.
CONTENDER = 0.3


@dataclass(frozen=True)
class Chooser:
    """Every search that it is given must be of the `full` mode."""

    reranker: Reranker
    calibration: Calibration = field(default_factory=shipped)

    def alone(self, found: SearchResult, shelf: StoredShelf) -> Choice:
        question = Query(found.query, shelf)
        if question.only_cites:
            return Choice.certain(question.cited)
        signs = evidence(question, shortlist(question, found.ranked), found.ranked, self.reranker)
        choice = Choice.weighed(signs, self.calibration.answer)
        for place, leader in enumerate(choice.leaders):
            is_pointed_at = signs[leader]["cited"] or signs[leader]["glossary"]
            if is_pointed_at or (place and choice.of_article(leader) < CONTENDER):
                continue
            if parts := evidence_within(question, leader.article, signs, self.reranker):
                choice = choice.divided(Choice.weighed(parts, self.calibration.part).logits)
        return choice

    def keeps(self, subject: Subject, question: str, alone: Choice, shelf: StoredShelf) -> bool:
        asked = Query(question, shelf)
        # It points at its own provision, so there is nothing to weigh.
        return (
            not asked.cited
            and logit(
                self.calibration.same_subject, continuity(asked, subject, alone, self.reranker)
            )
            > 0
        )

    def in_turn(
        self, subject: Subject, alone: SearchResult, joint: SearchResult, shelf: StoredShelf
    ) -> Choice:
        """`joint` is the search for the subject's opening question and this one together."""
        question, weights = Query(alone.query, shelf), self.calibration.answer
        signs = evidence_in_turn(
            question, subject, joint.ranked, alone.ranked, self.reranker, weights
        )
        return Choice.weighed(signs, self.calibration.follow_up)
