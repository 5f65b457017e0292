import multiprocessing
import os
import threading

from api.settings import Settings
from api.wiring import Application
from kg.store import writer
from kg.store.library import Library
from retrieval.options import Mode
from tests.support.statutes import contents, law, lease


def die_before_the_commit(settings):
    writer.relink = lambda *arguments: os._exit(9)
    Application(Settings(**settings)).loader.load(lease("четырнадцати"), replace=True)


def test_a_loader_that_dies_mid_act_leaves_the_previous_edition_whole(scratch):
    scratch.loader.load(lease())
    before = contents(scratch.database)
    loader = multiprocessing.get_context("spawn").Process(
        target=die_before_the_commit, args=({"home": scratch.settings.home},)
    )
    loader.start()
    loader.join()
    assert loader.exitcode == 9
    assert contents(scratch.database) == before
    scratch.loader.load(lease("четырнадцати"), replace=True)
    assert "четырнадцати" in scratch.library.look_up("ч. 1 ст. 1 901-ФЗ")[0].text


def test_a_reader_during_reloads_sees_one_text_or_the_other(scratch):
    texts = ("Срок равен десяти дням.", "Срок равен пяти дням.")
    statutes = [law(901, *[[text] * 5] * 20) for text in texts]
    scratch.loader.load(statutes[0])
    reloads = threading.Thread(
        target=lambda: [scratch.loader.load(s, replace=True) for s in (statutes[::-1] * 3)]
    )
    reloads.start()
    seen, found = set(), 0
    while reloads.is_alive():
        # A new library has nothing cached, like another process.
        shelf = Library(scratch.database).shelf()
        (edition,) = shelf.editions
        parts = [part.text for article in shelf.articles(edition) for part in article.children]
        seen.add((len(parts), *set(parts)))
        hits = scratch.searcher.search("срок", shelf, Mode.CHUNKS).hits
        assert {hit.provision.text for hit in hits} <= {*parts, ""}
        found += len(hits)
    assert found and seen == {(100, text) for text in texts}
