"""Which words name the same party or mean the same thing. The lists are in data/thesaurus.yaml."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import Stemmer
import yaml

from kg.russian.morphology import lemma, lemmas

Phrase = tuple[str, ...]

_SUFFIX = re.compile(
    r"(?:[иа]?тельн|ительств|ельств|ирован|ирова|ован|ова|[иы]ван|[иы]ва|[еа]нн?|ост|ческ|ск|нут|ьн|н|[ая])$"
)
_LABIAL = re.compile(r"(?<=[бвмп])л$")
# расторгнуть and расторжение, прекратить and прекращение: one root, an alternating consonant.
_ALTERNATIONS = ((re.compile(r"(?:жд|[жзг])$"), "д"), (re.compile(r"(?:ст|[щчкц])$"), "т"))
_SHORTEST_ROOT = 4
_LONGEST_ROOT = 8


@dataclass(frozen=True)
class Thesaurus:
    # A phrase's dictionary forms to the name of its group.
    parties: dict[Phrase, str]
    authorities: frozenset[str]
    persons: frozenset[str]
    synonyms: dict[Phrase, frozenset[str]]
    contrasts: tuple[tuple[frozenset[str], ...], ...]


@cache
def thesaurus() -> Thesaurus:
    lists = yaml.safe_load(files("data").joinpath("thesaurus.yaml").read_text(encoding="utf-8"))
    synonyms: dict[Phrase, set[str]] = defaultdict(set)
    for place, group in enumerate(lists["synonyms"]):
        for phrase in _phrases(group):
            synonyms[phrase if len(phrase) > 1 else (root(phrase[0]),)].add(f"={place}")
    return Thesaurus(
        parties={
            phrase: _name(group)
            for group in (*lists["parties"], *lists["authorities"])
            for phrase in _phrases(group)
        },
        authorities=frozenset(map(_name, lists["authorities"])),
        persons=frozenset(lemmas(lists["persons"])),
        synonyms={phrase: frozenset(groups) for phrase, groups in synonyms.items()},
        contrasts=tuple(
            tuple(frozenset(map(lemma, re.findall(r"\w+", side))) for side in line.split("|"))
            for line in lists["contrasts"]
        ),
    )


@lru_cache(maxsize=50_000)
def root(dictionary_form: str) -> str:
    """What a verb, its noun and its adjective share: уведомить, уведомление."""
    # A stemmer holds state, so threads cannot share one.
    stem: str = Stemmer.Stemmer("russian", 0).stemWord(dictionary_form)
    for _ in range(2):
        if len(shorter := _SUFFIX.sub("", stem)) >= _SHORTEST_ROOT:
            stem = shorter
    stem = _LABIAL.sub("", stem)
    for ending, folded in _ALTERNATIONS:
        stem = ending.sub(folded, stem) if len(stem) > _SHORTEST_ROOT else stem
    return stem[:_LONGEST_ROOT]


def _phrases(group: str) -> list[Phrase]:
    return [tuple(lemmas(phrase)) for phrase in group.split(",")]


def _name(group: str) -> str:
    return group.partition(",")[0]
