"""What each edition was derived from, and by which version of each step: the Source nodes."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import neo4j

from kg.errors import UnavailableError
from kg.law.act import Edition
from kg.store.kept import checksum

Read = Callable[..., list[neo4j.Record]]


class Derived(StrEnum):
    """The values are stored."""

    # The statute that its Markdown is read as.
    TREE = "tree"
    # The terms of the full-text index.
    STEMS = "stems"
    # Entities, their relations, definitions and mentions; duties and delegations.
    TRIPLETS = "triplets"
    # Ids, printed citations, and the edges of references.
    REFERENCES = "references"
    # Which texts are embedded. The model is recorded apart, for the whole store.
    VECTORS = "vectors"


# Raise one whenever the same Markdown would give other data of that kind. Every store then derives
# its editions again when it is next opened.
VERSIONS = {
    Derived.TREE: 2,
    Derived.STEMS: 2,
    Derived.TRIPLETS: 3,
    Derived.REFERENCES: 2,
    Derived.VECTORS: 1,
}
# In `Source.files`: the edition came from a file of which nothing is known.
UNKNOWN_FILE = ""

# A process of the first release can still replace an edition, and knows nothing of its Source.
_EACH = """
MATCH (c:Codex) WHERE c.key IS NOT NULL
OPTIONAL MATCH (s:Source {edition_key: c.key, digest: c.digest})
"""
_SOURCES = _EACH + "RETURN c.key, s {.checksum, .tree, .files, .extractor, .versions, .queued}"
_VERSIONS_IN_USE = _EACH + "RETURN DISTINCT s.versions"


@dataclass(frozen=True)
class Source:
    """The defaults describe an edition of format 1, which has no Source node."""

    # Of the Markdown, and of the statute that it was read as.
    checksum: str = ""
    tree: str = ""
    # The file that was loaded, and then those that were found to have the same wording.
    files: Sequence[str] = (UNKNOWN_FILE,)
    # What made the triplets.
    extractor: str = ""
    versions: Mapping[str, int] = field(default_factory=dict)
    # A rebuild that has begun has yet to come to it.
    queued: bool = False

    @property
    def stale(self) -> set[Derived]:
        return {kind for kind, version in VERSIONS.items() if self.versions.get(kind, 1) < version}

    @property
    def is_newer(self) -> bool:
        known = current_versions()
        return any(version > known.get(kind, 0) for kind, version in self.versions.items())


def current_versions() -> dict[str, int]:
    return {kind.value: version for kind, version in VERSIONS.items()}


def stored(read: Read) -> dict[str, Source]:
    """By edition key. Data that a later release has derived is refused."""
    found = {key: _source(node) for key, node in read(_SOURCES)}
    _refuse_newer(found.values())
    return found


def is_behind(read: Read) -> bool:
    found = [_source({"versions": versions}) for (versions,) in read(_VERSIONS_IN_USE)]
    _refuse_newer(found)
    return is_unfilled(read) or any(source.stale for source in found)


def is_unfilled(read: Read) -> bool:
    """Whether the graph has lost editions, and has yet to load them from the kept files."""
    return bool(read("MATCH (s:Store {unfilled: true}) RETURN 1"))


def mark_unfilled(tx: neo4j.Transaction) -> None:
    tx.run("MATCH (s:Store) SET s.unfilled = true").consume()


def mark_filled(tx: neo4j.Transaction) -> None:
    tx.run("MATCH (s:Store) REMOVE s.unfilled").consume()


def markdown_of(read: Read, edition: Edition) -> str | None:
    found = read(
        "MATCH (s:Source {edition_key: $key, digest: $digest}) RETURN s.markdown",
        key=edition.key,
        digest=edition.digest,
    )
    return found[0][0] if found else None


def write(tx: neo4j.Transaction, edition: Edition, source: Source, markdown: str) -> None:
    properties = {
        "edition_key": edition.key,
        "digest": edition.digest,
        "markdown": markdown,
        "checksum": checksum(markdown),
        "tree": source.tree,
        "files": list(source.files),
        "extractor": source.extractor,
        "versions": json.dumps(source.versions, sort_keys=True),
        "queued": source.queued or None,
    }
    tx.run(
        "MERGE (s:Source {edition_key: $key}) SET s = $properties",
        key=edition.key,
        properties=properties,
    ).consume()


def queue_all(tx: neo4j.Transaction) -> None:
    tx.run(
        """MATCH (c:Codex) MERGE (s:Source {edition_key: c.key})
           ON CREATE SET s.digest = c.digest SET s.queued = true"""
    ).consume()


def delete(tx: neo4j.Transaction, edition_key: str) -> None:
    tx.run("MATCH (s:Source {edition_key: $key}) DELETE s", key=edition_key).consume()


def _refuse_newer(found: Iterable[Source]) -> None:
    if any(source.is_newer for source in found):
        raise UnavailableError("Граф построен более новой версией: обновите Pravograph.")


def _source(node: Mapping[str, Any] | None) -> Source:
    given = {name: value for name, value in (node or {}).items() if value is not None}
    return Source(**given | {"versions": json.loads(given.get("versions", "{}"))})
