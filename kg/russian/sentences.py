"""What tells a sentence from a heading, and a phrase's start from its middle."""

import re

from kg.russian.morphology import analyzer

_WORD = re.compile(r"[А-Яа-яЁё]+")
_PREDICATES = {"VERB", "INFN", "PRTS", "ADJS", "PRED"}
_LONGEST = 600


def has_predicate(text: str) -> bool:
    words = _WORD.findall(text[:_LONGEST])
    return any(analyzer().parse(word)[0].tag.POS in _PREDICATES for word in words if len(word) > 3)


def opens_obliquely(text: str) -> bool:
    """«Российской Федерации»: with such a word a phrase goes on, and a title does not begin."""
    word = _WORD.match(text)
    case = analyzer().parse(word[0])[0].tag.case if word else None
    return case not in (None, "nomn", "accs")
