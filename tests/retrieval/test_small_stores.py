from dataclasses import replace
from datetime import date

import pytest

from kg.citations.act_names import make_act
from kg.errors import ConflictError
from kg.law.act import ActKind
from retrieval.options import Mode
from steering.consultation.quoting import quoted_in_answer
from tests.support.applications import variant_of
from tests.support.statutes import law, lease


@pytest.fixture
def app(scratch, laws):
    scratch.embedder, scratch.reranker = laws.embedder, laws.reranker
    return scratch


def search(app, query, mode=Mode.FULL, as_of=None):
    return app.searcher.search(query, app.library.shelf(as_of), mode)


def test_an_empty_store_gives_no_hits(app):
    assert [search(app, "срок", mode).hits for mode in Mode if not mode.needs_model] == [[]] * 7


def test_the_end_of_a_long_article_and_a_word_with_yo_are_found(app):
    long = "Судно осматривают в порту, а груз взвешивают на причале. " * 530
    app.loader.load(
        law(
            901,
            ["Пошлина за якорь вносится в кассу порта.", "Заёмщик возвращает вёсла."],
            [long + "Сбор равен 417 рублям."],
        )
    )

    fee = search(app, "Каков размер сбора?")

    assert fee.hits[0].provision.citation == "ч. 1 ст. 2 901-ФЗ"
    assert "Сбор равен 417 рублям." in fee.context.text
    assert app.searcher.relevance(fee, app.library.shelf()).answered
    assert search(app, "заемщика").hits[0].provision.citation == "ч. 2 ст. 1 901-ФЗ"


def test_a_date_picks_one_edition_in_every_mode(app):
    app.loader.load(lease("десяти"))
    app.loader.load(lease("четырнадцати", amended=date(2024, 3, 1)))

    for mode in (Mode.CHUNKS, Mode.TRIPLETS, Mode.FULL, Mode.WALK, Mode.PAGERANK):
        before, after = (
            search(app, "Когда арендатор обязан вернуть лодку?", mode, day).context.text
            for day in (date(2024, 2, 29), date(2024, 3, 1))
        )
        assert ("десяти" in before, "четырнадцати" in before) == (True, False)
        assert ("десяти" in after, "четырнадцати" in after) == (False, True)


def test_one_tiny_act_answers_what_it_says_though_its_subject_is_a_missing_code_s(app):
    app.loader.load(lease())

    def is_answered(question):
        return app.searcher.relevance(search(app, question), app.library.shelf()).answered

    assert is_answered("В какой срок арендатор должен вернуть лодку?")
    assert is_answered("Может ли арендодатель осмотреть лодку?")
    assert not is_answered("Сколько дней длится ежегодный отпуск?")


def test_another_embedding_model_is_refused_with_the_remedy(app):
    app.loader.load(lease())

    with pytest.raises(ConflictError, match="pravograph reembed"):
        search(variant_of(app, embedding={"passage_prefix": "passage: "}), "лодка")


def test_a_short_article_is_quoted_with_its_exceptions_after_the_best_part(app):
    parts = ["Правило не касается плотов.", "Лодку возвращают за три дня.", "Весла сдают сразу."]
    app.loader.load(law(901, parts, ["Причал красят синей краской."]))

    found = search(app, "В какой срок возвращают лодку?")
    quoted = quoted_in_answer(found.closest, found.query, app.library.shelf())

    assert [q.provision.citation for q in quoted] == [f"ч. {n} ст. 1 901-ФЗ" for n in (2, 1, 3)]


@pytest.mark.parametrize(
    ("process", "code"), [("гражданском", "ГПК РФ"), ("арбитражном", "АПК РФ")]
)
def test_of_two_codes_that_say_the_same_the_one_on_the_subject_comes_first(app, process, code):
    rule = law(901, ["Замечания на протокол подают в течение пяти дней."])
    for adopted, number, kind in (
        (date(2002, 11, 14), "138-ФЗ", "Гражданский"),
        (date(2002, 7, 24), "95-ФЗ", "Арбитражный"),
    ):
        title = f"{kind} процессуальный кодекс Российской Федерации"
        app.loader.load(replace(rule, act=make_act(ActKind.FEDERAL_LAW, adopted, number, title)))

    first, second = search(app, f"Когда подают замечания на протокол в {process} процессе?").hits

    assert first.provision.edition.act.name == code
    assert first.score > second.score
