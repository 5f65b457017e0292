"""A claim about an administrative penalty is compared with the sanction as data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kg.law.penalties import ROUBLE, Amount, Offender, Penalty, PenaltyKind, Sanction, Standing
from kg.law.sanctions import KINDS, OFFENDERS, REPEAT, amount_of, named, read_sanctions
from kg.russian.bounds import Bound
from kg.russian.quantities import Quantity
from kg.russian.ranges import counted
from kg.russian.words import Word, content, marker, printed
from steering.claims.checks.quote import words_of
from steering.claims.propositions import Fault, difference
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict
from steering.runs.records.ledger import Entry

_KINDS = {**KINDS, PenaltyKind.FINE: marker(r"о?штраф\w*")}
_OFFENDERS = {
    **OFFENDERS,
    Offender.LEGAL_ENTITY: marker(
        r"юридическ\w+ лиц\w*|юрлиц\w*|компани\w+|организаци\w+|фирм\w{1,3}|ооо"
    ),
}
_ENDS = {Bound.AT_MOST: marker(r"максим\w+|предельн\w+"), Bound.AT_LEAST: marker(r"миним\w+")}
_JOINS = {"или": True, "либо": True, "с": False, "и": False}


@dataclass(frozen=True)
class Offence:
    """One sanction of a source, beside a claim."""

    claim: Sentence
    sanction: Sanction
    entry: Entry

    @property
    def described(self) -> Sentence:
        end = self.sanction.start
        start = self.entry.text.rindex(self.sanction.offence, 0, end)
        return Sentence(self._words((start, start + len(self.sanction.offence))))

    @property
    def rule(self) -> Sentence:
        """The offence with only those penalties that the claim speaks of."""
        offenders = self._offenders().values()
        meant = [p for o in offenders for p in self.sanction.on(o)] or self.sanction.penalties
        verb = (self.sanction.start, self.sanction.start + 1)
        return Sentence(
            self._words(verb, *(s for p in meant for s in p.spans)), self.described.words
        )

    @property
    def names(self) -> list[Word]:
        """The claim's own words for offenders and penalties, which are checked here."""
        return self.claim.at(
            at for p in (*self._offenders(), *named(self.claim, _KINDS)) for at in p
        )

    def faults(self) -> Iterator[Fault]:
        yield from self.other_case()
        kinds = named(self.claim, _KINDS)
        offenders = self._offenders()
        for offender in offenders.values():
            if not self.sanction.on(offender):
                reason = f"В этой санкции не назван такой нарушитель: {offender}."
                yield Fault(Check.ROLE, Verdict.NOT_STATED, reason)
                return
        for place, kind in kinds.items():
            yield from self._kind(place, kind, kinds, self._liable(place, offenders))
        for quantity in (q for q in self.claim.quantities if not self._is_of_offence(q)):
            before = [kind for place, kind in kinds.items() if place.start < quantity.place.start]
            kind = before[-1] if before and quantity.dimension == "time" else PenaltyKind.FINE
            yield from self._amount(quantity, kind, self._liable(quantity.place, offenders))

    def other_case(self) -> Iterator[Fault]:
        """The numbers of the offence, and whether it is a repeated one, select the part."""
        claim, offence = self.claim, self.described
        if self.sanction.is_repeat and not REPEAT.search(claim.text):
            yield Fault(Check.CONDITION, Verdict.NOT_STATED, "Это санкция за повторное нарушение.")
        ranges = self.sanction.ranges
        given = [counted(claim, q) for q in claim.quantities if q.bound is Bound.NONE]
        ends = {(r.least, r.most, r.unit) for r in claim.ranges}
        if ranges and not any(
            (r.least, r.most, r.unit) in ends or any(u == r.unit and r.holds(v) for v, u in given)
            for r in ranges
        ):
            words = offence.words[ranges[0].place.start : ranges[0].place.stop + 1]
            reason = f"Эта санкция только для случая «{printed(words)}»."
            yield Fault(Check.CONDITION, Verdict.NOT_STATED, reason, words)

    def _is_of_offence(self, quantity: Quantity) -> bool:
        offence, ours = self.described, counted(self.claim, quantity)
        spans = [r for r in self.claim.ranges if quantity.place.start in r.place]
        return any(
            (r.unit == ours[1] and r.holds(ours[0]) and not spans)
            or any((s.least, s.most, s.unit) == (r.least, r.most, r.unit) for s in spans)
            for r in self.sanction.ranges
        ) or any(counted(offence, q) == ours for q in offence.quantities)

    def _offenders(self) -> dict[range, Offender]:
        """Not those whom the offence is against: «данные 500 граждан», «права граждан»."""
        words = self.claim.words
        return {
            place: offender
            for place, offender in named(self.claim, _OFFENDERS).items()
            if place.start - 1 not in self.claim.counted
            if not (
                place.start
                and "NOUN" in words[place.start - 1].tags
                and "gent" in words[place.start].tags
                and offender is Offender.CITIZEN
            )
        }

    def _liable(self, place: range, offenders: dict[range, Offender]) -> list[list[Penalty]]:
        """Each one's penalties: of those named just before the place, or else just after."""
        sums = [q.place.start for q in self.claim.quantities if q.unit == ROUBLE]
        if len(offenders) > 1 and place.start in sums:
            is_ahead = next(iter(offenders)).start < sums[0]
            side = [at for at in offenders if (at.start < place.start) == is_ahead]
            gaps = {at: sum((at.start < s) != (place.start < s) for s in sums) for at in side}
            offenders = {at: offenders[at] for at in side if gaps[at] == min(gaps.values())}
        everyone = dict.fromkeys(penalty.whom for penalty in self.sanction.penalties)
        return [self.sanction.on(offender) for offender in offenders.values()] or [
            [p for p in self.sanction.penalties if p.whom == whom] for whom in everyone
        ]

    def _kind(
        self,
        place: range,
        kind: PenaltyKind,
        kinds: dict[range, PenaltyKind],
        liable: list[list[Penalty]],
    ) -> Iterator[Fault]:
        ours = self.claim.at(place)
        own = [p for penalties in liable for p in penalties if p.kind is kind]
        if not own and not ours[0].among(self.described.words):
            stated = list(self.rule.words[self.rule.own_start :])
            yield Fault(Check.WORDING, Verdict.NOT_STATED, difference(ours, stated), stated)
        joint = _JOINS.get(self.claim.text_at(place.start - 1))
        if own and joint is not None and place != next(iter(kinds)):
            is_added = any(
                p.standing is not Standing.MAIN
                for p in self.sanction.penalties
                if p.kind in kinds.values()
            )
            is_choice = all(
                any(p.kind is k and p.standing is Standing.MAIN for p in self.sanction.penalties)
                for k in kinds.values()
            )
            if not (is_choice if joint else is_added):
                how = "вместе, а не на выбор" if joint else "на выбор, а не вместе"
                stated = self._words(*own[0].spans)
                yield Fault(
                    Check.WORDING, Verdict.NOT_STATED, f"Эти наказания назначаются {how}.", stated
                )

    def _amount(
        self, quantity: Quantity, kind: PenaltyKind, liable: list[list[Penalty]]
    ) -> Iterator[Fault]:
        ours = self.claim.at(quantity.extent)
        bound = quantity.bound
        if bound not in _ENDS:
            bound = next((end for end, words in _ENDS.items() if self.claim.places(words)), bound)
        own = [p for penalties in liable for p in penalties if p.kind is kind]
        fits = [_has_amount(penalty, quantity, bound) for penalty in own]
        if not (self.sanction.is_whole and own):
            reason = f"В санкции не удалось найти «{printed(ours)}»: сверьте с её текстом."
            yield Fault(Check.QUANTITY, Verdict.NOT_STATED, reason)
        elif not all(fits):
            other = own[fits.index(False)]
            stated = self._words(other.spans[-1])
            is_sure = (
                not any(fits)
                and amount_of(quantity).unit
                == (other.most or other.least or amount_of(quantity)).unit
            )
            is_sure = is_sure and bool(quantity.unit) and not _is_inside(other, quantity, bound)
            verdict = Verdict.CONTRADICTED if is_sure else Verdict.NOT_STATED
            whom = f" Это санкция на {other.whom}." if other.whom else ""
            yield Fault(Check.QUANTITY, verdict, difference(ours, stated) + whom, stated)

    def _words(self, *spans: tuple[int, int]) -> list[Word]:
        return [w for w in words_of(self.entry) if any(a <= w.start < b for a, b in spans)]


