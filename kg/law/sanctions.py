"""Reads the sanctions of КоАП РФ, and of any act that is drafted like it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from kg.law.penalties import (
    ROUBLE,
    SHARE,
    Amount,
    Offender,
    Penalty,
    PenaltyKind,
    Sanction,
    Standing,
)
from kg.russian.bounds import Bound
from kg.russian.quantities import Quantity, find_quantities
from kg.russian.ranges import find_ranges
from kg.russian.words import Phrase, marker, printed, read_words

T = TypeVar("T")

OFFENDERS = {
    Offender.ENTREPRENEUR: marker(
        r"""(?:лиц|граждан)\w* , осуществляющ\w+ предпринимательскую деятельность[ ]
        без образования юридического лица|(?:индивидуальн\w+ )?предпринимател(?!ьск)\w+|ип"""
    ),
    Offender.OFFICIAL: marker(r"должностн\w+ лиц\w*"),
    Offender.LEGAL_ENTITY: marker(r"юридическ\w+ лиц\w*|юрлиц\w*"),
    Offender.CITIZEN: marker(r"граждан(?!ск|ств)\w*|физическ\w+ лиц\w*|физлиц\w*"),
}
KINDS = {
    PenaltyKind.WARNING: marker(r"предупреждение\w?"),
    PenaltyKind.FINE: marker(r"наложение (?:административного )?штрафа|штраф"),
    PenaltyKind.CONFISCATION: marker(r"конфискаци\w+"),
    PenaltyKind.DEPRIVATION: marker(r"лишени\w+ (?:\w+ ){0,2}права?"),
    PenaltyKind.ARREST: marker(r"арест\w{0,2}"),
    PenaltyKind.EXPULSION: marker(r"выдворени\w+"),
    PenaltyKind.DISQUALIFICATION: marker(r"дисквалификаци\w+"),
    PenaltyKind.SUSPENSION: marker(r"приостановлени\w+"),
    PenaltyKind.WORKS: marker(r"обязательн\w+ работ\w*"),
    PenaltyKind.STADIUM_BAN: marker(r"запрет\w* на посещение"),
}
_UNMEASURED = (PenaltyKind.WARNING, PenaltyKind.CONFISCATION, PenaltyKind.EXPULSION)
_SANCTION = re.compile(
    r"(?:^(?P<offence>[^\n]+)\n|^(?P<own>[^\n]+ -) )(?P<said>вле(?:ч[её]|ку)т[^\n]+)", re.M
)
REPEAT = re.compile(r"повторн|ранее подвергнут|подвергнут\w+ административному", re.IGNORECASE)
_AMOUNT_BEGINS = marker(r"-(?= (?:\d|от |до |в ))|в (?:\w+ )?(?:размере|сумме)|на срок")
_BY_CASES = marker("в случае|(?<=влечет )в отношении")
_ALL_OF = marker("в размере (?:стоимости|суммы)")
_WITHOUT = marker(r"(?:или|либо) без (?:таково\w+|тако\w+|конфискации|\w+ конфискации)")
_JOINTS = frozenset(", ; . или либо с и но их его".split())  # noqa: SIM905


@lru_cache(maxsize=4096)
def read_sanctions(text: str) -> tuple[Sanction, ...]:
    """Of a provision's `full_text`: one for a part, several for an article, none for most."""
    found = []
    for match in _SANCTION.finditer(text):
        reader = _Reader(Phrase(read_words(match["said"], offset=match.start("said"))))
        if penalties := tuple(reader.penalties()):
            offence = (match["offence"] or match["own"]).rstrip(" ,-–—")
            phrase = Phrase(read_words(offence))
            ranges = tuple(find_ranges(phrase, find_quantities(phrase)))
            is_repeat, is_whole = bool(REPEAT.search(offence)), reader.is_whole(penalties)
            start = match.start("said")
            found.append(Sanction(offence, ranges, is_repeat, penalties, is_whole, start))
    return tuple(found)


def named(phrase: Phrase, names: Mapping[T, re.Pattern[str]]) -> dict[range, T]:
    """In the order of the text. Where two names overlap, the one listed first stands."""
    found: dict[range, T] = {}
    for name, pattern in names.items():
        for place in phrase.places(pattern):
            if not any(place.start in other for other in found):
                found[place] = name
    return dict(sorted(found.items(), key=lambda pair: pair[0].start))


def amount_of(quantity: Quantity) -> Amount:
    if quantity.unit in ("процент", "крат", ""):
        return Amount(quantity.value / (100 if quantity.unit == "процент" else 1), SHARE)
    return Amount(quantity.value, quantity.unit)


