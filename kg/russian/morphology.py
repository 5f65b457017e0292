"""Russian words reduced to their dictionary forms."""

import re
import unicodedata
from functools import cache, lru_cache

import pymorphy3

_WORD = re.compile(r"\d+(?:[.\-]\d+)*|[^\W\d_]+")


@cache
def analyzer() -> pymorphy3.MorphAnalyzer:
    return pymorphy3.MorphAnalyzer()


def words(text: str) -> list[str]:
    """Lower-case words and numbers, with ё folded to е."""
    return _WORD.findall(unicodedata.normalize("NFC", text).lower().replace("ё", "е"))


@lru_cache(maxsize=200_000)
def lemma(word: str) -> str:
    return str(analyzer().parse(word)[0].normal_form).replace("ё", "е")


def lemmas(text: str) -> list[str]:
    return [lemma(word) for word in words(text)]
