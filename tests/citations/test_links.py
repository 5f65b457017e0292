from datetime import date

from kg.store import writer
from kg.store.links import missing_acts
from kg.store.references import references
from tests.support.statutes import contents, law, lease, pledge


def edges(app):
    rows = app.library.database.read(
        "MATCH (a)-[:REFERS_TO]->(b) RETURN a.citation, b.citation, b.edition_key"
    )
    return sorted((source, target, key[-10:]) for source, target, key in rows)


def missing(app):
    return missing_acts(app.library.database, app.library.editions())


def remove(app, number):
    writer.remove(app.library, [e for e in app.library.editions() if e.act.number == number])


def test_edges_do_not_depend_on_the_order_of_loading(scratch):
    scratch.loader.load(lease())
    alone = contents(scratch.library.database)
    assert missing(scratch) == [("902-ФЗ от 15.01.2020", 1)]

    scratch.loader.load(pledge())
    both = edges(scratch)
    assert [edge[:2] for edge in both] == [
        ("ч. 1 ст. 2 901-ФЗ", "ст. 1 902-ФЗ"),
        ("ч. 2 ст. 1 901-ФЗ", "ч. 1 ст. 1 901-ФЗ"),
        ("ч. 2 ст. 1 902-ФЗ", "ч. 1 ст. 1 901-ФЗ"),
    ]
    assert missing(scratch) == []

    remove(scratch, "901-ФЗ")
    scratch.loader.load(lease())
    assert edges(scratch) == both
    remove(scratch, "902-ФЗ")
    assert contents(scratch.library.database) == alone


def test_a_reference_reaches_the_edition_of_its_day(scratch):
    for statute in (lease(), pledge(), lease("четырнадцати", amended=date(2024, 3, 1))):
        scratch.loader.load(statute)
    assert len([edge for edge in edges(scratch) if edge[0] == "ч. 2 ст. 1 901-ФЗ"]) == 2
    for day, words in ((date(2024, 2, 29), "десяти"), (date(2024, 3, 1), "четырнадцати")):
        shelf = scratch.library.shelf(day)
        [source] = scratch.library.look_up("ч. 2 ст. 1 902-ФЗ", day)
        [term] = references(shelf, [source]).outgoing(source)
        assert words in term.text
        citing = [p.citation for p in references(shelf, [term]).incoming(term)]
        assert citing == ["ч. 2 ст. 1 901-ФЗ", "ч. 2 ст. 1 902-ФЗ"]


def test_a_title_links_only_while_it_fits_one_act(scratch):
    scratch.loader.load(law(903, ["Залог вносится по статье 1 закона о вымышленном залоге вещей."]))
    scratch.loader.load(pledge())
    linked = edges(scratch)
    assert [edge[1] for edge in linked] == ["ст. 1 902-ФЗ"]
    scratch.loader.load(law(904, ["Залог не вносится."], title="О вымышленном залоге"))
    assert edges(scratch) == []
    remove(scratch, "904-ФЗ")
    assert edges(scratch) == linked


def test_a_reference_within_an_article_cites_its_part_but_not_the_article(scratch):
    scratch.loader.load(lease())
    [article] = scratch.library.look_up("ст. 1 901-ФЗ")
    first, second = article.children

    found = references(scratch.library.shelf(), [article])

    assert [found.incoming(p, inside=True) for p in (article, first, second)] == [[], [second], []]
    assert found.outgoing(article, inside=True) == []


def test_a_part_is_reached_through_its_article_and_an_article_through_its_parts(scratch):
    for statute in (lease(), pledge()):
        scratch.loader.load(statute)
    [article] = scratch.library.look_up("ст. 1 902-ФЗ")
    first = article.children[0]
    found = references(scratch.library.shelf(), [first, article])

    assert found.incoming(first) == []
    assert [p.citation for p in found.incoming(first, above=True)] == ["ч. 1 ст. 2 901-ФЗ"]
    assert found.outgoing(article) == []
    assert [p.citation for p in found.outgoing(article, inside=True)] == ["ч. 1 ст. 1 901-ФЗ"]