def offence_of(claim: Sentence, law: Sequence[Entry]) -> Offence | None:
    """The cited offence that is nearest in wording, if the claim says what it is punished by."""
    if claim.is_negative or not named(claim, _KINDS):
        return None
    offences = [Offence(claim, s, entry) for entry in law for s in read_sanctions(entry.text)]

    def fit(offence: Offence) -> tuple[bool, int, bool]:
        shared = sum(word.among(offence.described.words) for word in content(claim.words))
        return not any(offence.other_case()), shared, not any(offence.faults())

    return max(offences, key=fit, default=None)


def _has_amount(penalty: Penalty, quantity: Quantity, bound: Bound) -> bool:
    def is_same(amount: Amount | None) -> bool:
        if amount is not None and quantity.dimension == "time":
            return (
                replace(quantity, value=amount.value, unit=amount.unit).measure == quantity.measure
            )
        return amount == amount_of(quantity)

    in_roubles = quantity.value if quantity.unit == ROUBLE else -1
    if bound is Bound.AT_LEAST:
        return is_same(penalty.least) or penalty.floor == in_roubles
    if bound is Bound.AT_MOST:
        return is_same(penalty.most) or penalty.ceiling == in_roubles
    return is_same(penalty.least) and is_same(penalty.most)


def _is_inside(penalty: Penalty, quantity: Quantity, bound: Bound) -> bool:
    """«Могут оштрафовать на 2 млн» is not the rule, and not against it."""
    least, most, value = penalty.least, penalty.most, amount_of(quantity).value
    return bound not in _ENDS and bool(
        most and (least.value if least else 0) <= value <= most.value
    )
