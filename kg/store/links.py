"""REFERS_TO, CITES_ACT and FULFILLED_BY edges, and the record of which acts each edition names.

The edges depend on the set of stored editions alone, never on the order of loading. A reference
inside an act stays in its edition; one to another act has an edge to each edition of that act.
A `(:CitedAct)` node lists the provisions of one edition that name one other act, loaded or not,
so that a load or a removal reads again only the provisions that it can affect.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain

import neo4j

from kg.citations.act_names import read_name
from kg.citations.mention import ActMention
from kg.citations.references import linked, other_acts
from kg.law.act import Act, ActKind, Edition
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.law.tree import UnitKind
from kg.russian.spelling import title_stems
from kg.store.catalogue import histories
from kg.store.database import Database
from kg.store.vectors import run_batched

Articles = Callable[[Edition], Sequence[Provision]]

_UNLINK = "UNWIND $rows AS key MATCH (:Provision {key: key})-[r:REFERS_TO|CITES_ACT]->() DELETE r"
_LINK = """
UNWIND $rows AS row
MATCH (a:Provision {key: row[0]}) MATCH (b:Provision {key: row[1]}) CREATE (a)-[:REFERS_TO]->(b)
"""
_LINK_TO_ACT = """
UNWIND $rows AS row
MATCH (a:Provision {key: row[0]}) MATCH (b:Codex {key: row[1]}) CREATE (a)-[:CITES_ACT]->(b)
"""
# An act fulfils what its preamble cites, if a rule is left there to the body that issued it.
_FULFIL = """
MATCH (c:Codex {key: $key})
CALL (c) { MATCH ()-[r:FULFILLED_BY]->(c) DELETE r }
MATCH (s:Provision)-[:REFERS_TO]->(t) WHERE s.key IN $opening AND t.act_id <> c.act_id
  AND EXISTS { (t)-[:CONTAINS*0..]->()-[:DELEGATES {issuer: $issuer}]->() }
