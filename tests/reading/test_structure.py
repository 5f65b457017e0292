from datetime import date

import pytest

from kg.errors import BadInputError
from tests.reading.trees import TITLE, outline, problems, provisions, texts

REPEALED = "силу. - Федеральный закон от 01.02.2024 N 5-ФЗ."


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (
            "1. Один.|2. Два:|1) раз;|2) два:|а) а;|б) б.|2.1. Три.|2.1-1. Еще.",
            "1 2(1 2(а б)) 2.1 2.1-1",
        ),
        ("Первая.|Вторая:|один;|два.|Третья.", "_1 _2(_2 _3) _3"),
        ("Отменить:|Закон о первом;|Указ о втором.|Вторая часть.", "_1(_2 _3) _2"),
        ("Случаи:|1) раз;|2) два.|Вторая.|Третья:|1) раз.", "_1(1 2) _2 _3(1)"),
        ("1. Вправе:|1) раз;|2) два.|После списка.|2. Два.", "1(1 2 _4) 2"),
        ("1. Вправе:|1) раз.|Пояснение к нему;|2) два.", "1(1(_2) 2)"),
        ("1. Вправе:|1) раз;|2) вот что:|одно;|другое.|После.", "1(1 2(_2 _3) _6)"),
        ("1. Кража:|а) раз;|б) два, -|наказывается штрафом.", "1(а б _4)"),
        ("1. Деяние -|влечет штраф.|Примечание. Под деянием понимается.", "1(_2) примечание"),
        ("Деяние.|Примечания:|1. Раз.|Абзац примечания.|2. Два.", "_1 1(_2) 2"),
        ("Перечень:|- одно;|- Другое.", "_1(_2 _3)"),
        (f"1. Виды:|1) - 3) утратили {REPEALED}|4) четыре.", "1(1† 2† 3† 4)"),
        (f"1. Раз.|1.1 - 1.3. Утратили {REPEALED}|2. Два.", "1 1.1† 1.2† 1.3† 2"),
        (f"Первая.|Части вторая - третья утратили {REPEALED}|Четвертая.", "_1 _2† _3† _4"),
        (f"1. Раз.|Абзац утратил {REPEALED}|Третий.", "1(_2† _3)"),
        (f"1. Абзац утратил {REPEALED}|Второй действует.", "1(_2)"),
        ("1. Срок указан в пункте|2. Иное не допускается.|2. Два.", "1 2"),
        ("1. Виды:|а) раз;|б) два;|в) три;|г) четыре;|д) пять;|e) латинская.", "1(а б в г д е)"),
        ("Даты:|1.01.2020 года - раз;|7 января - два.", "_1(_2 _3)"),
        ("1. Исключено из реестра может быть любое лицо.|2. Последняя без точки", "1 2"),
    ],
)
def test_units_are_numbered_as_drafters_count(law, paragraphs, expected):
    conversion = law(
        "Статья 1. Название\n" + paragraphs.replace("|", "\n") + "\nСтатья 2. Еще\nТекст."
    )
    assert outline(conversion.statute.articles[0]) == expected
    assert problems(conversion) == ""


def test_raised_numbers_are_other_articles(law):
    numbers = ["12", "12¹", "12_2", "12³⁻¹", "121"]
    statute = law("\n".join(f"Статья {n}. Название\nНа 5 м² по части 2¹." for n in numbers)).statute
    assert [article.number for article in statute.articles] == [
        "12",
        "12.1",
        "12.2",
        "12.3-1",
        "121",
    ]
    assert texts(statute)["st12/_1"] == "На 5 м² по части 2.1."


def test_a_flattened_number_is_restored_aloud(law):
    conversion = law("\n".join(f"Статья {n}. Название\nТекст." for n in (18, 181, 19)))
    assert [article.number for article in conversion.statute.articles] == ["18", "18.1", "19"]
    assert "статья 181" in problems(conversion)


