"""Whether the loaded acts answer a question at all.

Some provision is always nearest, and it often reads well: the Labour Code has time limits for
appeals too. So the bar for the reranker's score depends on which act the question is about.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.citations.act_names import find_acts, read_name
from kg.citations.mention import ActMention
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.terms import root, stems
from retrieval.context import Passage
from retrieval.ranking.figures import PENALTY, asks_penalty, gives
from retrieval.ranking.lexicon import subject_acts
from retrieval.ranking.query import Query

# The logit that an answer must reach when the question is about a loaded act, when nothing
# tells, when the signs disagree, and when it is about an act that is not loaded.
_ABOUT_LOADED = -3.5
_ABOUT_UNKNOWN = -1.0
_ABOUT_EITHER = -0.5
_ABOUT_MISSING = 6.0
# Provisions that hold this share of the question's words are a sign that a loaded act answers it.
_ENOUGH_WORDS = 0.85
_PENAL_CODES = ("КоАП РФ", "УК РФ")


@dataclass(frozen=True)
class Relevance:
    answered: bool
    # Acts that are not on the shelf: those that the question names and, if it is not answered,
    # those whose subject it touches.
    missing_acts: tuple[str, ...] = ()


def assess(question: Query, closest: Sequence[Provision], logit: float) -> Relevance:
    """`logit` is the reranker's best score for what the search found."""
    shelf, subjects = question.shelf, question.subjects
    if lacking := _penal_codes_lacking(question, closest):
        return Relevance(False, tuple(dict.fromkeys((*question.missing, *lacking))))
    absent = [subject for subject in subjects if not subject.among(shelf.editions)]
    is_on_loaded = bool(question.named) or len(absent) < len(subjects)
    answered = bool(closest) and (
        bool(question.cited) or logit >= _bar(question, closest, absent, is_on_loaded)
    )
    implied = [] if answered or question.missing else [subject.name for subject in absent]
    return Relevance(answered, (*question.missing, *implied))


def _penal_codes_lacking(question: Query, closest: Sequence[Provision]) -> list[str]:
    """Other acts state a duty and leave its penalty to these, so their words cannot answer."""
    if not asks_penalty(question.text) or gives(_text_of(closest), [PENALTY]) or question.cited:
        return []
    codes = [read_name(name) for name in _PENAL_CODES]
    meant = [code for code in codes if code in question.subjects]
    # Of a fine, people mean the administrative one.
    meant = meant or (codes[:1] if "штраф" in question.text.lower() else codes)
    return (
        []
        if any(code.among(question.shelf.editions) for code in meant)
        else [c.name for c in meant]
    )


def _bar(
    question: Query, closest: Sequence[Provision], absent: list[ActMention], is_on_loaded: bool
) -> float:
    if question.missing:
        # A loaded act may itself speak of the missing one.
        is_shared = set(question.missing) <= {act.name for act in find_acts(_text_of(closest))}
        names_loaded = bool(question.named) and len(question.missing) < len(question.mentions)
        return _ABOUT_EITHER if is_shared or names_loaded else _ABOUT_MISSING
    if not absent:
        is_covered = _coverage(question, _text_of(closest)) >= _ENOUGH_WORDS
        return _ABOUT_LOADED if is_on_loaded or is_covered else _ABOUT_UNKNOWN
    # Unrelated articles hold the words of a short question between them by chance.
    best = _text_of(p for p in closest if p.article == closest[0].article)
    is_covered = _coverage(question, best) >= _ENOUGH_WORDS and _touches(best, absent)
    is_partly_loaded = _has_part_of(absent, question.shelf)
    return _ABOUT_EITHER if is_on_loaded or is_partly_loaded or is_covered else _ABOUT_MISSING


def _text_of(provisions: Iterable[Provision]) -> str:
    return "\n".join(f"{p.article.title}\n{Passage(p).text}" for p in provisions)


def _touches(text: str, subjects: Sequence[ActMention]) -> bool:
    """A long question can match in all its words but the one that says what it is about."""
    touched = subject_acts(text)
    return all(subject in touched for subject in subjects)


def _coverage(question: Query, text: str) -> float:
    held = set(map(root, stems(text)))
    own, _ = question.phrases[-1]
    asked = {root(stem): question.terms[stem] for stem in own}
    return sum(weight for word, weight in asked.items() if word in held) / (
        sum(asked.values()) or 1
    )


def _has_part_of(acts: Sequence[ActMention], shelf: Shelf) -> bool:
    loaded = {edition.act.name for edition in shelf.editions}
    return all(any(known.code in loaded for known in act.known) for act in acts)
