"""The one table of number words. Its patterns need no dictionary, so they cost nothing at start."""

import re

_TABLE = """
    1 один первый             2 два второй                  3 три третий
    4 четыре четвертый        5 пять пятый                  6 шесть шестой
    7 семь седьмой            8 восемь восьмой              9 девять девятый
    10 десять десятый         11 одиннадцать одиннадцатый   12 двенадцать двенадцатый
    13 тринадцать тринадцатый                               14 четырнадцать четырнадцатый
    15 пятнадцать пятнадцатый                               16 шестнадцать шестнадцатый
    17 семнадцать семнадцатый                               18 восемнадцать восемнадцатый
    19 девятнадцать девятнадцатый                           20 двадцать двадцатый
    30 тридцать тридцатый     40 сорок сороковой            50 пятьдесят пятидесятый
    60 шестьдесят шестидесятый                              70 семьдесят семидесятый
    80 восемьдесят восьмидесятый                            90 девяносто девяностый
    100 сто сотый             200 двести двухсотый          300 триста трехсотый
    400 четыреста четырехсотый                              500 пятьсот пятисотый
    600 шестьсот шестисотый   700 семьсот семисотый         800 восемьсот восьмисотый
    900 девятьсот девятисотый
"""
_ROWS = re.findall(r"(\d+) (\w+) (\w+)", _TABLE)
CARDINALS = {cardinal: int(value) for value, cardinal, _ in _ROWS}
ORDINALS = {ordinal: int(value) for value, _, ordinal in _ROWS}

_TENS = {word: value for word, value in CARDINALS.items() if 20 <= value < 100}
_STEMS = {word[:-2]: value for word, value in ORDINALS.items() if value < 100}
_TEN = "|".join(_TENS)
_STEM = "|".join(_STEMS).replace("четверт", "четв[её]рт")
_ENDING = r"(?:ый|ой|ий|ая|ое|ого|ому|ым|ом|ую|ь(?:я|е|ей|его|ему|им|ем|ю))(?![а-яё])"
# The number of a part or a paragraph, in any case of the singular: «двадцать первой».
ORDINAL = rf"(?:(?:{_TEN})\s+)?(?:{_STEM}){_ENDING}"
_ORDINAL = re.compile(rf"(?:({_TEN})\s+)?({_STEM}){_ENDING}")


def in_digits(text: str) -> str:
    """With an ordinal at its start in digits: 21.1 for «двадцать первой.1»."""
    found = _ORDINAL.match(text.lower().replace("ё", "е"))
    if found is None:
        return text
    return f"{_TENS.get(found[1], 0) + _STEMS[found[2]]}{text[found.end() :]}"
