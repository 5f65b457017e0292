"""The ways that one word or number is typed, reduced to one."""

import re
from functools import lru_cache
from itertools import pairwise, takewhile

from kg.russian.morphology import snowball
from kg.russian.number_words import in_digits

_UPPER = "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯDFGIJLNQRSUVWZ"
_FOLDED = str.maketrans(
    {letter: letter.lower() for letter in _UPPER}
    # Latin look-alikes stand inside Russian words in official texts too.
    | dict(zip("ABCEHKMOPTXYacekopxyЁё", "авсенкмортхуасекорхуее", strict=True))
    | dict.fromkeys("\t\xa0\u2002\u2003\u2007\u2009\u200b\u202f\ufeff", " ")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("«»“”„‟″'‘’", '"')
)
_WORD = re.compile(r"[^\W_]+")
_FLEETING = re.compile(r"(?<=..)[ое](?=(?:к|ц|нь)$)")
JURISDICTION = r"(?:рф|российской\s+федерации|россии|рсфср)\b"
_JURISDICTION = re.compile(rf"\b(?:в\s+)?{JURISDICTION}")

_ROMAN = {"i": 1, "v": 5, "х": 10, "l": 50}

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789-")
_INDEX = re.compile(rf"[{SUPERSCRIPTS}]+|_\d+|\([\d.-]+\)")


def fold(text: str) -> str:
    """Lower case with plain spaces, dashes and quotes. Every character keeps its place."""
    return text.translate(_FOLDED)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The same for every case of a folded word, and a beginning of most of them."""
    if word in ("об", "обо"):
        return "о"
    # Abbreviations do not decline, and stemming would turn ООО into ОО.
    if len(word) <= 3:
        return word
    # The vowel of «закупок» is gone in «закупках», and one pass leaves «уст» of «устав» but «устав»
    # of «устава».
    shorter = snowball(_FLEETING.sub("", word))
    return word if shorter == word else stem(shorter)


@lru_cache(maxsize=20_000)
def title_stems(title: str) -> tuple[str, ...]:
    """A title's words in no grammatical case, less the «Российской Федерации» that people drop."""
    return tuple(stem(word) for word in _WORD.findall(_JURISDICTION.sub(" ", fold(title))))


def is_amending(title: str) -> bool:
    """Such a law repeats the titles and the article numbers of other acts."""
    return re.match(r"о\s+(?:внесени|признании\s+утратив)", fold(title)) is not None


def plain_number(folded: str) -> str:
    """12.1 for 12¹, 12_1 and 12(1); 4 for «четвертой»; б for «"б"»."""
    folded = in_digits(folded)
    number = _INDEX.sub(lambda index: "." + index[0].strip("_()").translate(_LOWERED), folded)
    return number.strip('") ')


def arabic(number: str) -> str:
    """5.1 for a folded V.1."""
    digits = [_ROMAN[letter] for letter in takewhile(_ROMAN.__contains__, number)]
    total = sum(-a if a < b else a for a, b in pairwise([*digits, 0]))
    return f"{total}{number[len(digits) :]}" if digits else number


def whole_number(number: str) -> int | None:
    whole = re.match(r"\d+", number)
    return int(whole[0]) if whole else None