def test_a_range_of_repealed_articles(law):
    statute = law(f"Статья 6. Шесть\nТекст.\nСтатьи 7 - 9. Утратили {REPEALED}").statute
    assert [(a.number, a.repealed, a.title) for a in statute.articles[1:]] == [
        (number, True, "") for number in "789"
    ]


def test_a_number_given_again_keeps_its_id(law):
    statute = law(f"Статья 1. Утратила {REPEALED}\nСтатья 1. Новая\nТекст.").statute
    assert texts(statute) == {"st1/_1": "Текст."}


@pytest.mark.parametrize(
    ("cited", "kinds"),
    [("части 1", ["часть", "пункт", "подпункт"]), ("пункте 1", ["пункт", "подпункт", "подпункт"])],
)
def test_levels_are_named_as_the_act_cites_itself(law, cited, kinds):
    statute = law(f"Статья 1. Имя\n1. В {cited} настоящей статьи:\n1) раз:\nа) два.").statute
    assert [unit.kind for unit in statute.articles[0].walk()][1:] == kinds


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Статья 1. Имя\nТекст.\nСтатья 3. Имя\nТекст.", "статья 3: пропуск после номера 1"),
        ("Статья 1. Имя\n1. Раз.\n2. Два.\n2. Еще.", "часть 2: номер повторяется"),
        ("Статья 1. Имя\n2. Два.", "нумерация не с начала"),
        ("Статья 1. Имя\nСтатья 2. Имя\nТекст.", "статья 1: нет текста"),
        ("Глава 1. Имя\nНичей текст.\nСтатья 1. Имя\nТекст.", "«Ничей текст.»"),
        ("Статья 1. Имя\nТекст.\nПрезидент В.Путин\nПриписка.", "«Приписка.»"),
        ("Статья 1. Имя\nРаз.\n(часть вторая в ред. Закона от 01.02.2024 N 5)", "это номер 2"),
    ],
)
def test_the_report_is_loud(law, body, expected):
    assert expected in problems(law(body))


def test_a_repealed_chapter_explains_its_gap(law):
    conversion = law(
        f"Статья 1. Имя\nТекст.\nГлава 2. Утратила {REPEALED}\nГлава 3. Имя\nСтатья 7. Имя\nТекст."
    )
    assert problems(conversion) == ""
    assert "Глава 2. Утратила" in conversion.statute.articles[1].notes[0]


def test_quoted_articles_stay_in_the_amending_one(law):
    statute = law(
        'Статья 1\nДополнить статьями следующего содержания:\n"Статья 7. Чужая\n1. Раз.\n'
        'Статья 8. Чужая\n1. По закону "О залоге".".\nСтатья 2\nВступает в силу.'
    ).statute
    assert [outline(article) for article in statute.articles] == ["_1(_2 _3 _4 _5)", "_1"]


def test_a_table_of_contents_is_set_aside(law):
    conversion = law(
        "Оглавление\nСтатья 1. Раз 2\nСтатья 2. Два 3\nГлава 1. Имя\n"
        "Статья 1. Раз\nТекст.\nСтатья 2. Два\nТекст."
    )
    assert [article.title for article in conversion.statute.articles] == ["Раз", "Два"]
    assert "Статья 2. Два 3" in conversion.report.set_aside


@pytest.mark.parametrize("signature", ["", "Президент\nРоссийской Федерации\nВ.ПУТИН\n"])
def test_several_acts_in_one_file(read, signature):
    act = f"{TITLE}\nСтатья 1. Имя\nТекст.\nСтатья 2. Имя\nТекст.\n{signature}"
    both = act + act.replace("901", "902")
    found = [(c.statute.act.name, texts(c.statute)) for c in read(both)]
    assert found == [(n, {"st1/_1": "Текст.", "st2/_1": "Текст."}) for n in ("901-ФЗ", "902-ФЗ")]
    with pytest.raises(BadInputError, match="несколько актов"):
        read(both, act="901-ФЗ")


