"""Whether a provision is about the very thing that a question names."""

import re
from functools import lru_cache

from kg.law.provision import Provision
from kg.russian.spelling import fold
from kg.russian.terms import root, roots, stems
from retrieval.ranking.query import Query

# How statutes say what a thing is. The term is the first group that matched.
_DEFINING = re.compile(
    r"(?:по договору|в силу|под) ([^,;]{1,80})"
    r"|([^,;:]{1,80}?)(?: \([^()]*\))?(?:, то есть| - | (?:призна|явля|счита|понима)[ею]тся)"
)
# Words of a title that narrow nothing.
_GENERAL = roots("понятие общие положения основные договор")


def title_named(article: Provision, question: Query) -> float:
    """The share of the title's words that the question has. Others head a special case."""
    topics = [roots for topic in article.title.split(". ") if (roots := roots_of(topic) - _GENERAL)]
    return max((len(roots & question.terms.keys()) / len(roots) for roots in topics), default=0.0)


def defines(provision: Provision, question: Query) -> bool:
    """The question asks what a term means, and the provision begins by defining just that term."""
    opening = _DEFINING.match(fold(provision.text)) if question.term_asked else None
    if opening is None:
        return False
    asked = {root(stem) for stem in question.term_asked} - _GENERAL
    said = [root(stem) for stem in stems(opening[1] or opening[2]) if root(stem) not in _GENERAL]
    return asked == set(said[: len(asked)] if opening[1] else said)


@lru_cache(maxsize=4096)
def roots_of(text: str) -> frozenset[str]:
    return frozenset(roots(text))
