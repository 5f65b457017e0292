"""One search, scored against its question."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from pydantic import BaseModel

from evaluation.questions import Gold, GoldQuestion
from kg.law.provision import Provision
from kg.russian.morphology import words

_LEADING_NUMBER = re.compile(r"^(?:\d[\d.\-]*[.)]|\w\))\s")


@dataclass(frozen=True)
class Retrieved:
    # The article of each hit, best first.
    articles: Sequence[Gold]
    context: str
    # Whether `ask` with no model would decline; None where that was not assessed.
    declined: bool | None = None
    # What it would quote; None for a baseline.
    quoted: str | None = None
    # Those whose words are in the context; None for a baseline.
    provisions: Set[Provision] | None = None


class Scored(BaseModel):
    question: str
    # Among the distinct articles of the hits, counted from 1. None if no gold one is there.
    rank: int | None
    has_gold: bool
    evidence: bool | None
    quoted: bool | None = None
    all_needed: bool | None = None
    declined: bool | None
    context_chars: int
    seconds: float
    articles: list[str]
    text: str = ""
    expected: list[str] = []

    def within(self, places: int) -> float | None:
        return float(self.rank is not None and self.rank <= places) if self.has_gold else None

    @property
    def reciprocal_rank(self) -> float | None:
        return (1 / self.rank if self.rank else 0.0) if self.has_gold else None


def score(
    question: GoldQuestion, retrieved: Retrieved, seconds: float, needed: Sequence[Provision] = ()
) -> Scored:
    distinct = list(dict.fromkeys(retrieved.articles))
    ranks = (rank for rank, article in enumerate(distinct, 1) if article in question.gold)

    def has_evidence(text: str | None) -> bool | None:
        return contains(text, question.evidence) if question.evidence and text is not None else None

    held = retrieved.provisions
    return Scored(
        question=question.id,
        rank=next(ranks, None),
        has_gold=bool(question.gold),
        evidence=has_evidence(retrieved.context),
        quoted=has_evidence(retrieved.quoted),
        all_needed=all(not held.isdisjoint(p.walk()) for p in needed)
        if needed and held is not None
        else None,
        declined=retrieved.declined,
        context_chars=len(retrieved.context),
        seconds=seconds,
        articles=[f"ст. {article.article} {article.act}" for article in distinct[:5]],
        text=question.question,
        expected=[f"ст. {article.article} {article.act}" for article in question.gold],
    )


def contains(context: str, evidence: str) -> bool:
    """Every word, in order and unbroken; case, punctuation and the passage's number aside."""
    wanted = " ".join(words(_LEADING_NUMBER.sub("", evidence)))
    return f" {wanted} " in f" {' '.join(words(context))} "
