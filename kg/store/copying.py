"""Made-up editions for a benchmark: runs of stored articles, copied inside the server."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.law.act import Edition
from kg.law.provision import Provision
from kg.store import sources
from kg.store.catalogue import stamp
from kg.store.library import Library
from kg.store.records import edition_properties
from kg.store.schema import edition_token
from kg.store.writer import governing_paths, least_size

_MARKDOWN = "Копия для замера: не акт.\n"
_EACH = """
UNWIND $rows AS row UNWIND row.paths AS path
MATCH (p:Provision {key: row.source + path})
"""
_WITH_COPY = _EACH + "MATCH (n:Provision {key: row.codex.key + path})"
_STEPS = (
    "UNWIND $rows AS row CREATE (c:Codex) SET c = row.codex",
    _EACH
    + """WITH row, row.codex AS c, path, p
    CREATE (n:$(labels(p))) SET n = p {
      .*, key: c.key + path, id: c.act_id + path, order: p.order - row.first, act: c.name,
      parent: c.act_id + substring(p.parent, size(p.act_id)), act_id: c.act_id,
      citation: replace(p.citation, p.act, c.name), edition: c.edition, edition_key: c.key,
      edition_token: row.token, latest: c.latest
    }""",
    """UNWIND $rows AS row MATCH (c:Codex {key: row.codex.key})
       MATCH (a:Provision {edition_key: c.key}) WHERE a:Article CREATE (c)-[:CONTAINS]->(a)""",
    # A reference that leaves the run goes to the original, as a small act's goes to a code.
    _WITH_COPY
    + """MATCH (p)-[r:CONTAINS|NEXT|REFERS_TO|MENTIONS|DEFINES]->(q)
    OPTIONAL MATCH (m:Provision {key: replace(q.key, row.source, row.codex.key)})
    WITH n, r, q, m WHERE m IS NOT NULL OR type(r) <> 'NEXT'
    WITH n, type(r) AS kind, coalesce(m, q) AS target CREATE (n)-[:$(kind)]->(target)""",
    _WITH_COPY
    + """MATCH (p)-[:HAS_WINDOW]->(w) CREATE (n)-[:HAS_WINDOW]->(v:Window)
    SET v = w {.*, provision_key: n.key, edition_key: n.edition_key, latest: n.latest}""",
    _WITH_COPY
    + """MATCH (s)-[r:RELATES {provision_key: p.key}]->(o) CREATE (s)-[t:RELATES]->(o)
    SET t = r {.*, provision: n.id, citation: n.citation, provision_key: n.key,
               edition_key: n.edition_key}""",
)


@dataclass(frozen=True)
class Copy:
    edition: Edition
    # Consecutive, and of one stored edition.
    articles: Sequence[Provision]
    latest: bool = True


def write_copies(library: Library, copies: Sequence[Copy]) -> None:
    """One transaction, with their vectors, triplets and references. They cannot be rebuilt."""
    database = library.database
    source = sources.Source(versions=sources.current_versions())
    size = sum(1 for copy in copies for article in copy.articles for _ in article.walk())
    for copy in copies:
        database.kept.keep(copy.edition.key, _MARKDOWN)
    with database.transaction(least_size(size)) as tx:
        rows = list(map(_row, copies))
        for cypher in _STEPS:
            tx.run(cypher, rows=rows).consume()
        for copy in copies:
            sources.write(tx, copy.edition, source, _MARKDOWN)
        stamp(tx)


def _row(copy: Copy) -> dict[str, object]:
    first = copy.articles[0]
    paths = [p.key.removeprefix(first.edition.key) for a in copy.articles for p in a.walk()]
    own = {
        "latest": copy.latest,
        "provisions": len(paths),
        "governing": governing_paths(copy.articles),
    }
    return {
        "codex": edition_properties(copy.edition) | own,
        "token": edition_token(copy.edition.key),
        "source": first.edition.key,
        "first": first.order,
        "paths": paths,
    }
