"""A claim cut into the parts that can be true or false by themselves, each beside its rule."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from kg.russian.clauses import ClauseKind
from kg.russian.quantities import Quantity
from kg.russian.words import Word, content, marker, printed
from steering.claims.predications import Predication
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict

_BREAK = marker(r"[;:]|, (?:а также|а|но|однако|причем|притом|при этом|зато)|а также")
_AND = marker("(?:, )?и")
# How much the rest of its sentence counts towards finding a part's rule.
_CONTEXT_WEIGHT = 0.3
_QUANTITY_WEIGHT = 4.0
_TIE_WEIGHT = 0.5
_AS_NEAR = 0.9


@dataclass(frozen=True)
class Fault:
    check: Check
    verdict: Verdict
    reason: str
    # The source's words that show it.
    words: Sequence[Word] = ()


@dataclass(frozen=True)
class Part:
    sentence: Sentence
    places: range
    # All that the claim cites.
    rules: Sequence[Sentence]
    # Words that the sources are about without saying them: their articles' titles.
    setting: Sequence[Word] = ()

    @property
    def words(self) -> list[Word]:
        return self.sentence.at(self.places)

    @property
    def text(self) -> str:
        return printed(self.words, len(self.words))

    @property
    def quantities(self) -> list[Quantity]:
        return [q for q in self.sentence.quantities if q.place.start in self.places]

    @property
    def predications(self) -> list[Predication]:
        def place(p: Predication) -> int:
            return self.sentence.place_of(p.action) if p.action else p.place

        return [p for p in self.sentence.predications if place(p) in self.places]

    @cached_property
    def ranked(self) -> list[Sentence]:
        """The rules, nearest in wording first."""
        return sorted(self.rules, key=lambda rule: -self.nearness[rule])

    @property
    def rule(self) -> Sentence:
        return self.ranked[0]

    @property
    def closest(self) -> list[Sentence]:
        """The rule, and any that is about as near."""
        return [r for r in self.ranked if self.nearness[r] >= _AS_NEAR * self.nearness[self.rule]]

    @cached_property
    def nearness(self) -> dict[Sentence, float]:
        """A word counts for more the fewer rules have it, and for more if it is the same word."""
        scores = dict.fromkeys(self.rules, 0.0)
        for word in content(self.sentence.words):
            weight = 1 if word.among(self.words) else _CONTEXT_WEIGHT
            holders = [rule for rule in self.rules if word.among(rule.words)]
            for rule in holders:
                is_same = any(word.lemma == other.lemma for other in rule.words)
                scores[rule] += weight * (1.2 if is_same else 1) / len(holders) ** 0.5
        for tie in self.sentence.ties:
            for rule in self.rules if tie[1] in self.words else ():
                scores[rule] += _TIE_WEIGHT * rule.has_tie(*tie)
        for quantity in self.quantities:
            for rule in self.rules:
                if any(quantity.measure == other.measure for other in rule.quantities):
                    scores[rule] += _QUANTITY_WEIGHT
        return scores


def difference(claimed: Sequence[Word], stated: Sequence[Word]) -> str:
    return f"В утверждении — «{printed(claimed)}», в норме — «{printed(stated)}»."


def split(sentence: Sentence, rules: Sequence[Sentence], setting: Sequence[Word]) -> list[Part]:
    main = {p.place for p in sentence.predications if p.clause is ClauseKind.MAIN} | {
        sentence.place_of(p.action)
        for p in sentence.predications
        if p.clause is ClauseKind.MAIN and p.action and "NOUN" not in p.action.tags
    }
    # «Если A, а B, то…» is one condition.
    cuts = [
        found.start
        for found in sentence.places(_BREAK)
        if _any_in(main, 0, found.start) or sentence.kind_at(found.stop) is ClauseKind.MAIN
    ]
    for found in sentence.places(_AND):
        start = max((cut for cut in cuts if cut < found.start), default=0)
        if _any_in(main, start, found.start) and _opens_predicate(sentence, found.stop, main):
            cuts.append(found.start)
    ends = sorted({*cuts, len(sentence.words)} - {0})
    parts = (
        Part(sentence, range(start, stop), rules, setting)
        for start, stop in zip([0, *ends], ends, strict=False)
    )
    return [part for part in parts if not all(word.is_mark for word in part.words)]


def _any_in(places: Iterable[int], start: int, stop: int) -> bool:
    return any(start <= place < stop for place in places)


def _opens_predicate(sentence: Sentence, start: int, predicates: set[int]) -> bool:
    """After «и» comes a verb, with at most adverbs and pronouns before it."""
    for place in range(start, len(sentence.words)):
        word = sentence.words[place]
        if place in predicates:
            return True
        if word.is_mark or (word.tags & {"NOUN", "ADJF"} and word.is_content):
            return False
    return False
