"""The numbers that a word processor or a browser prints before the items of a list."""

from enum import Enum, auto

# Word and LibreOffice pass over ё, й, ъ and ь.
_LETTERS = "абвгдежзиклмнопрстуфхцчшщыэюя"
_ROMAN = {
    **{1000: "M", 900: "CM", 500: "D", 400: "CD", 100: "C", 90: "XC", 50: "L", 40: "XL"},
    **{10: "X", 9: "IX", 5: "V", 4: "IV", 1: "I"},
}


class Numerals(Enum):
    ARABIC = auto()
    ROMAN = auto()
    SMALL_ROMAN = auto()
    # Latin ones too: a web page cannot ask for Russian letters, and a citation has no others.
    LETTERS = auto()
    CAPITALS = auto()

    def print(self, count: int) -> str:
        if self in (Numerals.ROMAN, Numerals.SMALL_ROMAN) and 0 < count < 4000:
            return _roman(count) if self is Numerals.ROMAN else _roman(count).lower()
        if self in (Numerals.LETTERS, Numerals.CAPITALS) and 0 < count <= len(_LETTERS):
            return _LETTERS[count - 1] if self is Numerals.LETTERS else _LETTERS[count - 1].upper()
        return str(count)

    @classmethod
    def like(cls, first: str) -> "Numerals":
        """By the first number of the series, as HTML and ODT name one."""
        return _BY_FIRST.get(first[:1], cls.ARABIC)


_BY_FIRST = {
    **{"I": Numerals.ROMAN, "i": Numerals.SMALL_ROMAN},
    **dict.fromkeys("aа", Numerals.LETTERS),
    **dict.fromkeys("AА", Numerals.CAPITALS),
}


def _roman(count: int) -> str:
    printed = ""
    for value, letters in _ROMAN.items():
        times, count = divmod(count, value)
        printed += letters * times
    return printed
