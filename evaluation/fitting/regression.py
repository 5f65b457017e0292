"""Examples with their right options, and the weights that explain them best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from evaluation.questions import Gold, GoldQuestion
from kg.law.provision import Provision
from kg.russian.spelling import fold
from retrieval.context import Passage
from retrieval.ranking.calibration import Signs

_SHORT_LIST_CHARS = 1200


@dataclass(frozen=True)
class Example:
    """Options and which of them are right. If none is, «none of these» is."""

    options: Sequence[Signs]
    right: Sequence[bool]
    may_be_none: bool = True

    @classmethod
    def of(cls, signs: Mapping[Provision, Signs], question: GoldQuestion) -> "Example":
        in_article = [Gold.of(provision) in question.gold for provision in signs]
        exact = [
            is_in and holds_evidence(provision, question)
            for provision, is_in in zip(signs, in_article, strict=True)
        ]
        return cls(list(signs.values()), exact if any(exact) else in_article)


def holds_evidence(provision: Provision, question: GoldQuestion) -> bool:
    """A long list does not: the answer is its item."""
    is_short = len(provision.full_text) <= _SHORT_LIST_CHARS
    text = Passage(provision, frozenset() if is_short else frozenset(provision.children)).text
    return bool(question.evidence) and fold(question.evidence or "") in fold(text)


def fit(
    examples: Sequence[Example], penalty: float, expected: Signs | None = None
) -> dict[str, float]:
    """Softmax regression. A ridge penalty holds each weight near the `expected` one, or 0."""
    examples = [example for example in examples if example.options]
    names = list(examples[0].options[0])
    widest = max(len(example.options) for example in examples) + 1
    # The last option of every row is «none of these», with no signs.
    signs = np.zeros((len(examples), widest, len(names)))
    offered, right = np.zeros((2, len(examples), widest), dtype=bool)
    for row, example in enumerate(examples):
        count = len(example.options)
        signs[row, :count] = [[option[name] for name in names] for option in example.options]
        offered[row, :count], offered[row, -1] = True, example.may_be_none
        right[row, :count], right[row, -1] = example.right, not any(example.right)
    ridge = np.array([0.01 if name == "bias" else penalty for name in names])
    centre = np.array([(expected or {}).get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = signs @ weights
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)) * offered
        shares = odds / odds.sum(axis=1, keepdims=True)
        of_right = (shares * right).sum(axis=1, keepdims=True)
        gradient = np.einsum("ro,ros->s", shares - shares * right / of_right, signs)
        value = -np.log(of_right).sum() + (ridge * (weights - centre) ** 2).sum() / 2
        return float(value), gradient + ridge * (weights - centre)

    weights = minimize(loss, centre, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