def test_a_plenum_ruling(read):
    [conversion] = read(
        "ПЛЕНУМ ВЕРХОВНОГО СУДА РОССИЙСКОЙ ФЕДЕРАЦИИ\nПОСТАНОВЛЕНИЕ\nот 3 марта 2020 г. N 99\n"
        "О ПРИМЕНЕНИИ СУДАМИ\nВЫМЫШЛЕННЫХ ПРАВИЛ\nПленум постановляет дать разъяснения:\n"
        "Общие положения\n1. Первое.\nЕго абзац.\nОсобые случаи\n2. Второе.\n"
        "Председатель Верховного Суда\nРоссийской Федерации\nА.А.ИВАНОВ\n"
        "Секретарь Пленума,\nсудья Верховного Суда\nБ.Б.ПЕТРОВ"
    )
    statute = conversion.statute
    assert statute.act.id == "plenum-2020-03-03-99"
    assert statute.act.name == "Постановление Пленума ВС РФ № 99"
    assert statute.act.title == "О применении судами вымышленных правил"
    assert list(texts(statute)) == ["preamble", "p1", "p1/_2", "p2"]
    assert [a.divisions.section for a in statute.articles] == ["Общие положения", "Особые случаи"]


def test_numbering_restarts_in_each_annex(read):
    [conversion] = read(
        "УКАЗ\nПРЕЗИДЕНТА РОССИЙСКОЙ ФЕДЕРАЦИИ\nО ВЫМЫШЛЕННЫХ ПРАВИЛАХ\n1. Утвердить.\n"
        "Президент\nВ.ПУТИН\nМосква, Кремль\n3 марта 2020 года\nN 999\n"
        "Приложение N 1\nк Указу Президента\nПРАВИЛА\nI. Общие положения\n1. Виды <1>:\nа) раз.\n"
        "--------------------------------\n<1> Собрание законодательства, 2020, N 1.\n"
        "Приложение N 2\nУтвержден\nУказом Президента\nПЕРЕЧЕНЬ\n1. Иное."
    )
    assert conversion.statute.act.id == "ukaz-2020-03-03-999"
    found = provisions(conversion.statute)
    assert list(found) == ["p1", "annex1-p1", "annex1-p1/а", "annex2-p1"]
    assert (found["annex1-p1"].text, len(found["annex1-p1"].notes)) == ("Виды:", 1)
    assert found["annex2-p1"].divisions.annex_title == "ПЕРЕЧЕНЬ"


def test_a_decree_with_no_points(read):
    [conversion] = read('Указ Президента РФ от 03.03.2020 N 999 "О дне"\nУстановить день.')
    assert texts(conversion.statute) == {"_1": "Установить день."}


def test_a_menu_above_the_act_does_not_name_it(read):
    menu = "Гражданский кодекс\nТрудовой кодекс\n1. Новости\n"
    [conversion] = read(f"{menu}{TITLE}\nСтатья 1. Имя\nТекст.")
    assert (conversion.statute.act.name, list(texts(conversion.statute))) == ("901-ФЗ", ["st1/_1"])


def test_an_excerpt_asks_for_its_act_and_edition(read):
    excerpt = "хвост прежней статьи.\nСтатья 5. Имя\nТекст."
    with pytest.raises(BadInputError, match=r"--act.*--edition"):
        read(excerpt)
    with pytest.raises(BadInputError, match="--edition"):
        read(excerpt, act="ТК РФ")
    [conversion] = read(excerpt, act="ТК РФ", edition=date(2024, 1, 1))
    assert (conversion.statute.act.name, conversion.statute.amended) == ("ТК РФ", date(2024, 1, 1))
    assert "хвост прежней статьи" in problems(conversion)
    assert "--act" in "\n".join(conversion.report.lines())


def test_parts_go_on_after_a_note_between_them(law):
    text = "Статья 1. Правило\n1. Раз.\nПримечание. К первой части.\n2. Два.\n3. Три."
    (article,) = law(text).statute.articles
    assert [unit.kind for unit in article.children] == ["часть", "примечание", "часть", "часть"]
