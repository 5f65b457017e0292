"""How a checklist says what a sentence is about, with no regular expressions to write.

«отпуск ежегодн|основн -без+сохранения» needs a word that begins «отпуск», one that begins either
way, and no two neighbours that begin «без» and «сохранения».
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from kg.russian.morphology import words

CUE = r"^-?[\w.]+([|+][\w.]+)*( -?[\w.]+([|+][\w.]+)*)*$"
# A shorter beginning is a whole word: «не», «без».
_SHORTEST_BEGINNING = 4


@lru_cache(maxsize=4096)
def spoken(text: str) -> str:
    return " ".join(words(text))


def has_any(cues: Iterable[str], text: str) -> bool:
    said = spoken(text)
    return any(
        all(bool(pattern.search(said)) is wanted for wanted, pattern in _parts(cue)) for cue in cues
    )


def first_place(cues: Iterable[str], said: Iterable[str]) -> int | None:
    """Of the word with which a cue's first part is met."""
    tokens = list(said)
    patterns = [_parts(cue)[0][1] for cue in cues]
    tails = (" ".join(tokens[place : place + 4]) for place in range(len(tokens)))
    return next((at for at, tail in enumerate(tails) if any(p.match(tail) for p in patterns)), None)


@lru_cache(maxsize=2048)
def _parts(cue: str) -> list[tuple[bool, re.Pattern[str]]]:
    return [(part[0] != "-", _pattern(part.lstrip("-"))) for part in cue.split()]


def _pattern(part: str) -> re.Pattern[str]:
    choices = (" ".join(map(_word, choice.split("+"))) for choice in part.split("|"))
    return re.compile(rf"\b(?:{'|'.join(choices)})")


def _word(beginning: str) -> str:
    """A full stop ends a whole word too."""
    is_whole = len(beginning) < _SHORTEST_BEGINNING or beginning.endswith(".")
    letters = re.escape(beginning.lower().replace("ё", "е").rstrip("."))
    return letters + (r"\b" if is_whole else r"\w*")
