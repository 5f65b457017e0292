"""Words as the full-text index holds them, and as a question must ask for them."""

from functools import lru_cache

from kg.russian.morphology import lemma, parses, snowball, words

_FUNCTION_WORDS = {"PREP", "CONJ", "PRCL", "NPRO", "INTJ"}
# Stems that begin alike are mostly one family: уведомить, уведомление.
_ROOT_LETTERS = 6


def stems(text: str) -> list[str]:
    """The stem of each word's dictionary form: «дней» meets «день»."""
    return [stem for word in words(text) if (stem := _stem(word))]


def root(stem: str) -> str:
    return stem[:_ROOT_LETTERS] + "_"


def roots(text: str) -> set[str]:
    return set(map(root, stems(text)))


def terms(text: str) -> list[str]:
    """A word counts twice if its stem matches, and once if only its root does."""
    return [term for stem in stems(text) for term in (stem, root(stem))]


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    """Empty for a function word."""
    is_function_word = parses(word)[0].tag.POS in _FUNCTION_WORDS and word != "не"
    return "" if is_function_word else snowball(lemma(word))
