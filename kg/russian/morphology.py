"""The readings of a Russian word as a statute uses it, and its dictionary form."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import pymorphy3
import Stemmer

_WORD = re.compile(r"\d+(?:[.\-]\d+)*|[^\W\d_]+")
_RARE = frozenset({"Name", "Surn", "Patr", "Arch", "Erro", "Dist", "Infr"})
# The dictionary's order comes from everyday prose. These entries hide a word of the law: «статей»,
# «капитале», «устав», «наем», «судна».
_MISREADINGS = {
    "NOUN": {"стать", "капиталь", "даль", "полова", "подлежащее", "плат", "быль"},
    "ADJF": {"основный", "исковый", "судный", "временной"},
    "ADJS": {"судный"},
    "GRND": {"устать"},
    "VERB": {"наесть"},
}
# These win wherever they are a reading: «данные» is no form of «дать», nor «судов» of «судно».
_PREFERRED = ("данные", "данный", "суд", "другой")


@cache
def analyzer() -> pymorphy3.MorphAnalyzer:
    return pymorphy3.MorphAnalyzer()


def plain(text: str) -> str:
    """Lower case, with ё folded to е."""
    return unicodedata.normalize("NFC", text).lower().replace("ё", "е")


def words(text: str) -> list[str]:
    """Plain words and numbers."""
    return _WORD.findall(plain(text))


@lru_cache(maxsize=50_000)
def parses(word: str) -> tuple[Any, ...]:
    """pymorphy3's readings, the likeliest first, less those that a statute does not mean."""
    found = analyzer().parse(word)
    return tuple(sorted([parse for parse in found if not _is_rare(parse)] or found, key=_rank))


@lru_cache(maxsize=200_000)
def lemma(word: str) -> str:
    best, *others = parses(word)
    if best.tag.POS == "PRTF":
        # «Служащие» and «обвиняемый» are persons, in all their cases.
        best = next((parse for parse in others if {"NOUN", "anim"} in parse.tag), best)
    return plain(best.normal_form)


def lemmas(text: str) -> list[str]:
    return [lemma(word) for word in words(text)]


def snowball(word: str) -> str:
    # A stemmer holds state, so threads cannot share one, and it is cheap to make.
    return str(Stemmer.Stemmer("russian", 0).stemWord(word))


def _is_rare(parse: Any) -> bool:
    misreadings = _MISREADINGS.get(parse.tag.POS, ())
    return not _RARE.isdisjoint(parse.tag.grammemes) or parse.normal_form in misreadings


def _rank(parse: Any) -> int:
    form = parse.normal_form
    return _PREFERRED.index(form) if form in _PREFERRED else len(_PREFERRED)
