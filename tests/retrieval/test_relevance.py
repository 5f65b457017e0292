import pytest

from kg.russian.thesaurus import legal_terms
from retrieval.options import Mode
from retrieval.ranking.branches import subject_acts
from retrieval.ranking.query import Query


@pytest.fixture(scope="module")
def judge(laws):
    shelf = laws.library.shelf()
    return lambda question, mode=None: laws.searcher.relevance(
        laws.searcher.search(question, shelf, mode), shelf
    )


@pytest.mark.parametrize("mode", [Mode.FULL, Mode.CHUNKS, Mode.TRIPLETS])
def test_a_question_on_a_loaded_act_is_answered(judge, mode):
    assert judge("Можно ли отозвать согласие на обработку персональных данных?", mode).answered


@pytest.mark.parametrize(
    ("question", "missing"),
    [
        ("Какой штраф за утечку персональных данных установлен в КоАП РФ?", ("КоАП РФ",)),
        ("В какой срок налогоплательщик отвечает на требование о документах?", ("НК РФ",)),
        ("Кто наследует квартиру, если нет завещания?", ("ГК РФ (часть третья)",)),
        ("На какой срок можно задержать подозреваемого?", ("УПК РФ",)),
        ("Как сварить борщ?", ()),
    ],
)
def test_any_other_is_declined_with_the_act_that_it_needs(judge, question, missing):
    relevance = judge(question)

    assert (relevance.answered, relevance.missing_acts) == (False, missing)


def test_more_hits_do_not_turn_a_refusal_into_an_answer(laws):
    shelf = laws.library.shelf()
    asked = (
        "В течение какого срока со дня получения требования органа налогоплательщик обязан "
        "представить документы в письменной форме?"
    )

    results = [laws.searcher.search(asked, shelf, Mode.CHUNKS, k) for k in (3, 50)]

    assert [laws.searcher.relevance(found, shelf).answered for found in results] == [False, False]


def test_part_of_a_code_is_not_the_code(corpus_shelf):
    supply = Query("Как принять товар при поставке?", corpus_shelf)

    assert supply.absent_subjects == ["ГК РФ (часть вторая)"]
    assert "часть вторая" in Query("Что сказано в ст. 506 ГК РФ?", corpus_shelf).missing[0]


def test_the_lexicon_reads_phrases_in_any_form():
    assert legal_terms("о ЗАРПЛАТЕ за отпуск за свой счёт") == [
        "заработная плата",
        "без сохранения заработной платы",
    ]
    assert legal_terms("граница участка") == subject_acts("два дня подряд") == []
