"""Each number of a claim is the source's, in its unit, with its bound, for the same case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from steering.claims.bounds import Bound
from steering.claims.clauses import ClauseKind
from steering.claims.model import Check, Verdict
from steering.claims.propositions import Fault, Part
from steering.claims.quantities import Quantity
from steering.claims.sentences import Sentence
from steering.claims.words import Word, content, printed

# The bounds of a claim that each bound of the source bears out. None is always allowed.
_BEARS_OUT = {
    Bound.NONE: {Bound.EXACTLY, Bound.WITHIN, Bound.FOR, Bound.AFTER},
    Bound.EXACTLY: {Bound.EXACTLY, Bound.WITHIN, Bound.FOR},
    Bound.AT_MOST: {Bound.AT_MOST, Bound.WITHIN, Bound.FOR},
    Bound.AT_LEAST: {Bound.AT_LEAST, Bound.AFTER},
    Bound.WITHIN: {Bound.WITHIN, Bound.AT_MOST, Bound.FOR},
    Bound.AFTER: {Bound.AFTER, Bound.AT_LEAST},
    Bound.FOR: {Bound.FOR, Bound.AHEAD, Bound.WITHIN},
    Bound.AHEAD: {Bound.AHEAD, Bound.FOR},
    Bound.AHEAD_AT_MOST: {Bound.AHEAD_AT_MOST},
}
# Where two numbers of one sentence part, strongest first.
_SEPARATORS = ((";",), ("а",), ("либо", "или", "и"), ("(",), (",",))
_AGE = re.compile(r"возраст|достиг|достиж|исполн|старше|младше|моложе|летн")
_PERIODS = {"день", "неделя", "месяц", "квартал", "год"}
_ACTION_WEIGHT = 3


@dataclass(frozen=True)
class Stated:
    """A quantity where it stands."""

    sentence: Sentence
    quantity: Quantity

    @property
    def words(self) -> list[Word]:
        return self.sentence.at(self.quantity.extent)

    @cached_property
    def territory(self) -> range:
        """The words that belong to this number rather than to a rival in the same sentence."""
        alike = [q for q in self.sentence.quantities if q.dimension == self.quantity.dimension]
        cuts = [_cut(self.sentence, a, b) for a, b in zip(alike, alike[1:], strict=False)]
        place = self.quantity.place.start
        return range(
            max((cut for cut in cuts if cut and cut <= place), default=0),
            min((cut for cut in cuts if cut and cut > place), default=len(self.sentence.words)),
        )

    @property
    def is_duration(self) -> bool:
        """«владеет в течение пяти лет» is a state that must last, not a deadline."""
        place = self.quantity.place.start
        if self.sentence.kind_at(place) in (ClauseKind.CONDITION, ClauseKind.RELATIVE):
            return True
        first = self.sentence.quantities[0]
        if self.sentence.text_at(self.quantity.extent.start - 1) == "-" and first != self.quantity:
            return Stated(self.sentence, first).is_duration
        verbs = [p for p in self.sentence.predications if p.action and p.clause is ClauseKind.MAIN]
        nearest = min(verbs, key=lambda p: abs(p.place - place), default=None)
        return bool(nearest and nearest.action and nearest.action.may_be("INFN", "impf"))


def check_quantities(part: Part) -> Iterator[Fault]:
    stated = [Stated(rule, q) for rule in part.ranked for q in rule.quantities]
    for quantity in part.quantities:
        claimed = Stated(part.sentence, quantity)
        equal = [source for source in stated if _is_same(claimed, source)]
        if not equal:
            is_period = quantity.value == 1 and any(s.quantity.per == quantity.unit for s in stated)
            if not (is_period and quantity.bound is Bound.FOR) and not _is_age_within(
                claimed, part.rule
            ):
                yield _absent(claimed, stated)
            continue
        faults = [_fault(part, claimed, source, stated) for source in equal]
        if all(faults):
            yield next(fault for fault in faults if fault)


def sources_of(part: Part, quantity: Quantity) -> list[Stated]:
    """The places where the source states this quantity for the case that the claim means."""
    stated = [Stated(rule, q) for rule in part.ranked for q in rule.quantities]
    claimed = Stated(part.sentence, quantity)
    return [s for s in stated if _is_same(claimed, s) and not _fault(part, claimed, s, stated)]


def _is_same(claimed: Stated, source: Stated) -> bool:
    ours, theirs = claimed.quantity, source.quantity
    # «с 18» leaves the unit to be understood; «трех» for «трех месяцев» is checked the same way.
    return ours.measure == theirs.measure or (not ours.unit and ours.value == theirs.value)


def _fault(part: Part, claimed: Stated, source: Stated, stated: list[Stated]) -> Fault | None:
    ours, theirs = claimed.quantity, source.quantity
    if ours.counting != theirs.counting and (ours.counting or theirs.counting != "календарный"):
        is_silent = not theirs.counting and ours.counting == "календарный"
        return _differs(claimed, source, Verdict.NOT_STATED if is_silent else Verdict.CONTRADICTED)
    if _other_period(claimed, source):
        return _differs(claimed, source)
    if not _bears_out(source, claimed):
        is_silent = theirs.bound is Bound.NONE
        return _differs(claimed, source, Verdict.NOT_STATED if is_silent else Verdict.CONTRADICTED)
    return _other_case(part, claimed, source, stated)


def _other_period(claimed: Stated, source: Stated) -> bool:
    """«120 часов в месяц» or «в месяц … 120 часов» for «120 часов в год»."""
    ours, theirs = claimed.quantity.per, source.quantity.per
    if not theirs:
        return bool(ours) and not any(word.lemma == ours for word in source.sentence.words)
    if ours:
        return ours != theirs
    counted = {p for q in claimed.sentence.quantities if q.value != 1 for p in q.extent}
    named = {w.lemma for p, w in enumerate(claimed.sentence.words) if p not in counted} & _PERIODS
    return bool(named) and theirs not in named


def _bears_out(source: Stated, claimed: Stated) -> bool:
    ours, theirs = claimed.quantity.bound, source.quantity.bound
    if source.quantity.adjectival and theirs is Bound.NONE:
        return True
    if ours is Bound.NONE or ours in _BEARS_OUT[theirs]:
        return True
    if theirs is Bound.WITHIN and source.is_duration:
        return ours in (Bound.AT_LEAST, Bound.AFTER, Bound.EXACTLY)
    if {ours, theirs} in ({Bound.AFTER, Bound.WITHIN}, {Bound.AFTER, Bound.FOR}):
        return source.is_duration and claimed.is_duration
    # A term that «составляет» a year is a year at most; a leave that «составляет» 28 days is not.
    is_term = any(word.lemma == "срок" for word in source.sentence.words)
    return theirs is Bound.NONE and ours is Bound.AT_MOST and is_term


def _other_case(part: Part, claimed: Stated, source: Stated, stated: list[Stated]) -> Fault | None:
    """The number is in the text, but the claim's words belong to another of its numbers."""
    beside = [Stated(part.sentence, q) for q in part.sentence.quantities]
    context = _context(part, claimed)
    for rival in stated:
        is_alike = rival.quantity.dimension == source.quantity.dimension and _is_age(
            rival
        ) == _is_age(source)
        if not is_alike or rival.quantity.measure == source.quantity.measure:
            continue
        if rival.sentence is not source.sentence:
            loses = _loses_to_rule(part, context, source, rival, beside)
        elif rival.territory != source.territory and not _is_told_by_period(claimed, source, rival):
            loses = _loses_to_branch(context, source, rival)
        else:
            loses = False
        if loses:
            case = source.sentence.at(source.territory)
            case = [w for w in case if w in source.sentence.words[source.sentence.own_start :]]
            return Fault(
                Check.QUANTITY,
                Verdict.CONTRADICTED if loses is True else Verdict.NOT_STATED,
                f"«{printed(source.words)}» в норме относится к другому случаю: «{printed(case)}»; "
                f"норма называет также «{printed(rival.words)}».",
                [*case, *rival.words],
            )
    return None


