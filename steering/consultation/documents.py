"""What the conversation's document says on a question. It is never shown to the chat model."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log

from kg.russian.terms import roots
from kg.russian.thesaurus import legal_terms
from steering.runs.records.answer import InDocument
from steering.runs.records.examination import Basis, Examination

_MOST_CLAUSES = 3
# Of the best clause's score; and the least score, which one rare word reaches.
_NEARLY, _LEAST = 0.75, 1.0
_FRAMING = roots("какой мой законный договор документ пункт сказано написано")


def in_document(question: str, examination: Examination) -> list[InDocument]:
    asked = roots(" ".join([question, *legal_terms(question)])) - _FRAMING
    clauses = examination.clauses
    shared = [asked & roots(clause.text) for clause in clauses]
    spread = Counter(word for words in shared for word in words)
    numbers = set(re.findall(r"(?:п\.|пункт\w*)\s*(\d+(?:\.\d+)*)", question.lower()))
    scores = {
        place: sum(log(2 + len(clauses) / spread[word]) for word in words)
        + 100 * (clause.label in numbers)
        for place, (clause, words) in enumerate(zip(clauses, shared, strict=True))
        if not clause.is_heading
    }
    bar = max(_LEAST, _NEARLY * max(scores.values(), default=0))
    best = sorted((at for at in scores if scores[at] >= bar), key=lambda at: -scores[at])
    return [_said(place, examination) for place in best[:_MOST_CLAUSES]]


def _said(place: int, examination: Examination) -> InDocument:
    clause = examination.clauses[place]
    findings = [f for f in examination.findings if f.place == place and f.decision != "dismissed"]
    return InDocument(clause=clause.label, text=clause.text, findings=tuple(findings))


def keys_of_law(said: Sequence[InDocument]) -> list[str]:
    """The provisions by which those clauses were judged, and not merely the nearest."""
    judged = (f for clause in said for f in clause.findings if f.basis is not Basis.NONE)
    return list(dict.fromkeys(law.key for finding in judged for law in finding.provisions))
