"""Which words name the same party or mean the same thing. The lists are in data/thesaurus.yaml."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from kg.russian.morphology import lemma, lemmas, snowball

Phrase = tuple[str, ...]

LONGEST_PHRASE = 4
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
    # An everyday phrase to the terms that statutes use for it.
    terms: dict[Phrase, list[str]]


@cache
def thesaurus() -> Thesaurus:
    lists = yaml.safe_load(files("data").joinpath("thesaurus.yaml").read_text(encoding="utf-8"))
    synonyms: dict[Phrase, set[str]] = defaultdict(set)
    for place, group in enumerate(lists["synonyms"]):
        for phrase in _phrases(group):
            synonyms[phrase if len(phrase) > 1 else (root(phrase[0]),)].add(f"={place}")
    terms: dict[Phrase, list[str]] = {}
    for term, wordings in lists["terms"].items():
        for wording in wordings:
            terms.setdefault(tuple(lemmas(wording)), []).append(term)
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
        terms=terms,
    )


def legal_terms(text: str) -> list[str]:
    """What statutes call the things that the text names in everyday words, in any form."""
    said, terms = tuple(lemmas(text)), thesaurus().terms
    runs = (said[at : at + size + 1] for at in range(len(said)) for size in range(LONGEST_PHRASE))
    return list(dict.fromkeys(term for run in runs for term in terms.get(run, ())))


@lru_cache(maxsize=50_000)
def root(dictionary_form: str) -> str:
    """What a verb, its noun and its adjective share: уведомить, уведомление."""
    stem = snowball(dictionary_form)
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
