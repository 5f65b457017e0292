"""Numbers in digits or in words of any case: 24, двадцати четырех, 2/3, одной трехсотой."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from kg.russian.morphology import analyzer
from kg.russian.number_words import CARDINALS, ORDINALS
from kg.russian.words import Word

_COLLECTIVES = {"двое": 2, "трое": 3, "четверо": 4, "пятеро": 5, "шестеро": 6, "семеро": 7}
SCALES = {"тысяча": 10**3, "тыс": 10**3, "миллион": 10**6, "млн": 10**6, "миллиард": 10**9}
_SHARES = {"половина": Fraction(1, 2), "треть": Fraction(1, 3), "четверть": Fraction(1, 4)}
_ORDINAL_ENDING = re.compile(r"о?го|о?му|ы?й|о?е|а?я|у?ю|о?м")
_CARDINAL_ENDING = re.compile(r"[уеё]?х|т?и|ми")
_DENOMINATOR = re.compile(r"(?:ой|ая|ую|ых|ьих|ьей)$")
_LONGEST_NUMBER = 18


@dataclass(frozen=True)
class Numeral:
    value: Fraction
    # The place after its last word.
    end: int
    ordinal: bool = False


def numeral_at(words: Sequence[Word], place: int) -> Numeral | None:
    """The number that begins at this word, if one does."""
    number = _in_digits(words, place) or _in_words(words, place)
    if number is None:
        if share := _SHARES.get(words[place].lemma):
            return Numeral(share, place + 1)
        scale = SCALES.get(words[place].lemma)
        return Numeral(Fraction(scale), place + 1) if scale else None
    return number if number.ordinal else _scaled(words, _divided(words, number))


def prefix_value(prefix: str) -> Fraction | None:
    """The number that opens a compound word: «двадцатичетырех» of «двадцатичетырехчасовой»."""
    known = {**_cardinal_forms(), "одно": Fraction(1), "дву": Fraction(2), "полу": Fraction(1, 2)}
    if prefix in known:
        return known[prefix]
    for cut in range(3, len(prefix) - 2):
        if prefix[:cut] in known and (rest := prefix_value(prefix[cut:])):
            return known[prefix[:cut]] + rest
    return None


def _in_digits(words: Sequence[Word], place: int) -> Numeral | None:
    text = words[place].text
    if text in "½⅓⅔¼¾":
        return Numeral(
            Fraction(("1/2", "1/3", "2/3", "1/4", "3/4")["½⅓⅔¼¾".index(text)]), place + 1
        )
    if len(text) > _LONGEST_NUMBER or not re.fullmatch(r"\d+(?:[.,]\d+|/0*[1-9]\d*)?", text):
        return None
    value = Fraction(text.replace(",", "."))
    tail = [word.text for word in words[place + 1 : place + 3]]
    if len(tail) == 2 and tail[0] == "-" and words[place + 1].start == words[place].end:
        if _ORDINAL_ENDING.fullmatch(tail[1]):
            return Numeral(value, place + 3, ordinal=True)
        if _CARDINAL_ENDING.fullmatch(tail[1]):
            return Numeral(value, place + 3)
    return Numeral(value, place + 1)


def _in_words(words: Sequence[Word], place: int) -> Numeral | None:
    total, room, end = Fraction(0), 1001, place
    while end < len(words):
        cardinal = _cardinal_forms().get(words[end].text)
        value = cardinal or _ordinal_forms().get(words[end].text)
        if value is None or value >= room or words[end].lemma in _SHARES:
            break
        total, end = total + value, end + 1
        if cardinal is None:
            return Numeral(total, end, ordinal=True)
        room = 100 if value >= 100 else 10 if value >= 20 else 0
    return Numeral(total, end) if end > place else None


def _divided(words: Sequence[Word], number: Numeral) -> Numeral:
    following = [word.text for word in words[number.end : number.end + 2]]
    if following == ["с", "половиной"]:
        return Numeral(number.value + Fraction(1, 2), number.end + 2)
    if not following:
        return number
    if share := _SHARES.get(words[number.end].lemma):
        return Numeral(number.value * share, number.end + 1)
    below = _in_words(words, number.end)
    # «трех пятых», «одной сто пятидесятой», but not «два первых».
    if (
        below
        and below.ordinal
        and below.value > 1
        and _DENOMINATOR.search(words[below.end - 1].text)
    ):
        return Numeral(number.value / below.value, below.end)
    return number


def _scaled(words: Sequence[Word], number: Numeral) -> Numeral:
    scale = SCALES.get(words[number.end].lemma) if number.end < len(words) else None
    if scale is None:
        return number
    end = number.end + 1
    if words[number.end].text in ("тыс", "млн") and end < len(words) and words[end].text == ".":
        end += 1
    rest = _in_words(words, end) if end < len(words) else None
    if rest and not rest.ordinal and (rest := _scaled(words, rest)).value < scale:
        return Numeral(number.value * scale + rest.value, rest.end)
    return Numeral(number.value * scale, end)


@cache
def _cardinal_forms() -> dict[str, Fraction]:
    values = {word: Fraction(value) for word, value in (CARDINALS | _COLLECTIVES).items()}
    return _declined({**values, "полтора": Fraction(3, 2), "пара": Fraction(2)})


@cache
def _ordinal_forms() -> dict[str, Fraction]:
    values = {**ORDINALS, "тысячный": 1000}
    return _declined({word: Fraction(value) for word, value in values.items()})


def _declined(values: dict[str, Fraction]) -> dict[str, Fraction]:
    return {
        form.word.replace("ё", "е"): value
        for word, value in values.items()
        for parse in analyzer().parse(word)
        if parse.normal_form.replace("ё", "е") == word and "Abbr" not in parse.tag
        if parse.tag.POS in ("NUMR", "ADJF") or word == "пара"
        for form in parse.lexeme
    }
