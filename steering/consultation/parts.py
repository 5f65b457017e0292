"""A message with several questions: each is searched, answered or declined by itself."""

from collections.abc import Sequence
from dataclasses import replace

import razdel

from kg.errors import BadInputError
from kg.russian.messages import Message
from kg.russian.terms import roots
from kg.store.library import StoredShelf
from retrieval.ranking.subject import Subject
from steering.consultation.explaining import statute_first
from steering.consultation.findings import Findings, renumbered
from steering.runs.records.answer import AnswerPart
from steering.runs.records.ledger import Ledger

MAX_QUESTIONS = 12
# The reranker reads a query's start only, and the question comes after the facts.
_CONTEXT_CHARS = 300


def require_few(message: Message) -> None:
    if len(message.questions) > MAX_QUESTIONS:
        raise BadInputError(f"В сообщении больше {MAX_QUESTIONS} вопросов: разделите его.")


def context_of(message: Message, place: int) -> Subject | None:
    """The facts that share most words with the question or, with no facts, the first question."""
    if not message.facts:
        return Subject(message.questions[0]) if place else None
    asked = roots(message.questions[place])
    sentences = [each.text for each in razdel.sentenize(message.facts)]
    kept, size = set[str](), 0
    for sentence in sorted(sentences, key=lambda s: -len(asked & roots(s))):
        size += len(sentence)
        if size <= _CONTEXT_CHARS or not kept:
            kept.add(sentence)
    return Subject(" ".join(s for s in sentences if s in kept)[:_CONTEXT_CHARS])


def together(
    questions: Sequence[str], each: Sequence[Findings], ledger: Ledger, shelf: StoredShelf
) -> Findings:
    """The claims are numbered through."""
    whole = Findings()
    for question, own in zip(questions, each, strict=True):
        own, answered_by = statute_first(own, ledger, shelf)
        claims = renumbered(own.claims, len(whole.claims))
        ids = {old.id: new.id for old, new in zip(own.claims, claims, strict=True)}
        part = AnswerPart(
            question=question,
            direct=own.direct,
            answered_by=ids.get(answered_by or ""),
            claims=tuple(ids.values()),
            abstention=own.abstention,
        )
        whole = Findings(
            [*whole.claims, *claims],
            nearest=[*whole.nearest, *(ids[old] for old in own.nearest)],
            withheld=[*whole.withheld, *own.withheld],
            failure=whole.failure or own.failure,
            parts=[*whole.parts, part],
        )
    return replace(
        whole,
        direct=all(part.direct for part in whole.parts),
        abstention=None if whole.claims else each[0].abstention,
        withheld=renumbered(whole.withheld, len(whole.claims)),
    )