def _is_told_by_period(claimed: Stated, source: Stated, rival: Stated) -> bool:
    per = source.quantity.per
    return per != rival.quantity.per and any(word.lemma == per for word in claimed.sentence.words)


def _context(part: Part, claimed: Stated) -> list[Word]:
    """The claim's words that say what this number is for."""
    counted = {place for q in part.sentence.quantities for place in q.extent}
    return content(part.sentence.at(p for p in claimed.territory if p not in counted))


def _loses_to_rule(
    part: Part, context: list[Word], source: Stated, rival: Stated, beside: list[Stated]
) -> bool | str:
    actions = [
        p.action for p in part.sentence.predications if p.action and p.clause is ClauseKind.MAIN
    ]

    def score(rule: Sentence, other: Sentence) -> int:
        own = [w for w in context if _likeness(w, rule) > _likeness(w, other)]
        numbers = [
            s
            for s in beside
            if s.quantity.measure != source.quantity.measure
            and s.quantity.place.start in part.places
            and _holds(rule, s) > _holds(other, s)
        ]
        return sum(_ACTION_WEIGHT if w in actions else 1 for w in own) + _ACTION_WEIGHT * len(
            numbers
        )

    ours, theirs = score(source.sentence, rival.sentence), score(rival.sentence, source.sentence)
    if ours != theirs:
        return ours < theirs
    is_general = source.sentence is part.rules[0] and not source.sentence.own_start
    return "" if is_general or _is_age(source) else "unnamed"


def _likeness(word: Word, rule: Sentence) -> int:
    return word.among(rule.words)


