import shutil
from datetime import date

import pytest

from kg.errors import ConflictError, UnavailableError
from kg.store import sources, vectors, writer
from kg.store.sources import VERSIONS, Derived
from tests.support.applications import variant_of
from tests.support.statutes import law, lease, pledge

SPOILING = {
    Derived.STEMS: "MATCH (p:Provision) SET p.lemmas = 'прежние'",
    Derived.TRIPLETS: "MATCH ()-[r:RELATES]->() DELETE r",
    Derived.REFERENCES: "MATCH ()-[r:REFERS_TO]->() DELETE r",
    Derived.VECTORS: "MATCH (p:Provision) SET p.embedded = 'прежний'",
}


class Interrupted(BaseException):
    pass


def change(app, cypher):
    with app.database.transaction() as tx:
        tx.run(cypher).consume()


def derived(app):
    """Without the records of versions, and without vectors, which vary with their batch."""
    rows = app.database.read(
        """MATCH (a:Provision|Entity) OPTIONAL MATCH (a)-[r]->(b)
           RETURN a.key, a.name, a.lemmas, a.embedded, type(r), r.predicate, b.key, b.name"""
    )
    return sorted(map(repr, rows))


def interrupt(monkeypatch, module, name, after):
    """Returns the calls that went through."""
    calls, real = [], getattr(module, name)

    def counted(*arguments):
        if len(calls) == after:
            calls.append(None)
            raise Interrupted
        calls.append(arguments)
        return real(*arguments)

    monkeypatch.setattr(module, name, counted)
    return calls


@pytest.fixture
def app(scratch):
    for statute in (lease(), pledge(), lease("четырнадцати", amended=date(2025, 1, 1))):
        scratch.loader.load(statute)
    return scratch


def test_each_kind_is_derived_again_before_a_later_release_reads_it(app, monkeypatch):
    whole = derived(app)
    try:
        for kind, spoiling in SPOILING.items():
            change(app, spoiling)
            assert derived(app) != whole
            monkeypatch.setitem(VERSIONS, kind, VERSIONS[kind] + 1)
            assert derived(variant_of(app)) == whole, kind
        later = variant_of(app)
        with monkeypatch.context() as earlier:
            earlier.setitem(VERSIONS, Derived.STEMS, 1)
            with pytest.raises(UnavailableError, match="более новой версией"):
                later.library.editions()
    finally:
        writer.remove(app.library, app.library.editions())


def test_a_store_that_cannot_be_brought_up_to_date_does_not_answer(app, monkeypatch):
    other = variant_of(app, embedding={"passage_prefix": "passage: "})
    monkeypatch.setitem(VERSIONS, Derived.STEMS, VERSIONS[Derived.STEMS] + 1)
    with pytest.raises(ConflictError, match="pravograph reembed"):
        other.library.editions()


def test_an_interrupted_rebuild_goes_on_and_gives_the_same_graph(app, monkeypatch):
    whole = derived(app)
    change(app, "MATCH (p:Provision {act: '902-ФЗ', number: '2'}) DETACH DELETE p")
    change(app, "MATCH ()-[r:RELATES]->() DELETE r")
    writes = interrupt(monkeypatch, writer, "store", after=1)
    with pytest.raises(Interrupted):
        app.rebuilder.rebuild()
    assert len(app.rebuilder.rebuild().editions) == 2
    assert len({call[1].edition.key for call in writes if call}) == 3
    assert derived(app) == whole
    assert not any(source.queued for source in sources.stored(app.database.read).values())


def test_a_lost_graph_comes_back_from_the_kept_files_and_a_removed_act_does_not(app):
    writer.remove(app.library, [e for e in app.library.editions() if e.act.number == "902-ФЗ"])
    editions, whole = app.library.editions(), derived(app)
    change(app, "MATCH (n) WHERE NOT n:Store DETACH DELETE n")
    broken = app.kept.folder / "broken.md"
    broken.write_text("не закон", "utf-8")
    rebuilt = app.rebuilder.rebuild()
    broken.unlink()
    assert (rebuilt.recovered, derived(app)) == (editions, whole)
    assert ["broken.md" in error for error in rebuilt.errors] == [True]


def test_lost_or_altered_files_are_written_again_from_the_graph(app):
    kept = {path: path.read_bytes() for path in app.kept.editions()}
    shutil.rmtree(app.kept.folder)
    app.kept.keep(app.library.editions()[0].key, "не закон")
    app.rebuilder.keep_copies()
    assert len(kept) == 3
    assert {path: path.read_bytes() for path in app.kept.editions()} == kept


def test_an_interrupted_reembedding_leaves_the_store_searchable_and_goes_on(app, monkeypatch):
    def found(by):
        hits = by.searcher.search("Когда вернуть лодку?", by.library.shelf(), "chunks").hits
        return [(hit.provision.key, hit.score) for hit in hits]

    before, moving = found(app), variant_of(app, embedding={"passage_prefix": "текст: "})
    writes = interrupt(monkeypatch, vectors, "write_provision_vectors", after=2)
    with pytest.raises(Interrupted):
        moving.rebuilder.reembed()
    assert found(app) == before
    app.loader.load(law(903, ["Сбор за причал равен 417 рублям."]))
    moving.rebuilder.reembed()
    assert len(list(filter(None, writes))) == 4
    assert found(moving) != before
    assert found(moving)[0][0] == before[0][0]
    hits = moving.searcher.search("сбор за причал", moving.library.shelf(), "chunks").hits
    assert hits[0].provision.edition.act.number == "903-ФЗ"
    assert not app.database.read("MATCH (n) WHERE n.embedding IS NOT NULL RETURN n")
    with pytest.raises(ConflictError, match="pravograph reembed"):
        found(app)
