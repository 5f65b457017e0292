import dataclasses
from datetime import date

import pytest

from ingest.loader import Outcome
from kg.errors import ConflictError, UnavailableError
from kg.store import writer
from tests.support.applications import variant_of
from tests.support.statutes import contents, lease, pledge


def values(app, cypher):
    return [record[0] for record in app.database.read(cypher)]


def test_the_hierarchy_has_its_edges_ids_and_vectors(own_laws):
    articles = own_laws.database.read(
        """MATCH (c:Codex {latest: true})-[:CONTAINS]->(a:Article {kind: 'статья'})
           RETURN c.name, count(a) ORDER BY c.name"""
    )
    assert [tuple(record) for record in articles] == [("8001-ФЗ", 11), ("8002-ФЗ", 5)]
    (first, second, dimensions), *others = own_laws.database.read(
        """MATCH (:Codex {name: '8001-ФЗ', latest: true})-[:CONTAINS]->(:Article {number: '9'})
                 -[:CONTAINS]->(:Paragraph {number: '3.1'})
                 -[:CONTAINS]->(a:Subparagraph)-[:NEXT]->(b:Subparagraph)
           RETURN a.id, b.citation, size(a.embedding)"""
    )
    assert (first, second) == ("fz-2016-04-12-8001/st9/3.1/1", "п. 2 ч. 3.1 ст. 9 8001-ФЗ")
    assert (dimensions, others) == (384, [])


def test_every_triplet_names_a_stored_provision(own_laws):
    tied = values(
        own_laws,
        """MATCH ()-[r:RELATES]->()
           RETURN EXISTS { (p:Provision {key: r.provision_key}) WHERE p.id = r.provision }""",
    )
    assert len(tied) > 10
    assert all(tied)


def test_a_stored_edition_reads_back_as_it_was_parsed(laws, corpus_shelf):
    def fields(articles):
        return [
            {field.name: getattr(p, field.name) for field in dataclasses.fields(p)}
            | {"key": p.key, "parent": p.parent and p.parent.id, "children": len(p.children)}
            for article in articles
            for p in article.walk()
        ]

    assert len(laws.library.editions()) == 2
    for edition in laws.library.editions():
        assert fields(laws.library.articles(edition)) == fields(corpus_shelf.articles(edition))


def test_loading_again_changes_nothing(scratch):
    scratch.loader.load(lease())
    before = contents(scratch.database)
    assert scratch.loader.load(lease()).outcome is Outcome.UNCHANGED
    assert scratch.loader.load(lease(notes=["Другой издатель"])).outcome is Outcome.SAME_TEXT
    assert contents(scratch.database) == before


def test_other_text_for_the_same_dates_needs_replace(scratch):
    scratch.loader.load(lease())
    before = contents(scratch.database)
    with pytest.raises(ConflictError, match="--replace"):
        scratch.loader.load(lease("четырнадцати"))
    assert contents(scratch.database) == before
    assert scratch.loader.load(lease("четырнадцати"), replace=True).outcome is Outcome.REPLACED
    assert "четырнадцати" in scratch.library.look_up("ч. 1 ст. 1 901-ФЗ")[0].text


def test_a_failure_at_the_end_of_a_load_leaves_nothing(scratch, monkeypatch):
    scratch.loader.load(lease())
    before = contents(scratch.database)

    def fail(*arguments):
        raise UnavailableError("сбой")

    monkeypatch.setattr(writer, "relink", fail)
    with pytest.raises(UnavailableError):
        scratch.loader.load(lease("четырнадцати"), replace=True)
    assert contents(scratch.database) == before


@pytest.mark.parametrize("other", [pledge(), lease("четырнадцати", amended=date(2025, 1, 1))])
def test_removal_leaves_the_graph_as_if_never_loaded(scratch, other):
    scratch.loader.load(lease())
    alone = contents(scratch.database)
    added = scratch.loader.load(other).edition
    assert contents(scratch.database) != alone
    writer.remove(scratch.library, [added])
    assert contents(scratch.database) == alone


def test_the_order_of_loading_does_not_matter(scratch):
    statutes = [lease(), pledge(), lease("четырнадцати", amended=date(2025, 1, 1))]
    graphs = []
    for order in (statutes, statutes[::-1]):
        writer.remove(scratch.library, scratch.library.editions())
        for statute in order:
            scratch.loader.load(statute)
        graphs.append(contents(scratch.database))
    assert graphs[0] == graphs[1]
    across = "MATCH (a {act: '902-ФЗ'})-[:REFERS_TO]->(b {act: '901-ФЗ', latest: true}) RETURN b.id"
    assert values(scratch, across) == ["fz-2020-01-15-901/st1/1"]


def test_a_new_edition_embeds_only_what_changed(scratch):
    assert scratch.loader.load(lease()).embedded > 3
    assert scratch.loader.load(lease("четырнадцати", amended=date(2025, 1, 1))).embedded == 1
    assert values(scratch, "MATCH (n {latest: true}) RETURN DISTINCT n.edition") in (
        ["2025-01-01", None],
        [None, "2025-01-01"],
    )


def test_another_model_of_the_same_size_is_refused_until_reembedding(scratch):
    scratch.loader.load(lease())
    vector = """MATCH (p:Provision {id: 'fz-2020-01-15-901/st1/1'})
                RETURN coalesce(p.embedding, p.embedding_2)"""
    before = values(scratch, vector)
    changed = variant_of(
        scratch, embedding={"passage_prefix": "passage: "}, retrieval={"rerank": False}
    )
    with pytest.raises(ConflictError, match="pravograph reembed"):
        changed.searcher.search("лодка", changed.library.shelf())
    with pytest.raises(ConflictError, match="pravograph reembed"):
        changed.loader.load(pledge())
    assert changed.rebuilder.reembed() == 1
    assert values(scratch, vector) != before
    found = changed.searcher.search("Когда вернуть лодку?", changed.library.shelf(), "chunks")
    assert found.hits[0].provision.citation == "ч. 1 ст. 1 901-ФЗ"


def test_a_store_of_a_newer_format_is_refused(scratch):
    def set_format(change):
        with scratch.database.transaction() as tx:
            tx.run("MATCH (s:Store) SET s.format = s.format + $change", change=change)

    set_format(+1)
    try:
        with pytest.raises(UnavailableError, match="обновите Pravograph"):
            variant_of(scratch).library.editions()
    finally:
        set_format(-1)