def _holds(rule: Sentence, claimed: Stated) -> bool:
    return any(
        _is_same(claimed, s) and _bears_out(s, claimed)
        for s in (Stated(rule, q) for q in rule.quantities)
    ) or _is_age_within(claimed, rule)


def _loses_to_branch(context: list[Word], source: Stated, rival: Stated) -> bool | str:
    """A later branch leaves out what it shares with the first, so only its own words tell it."""
    is_first = source.territory.start < rival.territory.start
    ours, theirs = _selectors(source, rival), _selectors(rival, source)
    own_hits, rival_hits = (sum(w.among(context) for w in words) for words in (ours, theirs))
    if source.territory.start == 0:
        if theirs:
            return rival_hits >= min(2, (len(theirs) + 2) // 3) and not _is_named(
                context, source, rival
            )
        return False
    if not ours:
        # «недвижимым имуществом … пятнадцати лет либо иным имуществом … пяти лет»
        return not is_first and any(word.among(context) for word in theirs[-1:])
    if rival.territory.start == 0:
        return "" if own_hits else "unnamed"
    return own_hits < rival_hits


def _is_named(context: list[Word], source: Stated, rival: Stated) -> bool:
    """The claim has every word that sets the first branch apart, and more than of the later's."""
    ours, theirs = _selectors(source, rival), _selectors(rival, source)
    share = sum(w.among(context) for w in theirs) / len(theirs)
    return (
        bool(ours) and share < 0.5 and sum(w.among(context) for w in ours) / len(ours) > 2 * share
    )


def _selectors(stated: Stated, other: Stated) -> list[Word]:
    """The words before a number that its rival's words lack."""
    sentence = stated.sentence
    counted = {place for q in sentence.quantities for place in q.extent}
    before = range(stated.territory.start, stated.quantity.extent.start)
    theirs = sentence.at(other.territory)
    own = content(sentence.at(place for place in before if place not in counted))
    return [word for word in own if not word.among(theirs)]


def _cut(sentence: Sentence, first: Quantity, second: Quantity) -> int | None:
    between = range(first.extent.stop, second.extent.start)
    if not any(word.is_content for word in sentence.at(between)) and first.bound != second.bound:
        return None
    for separators in _SEPARATORS:
        places = [place for place in between if sentence.text_at(place) in separators]
        if places:
            return places[0] if separators[0] in ";а(," else places[-1]
    return None


def _is_age_within(claimed: Stated, rule: Sentence) -> bool:
    """«Шестнадцатилетний» is one of those «от четырнадцати до восемнадцати лет»."""
    age = claimed.quantity
    if age.unit != "год" or not _is_age(claimed):
        return False
    limits = [q for q in rule.quantities if q.unit == "год" and _is_age(Stated(rule, q))]
    lowest = [q.value for q in limits if q.bound is Bound.AT_LEAST]
    highest = [q.value for q in limits if q.bound is Bound.AT_MOST]
    return (
        bool(limits)
        and all(v <= age.value for v in lowest)
        and all(age.value < v for v in highest)
        and bool(lowest or highest)
    )


def _is_age(stated: Stated) -> bool:
    sentence, place = stated.sentence, stated.quantity.place
    if stated.quantity.adjectival and stated.quantity.bound is Bound.NONE:
        following = sentence.words[place.stop : place.stop + 1]
        if following and following[0].may_be("anim"):
            return True
    if not sentence.words[0].entry or stated.quantity.unit != "год":
        return False
    near = sentence.words[max(place.start - 5, 0) : place.stop + 1]
    return any(_AGE.match(word.text) for word in near)


def _absent(claimed: Stated, stated: list[Stated]) -> Fault:
    ours = claimed.quantity
    alike = [s for s in stated if s.quantity.dimension == ours.dimension]
    closest = [s for s in alike if s.quantity.value == ours.value or s.quantity.unit == ours.unit]
    # A second number beside a right one is an addition; in place of the source's, a contradiction.
    unused = [
        s
        for s in closest or alike
        if not any(q.measure == s.quantity.measure for q in claimed.sentence.quantities)
    ]
    if unused:
        return _differs(claimed, unused[0])
    return Fault(Check.QUANTITY, Verdict.NOT_STATED, f"В норме нет «{printed(claimed.words)}».")


def _differs(claimed: Stated, source: Stated, verdict: Verdict = Verdict.CONTRADICTED) -> Fault:
    reason = f"В утверждении — «{printed(claimed.words)}», в норме — «{printed(source.words)}»."
    return Fault(Check.QUANTITY, verdict, reason, source.words)


def states(part: Part, rule: Sentence, quantity: Quantity) -> bool:
    """Whether the claim's sentence gives this number of the rule, or an age within it."""
    source = Stated(rule, quantity)
    claimed = [Stated(part.sentence, q) for q in part.sentence.quantities]
    return any(
        _is_same(c, source) or (_is_age(source) and _is_age_within(c, rule)) for c in claimed
    )
