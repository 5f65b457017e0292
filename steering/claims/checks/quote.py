"""A quotation is the source's words, and is not cut where the cut changes what they say."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from kg.russian.clauses import ClauseKind
from kg.russian.words import Word, printed, read_words
from steering.claims.limits import Limit, is_setting
from steering.claims.propositions import Fault
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict
from steering.runs.records.ledger import Entry

ELLIPSIS = re.compile(r"[\[<(]?(?:…|\.\.\.)[\]>)]?")
_RESTRICTIVE = frozenset({"только", "лишь", "исключительно", "без"})
_CUT_CLAUSES = {
    ClauseKind.EXCEPTION: "исключение",
    ClauseKind.CONDITION: "условие",
    ClauseKind.CONSENT: "условие",
}


@lru_cache(maxsize=64)
def words_of(entry: Entry) -> Sequence[Word]:
    return read_words(entry.text, entry.label)


def find_quote(quote: str, source: Sequence[Word]) -> list[list[Word]]:
    """Each place where the source has these words. An ellipsis stands for words left out.

    Case, ё, the shapes of dashes and quotation marks, and the marks at the ends may differ.
    """
    pieces = [_trimmed(read_words(piece)) for piece in ELLIPSIS.split(quote)]
    patterns = [[word.text for word in piece] for piece in pieces if piece]
    texts = [word.text for word in source]
    found: list[list[Word]] = []
    for start in _starts(patterns[0], texts, 0) if patterns else ():
        words, at = list(source[start : start + len(patterns[0])]), start + len(patterns[0])
        for pattern in patterns[1:]:
            following = next(_starts(pattern, texts, at), None)
            if following is None:
                return found
            at = following + len(pattern)
            words += source[following:at]
        found.append(words)
    return found


def check_cut(quoted: Sequence[Word], rules: Sequence[Sentence]) -> Iterator[Fault]:
    starts = {word.start for word in quoted}
    touched = [r for r in rules if any(w.start in starts for w in r.words[r.own_start :])]
    # A lead-in alone is judged as a part of its first item's sentence.
    for rule in touched or [r for r in rules if any(w.start in starts for w in r.words)][:1]:
        kept = {place for place, word in enumerate(rule.words) if word.start in starts}
        skipped = [
            place
            for place, word in enumerate(rule.words)
            if place not in kept and min(starts) < word.start < max(starts) and not word.is_mark
        ]
        losses = chain(_lost_words(rule, kept), _lost_clauses(rule, kept), _spliced(rule, skipped))
        for what, lost in losses:
            reason = f"Цитата дословная, но из неё выпало {what}: «{printed(lost)}»."
            yield Fault(Check.QUOTE, Verdict.NOT_STATED, reason, lost)


def _lost_words(rule: Sentence, kept: set[int]) -> Iterator[tuple[str, Sequence[Word]]]:
    for said in rule.predications:
        governs = said.clause in (ClauseKind.MAIN, rule.kind_at(min(kept)))
        start = said.place - (rule.text_at(said.place - 1) == "не")
        if said.force.is_negative and governs and not kept >= {start, said.place}:
            yield "отрицание или запрет", rule.words[start : said.place + 1]
    for quantity in rule.quantities:
        if kept & set(quantity.extent) and not kept >= set(quantity.extent):
            yield "начало или окончание величины", rule.at(quantity.extent)
    for place, word in enumerate(rule.words):
        if word.text in ("не", "ни") and (place in kept) != (place + 1 in kept):
            yield "отрицание", rule.words[place : place + 2]
        bears_on_kept = place + 1 in kept or rule.kind_at(place) is ClauseKind.MAIN
        if word.text in _RESTRICTIVE and place not in kept and bears_on_kept:
            yield "ограничение", rule.words[place : place + 4]


def _spliced(rule: Sentence, skipped: list[int]) -> Iterator[tuple[str, Sequence[Word]]]:
    """An ellipsis may shorten one statement. It may not join the halves of two."""
    spoken = [place for place, word in enumerate(rule.words) if not word.is_mark]
    joints = {
        *rule.counted,
        *(said.place for said in rule.main),
        *(branch.start + 1 for branch in rule.branches[1:]),
        *spoken[:1],
        *spoken[-1:],
    }
    if joints.intersection(skipped):
        yield "связующее место", rule.at(skipped)


def _lost_clauses(rule: Sentence, kept: set[int]) -> Iterator[tuple[str, Sequence[Word]]]:
    # An item with no verb states no rule, so it needs none of its lead-in's conditions.
    is_phrase = min(kept) >= rule.own_start and not any(p.place in kept for p in rule.predications)
    branches = [branch for branch in rule.branches if kept & set(branch)]
    for clause in rule.clauses:
        words = [place for place in clause.places if not rule.words[place].is_mark]
        if not words or kept.issuperset(words):
            continue
        in_branch = any(words[0] in branch for branch in branches) or words[0] < min(kept)
        if clause.kind is ClauseKind.EXCEPTION:
            yield "исключение", rule.at(words)
        elif clause.kind in _CUT_CLAUSES and in_branch:
            is_needless = is_phrase or is_setting(Limit(rule, clause))
            if not (is_needless and words[0] < rule.own_start):
                yield _CUT_CLAUSES[clause.kind], rule.at(words)
        elif clause.kind is ClauseKind.RELATIVE and in_branch:
            narrows_kept = words[0] - 2 in kept or bool(rule.words[max(words[0] - 2, 0)].party)
            if narrows_kept and not (is_phrase and words[0] < rule.own_start):
                yield "ограничение", rule.at(words)


def _trimmed(words: list[Word]) -> list[Word]:
    spoken = [place for place, word in enumerate(words) if not word.is_mark]
    return words[spoken[0] : spoken[-1] + 1] if spoken else []


def _starts(pattern: list[str], texts: list[str], begin: int) -> Iterator[int]:
    for start in range(begin, len(texts) - len(pattern) + 1):
        if texts[start] == pattern[0] and texts[start : start + len(pattern)] == pattern:
            yield start
