"""Each number of a claim is the source's, in its unit, with its bound, for the same case."""

from collections.abc import Iterator

from kg.russian.bounds import Bound
from kg.russian.quantities import Quantity
from kg.russian.words import printed
from steering.claims.checks.rivals import rival_fault
from steering.claims.propositions import Fault, Part, difference
from steering.claims.stated import Stated, stated_in
from steering.runs.records.claims import Check, Verdict

_PERIODS = {"день", "неделя", "месяц", "квартал", "год"}


def check_quantities(part: Part) -> Iterator[Fault]:
    stated = stated_in(*part.ranked)
    for quantity in part.quantities:
        claimed = Stated(part.sentence, quantity)
        faults = [_fault(part, claimed, source) for source in stated if claimed.equals(source)]
        # «не 28 дней» is wrong if the source says 28; «…, а не 30 дней» is right if it does not.
        if _is_denied(claimed):
            if (
                faults
                and not all(faults)
                and not _is_denied(source := sources_of(part, quantity)[0])
            ):
                reason = f"Утверждение отрицает то, что сказано в норме: «{printed(source.words)}»."
                yield Fault(Check.NEGATION, Verdict.CONTRADICTED, reason, source.words)
        elif faults and all(faults):
            yield from filter(None, faults[:1])
        elif not (faults or claimed.is_within(part.rule) or _is_period(quantity, stated)):
            yield _absent(claimed, stated)


def sources_of(part: Part, quantity: Quantity) -> list[Stated]:
    """The places where the source states this quantity for the case that the claim means."""
    claimed = Stated(part.sentence, quantity)
    return [
        s for s in stated_in(*part.ranked) if claimed.equals(s) and not _fault(part, claimed, s)
    ]


def _fault(part: Part, claimed: Stated, source: Stated) -> Fault | None:
    ours, theirs = claimed.quantity, source.quantity
    # Bare days are read as calendar days, so only that word may be left out.
    if ours.counting != theirs.counting and (ours.counting or theirs.counting != "календарный"):
        return _differs(
            claimed, source, is_silent=not theirs.counting and ours.counting == "календарный"
        )
    if _has_other_period(claimed, source):
        return _differs(claimed, source, is_silent=not theirs.per)
    if not claimed.has_bound_of(source):
        return _differs(claimed, source, is_silent=Bound.NONE in (ours.bound, theirs.bound))
    return rival_fault(part, claimed, source)


def _is_denied(stated: Stated) -> bool:
    before = stated.quantity.extent.start - 1
    return stated.sentence.text_at(before) == "не" and before != stated.quantity.negator


def _has_other_period(claimed: Stated, source: Stated) -> bool:
    """«120 часов в месяц» or «в месяц … 120 часов» for «120 часов в год»."""
    ours, theirs = claimed.quantity.per, source.quantity.per
    if not theirs:
        return bool(ours) and not any(word.lemma == ours for word in source.sentence.words)
    if ours:
        return ours != theirs
    counted = {place for q in claimed.sentence.quantities if q.value != 1 for place in q.extent}
    named = {w.lemma for place, w in enumerate(claimed.sentence.words) if place not in counted}
    return bool(named & _PERIODS) and theirs not in named


def _is_period(quantity: Quantity, stated: list[Stated]) -> bool:
    """«за год … 120 часов» for «120 часов в год»"""
    is_one = quantity.value == 1 and quantity.bound in (Bound.FOR, Bound.WITHIN, Bound.NONE)
    return is_one and any(source.quantity.per == quantity.unit for source in stated)


def _absent(claimed: Stated, stated: list[Stated]) -> Fault:
    """A number beside the source's is an addition; one in its place is a contradiction."""
    ours = claimed.quantity
    used = {quantity.measure for quantity in claimed.sentence.quantities}
    unused = [
        s
        for s in stated
        if s.quantity.dimension == ours.dimension and s.quantity.measure not in used
    ]
    if not unused:
        return Fault(Check.QUANTITY, Verdict.NOT_STATED, f"В норме нет «{printed(claimed.words)}».")
    closest = [s for s in unused if s.quantity.value == ours.value or s.quantity.unit == ours.unit]
    return _differs(claimed, (closest or unused)[0])


def _differs(claimed: Stated, source: Stated, *, is_silent: bool = False) -> Fault:
    reason = difference(claimed.words, source.words)
    verdict = Verdict.NOT_STATED if is_silent else Verdict.CONTRADICTED
    return Fault(Check.QUANTITY, verdict, reason, source.words)
