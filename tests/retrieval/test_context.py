import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.indexing import OVERLAP_CHARS, WINDOW_CHARS, embedded_texts, indexed_terms, windows
from kg.citations.numbering import articles_of
from kg.citations.resolving import look_up
from retrieval.context import GAP, Passage, pack
from tests.support.statutes import law


@pytest.fixture(scope="module")
def cite(corpus_shelf):
    return lambda citation: look_up(citation, corpus_shelf)[0]


@pytest.fixture(scope="module")
def provisions(corpus_shelf):
    articles = (a for edition in corpus_shelf.editions for a in corpus_shelf.articles(edition))
    return [p for article in articles for p in article.walk() if not p.repealed]


def test_an_item_comes_after_its_lead_in_and_under_its_citation(cite):
    item = cite("п. 2 ч. 3.1 ст. 21 152-ФЗ")

    assert pack([item], 6000).text == f"[{item.citation}]\n{item.parent.text}\n2) {item.text}"


def test_items_of_one_list_share_a_passage_that_marks_what_is_left_out(cite):
    first, fourth = cite("п. 1 ч. 7 ст. 14 152-ФЗ"), cite("п. 4 ч. 7 ст. 14 152-ФЗ")

    (passage,) = pack([fourth, first], 6000).passages

    assert passage.provision == first.parent
    assert passage.text.splitlines() == [
        first.parent.text,
        f"1) {first.text}",
        GAP,
        f"4) {fourth.text}",
        GAP,
    ]


def test_what_does_not_fit_is_skipped_and_never_cut(cite):
    long, short = cite("ч. 3 ст. 21 152-ФЗ"), cite("ст. 7 152-ФЗ").children[0]
    budget = len(Passage(short).shown) + 100

    assert pack([short, long], budget).text == Passage(short).shown


def test_an_article_too_long_for_the_budget_gives_its_first_parts(cite):
    article = cite("ст. 21 152-ФЗ")

    assert [p.provision for p in pack([article], 2500).passages][:2] == article.children[:2]


def test_a_provision_longer_than_the_budget_gives_the_sentences_asked_about():
    text = "Судно осматривают в порту. " * 1100 + "Сбор равен 417 рублям."
    (article,) = articles_of(law(901, [text]))

    context = pack(article.children, 1000, "Чему равен сбор?")

    assert context.text.endswith(f"{GAP} Сбор равен 417 рублям.")
    assert len(context.text) <= 1000


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 7000), st.lists(st.integers(0, 60), max_size=12), st.integers(200, 8000))
def test_any_context_keeps_its_budget_and_holds_whole_provisions_once(
    provisions, start, offsets, budget
):
    context = pack([provisions[start + offset] for offset in offsets], budget)

    assert len(context.text) <= budget
    shown = [p for passage in context.passages for p in passage.provisions]
    assert len(shown) == len(set(shown))
    for passage in context.passages:
        for provision in [] if passage.excerpt else passage.provisions:
            assert provision.text in passage.text
            assert all(lead_in.text in passage.text for lead_in in provision.lead_ins)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=300))
def test_windows_hold_every_pair_of_neighbouring_words(lengths):
    words = [f"{'я' * length}{place}" for place, length in enumerate(lengths)]

    found = windows(" ".join(words))

    assert all(len(window) <= WINDOW_CHARS + OVERLAP_CHARS for window in found)
    for place in range(len(words)):
        assert any(" ".join(words[place : place + 2]) in window for window in found)


def test_a_repealed_provision_is_not_indexed():
    (article,) = articles_of(law(901, ["Сбор равен 417 рублям."]))
    article.repealed = True

    part = article.children[0]

    assert (embedded_texts(part, "any model"), indexed_terms(part)) == ([], "")
