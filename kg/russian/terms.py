"""Words as the full-text index holds them, and as a question must ask for them."""

from functools import lru_cache
from threading import Lock

import Stemmer

from kg.russian.morphology import analyzer, words

_FUNCTION_WORDS = {"PREP", "CONJ", "PRCL", "NPRO", "INTJ"}
# Stems that begin alike are mostly one family: уведомить, уведомление.
_ROOT_LETTERS = 6

_stemmer = Stemmer.Stemmer("russian")
_stemming = Lock()


def stems(text: str) -> list[str]:
    """The stem of each word's dictionary form: «дней» meets «день»."""
    return [stem for word in words(text) if (stem := _stem(word))]


def root(stem: str) -> str:
    return stem[:_ROOT_LETTERS] + "_"


def terms(text: str) -> list[str]:
    """A word counts twice if its stem matches, and once if only its root does."""
    return [term for stem in stems(text) for term in (stem, root(stem))]


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    """Empty for a function word."""
    best, *others = analyzer().parse(word)
    if best.tag.POS in _FUNCTION_WORDS and word != "не":
        return ""
    if best.tag.POS == "PRTF":
        # «Данные» and «служащие» are nouns in a statute, in all their cases.
        best = next((parse for parse in others if parse.tag.POS == "NOUN"), best)
    with _stemming:
        return str(_stemmer.stemWord(best.normal_form.replace("ё", "е")))
