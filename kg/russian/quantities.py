"""Deadlines, ages, sums, shares and multiples, each with its unit and its bound."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from fractions import Fraction

from kg.russian.bounds import Bound, bound_before
from kg.russian.dates import MONTH
from kg.russian.numerals import SCALES, numeral_at, prefix_value
from kg.russian.unit_numbers import reference_places
from kg.russian.words import Phrase, marker


@dataclass(frozen=True)
class Quantity:
    value: Fraction
    unit: str
    place: range
    # With the words of its bound.
    extent: range
    # «рабочий», «календарный» or «банковский».
    counting: str = ""
    bound: Bound = Bound.NONE
    # The place of the «не» that belongs to the bound: «не может длиться больше».
    negator: int | None = None
    # The unit after «в»: 120 часов в год.
    per: str = ""
    # «шестнадцатилетний»: may be an instance of the source's range of ages.
    adjectival: bool = False

    @property
    def dimension(self) -> str:
        return "time" if self.unit in _TIME else self.unit

    @property
    def measure(self) -> tuple[Fraction, str]:
        """Equal for equal quantities. A month is not thirty days, and a day is not 24 hours."""
        factor, unit = _TIME.get(self.unit, (1, self.unit))
        return self.value * factor, unit


_TIME = {
    "минута": (1, "минута"),
    "час": (60, "минута"),
    "сутки": (24 * 60, "минута"),
    "день": (1, "день"),
    "неделя": (7, "день"),
    "месяц": (1, "месяц"),
    "квартал": (3, "месяц"),
    "год": (12, "месяц"),
    "немедленно": (0, "минута"),
}
_MONTHS = re.compile(MONTH)
_UNITS = {
    **{unit: unit for unit in _TIME},
    **dict.fromkeys(("рубль", "руб", "₽"), "рубль"),
    **dict.fromkeys(("процент", "%"), "процент"),
    **{"раз": "крат", "число": "число", "дн": "день", "мес": "месяц", "мина": "минута"},
}
_COUNTINGS = {"рабочий", "календарный", "банковский"}
_ADJECTIVE_UNITS = {
    **{"летн": "год", "годичн": "год", "годов": "год", "месячн": "месяц", "недельн": "неделя"},
    **{"дневн": "день", "суточн": "сутки", "часов": "час", "минутн": "минута", "кратн": "крат"},
    "процентн": "процент",
}
_ADJECTIVE = re.compile(rf"(\w*?)({'|'.join(_ADJECTIVE_UNITS)})[а-я]{{1,3}}")
_HALF, _ONE = Fraction(1, 2), Fraction(1)
_SINGLE_WORDS = {
    re.compile(pattern): quantity
    for pattern, quantity in {
        r"пол(?:у)?год(?:а|у|ом|и[еяю])": (_HALF, "год"),
        r"пол(?:у)?месяц\w*": (_HALF, "месяц"),
        r"пол(?:у)?час(?:а|ом)": (_HALF, "час"),
        r"полуторн\w+": (Fraction(3, 2), "крат"),
        r"одинарн\w+": (_ONE, "крат"),
        r"двойн[оаыу]\w+|вдвое|удвоенн\w+|дважды": (Fraction(2), "крат"),
        r"тройн[оаыу]\w+|втрое|утроенн\w+|трижды": (Fraction(3), "крат"),
        r"немедленн\w+|незамедлительн\w+|сразу|безотлагательн\w+": (_ONE, "немедленно"),
    }.items()
}
# Terms with no number. Each equals only itself.
_VAGUE_TERMS = {
    "тот же день": marker(
        r"в (?:(?:тот|этот) (?:же )?)?день|в течение (?:того же )?(?:рабочего )?дня"
    ),
    "разумный срок": marker(r"в (?:течение )?разумн\w+ срок\w*"),
    "кратчайший срок": marker(r"в (?:возможно )?(?:кратчайш|коротк)\w+ срок\w*"),
    "любое время": marker(r"в любо\w (?:время|момент)|когда угодно"),
    "несколько": marker(r"нескольк\w+ (?:\w+ )?(?:часов|дней|суток|недель|месяцев|лет|раз)"),
    "бессрочно": marker(r"бессрочно|без ограничения (?:по )?срок\w+"),
}
_PERIODS = {"ежегодн": "год", "ежемесячн": "месяц", "еженедельн": "неделя", "ежедневн": "день"}
_BEFORE_A_TERM = marker(
    r"""течение|пределах|через|спустя|за|на|истечени[ия]|чем|есть|составля\w+|равен|дается|
    отводится|до|обязан\w*|долж\w+|действует|длится|более|менее|больше|меньше|позднее|позже|
    дольше|свыше|максимум|минимум|ровно|-"""
)


def find_quantities(phrase: Phrase) -> list[Quantity]:
    skipped = reference_places(phrase)
    vague = {
        at.start: Quantity(_ONE, name, at, at)
        for name, pattern in _VAGUE_TERMS.items()
        for at in phrase.places(pattern)
    }
    found: list[Quantity] = []
    place = 0
    while place < len(phrase.words):
        quantity = None
        if place not in skipped:
            quantity = vague.get(place) or _counted(phrase, place) or _worded(phrase, place)
        if quantity is None:
            place += 1
            continue
        bound, first, negator = bound_before(phrase, place, found[-1].extent.stop if found else 0)
        extent = range(first, quantity.place.stop)
        quantity = replace(quantity, bound=bound, extent=extent, negator=negator)
        found.append(_with_period(phrase, quantity))
        place = found[-1].extent.stop
    return _sharing_units(phrase, found)


def _counted(phrase: Phrase, place: int) -> Quantity | None:
    number = numeral_at(phrase.words, place)
    if number is None:
        # A date such as 01.03.2025 equals only itself.
        here = range(place, place + 1)
        return (
            Quantity(_ONE, phrase.text_at(place), here, here)
            if phrase.text_at(place)[0].isdigit()
            else None
        )
    end = number.end
    if phrase.text_at(end) == "(" and phrase.text_at(end + 1):
        # «10 (десяти) дней»
        again = numeral_at(phrase.words, end + 1)
        if again and again.value == number.value and phrase.text_at(again.end) == ")":
            end = again.end + 1
    tail = end + (phrase.text_at(end) == "-")
    if (adjective := _ADJECTIVE.fullmatch(phrase.text_at(tail))) and not adjective[1]:
        whole = range(place, tail + 1)
        return Quantity(number.value, _ADJECTIVE_UNITS[adjective[2]], whole, whole, adjectival=True)
    unit, counting, end = _unit_at(phrase, end)
    is_spelled = phrase.words[place].text.isalpha()
    # «третье лицо», «одна из сторон» and «первый год работы» count nothing.
    opens_range = (
        phrase.text_at(end) in ("-", "или", "до")
        and phrase.text_at(end + 1)
        and numeral_at(phrase.words, end + 1)
    )
    if is_spelled and not unit and (number.ordinal or (number.value == 1 and not opens_range)):
        return None
    if number.ordinal and unit in _TIME and number.value == 1:
        return None
    return Quantity(number.value, unit, range(place, end), range(place, end), counting)


def _unit_at(phrase: Phrase, place: int) -> tuple[str, str, int]:
    counting = ""
    for at in range(place, min(place + 3, len(phrase.words))):
        word = phrase.words[at]
        if word.lemma in _UNITS:
            return _UNITS[word.lemma], counting, at + 1
        if _MONTHS.match(word.text):
            return word.lemma, "", at + 1
        if word.lemma in _COUNTINGS or word.text.startswith("рабоч"):
            counting = word.lemma if word.lemma in _COUNTINGS else "рабочий"
        elif word.lemma not in ("полный", "первый", "последний", "следующий", "последующий"):
            break
    return "", "", place


def _worded(phrase: Phrase, place: int) -> Quantity | None:
    """A quantity with no numeral of its own: полгода, трехлетний, «в течение месяца»."""
    word, here = phrase.words[place], range(place, place + 1)
    for pattern, (value, unit) in _SINGLE_WORDS.items():
        if pattern.fullmatch(word.text):
            return Quantity(value, unit, here, here)
    if adjective := _ADJECTIVE.fullmatch(word.text):
        is_bare = adjective[1] in ("", "средне") and adjective[2] not in ("летн", "дневн", "кратн")
        amount = _ONE if is_bare and "ADJF" in word.tags else prefix_value(adjective[1])
        if amount and not (is_bare and adjective[2] == "процентн"):
            return Quantity(amount, _ADJECTIVE_UNITS[adjective[2]], here, here, adjectival=True)
    unit, counting, end = _unit_at(phrase, place)
    if unit not in _TIME or phrase.words[place].lemma in ("первый", "последний", "полный"):
        return None
    noun = phrase.words[end - 1]
    if not (noun.may_be("sing") or unit == "сутки") or noun.text == "лет":
        return None
    if word.lemma == "следующий":
        is_term = unit == "день" and not counting
    elif unit == "день":
        is_term = phrase.text_at(place - 1) in ("за", "через")
    else:
        follows_verb = place == 0 or bool(phrase.words[place - 1].tags & {"VERB", "INFN", "GRND"})
        is_term = follows_verb or bool(_BEFORE_A_TERM.fullmatch(phrase.text_at(place - 1)))
    return Quantity(_ONE, unit, range(place, end), range(place, end), counting) if is_term else None


def _with_period(phrase: Phrase, quantity: Quantity) -> Quantity:
    end = quantity.place.stop
    if phrase.text_at(end) in ("в", "за") and quantity.dimension in ("time", "крат", "рубль"):
        unit, _, stop = _unit_at(phrase, end + 1)
        if unit in _TIME and not numeral_at(phrase.words, end + 1):
            return replace(quantity, per=unit, extent=range(quantity.extent.start, stop))
    for adverb, unit in _PERIODS.items():
        if phrase.text_at(end) == f"{adverb}о":
            return replace(quantity, per=unit, extent=range(quantity.extent.start, end + 1))
    return quantity


def _sharing_units(phrase: Phrase, found: list[Quantity]) -> list[Quantity]:
    """«от 14 до 18 лет» and «70 (в случае … - 84) дней» name their unit once."""
    closings = [at for at in range(len(phrase.words) + 1) if phrase.text_at(at) in (")", "")]
    for at in reversed(range(len(found))):
        quantity = found[at]
        if quantity.unit:
            continue
        after = phrase.text_at(quantity.place.stop)
        closing = quantity.place.stop
        if after in ("(", ",", ")"):
            closing = closings[bisect_left(closings, closing)]
        unit, counting, _ = _unit_at(phrase, closing + 1) if after in "(,)" else ("", "", 0)
        if unit:
            found[at] = replace(quantity, unit=unit, counting=counting)
        elif after in ("до", "-", "или", "и") and at + 1 < len(found):
            following = found[at + 1]
            if following.extent.start <= quantity.place.stop + 1:
                found[at : at + 2] = _as_pair(phrase, quantity, following)
    return found


def _as_pair(phrase: Phrase, first: Quantity, second: Quantity) -> tuple[Quantity, Quantity]:
    """«от 1 до 3 млн» shares its scale too, and «от 500 до 2 тысяч» cannot."""
    scales = [SCALES[w.lemma] for w in phrase.at(second.place) if w.lemma in SCALES]
    is_scaled = any(word.lemma in SCALES for word in phrase.at(first.place))
    if scales and not is_scaled and first.value * scales[0] < second.value:
        first = replace(first, value=first.value * scales[0])
    if phrase.text_at(first.place.stop) == "-" and first.bound is second.bound is Bound.NONE:
        first, second = replace(first, bound=Bound.AT_LEAST), replace(second, bound=Bound.AT_MOST)
    return replace(first, unit=second.unit, counting=second.counting), second
