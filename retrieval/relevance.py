"""Whether the loaded acts answer a question at all.

Some provision is always nearest, and it often reads well: the Labour Code has time limits for
appeals too. So the bar for the reranker's score depends on which act the question is about.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kg.act_names import find_acts, missing_parts, read_name
from kg.citations.mention import ActMention
from kg.provision import Provision
from kg.shelf import Shelf
from kg.terms import root, stems
from retrieval.context import Passage
from retrieval.lexicon import subject_acts
from retrieval.question import Question

# The logit that an answer must reach when the question is about a loaded act, when nothing
# tells, when the signs disagree, and when it is about an act that is not loaded.
_ABOUT_LOADED = -3.5
_ABOUT_UNKNOWN = -1.0
_ABOUT_EITHER = 0.5
_ABOUT_MISSING = 6.0
# Provisions that hold this share of the question's words answer it, whatever its subject seems.
_ENOUGH_WORDS = 0.85


@dataclass(frozen=True)
class Relevance:
    answered: bool
    # Acts that are not on the shelf: those that the question names and, if it is not answered,
    # those whose subject it touches.
    missing_acts: tuple[str, ...] = ()
    # Of a code that the question is about, the parts that are not loaded: {"ГК РФ": [2, 3, 4]}.
    unsearched_parts: dict[str, list[int]] = field(default_factory=dict)


def assess(question: Question, closest: Sequence[Provision], logit: float) -> Relevance:
    """`logit` is the reranker's best score for what the search found."""
    shelf = question.shelf
    subjects = [read_name(name) for name in dict.fromkeys(subject_acts(question.text))]
    absent = [subject for subject in subjects if not subject.among(shelf.editions)]
    is_on_loaded = bool(question.named) or len(absent) < len(subjects)
    answered = bool(closest) and (
        bool(question.cited) or logit >= _bar(question, closest, absent, is_on_loaded)
    )
    implied = [] if answered or question.missing else [subject.name for subject in absent]
    codes = {edition.act.name for edition in question.named} | _codes(subjects)
    codes |= {provision.edition.act.name for provision in closest} if answered else set()
    parts = {code: lacks for code, lacks in missing_parts(shelf.editions).items() if code in codes}
    return Relevance(answered, (*question.missing, *implied), parts)


def _bar(
    question: Question, closest: Sequence[Provision], absent: list[ActMention], is_on_loaded: bool
) -> float:
    found = "\n".join(f"{p.article.title}\n{Passage(p).text}" for p in closest)
    if question.missing:
        # A loaded act may itself speak of the missing one.
        is_shared = set(question.missing) <= {mention.name for mention in find_acts(found)}
        names_loaded = len(question.missing) < len(question.mentions) and question.named
        return _ABOUT_EITHER if is_shared or names_loaded else _ABOUT_MISSING
    if coverage(question, found) >= _ENOUGH_WORDS:
        return _ABOUT_LOADED
    if not absent:
        return _ABOUT_LOADED if is_on_loaded else _ABOUT_UNKNOWN
    is_partly_loaded = _has_part_of(absent, question.shelf)
    return _ABOUT_EITHER if is_on_loaded or is_partly_loaded else _ABOUT_MISSING


def coverage(question: Question, text: str) -> float:
    held = set(map(root, stems(text)))
    own, _ = question.phrases[-1]
    asked = {root(stem): question.terms[stem] for stem in own}
    return sum(weight for word, weight in asked.items() if word in held) / (
        sum(asked.values()) or 1
    )


def _has_part_of(acts: Sequence[ActMention], shelf: Shelf) -> bool:
    loaded = {edition.act.name for edition in shelf.editions}
    return all(not loaded.isdisjoint(_codes([act])) for act in acts)


def _codes(acts: Sequence[ActMention]) -> set[str]:
    return {known.code for act in acts for known in act.known}
