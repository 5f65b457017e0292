"""Provisions read from the store, an article or an edition at a time, and kept within a bound."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cachetools import LRUCache

from kg.errors import UnavailableError
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.store.catalogue import CODEX
from kg.store.database import Database
from kg.store.records import READ_PROPERTIES, Properties, articles_from, edition_from, is_whole

_PROVISION = f"p {{{', '.join('.' + name for name in READ_PROPERTIES)}}}"
PROVISIONS = f"MATCH (p:Provision {{edition_key: $key}}) RETURN {_PROVISION} ORDER BY p.order"
# With the articles that say when the others are in force. An edition with no list gives nothing.
_ARTICLES = f"""
UNWIND $rows AS row
MATCH (c:Codex {{key: row.edition}}) WHERE c.governing IS NOT NULL
WITH row, c, [path IN c.governing | c.key + path] AS governing
UNWIND [key IN row.articles WHERE NOT key IN governing] + governing AS key
MATCH (a:Provision {{key: key}})
OPTIONAL MATCH (a)-[:NEXT]->(following)
RETURN row.edition, key, coalesce(following.order, c.provisions) - a.order,
       COLLECT {{ MATCH (a)-[:CONTAINS*0..]->(p) RETURN {_PROVISION} }}
"""
_CODICES = f"UNWIND $keys AS key MATCH (c:Codex {{key: key}}) RETURN {CODEX}"
# The commit of a large code shows its nodes some seconds before its indexes.
_COMMIT_SECONDS = 60
# About 85 MB.
KEPT_PROVISIONS = 60_000


@dataclass(eq=False)
class EditionText:
    """As much of one edition as has been read. It only grows, and an article is read once."""

    edition: Edition
    # The state of the other acts, if its provisions depend on them.
    stamp: str = ""
    by_key: dict[str, Provision] = field(default_factory=dict)
    # None until all of it is read.
    articles: Sequence[Provision] | None = None

    @property
    def name(self) -> object:
        return self.edition, self.edition.ended, self.stamp

    def lacks(self, key: str) -> bool:
        return self.articles is None and _article_key(key) not in self.by_key


class Texts:
    def __init__(self, database: Database, complete: Callable[[Sequence[Provision]], None]) -> None:
        """`complete` adds to freshly read articles what only other acts can tell."""
        self._database = database
        self._complete = complete
        self._kept: LRUCache[object, EditionText] = LRUCache(KEPT_PROVISIONS, _weight)
        self._keeping = threading.Lock()
        self._reading = threading.RLock()

    def of(self, edition: Edition, stamp: str) -> EditionText:
        """What is held of it, which may be nothing yet."""
        empty = EditionText(edition, stamp)
        with self._keeping:
            return self._kept.setdefault(empty.name, empty)

    def read_articles(self, wanted: Mapping[EditionText, Iterable[str]]) -> list[EditionText]:
        """The articles that hold these keys, at once. Returns the texts that must be read whole."""
        rows = [
            {"edition": text.edition.key, "articles": list(set(map(_article_key, keys)))}
            for text, keys in wanted.items()
        ]
        nodes: dict[str, list[Properties]] = defaultdict(list)
        read, torn = set(), set()
        for edition_key, key, size, units in self._database.read(_ARTICLES, rows=rows):
            nodes[edition_key] += units
            read.add(key)
            if size != len(units) or not all(map(is_whole, units)):
                torn.add(edition_key)
        stored = self._codices(nodes.keys() - torn)
        fresh = {
            text: articles_from(text.edition, sorted(nodes[key], key=lambda node: node["order"]))
            for text, row in zip(wanted, rows, strict=True)
            if (key := text.edition.key) in stored
            and edition_from(stored[key]) == text.edition
            and read.issuperset(row["articles"])
        }
        self._add(fresh)
        return [text for text in wanted if text not in fresh]

    def read_whole(self, text: EditionText) -> EditionText:
        """One whole text: another than `text`, if the edition has been replaced meanwhile."""
        with self._reading:
            if text.articles is None:
                edition, nodes = self._settled(text.edition)
                text = text if edition == text.edition else EditionText(edition, text.stamp)
                articles = articles_from(text.edition, nodes)
                self._add({text: articles})
                text.articles = [text.by_key[article.key] for article in articles]
        return text

    def _add(self, fresh: Mapping[EditionText, Sequence[Provision]]) -> None:
        self._complete(
            [a for text, articles in fresh.items() for a in articles if text.lacks(a.key)]
        )
        with self._keeping:
            for text, articles in fresh.items():
                for article in articles:
                    if article.key not in text.by_key:
                        # In one step: a reader that finds the article must find its parts.
                        text.by_key.update({unit.key: unit for unit in article.walk()})
                self._kept[text.name] = text

    def _settled(self, edition: Edition) -> tuple[Edition, list[Properties]]:
        """Reads are not isolated, so a text is read until no commit has crossed it."""
        deadline, key = time.monotonic() + _COMMIT_SECONDS, edition.key
        while (codex := self._codices([key]).get(key)) and time.monotonic() < deadline:
            nodes = [node for (node,) in self._database.read(PROVISIONS, key=key)]
            is_complete = codex["provisions"] == len(nodes) and all(map(is_whole, nodes))
            if is_complete and codex == self._codices([key]).get(key):
                return replace(edition_from(codex), ended=edition.ended), nodes
            time.sleep(0.1)
        raise UnavailableError(f"{edition.act.name} удалён во время запроса: повторите запрос.")

    def _codices(self, keys: Iterable[str]) -> dict[str, Properties]:
        found = self._database.read(_CODICES, keys=list(keys))
        return {codex["key"]: codex for (codex,) in found if is_whole(codex)}


def _article_key(key: str) -> str:
    return "/".join(key.split("/", 2)[:2])


def _weight(text: EditionText) -> int:
    return min(len(text.by_key) + 1, KEPT_PROVISIONS)
