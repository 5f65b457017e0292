"""Whether a text states a period or a sum. Quick enough to ask of every candidate of a search."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kg.russian.morphology import plain
from kg.russian.quantities import Quantity, find_quantities
from kg.russian.words import Phrase, read_words

# Only the words around one of these are read.
_TIME_WORD = re.compile(
    r"минут|(?<!у)час(?!т)|сут[ок]|дн(?:я|ей|ев)|\bдень|недел|месяц|месяч|квартал|числа"
    r"|(?<!\d{4} )год|лет\b|летн|немедл|незамедл"
)
_SUM_WORD = re.compile(
    r"\bруб|₽|процент|%|кратн|половин|трет[ьи]\b|четверт[ьи]\b|сот[оыа]|двойн|тройн|полуторн"
)
_WORDS_BEFORE, _WORDS_AFTER, _LONGEST_WORD = 6, 2, 30
_FIRST_YEAR = 1000


@lru_cache(maxsize=10_000)
def states_period(text: str) -> bool:
    """«десяти рабочих дней», «в месячный срок», «до 15-го числа», an age; not a date."""
    return any(_is_period(phrase, found) for phrase, found in _around(_TIME_WORD, text))


@lru_cache(maxsize=10_000)
def states_sum(text: str) -> bool:
    """Roubles, a percentage, a multiple or a share."""
    return any(_is_sum(found) for _, found in _around(_SUM_WORD, text))


def _is_sum(found: Quantity) -> bool:
    # «половины месячной ставки» is read as half a month.
    is_share = found.value < 1 and (not found.unit or (found.adjectival and len(found.place) > 1))
    return is_share or found.unit in ("рубль", "процент", "крат")


def _is_period(phrase: Phrase, found: Quantity) -> bool:
    if found.adjectival and found.value == 1 and len(found.place) == 1:
        # «годовой отчет» and «месячный заработок» name no period.
        return found.dimension == "time" and phrase.text_at(found.place.stop).startswith("срок")
    is_date = found.unit == "год" and found.value >= _FIRST_YEAR
    return (found.dimension == "time" and not is_date) or found.unit == "число"


def _around(cue: re.Pattern[str], text: str) -> Iterator[tuple[Phrase, Quantity]]:
    text = plain(text)
    reach = _WORDS_BEFORE * _LONGEST_WORD
    for found in cue.finditer(text):
        before = text[max(found.start() - reach, 0) : found.start()].split(" ")[-_WORDS_BEFORE:]
        after = text[found.start() : found.end() + reach].split(" ")[:_WORDS_AFTER]
        phrase = Phrase(read_words(" ".join(before) + " ".join(after)))
        # A noun at the cut may have lost the words that show what it is: «[в течение] года».
        yield from (
            (phrase, quantity)
            for quantity in find_quantities(phrase)
            if quantity.place.start or len(before) < _WORDS_BEFORE or len(quantity.place) > 1
        )
