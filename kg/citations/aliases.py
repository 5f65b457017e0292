"""The short names that a text gives to other acts: «Трудового кодекса РФ (далее - Кодекс)»."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache, cached

from kg.citations.citation import Citation
from kg.citations.finding import scan
from kg.citations.mention import ActMention
from kg.law.act import Edition
from kg.law.kinds import ANNEX_NOUN
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.spelling import fold, stem, title_stems

_NAMING = re.compile(r"[(;,]\s*далее\b[^()\-–—]{0,40}[-–—]\s*([^()]{2,250})\)")
_ALTERNATIVES = re.compile(r",\s+(?=[А-Я])|\s+(?:либо|или)\s+(?=[А-Я])")
# Between an act and its short name may stand its title and its place in the gazette.
_BETWEEN = re.compile(r'[\s,]*(?:["«][^()]*["»])?\s*(?:\((?:[^()]|\([^()]*\))*\)?\s*)?')
_APPROVED = re.compile(rf"\b({ANNEX_NOUN})[^.;:]{{0,400}}?[\s(](?:утв\.|утвержденн\w+)\s*$")
# The grammar gives such words to the nearest act before them, which is only a guess.
_BARE = re.compile(r"(?<!ного\s)(?<!того\s)(?<!\sже\s)\b(?:федерального\s+)?(?:закона|кодекса)$")
_OWN_NAME = re.compile(r"\s+(?:об?\s|от\s+\d|[№N]\s*\d|[«\"А-Я])")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class _Alias:
    stems: tuple[str, ...]
    act: ActMention
    # Of the provision that gives it.
    order: int


def with_alias(citation: Citation, provision: Provision, shelf: Shelf) -> Citation:
    """The citation, of the act that its words have been said to stand for."""
    act, text = citation.act, provision.text
    if act is None:
        return citation
    bare = _BARE.search(fold(citation.text))
    if bare and act.end < citation.end and act.start < citation.start:
        start = citation.end - len(bare[0])
    elif act.known or act.adopted or act.end < citation.end:
        return citation
    else:
        start = act.start
    words = list(_WORD.finditer(fold(text), start, start + 300))
    said = tuple(stem(word[0]) for word in words)
    fitting = [
        alias
        for alias in _aliases(provision.edition, shelf)
        if said[: len(alias.stems)] == alias.stems
        and not _OWN_NAME.match(text, words[len(alias.stems) - 1].end())
    ]
    # A review gives «Закон» anew in each case.
    earlier = [alias for alias in fitting if alias.order <= provision.order] or fitting[:1]
    meant = max(reversed(earlier), key=lambda alias: len(alias.stems), default=None)
    return replace(citation, act=meant.act) if meant else citation


@cached(LRUCache(256), key=lambda edition, shelf: edition, lock=threading.Lock())
def _aliases(edition: Edition, shelf: Shelf) -> Sequence[_Alias]:
    units = (unit for article in shelf.articles(edition) for unit in article.walk())
    return [alias for unit in units if "далее" in unit.text for alias in _given_in(unit)]


def _given_in(unit: Provision) -> Iterator[_Alias]:
    text = unit.text
    namings = [naming for naming in _NAMING.finditer(text) if naming[1][0].isupper()]
    if not namings:
        return
    found = scan(text)
    acts = sorted([*found.acts, *(c.act for c in found.citations if c.act)], key=lambda a: a.end)
    for naming in namings:
        act = next((act for act in reversed(acts) if act.end <= naming.start()), None)
        if not (act and act.definite and _BETWEEN.fullmatch(text, act.end, naming.start())):
            continue
        if approved := _APPROVED.search(fold(text[: act.start])):
            act = replace(act, annex=stem(approved[1]))
        for name in _ALTERNATIVES.split(naming[1]):
            if title_stems(name):
                yield _Alias(tuple(map(stem, _WORD.findall(fold(name)))), act, unit.order)
