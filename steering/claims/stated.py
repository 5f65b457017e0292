"""A quantity where it stands: which words it goes with, and whether another is the same."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from kg.russian.bounds import Bound
from kg.russian.clauses import ClauseKind
from kg.russian.quantities import Quantity
from kg.russian.ranges import counted
from kg.russian.words import Word
from steering.claims.sentences import Sentence

# The bounds of a claim that each bound of the source bears out, besides its own.
_BEARS_OUT = {
    Bound.NONE: {Bound.EXACTLY, Bound.WITHIN, Bound.FOR, Bound.AFTER},
    Bound.EXACTLY: {Bound.WITHIN, Bound.FOR},
    Bound.AT_MOST: {Bound.WITHIN, Bound.FOR},
    Bound.AT_LEAST: {Bound.AFTER},
    Bound.WITHIN: {Bound.AT_MOST, Bound.FOR},
    Bound.AFTER: {Bound.AT_LEAST},
    Bound.FOR: {Bound.AHEAD, Bound.WITHIN},
    Bound.AHEAD: {Bound.FOR},
    Bound.AHEAD_AT_MOST: set(),
}
# Where two numbers of one sentence part, strongest first.
_SEPARATORS = ((";",), ("а",), ("либо", "или", "и"), ("(",), (",",))
_CASES = (ClauseKind.CONDITION, ClauseKind.RELATIVE)
_AGE = re.compile(r"возраст|достиг|достиж|исполн|старше|младше|моложе")


@dataclass(frozen=True)
class Stated:
    sentence: Sentence
    quantity: Quantity

    @property
    def words(self) -> list[Word]:
        return self.sentence.at(self.quantity.extent)

    @cached_property
    def territory(self) -> range:
        """The words that belong to this number rather than to a rival in the same sentence."""
        alike = [s.quantity for s in stated_in(self.sentence) if self.is_alike(s)]
        cuts = [cut for pair in pairwise(alike) if (cut := _cut(self.sentence, *pair))]
        place = self.quantity.place.start
        return range(
            max((cut for cut in cuts if cut <= place), default=0),
            min((cut for cut in cuts if cut > place), default=len(self.sentence.words)),
        )

    @cached_property
    def is_age(self) -> bool:
        place, words = self.quantity.place, self.sentence.words
        if self.quantity.unit != "год":
            return False
        is_of_person = any(word.may_be("anim") for word in words[place.stop : place.stop + 1])
        near = words[max(place.start - 5, 0) : place.stop + 1]
        return (self.quantity.adjectival and is_of_person) or any(_AGE.match(w.text) for w in near)

    @property
    def is_duration(self) -> bool:
        """«владеет в течение пяти лет» is a state that must last, not a deadline."""
        sentence, place = self.sentence, self.quantity.place.start
        if sentence.kind_at(place) is not ClauseKind.MAIN:
            return True
        if first := self._echoed():
            return first.is_duration
        nearest = min(
            sentence.actions, key=lambda w: abs(sentence.place_of(w) - place), default=None
        )
        return nearest is not None and "impf" in nearest.tags and not _is_an_act(nearest)

    def is_alike(self, other: "Stated") -> bool:
        return self.quantity.dimension == other.quantity.dimension and self.is_age == other.is_age

    def equals(self, source: "Stated") -> bool:
        """«кому нет шестнадцати» leaves its unit to be understood."""
        ours, theirs = self.quantity, source.quantity
        return ours.measure == theirs.measure or (not ours.unit and ours.value == theirs.value)

    def has_bound_of(self, source: "Stated") -> bool:
        ours, theirs = self.quantity.bound, source.quantity.bound
        if theirs is Bound.NONE and (first := source._echoed()):
            theirs = first.quantity.bound
        if ours is theirs or ours in _BEARS_OUT[theirs]:
            return True
        if ours is Bound.NONE:
            return not source._is_end_of_range()
        if theirs is Bound.WITHIN and source.is_duration:
            return ours in (Bound.AT_LEAST, Bound.AFTER, Bound.EXACTLY)
        if theirs is Bound.AFTER and ours in (Bound.WITHIN, Bound.FOR):
            return source.is_duration and self.is_duration
        if theirs is Bound.NONE and ours is Bound.AT_LEAST and source.is_age:
            return any(word.text.startswith("достиг") for word in source.sentence.words)
        # A term that «составляет» a year is a year at most; a leave of 28 days is not 28 at most.
        is_term = ours is Bound.AT_MOST and any(w.lemma == "срок" for w in source.sentence.words)
        return theirs is Bound.NONE and (is_term or source.quantity.adjectival)

    def is_within(self, rule: Sentence) -> bool:
        """A case of the rule: «шестнадцатилетний» of those «от 14 до 18 лет»."""
        ours, place = self.quantity, self.quantity.place.start
        if ours.bound is not Bound.NONE:
            return False
        if self.is_age:
            limits = [s.quantity for s in stated_in(rule) if s.is_age]
            fits = [ours.value >= q.value for q in limits if q.bound is Bound.AT_LEAST]
            fits += [ours.value < q.value for q in limits if q.bound is Bound.AT_MOST]
            return bool(fits) and all(fits)
        value, unit = counted(self.sentence, ours)
        cases = [r for r in rule.ranges if rule.kind_at(r.place.start) in _CASES]
        return self.sentence.kind_at(place) in _CASES and any(
            case.unit == unit and case.holds(value) for case in cases
        )

    def _echoed(self) -> "Stated | None":
        """In «не более 20 процентов, а в иных случаях - 50» the dash repeats the first's words."""
        first = self.sentence.quantities[0]
        after_dash = self.sentence.text_at(self.quantity.extent.start - 1) == "-"
        is_echo = (
            after_dash and first != self.quantity and first.dimension == self.quantity.dimension
        )
        return Stated(self.sentence, first) if is_echo else None

    def _is_end_of_range(self) -> bool:
        """«не более двух часов и не менее 30 минут»: neither number is the whole rule."""
        near = [s for s in stated_in(self.sentence) if self.is_alike(s) and not s.is_age]
        bounds = {
            s.quantity.bound
            for s in near
            if abs(s.quantity.place.start - self.quantity.place.start) < 7
        }
        return bounds >= {Bound.AT_MOST, Bound.AT_LEAST}


def stated_in(*sentences: Sentence) -> list[Stated]:
    return [Stated(sentence, q) for sentence in sentences for q in sentence.quantities]


def _is_an_act(verb: Word) -> bool:
    """The present tense of a statute is imperfective even for one act: «оператор уведомляет»."""
    return verb.is_finite and not verb.lemma.startswith(("хран", "сохран", "действ", "влад", "дл"))


def _cut(sentence: Sentence, first: Quantity, second: Quantity) -> int | None:
    between = range(first.extent.stop, second.extent.start)
    if not any(word.is_content for word in sentence.at(between)) and first.bound != second.bound:
        return None
    for separators in _SEPARATORS:
        if places := [place for place in between if sentence.text_at(place) in separators]:
            return places[-1] if "или" in separators else places[0]
    return None
