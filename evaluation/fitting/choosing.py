"""The weights that choose the answering provision among those that a search found."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from random import Random

from evaluation.dialogues import Dialogue, Turn
from evaluation.fitting.regression import Example, fit, holds_evidence
from evaluation.questions import Gold, GoldQuestion
from kg.law.provision import Provision
from kg.store.library import StoredShelf
from retrieval.ranking.calibration import Calibration
from retrieval.ranking.choice import Choice
from retrieval.ranking.chooser import CONTENDER, Chooser
from retrieval.ranking.parts import evidence_within
from retrieval.ranking.query import Query
from retrieval.ranking.subject import Subject, continuity
from retrieval.result import SearchResult
from steering.consultation.answering import SETTLED, log_odds, shown_part
from steering.engines.engine import Engine
from steering.executor.reader import Reader
from steering.procedures.options import ProcedureOptions
from steering.runs.records.events import ignore
from steering.runs.records.ledger import Ledger

_PENALTY = 1.0
_READINGS = 40


@dataclass(frozen=True)
class Fitting:
    """What the chooser sees of each question, as examples to fit on."""

    search: Callable[[str], SearchResult]
    chooser: Chooser
    shelf: StoredShelf

    def alone(self, question: GoldQuestion) -> Choice:
        return self.chooser.alone(self.search(question.question), self.shelf)

    def of_parts(self, question: GoldQuestion) -> list[Example]:
        """Within the right article. A question that names no evidence is on its opening rule."""
        asked, signs = Query(question.question, self.shelf), self.alone(question).signs
        article = next((p.article for p in signs if Gold.of(p) in question.gold), None)
        if article is None or asked.cited:
            return []
        parts = evidence_within(asked, article, signs, self.chooser.reranker)
        right = [
            holds_evidence(provision, question) if question.evidence else bool(own["opening"])
            for provision, own in parts.items()
        ]
        return [Example(list(parts.values()), right, may_be_none=False)] if any(right) else []

    def of_dialogue(self, turns: Sequence[Turn]) -> tuple[list[Example], list[Example]]:
        """Of follow-ups' answers, and of keeping the subject. Earlier turns count as answered."""
        answers, continuations, subject = [], [], None
        for turn in turns:
            choice = self.alone(turn)
            if subject:
                signs = continuity(
                    Query(turn.question, self.shelf), subject, choice, self.chooser.reranker
                )
                continuations.append(Example([signs], [turn.follows]))
            if subject and turn.follows:
                joint = self.search(subject.joined(turn.question))
                choice = self.chooser.in_turn(
                    subject, self.search(turn.question), joint, self.shelf
                )
                answers.append(Example.of(choice.signs, turn))
            right = [provision for provision in choice.signs if Gold.of(provision) in turn.gold]
            lead = max(right, key=lambda p: choice.signs[p]["logit"], default=None)
            subject = Subject(subject.opener if subject and turn.follows else turn.question, lead)
        return answers, continuations

    def reading_weights(
        self, questions: Sequence[GoldQuestion], engine: Engine
    ) -> dict[str, float]:
        """The chat model on provisions that are in doubt, as many right ones as wrong."""
        ledger = Ledger()
        reader = Reader(engine, ledger, ProcedureOptions(), "law", ignore, ignore)
        doubted: dict[bool, list[tuple[GoldQuestion, Provision, float]]] = {True: [], False: []}
        for question in questions:
            choice = self.alone(question)
            for provision in choice.leaders:
                if CONTENDER <= (prior := choice.of_article(provision)) < SETTLED:
                    doubted[Gold.of(provision) in question.gold].append(
                        (question, provision, prior)
                    )
        examples = []
        for is_right, cases in doubted.items():
            for question, provision, prior in Random(0).sample(
                cases, min(len(cases), _READINGS // 2)
            ):
                passage = ledger.add_passage(shown_part(provision, question.question))
                odds = log_odds(reader.fits(ledger.add_fact(question.question), passage))
                examples.append(
                    Example([{"bias": 1, "odds": odds, "prior": log_odds(prior)}], [is_right])
                )
        weights = fit(examples, _PENALTY)
        # The even sample has hidden how much commoner the right ones are.
        commoner = math.log(max(len(doubted[True]), 1) / max(len(doubted[False]), 1))
        return {"bias": round(weights["bias"] + commoner, 3), "odds": weights["odds"]}

    def calibration(
        self,
        questions: Sequence[Turn],
        dialogues: Sequence[Dialogue],
        unanswerable: Sequence[Choice],
        engine: Engine | None,
    ) -> Calibration:
        """`unanswerable` are choices for questions whose act was left out, and was not missed."""
        examples = [Example.of(self.alone(q).signs, q) for q in questions]
        examples += [Example(list(c.signs.values()), [False] * len(c.signs)) for c in unanswerable]
        answer = fit(examples, _PENALTY)
        part = fit([example for q in questions for example in self.of_parts(q)], _PENALTY)
        fitted = self.chooser.calibration.model_copy(update={"answer": answer, "part": part})
        # A follow-up's signs include the weights that were just fitted.
        later = replace(self, chooser=replace(self.chooser, calibration=fitted))
        pairs = [later.of_dialogue(dialogue.turns) for dialogue in dialogues]
        answers, continuations = (list(chain(*column)) for column in zip(*pairs, strict=True))
        # Questions in a row, mostly on one act, are changes of subject that are hard to tell.
        changes = later.of_dialogue(questions)[1]
        # Counted so often that a follow-up is about as likely as a change.
        continuations = continuations * max(round(len(changes) / len(continuations)), 1) + changes
        weights = {
            "follow_up": fit(answers, _PENALTY),
            "same_subject": fit(continuations, _PENALTY),
        }
        if engine:
            weights["reading"] = later.reading_weights(questions, engine)
        return fitted.model_copy(update=weights)
