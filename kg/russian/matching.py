"""What a user looks for, word for word, and where a text has it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.errors import BadInputError
from kg.russian.morphology import lemma, plain
from kg.russian.terms import stems

MAX_PATTERN_CHARS = 1000
_MOST_WORDS = 50
_WORD = re.compile(r"\d+(?:[.\-]\d+)*|[^\W\d_]+")
_QUOTES = '"«»“”„'
_PIECE = re.compile(
    rf"(?:(?<!\S)([-–—−]))?(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^\s{_QUOTES}]+))"
)
# Soft hyphens, zero-width marks and stress accents come with text copied from pages.
_INVISIBLE = re.compile("[\u00ad\u0301\u200b-\u200f\u2060\ufeff\ud800-\udfff]")

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Term:
    """Words side by side: in quotes as they are typed, and otherwise in any form."""

    words: tuple[str, ...]
    exact: bool

    def stretches(self, tokens: Sequence[re.Match[str]], said: Sequence[str]) -> Iterator[Stretch]:
        wanted = self.words if self.exact else tuple(map(lemma, self.words))
        have = said if self.exact else [lemma(word) for word in said]
        for start in range(len(have) - len(wanted) + 1):
            if have[start] == wanted[0] and tuple(have[start : start + len(wanted)]) == wanted:
                yield tokens[start].start(), tokens[start + len(wanted) - 1].end()


@dataclass(frozen=True)
class Pattern:
    wanted: tuple[Term, ...]
    unwanted: tuple[Term, ...]

    @classmethod
    def read(cls, typed: str) -> "Pattern":
        if len(typed) > MAX_PATTERN_CHARS:
            raise BadInputError(f"Запрос длиннее {MAX_PATTERN_CHARS} знаков: сократите его.")
        terms: dict[bool, list[Term]] = {True: [], False: []}
        for piece in _PIECE.finditer(as_typed(typed)):
            is_phrase = piece[2] is not None
            if words := tuple(_WORD.findall(plain(piece[2] if is_phrase else piece[3]))):
                terms[piece[1] is None].append(Term(words, is_phrase))
        if not terms[True]:
            raise BadInputError("В запросе нет слов, которые нужно найти: напишите хотя бы одно.")
        if sum(len(term.words) for own in terms.values() for term in own) > _MOST_WORDS:
            raise BadInputError(f"В запросе больше {_MOST_WORDS} слов: ищите по смыслу.")
        return cls(tuple(terms[True]), tuple(terms[False]))

    @property
    def stems(self) -> list[str]:
        """Index terms that every matching text has."""
        return list(dict.fromkeys(s for term in self.wanted for s in stems(" ".join(term.words))))

    def stretches(self, text: str) -> list[Stretch]:
        """In order. None, unless the text has every wanted term and no unwanted one."""
        tokens = list(_WORD.finditer(text))
        said = [plain(token[0]) for token in tokens]
        found: set[Stretch] = set()
        for term in self.wanted:
            if not (own := set(term.stretches(tokens, said))):
                return []
            found |= own
        is_excluded = any(any(term.stretches(tokens, said)) for term in self.unwanted)
        return [] if is_excluded else sorted(found)


def as_typed(text: str) -> str:
    """Copied text without what cannot be seen in it."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())