class _Reader:
    """«влечет HEAD на WHOM BODY; на WHOM - BODY»: a later offender shares the first's head."""

    def __init__(self, phrase: Phrase) -> None:
        self._phrase = phrase
        self._kinds = {
            place.start: kind
            for place, kind in named(phrase, KINDS).items()
            if phrase.text_at(place.start - 1) != "без"
        }
        self._offenders = named(phrase, OFFENDERS)
        self._quantities = {q.place.start: q for q in find_quantities(phrase)}
        self._used: set[int] = set()

    def is_whole(self, penalties: Sequence[Penalty]) -> bool:
        is_measured = all(p.least or p.most or p.kind in _UNMEASURED for p in penalties)
        # «дисквалификацию должностных лиц…; … на юридических лиц»: someone has been missed.
        is_even = len({bool(p.whom) for p in penalties}) == 1
        is_plain = not self._phrase.places(_BY_CASES)
        return is_measured and is_even and is_plain and self._used == set(self._quantities)

    def penalties(self) -> Iterator[Penalty]:
        shared: list[int] = []
        for head, whom, body in self._groups():
            opening = next((at for at in body if at in self._kinds or at in self._quantities), None)
            if any(at in self._kinds for at in head):
                shared = head
            elif opening not in self._kinds:
                head = shared
            places = [*head, *body]
            starts = [n for n, at in enumerate(places) if at in self._kinds]
            for start, stop in pairwise([*starts, len(places)]):
                yield self._penalty(self._who(whom), whom, places[start:stop])

    def _groups(self) -> Iterator[tuple[list[int], range, list[int]]]:
        phrase = self._phrase
        ends = [at for at, word in enumerate(phrase.words) if word.text == ";"]
        for after, stop in pairwise([-1, *ends, len(phrase.words)]):
            whoms = [w for at in range(after + 1, stop) if (w := self._whom(at, stop))]
            whoms = [w for w in whoms if not any(w.start in other for other in whoms if other != w)]
            if not whoms:
                yield [], range(0), list(range(after + 1, stop))
            head = list(range(after + 1, whoms[0].start - 1)) if whoms else []
            for whom, following in pairwise([*whoms, range(stop + 1, 0)]):
                yield head, whom, list(range(whom.stop, following.start - 1))
                head = []

    def _whom(self, place: int, stop: int) -> range | None:
        phrase = self._phrase
        nouns = [w for w in phrase.words[place + 1 : place + 4] if w.may_be("NOUN")]
        is_person = any(w.may_be("anim") or w.lemma in ("лицо", "организация") for w in nouns[:1])
        opens = phrase.text_at(place - 1) in (";", ",", "штрафа", "штраф", "а", "и")
        if phrase.text_at(place) != "на" or not (opens and is_person):
            return None
        ends = [found.start for found in phrase.places(_AMOUNT_BEGINS)]
        ends += [*self._kinds, *(q.extent.start for q in self._quantities.values())]
        return range(place + 1, min([at for at in ends if place < at < stop], default=stop))

    def _who(self, whom: range) -> frozenset[Offender]:
        """The list that the words open with, not «…, регистрирующих юридических лиц»."""
        who, place = set(), whom.start
        for at, offender in self._offenders.items():
            between = self._phrase.words[place : at.start]
            if at.start in whom and not any(word.is_content for word in between):
                who.add(offender)
                place = at.stop
        return frozenset(who)

    def _penalty(self, who: frozenset[Offender], whom: range, places: list[int]) -> Penalty:
        phrase, start = self._phrase, places[0]
        standing = Standing.MAIN
        if "ablt" in phrase.words[start].tags or phrase.text_at(start).endswith(("ей", "ем", "ом")):
            is_optional = any(at.start in places for at in phrase.places(_WITHOUT))
            standing = Standing.OPTIONAL if is_optional else Standing.ADDED
        runs = [[at for at in places if at < whom.start], [at for at in places if at >= whom.start]]
        spans = tuple((phrase.words[r[0]].start, phrase.words[r[-1]].end) for r in runs if r)
        name = printed(phrase.at(whom), len(whom))
        penalty = Penalty(who, name, self._kinds[start], standing, spans=spans)
        return penalty if penalty.kind in _UNMEASURED else self._measured(penalty, places)

    def _measured(self, penalty: Penalty, places: list[int]) -> Penalty:
        numbers = [self._quantities[at] for at in places if at in self._quantities]
        if penalty.kind is PenaltyKind.FINE:
            # «выручки за календарный год» only describes the base.
            self._used |= {q.place.start for q in numbers if q.dimension == "time"}
            numbers = [q for q in numbers if q.dimension != "time"]
        limits = [q for q in numbers if q.unit == ROUBLE and q.negator is not None]
        own = [q for q in numbers if q not in limits][:2]
        if len(own) == 2 and (own[0].bound, own[1].bound) != (Bound.AT_LEAST, Bound.AT_MOST):
            own.pop()
        self._used |= {q.place.start for q in (*own, *limits[:2])}
        whole = next((at.stop for at in self._phrase.places(_ALL_OF) if at.start in places), None)
        if own:
            begin = own[-1].extent.stop
            least = None if own[0].bound is Bound.AT_MOST else amount_of(own[0])
            most = None if own[-1].bound is Bound.AT_LEAST else amount_of(own[-1])
        elif whole:
            begin, least, most = whole - 1, Amount(Fraction(1), SHARE), Amount(Fraction(1), SHARE)
        else:
            return penalty
        end = min([q.extent.start for q in limits], default=places[-1] + 1)
        base = self._phrase.at(at for at in places if begin <= at < end)
        while base and (base[-1].text in _JOINTS or base[-1].text.startswith("административн")):
            base.pop()
        bounds: dict[Bound, Fraction] = {q.bound: q.value for q in limits}
        return replace(
            penalty,
            least=least,
            most=most,
            base=printed(base, len(base)),
            floor=bounds.get(Bound.AT_LEAST),
            ceiling=bounds.get(Bound.AT_MOST),
        )
