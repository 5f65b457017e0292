"""Everyday words read as legal terms and as signs of an act: data/lexicon.yaml."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files

import yaml

from kg.citations.act_names import read_name
from kg.citations.mention import ActMention
from kg.russian.morphology import words
from kg.russian.terms import stems

_LONGEST_PHRASE = 4

Phrases = Mapping[tuple[str, ...], Sequence[str]]


def subject_acts(query: str) -> list[ActMention]:
    """The acts, loaded or not, whose subjects the query touches."""
    return [read_name(name) for name in dict.fromkeys(_meanings(query, _section("subjects")))]


def _meanings(query: str, phrases: Phrases) -> Iterator[str]:
    said = _key(query)
    runs = (
        said[start:end]
        for start in range(len(said))
        for end in range(start + 1, start + _LONGEST_PHRASE + 1)
    )
    for run in dict.fromkeys(runs):
        yield from phrases.get(run, ())


def _key(text: str) -> tuple[str, ...]:
    """Function words stay: «за границу» is not any «граница»."""
    return tuple("".join(stems(word)) or word for word in words(text))


@cache
def _section(name: str) -> Phrases:
    source = files("data").joinpath("lexicon.yaml").read_text(encoding="utf-8")
    phrases: dict[tuple[str, ...], list[str]] = {}
    for meaning, wordings in yaml.safe_load(source)[name].items():
        for wording in wordings:
            phrases.setdefault(_key(wording), []).append(meaning)
    return phrases
