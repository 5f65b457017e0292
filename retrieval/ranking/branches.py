"""Words that point to a branch of law, and so to an act: data/branches.yaml."""

from functools import cache
from importlib.resources import files

import yaml

from kg.citations.act_names import read_name
from kg.citations.mention import ActMention
from kg.russian.morphology import words
from kg.russian.terms import stems

_LONGEST_PHRASE = 4


def subject_acts(query: str) -> list[ActMention]:
    """The acts, loaded or not, whose subjects the query touches."""
    said = _key(query)
    runs = (
        said[start:end]
        for start in range(len(said))
        for end in range(start + 1, start + _LONGEST_PHRASE + 1)
    )
    names = dict.fromkeys(name for run in runs for name in _acts_by_phrase().get(run, ()))
    return [read_name(name) for name in names]


def _key(text: str) -> tuple[str, ...]:
    """Function words stay: «за границу» is not any «граница»."""
    return tuple("".join(stems(word)) or word for word in words(text))


@cache
def _acts_by_phrase() -> dict[tuple[str, ...], list[str]]:
    source = files("data").joinpath("branches.yaml").read_text(encoding="utf-8")
    acts: dict[tuple[str, ...], list[str]] = {}
    for act, phrases in yaml.safe_load(source).items():
        for phrase in phrases:
            acts.setdefault(_key(phrase), []).append(act)
    return acts
