"""Fits the weights of data/calibration.json on the loaded acts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from scipy.optimize import minimize

from evaluation.dialogues import Dialogue, Turn
from evaluation.questions import Gold, Question
from kg.citations.spelling import fold
from kg.library import StoredShelf
from kg.provision import Provision
from retrieval.context import Passage
from retrieval.question import Question as Asked
from retrieval.ranking.calibration import Calibration, Signs
from retrieval.ranking.choice import Choice
from retrieval.ranking.chooser import Chooser
from retrieval.ranking.subject import Subject, continuity
from retrieval.result import SearchResult

_PENALTY = 1.0


@dataclass(frozen=True)
class Example:
    """Options and which of them are right. If none is, «none of these» is."""

    options: Sequence[Signs]
    right: Sequence[bool]

    @classmethod
    def of(cls, choice: Choice, question: Question) -> "Example":
        in_article = [Gold.of(provision) in question.gold for provision in choice.signs]
        exact = [
            is_in and holds_evidence(provision, question)
            for provision, is_in in zip(choice.signs, in_article, strict=True)
        ]
        return cls(list(choice.signs.values()), exact if any(exact) else in_article)


def holds_evidence(provision: Provision, question: Question) -> bool:
    return bool(question.evidence) and fold(question.evidence or "") in fold(Passage(provision).text)


def fit(examples: Sequence[Example], penalty: float) -> dict[str, float]:
    """Softmax regression: the likeliest weights, held back by a ridge penalty."""
    examples = [example for example in examples if example.options]
    names = list(examples[0].options[0])
    widest = max(len(example.options) for example in examples) + 1
    # The last option of every row is «none of these», with no signs.
    signs = np.zeros((len(examples), widest, len(names)))
    offered, right = np.zeros((2, len(examples), widest), dtype=bool)
    for row, example in enumerate(examples):
        count = len(example.options)
        signs[row, :count] = [[option[name] for name in names] for option in example.options]
        offered[row, :count] = offered[row, -1] = True
        right[row, :count], right[row, -1] = example.right, not any(example.right)
    ridge = np.array([0.01 if name == "bias" else penalty for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = signs @ weights
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)) * offered
        shares = odds / odds.sum(axis=1, keepdims=True)
        of_right = (shares * right).sum(axis=1, keepdims=True)
        gradient = np.einsum("ro,ros->s", shares - shares * right / of_right, signs)
        value = -np.log(of_right).sum() + (ridge * weights**2).sum() / 2
        return float(value), gradient + ridge * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


@dataclass(frozen=True)
class Fitting:
    """What the chooser sees of each question, as examples to fit on."""

    search: Callable[[str], SearchResult]
    chooser: Chooser
    shelf: StoredShelf

    def alone(self, question: Question) -> Choice:
        return self.chooser.alone(self.search(question.question), self.shelf)

    def of_dialogue(self, turns: Sequence[Turn]) -> tuple[list[Example], list[Example]]:
        """Of follow-ups' answers, and of keeping the subject. Earlier turns count as answered."""
        answers, continuations, subject = [], [], None
        for turn in turns:
            choice = self.alone(turn)
            if subject:
                signs = continuity(Asked(turn.question, self.shelf), subject, choice)
                continuations.append(Example([signs], [turn.follows]))
            if subject and turn.follows:
                joint = self.search(subject.joined(turn.question))
                choice = self.chooser.in_turn(subject, self.search(turn.question), joint, self.shelf)
                answers.append(Example.of(choice, turn))
            right = [provision for provision in choice.signs if Gold.of(provision) in turn.gold]
            lead = max(right, key=lambda p: choice.signs[p]["logit"], default=None)
            subject = Subject(subject.opener if subject and turn.follows else turn.question, lead)
        return answers, continuations

    def calibration(self, questions: Sequence[Question], dialogues: Sequence[Dialogue]) -> Calibration:
        """The thresholds and the chat model's weights are left as they are."""
        answer = fit([Example.of(self.alone(q), q) for q in questions], _PENALTY)
        fitted = self.chooser.calibration.model_copy(update={"answer": answer})
        # A follow-up's signs include the weights that were just fitted.
        later = replace(self, chooser=replace(self.chooser, calibration=fitted))
        # Questions in a row, mostly on one act, are changes of subject that are hard to tell.
        unrelated = [Turn(**dict(question)) for question in questions]
        pairs = [later.of_dialogue(dialogue.turns) for dialogue in dialogues]
        answers, continuations = (list(chain(*column)) for column in zip(*pairs, strict=True))
        changes = later.of_dialogue(unrelated)[1]
        # Counted so often that a follow-up is about as likely as a change.
        continuations = continuations * max(len(changes) // len(continuations), 1) + changes
        return fitted.model_copy(
            update={"follow_up": fit(answers, _PENALTY), "same_subject": fit(continuations, _PENALTY)}
        )
