"""Whether a question leans on the one before it. No model is needed to tell."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from kg.citations.finding import find_citations
from kg.morphology import analyzer, lemma, words
from kg.provision import Provision
from retrieval.context import Passage
from retrieval.result import SearchResult

Search = Callable[[str], SearchResult]

_CONNECTIVES = {"а", "и", "но", "тогда", "еще", "также", "если", "подробнее", "кроме"}
_POINTERS = {"он", "она", "оно", "они", "его", "ее", "их", "это", "этот", "такой", "тот", "там"}
_NOT_CONTENT = {"быть", "мочь", "должный", "нужный", "делать", "случай", "подробный"}
_CONTENT = {"NOUN", "ADJF", "ADJS", "INFN", None}
_SHORT = 3


def search_in_turn(question: str, topic: str, search: Search) -> SearchResult | None:
    """The search for a follow-up together with its topic; None if it opens a new topic."""
    said, asked = words(question), _terms(question)
    if not (topic and said) or _defines(said):
        return None
    is_joined, points_back = said[0] in _CONNECTIVES, _points_back(said, len(asked))
    if not points_back and find_citations(question):
        return None
    is_certain = points_back or not asked or said[:2] == ["а", "если"]
    if not (is_certain or is_joined or len(asked) < _SHORT):
        return None
    found = search(f"{topic} {question}")
    earlier = _terms(topic)
    fresh = asked - earlier

    def speaks_of_both(provision: Provision) -> bool:
        there = _terms(f"{provision.article.title} {Passage(provision).text}")
        return len(fresh & there) >= len(fresh) / 2 and len(earlier & there) >= len(earlier) / 3

    candidates = dict.fromkeys((*found.closest, *(hit.provision for hit in found.hits)))
    joint = list(filter(speaks_of_both, candidates))
    if joint:
        # The topic's own answer would otherwise come first again.
        return replace(found, closest=list(dict.fromkeys((*joint[:2], *found.closest[:1]))))
    # «А какой срок исковой давности?» is a new topic: no provision speaks of both.
    return found if is_certain or (is_joined and len(asked) == 1) else None


def _points_back(said: list[str], terms: int) -> bool:
    """A pronoun counts unless the question itself has named what it may stand for."""
    for place, word in enumerate(said):
        if lemma(word) in _POINTERS:
            has_antecedent = any(_part_of_speech(w) == "NOUN" for w in said[:place])
            return not has_antecedent or terms < _SHORT
    return False


def _defines(said: list[str]) -> bool:
    return any(word in ("что", "кто") and lemma(next_) == "такой" for word, next_ in pairwise(said))


def _terms(text: str) -> set[str]:
    return {
        base
        for base in map(lemma, words(text))
        if _part_of_speech(base) in _CONTENT and base not in _NOT_CONTENT
    }


def _part_of_speech(word: str) -> str | None:
    tag = analyzer().parse(word)[0].tag
    return "NPRO" if "Apro" in tag else tag.POS and str(tag.POS)
