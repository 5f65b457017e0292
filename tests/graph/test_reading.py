"""Reading and searching a store without going through all of it."""

from dataclasses import replace
from datetime import date

import pytest

from kg.russian.terms import terms
from kg.server.memory import page_cache_mb
from kg.store import search, texts, writer
from kg.store.catalogue import EDITIONS
from kg.store.copying import Copy, write_copies
from kg.store.library import Library, TooEarlyError
from kg.store.search import Search
from tests.support.applications import variant_of
from tests.support.own_laws import LOSS
from tests.support.statutes import contents, law, lease, pledge

WORDS = dict.fromkeys(terms(LOSS), 1.0)


def queries_of(app, monkeypatch):
    asked, read = [], app.database.read
    monkeypatch.setattr(app.database, "read", lambda q, /, **p: asked.append(q) or read(q, **p))
    return asked


def test_editions_are_listed_again_only_after_another_process_changes_them(scratch, monkeypatch):
    scratch.loader.load(lease())
    other = variant_of(scratch)
    other.library.shelf()
    asked = queries_of(other, monkeypatch)
    other.library.shelf()
    assert EDITIONS not in asked
    scratch.loader.load(lease("четырнадцати"), replace=True)
    assert "четырнадцати" in other.library.look_up("ч. 1 ст. 1 901-ФЗ")[0].text


def test_an_article_read_alone_knows_when_it_takes_effect(scratch, monkeypatch):
    closing = "Статьи 2 - 4 настоящего Федерального закона вступают в силу с 1 марта 2090 года."
    key = scratch.loader.load(law(901, *[["Лодку возвращают."]] * 5, [closing])).edition.key
    asked, shelf = queries_of(scratch, monkeypatch), Library(scratch.database).shelf()
    first, third = shelf.provision(f"{key}/st1/1"), shelf.provision(f"{key}/st3/1")
    assert (first.lapse(), third.lapse().until) == (None, date(2090, 3, 1))
    assert texts.PROVISIONS not in asked
    assert shelf.articles(shelf.editions[0])[0] is first.article
    assert shelf.provision(f"{key}/st7") is None


def test_what_is_kept_in_memory_is_bounded(scratch, monkeypatch):
    one, another = (scratch.loader.load(statute).edition for statute in (lease(), pledge()))
    monkeypatch.setattr(texts, "KEPT_PROVISIONS", 8)
    library = Library(scratch.database)
    first = library.articles(one)
    assert library.articles(one) is first
    library.articles(another)
    assert library.articles(one) is not first


def test_a_shelf_of_more_editions_than_a_query_holds_finds_the_same(own_laws, monkeypatch):
    def scores(graph):
        return [*graph.matching(WORDS, 3).values(), *graph.nearest(vector, 5).values()]

    vector = own_laws.embedder.get_query_embedding(LOSS)
    whole = own_laws.library.shelf()
    absent = [replace(whole.editions[0], amended=date.fromordinal(n)) for n in range(1, 1200)]
    for share in (0.0, 2.0):
        monkeypatch.setattr(search, "_LEAST_SHARE", share)
        for editions in (whole.editions, whole.editions[:1]):
            few, many = (Search(replace(whole, editions=[*e, *editions])) for e in ([], absent))
            assert len(scores(many)) == 8
            assert scores(many) == pytest.approx(scores(few))


def test_chosen_acts_are_searched_as_the_index_would_if_it_held_no_others(own_laws):
    store = replace(own_laws.library.shelf(), editions=own_laws.library.editions())
    chosen = Search(replace(store, scope=store.editions)).matching(WORDS, 1000)
    assert len(chosen) > 20
    assert chosen == pytest.approx(Search(store).matching(WORDS, 1000), rel=0.01)


def test_another_act_does_not_change_what_the_chosen_one_gives(scratch):
    def found():
        shelf = scratch.library.shelf(acts=["901-ФЗ"])
        return Search(shelf).matching(dict.fromkeys(terms("залог за лодку"), 1.0), 5)

    scratch.loader.load(lease())
    alone = found()
    scratch.loader.load(pledge())
    assert found() == alone != {}


def test_an_excerpt_rewords_its_article_and_hides_no_other(scratch):
    excerpt = lease("четырнадцати", amended=date(2025, 1, 1), excerpt=True)
    excerpt.articles.pop()
    scratch.loader.load(lease())
    scratch.loader.load(excerpt)

    def found(day=None):
        shelf = scratch.library.shelf(day, ["901-ФЗ"])
        keys = Search(shelf).matching(dict.fromkeys(terms("вернуть залог"), 1.0), 5)
        return " ".join(provision.text for provision in shelf.provisions(keys).values())

    assert "четырнадцати" in found() and "десяти" not in found() and "Залог" in found()
    assert "десяти" in found(date(2024, 6, 1))
    with pytest.raises(TooEarlyError):
        found(date(2023, 1, 1))
    scratch.loader.load(lease("пяти", amended=date(2025, 2, 1)))
    assert [edition.excerpt for edition in scratch.library.shelf().editions] == [()]
    writer.remove(scratch.library, scratch.library.editions())
    assert scratch.library.editions() == []


def test_a_store_of_format_2_is_read_and_gains_what_it_lacks(scratch):
    key = scratch.loader.load(lease()).edition.key
    before = contents(scratch.database)[0]
    for cypher in (
        "MATCH (s:Store), (c:Codex) SET s.format = 2 REMOVE s.stamp, c.governing",
        "DROP INDEX relates_provision",
    ):
        with scratch.database.transaction() as tx:
            tx.run(cypher).consume()
    later = variant_of(scratch)
    assert "десяти" in later.library.shelf().provision(f"{key}/st1/1").text
    assert later.database.read("SHOW INDEXES WHERE name = 'relates_provision'")
    assert [labels for labels, _ in before - contents(later.database)[0]] == [("Codex",)]


def test_a_copy_for_the_benchmark_is_read_and_found_as_any_edition(scratch):
    original = scratch.loader.load(lease()).edition
    made_up = replace(original, act=pledge().act, digest="copy")
    write_copies(scratch.library, [Copy(made_up, scratch.library.articles(original)[:1])])
    shelf = scratch.library.shelf(acts=["902-ФЗ"])
    found = scratch.searcher.search("Когда вернуть лодку?", shelf, "chunks").hits[0].provision
    assert (found.citation, len(found.article.children)) == ("ч. 1 ст. 1 902-ФЗ", 2)


def test_the_page_cache_grows_with_the_graph_up_to_a_quarter_of_the_memory(tmp_path):
    assert page_cache_mb(tmp_path, 16 << 30) == 512
    with (tmp_path / "neostore.propertystore.db").open("wb") as file:
        file.truncate(2 << 30)
    assert 2048 < page_cache_mb(tmp_path, 16 << 30) < 4096
    assert page_cache_mb(tmp_path, 4 << 30) == 1024