MERGE (t)-[:FULFILLED_BY]->(c)
"""
_ISSUERS = {
    ActKind.GOVERNMENT_DECREE: "Правительства РФ",
    ActKind.PRESIDENTIAL_DECREE: "Президента РФ",
}


@dataclass(frozen=True)
class _Shelf:
    editions: Sequence[Edition]
    read: Articles

    def articles(self, edition: Edition) -> Sequence[Provision]:
        return self.read(edition)


def relink(
    tx: neo4j.Transaction, act: Act, editions: Sequence[Edition], articles: Articles
) -> None:
    """Bring the edges up to date after an edition of `act` was written or deleted."""
    tx.run("MATCH (n:CitedAct {act_id: $act}) DELETE n", act=act.id).consume()
    affected: dict[str, set[str]] = defaultdict(set)
    names = tx.run("MATCH (n:CitedAct) RETURN DISTINCT n.name").value()
    for edition_key, keys in tx.run(
        "MATCH (n:CitedAct) WHERE n.name IN $names RETURN n.edition_key, n.provision_keys",
        names=[name for name in names if _may_mean(_mention(name), act)],
    ):
        affected[edition_key].update(keys)
    for edition in editions:
        if edition.act.id == act.id:
            sources = list(_provisions(articles(edition)))
            run_batched(
                tx,
                "UNWIND $rows AS row CREATE (n:CitedAct) SET n = row",
                _cited_acts(edition, sources, _Shelf([edition], articles)),
            )
        elif keys := affected.get(edition.key):
            sources = [p for p in _provisions(articles(edition)) if p.key in keys]
        else:
            continue
        run_batched(tx, _UNLINK, (source.key for source in sources))
        run_batched(tx, _LINK, _edges(sources, _shelves(edition, editions, articles)))
        run_batched(tx, _LINK_TO_ACT, _edges_to_acts(edition, sources, editions, articles))
        if issuer := edition.act.issuer or _ISSUERS.get(edition.act.kind):
            opening = [top.key for top in articles(edition) if top.kind is UnitKind.PREAMBLE]
            tx.run(_FULFIL, key=edition.key, opening=opening, issuer=issuer).consume()


def missing_acts(database: Database, editions: Sequence[Edition]) -> list[tuple[str, int]]:
    """The acts that the latest editions name and that are not loaded, most cited first."""
    records = database.read(
        """MATCH (n:CitedAct {definite: true}) WHERE n.edition_key IN $keys
           RETURN n.name AS name, sum(n.count) ORDER BY size(name) DESC, name""",
        keys=[history[-1].key for history in histories(editions).values()],
    )
    by_number = defaultdict(list)
    for act in {edition.act for edition in editions}:
        by_number[_digits(act.number)].append(act)
    names: dict[object, str] = {}
    counts: Counter[str] = Counter()
    for name, count in records:
        mention = _mention(name)
        if not any(map(mention.fit, _candidates(mention, by_number))):
            # One act is written in several ways; the fullest stands for them all.
            same = (mention.adopted, mention.number) if mention.adopted and mention.number else name
            counts[names.setdefault(same, name)] += count
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def _candidates(mention: ActMention, by_number: Mapping[str, list[Act]]) -> Iterable[Act]:
    """Thousands of names are not each tried against thousands of acts."""
    if mention.number and not mention.known:
        return by_number.get(_digits(mention.number), ())
    return chain.from_iterable(by_number.values())


def _digits(number: str) -> str:
    return "".join(filter(str.isdigit, number))


@lru_cache(maxsize=20_000)
def _mention(name: str) -> ActMention:
    return read_name(name)


def _may_mean(mention: ActMention, act: Act) -> bool:
    """Errs on the side of yes: where an unquoted title ends depends on the words after it."""
    given = title_stems(mention.title)
    titles = (title_stems(act.title), title_stems(act.name)) if given else ()
    return bool(mention.fit(act)) or any(t[: len(given)] == given[: len(t)] for t in titles)


def _provisions(articles: Sequence[Provision]) -> Iterator[Provision]:
    return (unit for article in articles for unit in article.walk() if unit.text)


def _cited_acts(
    edition: Edition, sources: Sequence[Provision], shelf: Shelf
) -> Iterator[dict[str, object]]:
    keys: dict[str, list[str]] = defaultdict(list)
    definite = set()
    for source in sources:
        for act in other_acts(source, shelf):
            keys[act.name].append(source.key)
            if act.definite:
                definite.add(act.name)
    for name, citing in keys.items():
        yield {
            "name": name,
            "definite": name in definite,
            "count": len(citing),
            "provision_keys": list(dict.fromkeys(citing)),
            "edition_key": edition.key,
            "act_id": edition.act.id,
        }


def _shelves(edition: Edition, editions: Sequence[Edition], articles: Articles) -> list[Shelf]:
    """As few shelves as show `edition` beside every text of every other act, and of its own."""
    others: dict[str, list[Edition]] = defaultdict(list, {edition.act.id: [edition]})
    for other in editions:
        if other.series != edition.series:
            others[other.act.id].append(other)
    turns = (
        [texts[min(turn, len(texts) - 1)] for texts in others.values()]
        for turn in range(max(map(len, others.values())))
    )
    return [_Shelf([edition, *(e for e in turn if e is not edition)], articles) for turn in turns]


def _edges(sources: Sequence[Provision], shelves: Sequence[Shelf]) -> Iterator[tuple[str, str]]:
    for source in sources:
        targets = dict.fromkeys(target.key for shelf in shelves for target in linked(source, shelf))
        yield from ((source.key, key) for key in targets)


def _edges_to_acts(
    edition: Edition, sources: Sequence[Provision], editions: Sequence[Edition], articles: Articles
) -> Iterator[tuple[str, str]]:
    """To each edition of each other act that a provision names, with an article or without."""
    shelf = _Shelf([edition], articles)
    others = [other for other in editions if other.act.id != edition.act.id]
    named = cache(lambda name: _mention(name).among(others))
    for source in sources:
        names = {act.name for act in other_acts(source, shelf) if act.definite}
        yield from {(source.key, other.key) for name in names for other in named(name)}
