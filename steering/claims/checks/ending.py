"""A text that copies the source must not break off where the source goes on."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from kg.russian.words import Phrase, Word, marker, printed, read_words
from steering.claims.checks.quote import ELLIPSIS, find_quote, words_of
from steering.claims.propositions import Fault
from steering.claims.sentences import Sentence, rules_of
from steering.runs.records.claims import Check, Verdict
from steering.runs.records.ledger import Entry

# A run this long is copied, not put in one's own words that happen to agree.
_COPIED_WORDS = 12
# Fewer words before a broken one may agree by chance.
_LEAST_WORDS = 3
_FULL_STOP = re.compile(r"[.!?…][\s»\"”)\]]*$")
_DANGLING = frozenset({"PREP", "CONJ", "PRCL"})
# What follows adds to the rule, and takes nothing from it.
_ADDITION = marker(r'(?:["\)] )?(?:;|\( далее|, (?:а|в том числе|включая|в частности))')
_QUALIFIES = marker(
    r"""однако|исключени[ея] (?:из|составля\w+|допуска\w+)|иное может|
    (?:эт|данн|указанн|настоящ|так)\w+ (?:правил|положени|требовани|ограничени|запрет|норм)\w*
    (?: \w+){0,3} не (?:примен|распростран|действ)\w+|
    (?:правил|положени|требовани|действи)\w+(?: \S+){0,6} настоящ\w+ (?:част|пункт|стать|абзац)\w*
    (?: \S+){0,2} не (?:примен|распростран|действ)\w+"""
)


def check_ending(text: str, law: Sequence[Entry]) -> Fault | None:
    """None if the text is not a copy, or if one of the places that it copies ends with it."""
    faults = []
    for entry in law:
        for place in find_quote(text, words_of(entry)):
            if not (fault := _stops_short(text, place, words_of(entry), rules_of(entry))):
                return None
            faults.append(fault)
    return next(chain(faults, *(_broken_words(text, entry) for entry in law)), None)


def _stops_short(
    text: str, quoted: Sequence[Word], source: Sequence[Word], rules: Sequence[Sentence]
) -> Fault | None:
    last = quoted[-1]
    rest = [word for word in source if word.start > last.start]
    if all(word.is_mark for word in rest):
        return None
    ends = [place for place, rule in enumerate(rules) if _last_spoken(rule) == last.start]
    if ends:
        return _before_its_rest(text, quoted, rules[ends[0]], rules[ends[0] + 1 :])
    return None if _may_stop(text, quoted, rest, rules) else _cut("оборван на полуфразе", rest)


def _may_stop(
    text: str, quoted: Sequence[Word], rest: Sequence[Word], rules: Sequence[Sentence]
) -> bool:
    """Inside a sentence of the source. What a clean stop loses is for the other checks."""
    last, following = quoted[-1], rest[0]
    opened = sum((word.text == "(") - (word.text == ")") for word in quoted)
    is_dangling = last.tags & _DANGLING or text.rstrip().endswith((",", "("))
    # «Оператор обязан.»
    is_dangling = is_dangling or ("INFN" in following.tags and not last.is_content)
    if is_dangling or following.text == ":" or (opened > 0 and following.text != ")"):
        return False
    at_mark = following.is_mark and (following.text != "-" or following.start > last.end)
    is_closed = bool(_FULL_STOP.search(text))
    if sum(not word.is_mark for word in quoted) < _COPIED_WORDS:
        awaits_noun = last.tags & {"ADJF", "PRTF"} or last.lemma == "право"
        is_free = is_closed or "PREP" in following.tags or following.text == "и"
        return at_mark or (is_free and not awaits_noun)
    if not (is_closed and at_mark and _is_in(last, rules)):
        return False
    is_added = any(place.start == 0 for place in Phrase(rest[:8]).places(_ADDITION))
    return is_added or bool(ELLIPSIS.search(text[-6:]))


def _before_its_rest(
    text: str, quoted: Sequence[Word], rule: Sentence, later: Sequence[Sentence]
) -> Fault | None:
    """It ends with a sentence of the source. That is enough, but for a list or a proviso."""
    if not later:
        return None
    following, first = later[0], quoted[0].start
    own = following.words[following.own_start :]
    goes_on = following.own_start and following.words[0].start == rule.words[0].start
    # One item after its lead-in is a whole sentence.
    items = text.strip().count("\n") + text.strip().rstrip(";").count(";")
    is_listing = rule.own_start and first < rule.words[rule.own_start].start and items
    if goes_on and is_listing and not ELLIPSIS.search(text[-6:]):
        return _cut("оборван посреди перечня", own)
    if any(place.start == following.own_start for place in following.places(_QUALIFIES)):
        return _cut("оборван перед исключением", own)
    return None


def _broken_words(text: str, entry: Entry) -> Iterator[Fault]:
    """The last word is only the beginning of the source's next."""
    spoken = [word for word in read_words(text) if not word.is_mark]
    is_copied = len(spoken) > _COPIED_WORDS
    if len(spoken) <= _LEAST_WORDS or (_FULL_STOP.search(text) and not is_copied):
        return
    last, source = spoken[-1], words_of(entry)
    for place in find_quote(text[: last.start], source):
        rest = [word for word in source if word.start > place[-1].start]
        whole = next((word for word in rest if not word.is_mark), None)
        if whole and whole.text.startswith(last.text):
            yield _cut("оборван на полуслове", rest[rest.index(whole) :])


def _is_in(word: Word, rules: Sequence[Sentence]) -> bool:
    """An item's number is in no sentence."""
    return any(word.start == other.start for rule in rules for other in rule.words)


def _last_spoken(rule: Sentence) -> int | None:
    return next((word.start for word in reversed(rule.words) if not word.is_mark), None)


def _cut(how: str, rest: Sequence[Word]) -> Fault:
    lost = rest[:12]
    reason = f"Текст нормы {how}, и выпало продолжение: «{printed(rest, len(lost))}»."
    return Fault(Check.QUOTE, Verdict.NOT_STATED, reason, lost)
