"""Fits data/calibration.json on the loaded acts.

python -m evaluation.calibration DIALOGUES.jsonl QUESTIONS...
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from evaluation.questions import Gold, Question
from kg.citations.spelling import fold
from kg.provision import Provision
from retrieval.context import Passage
from retrieval.ranking.calibration import Signs
from retrieval.ranking.choice import Choice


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
