"""The graph's constraints, indexes and format version."""

import hashlib
import re

import neo4j

from kg.errors import UnavailableError
from kg.store.catalogue import stamp

FORMAT = 3
# Earlier servers cannot filter a vector search.
OLDEST_SERVER = (2026, 8)

_DEFINITIONS = (
    "CREATE CONSTRAINT store_name IF NOT EXISTS FOR (n:Store) REQUIRE n.name IS UNIQUE",
    "CREATE CONSTRAINT codex_key IF NOT EXISTS FOR (n:Codex) REQUIRE n.key IS UNIQUE",
    "CREATE CONSTRAINT provision_key IF NOT EXISTS FOR (n:Provision) REQUIRE n.key IS UNIQUE",
    "CREATE CONSTRAINT entity_name IF NOT EXISTS FOR (n:Entity) REQUIRE n.name IS UNIQUE",
    "CREATE CONSTRAINT source_edition IF NOT EXISTS FOR (n:Source) REQUIRE n.edition_key IS UNIQUE",
    "CREATE INDEX provision_id IF NOT EXISTS FOR (n:Provision) ON n.id",
    "CREATE INDEX provision_edition IF NOT EXISTS FOR (n:Provision) ON n.edition_key",
    "CREATE INDEX window_edition IF NOT EXISTS FOR (n:Window) ON n.edition_key",
    "CREATE INDEX relates_edition IF NOT EXISTS FOR ()-[r:RELATES]-() ON r.edition_key",
    "CREATE INDEX relates_provision IF NOT EXISTS FOR ()-[r:RELATES]-() ON r.provision_key",
    "CREATE INDEX duty_party IF NOT EXISTS FOR (n:Duty) ON n.party",
    "CREATE INDEX amendment_number IF NOT EXISTS FOR (n:Amendment) ON n.number",
    "CREATE INDEX codex_act IF NOT EXISTS FOR (n:Codex) ON n.act_id",
    "CREATE INDEX cited_by_act IF NOT EXISTS FOR (n:CitedAct) ON n.act_id",
    # The `russian` analyzer drops «не» and only stems, so the index holds our own lemmas.
    """CREATE FULLTEXT INDEX provision_words IF NOT EXISTS
       FOR (n:Provision) ON EACH [n.lemmas, n.edition_token]
       OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}""",
)


def edition_token(edition_key: str) -> str:
    """One word that stands for an edition in a full-text query."""
    return "e" + hashlib.sha256(edition_key.encode()).hexdigest()[:16]


def stored_format(session: neo4j.Session) -> int | None:
    """None in an empty database. A store that we cannot read is refused."""
    record = session.run("MATCH (s:Store {name: 'pravograph'}) RETURN s.format").single()
    if record and record[0] > FORMAT:
        raise UnavailableError(
            f"Граф записан в формате {record[0]}, а эта версия читает формат {FORMAT}: "
            "обновите Pravograph."
        )
    return int(record[0]) if record else None


def prepare(session: neo4j.Session, refill: bool) -> None:
    """Create the schema, or what an older format lacks. `refill` marks a new store as unfilled."""
    _require_recent_server(session)
    # Managed transactions retry the deadlock of two first commands started at once.
    session.execute_write(lambda tx: [tx.run(text).consume() for text in _DEFINITIONS])
    session.run("CALL db.awaitIndexes(300)").consume()
    session.run(
        """MERGE (s:Store {name: 'pravograph'}) ON CREATE SET s.unfilled = $unfilled
           SET s.format = $format""",
        format=FORMAT,
        unfilled=refill or None,
    ).consume()
    stamp(session)


def _require_recent_server(session: neo4j.Session) -> None:
    version = session.run(
        "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]"
    ).value()[0]
    if not is_recent(version):
        raise UnavailableError(
            f"Сервер Neo4j {version} не умеет фильтровать векторный поиск: нужна версия "
            f"{OLDEST_SERVER[0]}.{OLDEST_SERVER[1]:02d} или новее."
        )


def is_recent(version: str) -> bool:
    """Aura is always current, and calls itself «5.27-aura» whatever it runs."""
    return "aura" in version or tuple(map(int, re.findall(r"\d+", version)[:2])) >= OLDEST_SERVER
