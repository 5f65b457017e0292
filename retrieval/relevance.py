"""Whether the loaded acts answer a question at all."""

from dataclasses import dataclass, field

from kg.act_names import find_acts, missing_parts
from kg.shelf import Shelf
from retrieval.result import SearchResult


@dataclass(frozen=True)
class Relevance:
    answered: bool
    # Acts that the question names or evidently rests on, and that are not on the shelf.
    missing_acts: tuple[str, ...] = ()
    # Of a code that the question is about, the parts that are not loaded: {"ГК РФ": [2, 3, 4]}.
    unsearched_parts: dict[str, list[int]] = field(default_factory=dict)
    score: float = 0.0


def assess(result: SearchResult, shelf: Shelf, confidence: float) -> Relevance:
    named = find_acts(result.query, shelf.editions)
    missing = tuple(dict.fromkeys(m.name for m in named if not m.among(shelf.editions)))
    touched = {p.edition.act.name for p in result.closest} | {m.name for m in named}
    parts = {code: n for code, n in missing_parts(shelf.editions).items() if code in touched}
    only_missing = bool(missing) and len(missing) == len(named)
    answered = bool(result.hits) and not only_missing and confidence > -1
    return Relevance(answered, missing, parts, confidence)
