"""Spans of numbers: «от двух до шести месяцев», «более 20, но не более 40 километров»."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from kg.russian.bounds import Bound
from kg.russian.quantities import Quantity
from kg.russian.words import Phrase

_STRICT = re.compile(r"бол[еь]|свыше|выше|превы|старше|мен[еь]|ниже|младше|моложе")
# Words between the ends: «, но».
_GAP = 2


@dataclass(frozen=True)
class Range:
    """An open end is None."""

    least: Fraction | None
    most: Fraction | None
    # As in `Quantity.measure`, or the noun that is counted: «субъект».
    unit: str
    place: range
    excludes_least: bool = False
    excludes_most: bool = False

    def holds(self, value: Fraction) -> bool:
        least, most = self.least, self.most
        is_above = least is None or value > least or (value == least and not self.excludes_least)
        is_below = most is None or value < most or (value == most and not self.excludes_most)
        return is_above and is_below


def find_ranges(phrase: Phrase, quantities: Sequence[Quantity]) -> list[Range]:
    found, rest = [], list(quantities)
    while rest:
        low = rest.pop(0)
        if low.bound is Bound.AT_MOST:
            found.append(_range(phrase, None, low))
        elif low.bound is Bound.AT_LEAST:
            goes_on = rest and rest[0].extent.start - low.extent.stop <= _GAP
            high = rest.pop(0) if goes_on and rest[0].bound is Bound.AT_MOST else None
            found.append(_range(phrase, low, high))
    return found


def counted(phrase: Phrase, quantity: Quantity) -> tuple[Fraction, str]:
    """Its measure, with the noun that follows for a unit if it has none."""
    following = phrase.words[quantity.place.stop : quantity.place.stop + 2]
    noun = next((word.lemma for word in following if "NOUN" in word.tags), "")
    return quantity.measure if quantity.unit else (quantity.value, noun)


def _range(phrase: Phrase, low: Quantity | None, high: Quantity | None) -> Range:
    ends = [end for end in (low, high) if end]
    least, most = (end.measure[0] if end else None for end in (low, high))
    unit = counted(phrase, ends[-1])[1]
    if low and low.unit and low.measure[1] != unit:
        # «от десяти дней до месяца»: nothing can be compared with both ends.
        unit = f"{low.unit} — {unit}"
    place = range(ends[0].extent.start, ends[-1].extent.stop)
    return Range(least, most, unit, place, _is_strict(phrase, low), _is_strict(phrase, high))


def _is_strict(phrase: Phrase, end: Quantity | None) -> bool:
    if end is None or end.negator is not None:
        return False
    return any(_STRICT.match(word.text) for word in phrase.at(end.extent))
