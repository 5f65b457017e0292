"""A change to what is derived must raise its version, or stored graphs would keep the old data."""

import hashlib

import pytest

from ingest.convert import convert
from ingest.indexing import embedded_texts, indexed_terms
from ingest.ontology.rules import extract
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.references import linked
from kg.store.sources import VERSIONS, Derived
from retrieval.options import FORMER_EMBEDDER
from tests.support.released import unpack

# A kind's version, and the fingerprint of what it derives from the acts below.
RECORDED = {
    Derived.TREE: (2, "7f4fab1b2295"),
    Derived.STEMS: (2, "7d0ca07631f5"),
    Derived.TRIPLETS: (3, "cd56f08fd4f8"),
    Derived.REFERENCES: (2, "d4812d22e031"),
    Derived.VECTORS: (1, "394a6fd272ec"),
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = unpack(tmp_path_factory.mktemp("released")).sources
    names = ("umbrellas.md", "kites.md", "balloons.md")
    return ParsedShelf([convert(folder / name)[0].statute for name in names])


def derived(kind, shelf, edition):
    articles = shelf.articles(edition)
    provisions = [provision for article in articles for provision in article.walk()]
    match kind:
        case Derived.TREE:
            return edition.digest
        case Derived.STEMS:
            return [indexed_terms(provision) for provision in provisions]
        case Derived.VECTORS:
            return [embedded_texts(provision, FORMER_EMBEDDER) for provision in provisions]
        case Derived.REFERENCES:
            return [(p.id, p.citation, [t.id for t in linked(p, shelf)]) for p in provisions]
        case Derived.TRIPLETS:
            found = extract(articles)
            named = [*found.mentions.items(), *found.definitions.items()]
            return found.triplets, sorted((key, sorted(names)) for key, names in named)


@pytest.mark.parametrize("kind", Derived)
def test_a_change_comes_with_a_new_version(shelf, kind):
    data = [derived(kind, shelf, edition) for edition in shelf.editions]
    fingerprint = hashlib.sha256(repr(data).encode()).hexdigest()[:12]
    assert (VERSIONS[kind], fingerprint) == RECORDED[kind], (
        "raise it in kg/store/sources.py, and record"
    )
