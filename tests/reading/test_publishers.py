from datetime import date

import pytest

from kg.law.tree import CautionKind
from tests.reading.trees import TITLE, outline, problems, provisions, texts

RULE = "_" * 68
BODY = """Глава 1. Имя
Статья 1. Имя
1. Один:
1) раз;
2) два.
2. Два.
КонсультантПлюс: примечание.
{note}
Статья 2. Имя
1. Один."""


def cautions(statute):
    return {id_: c for id_, p in provisions(statute).items() for c in p.cautions}


@pytest.mark.parametrize(
    ("note", "ids", "kind", "starts"),
    [
        (
            "С 01.07.2025 ст. 1 дополняется ч. 3 (ФЗ от 28.02.2025 N 2-ФЗ).",
            "st1",
            "change",
            "2025-07-01",
        ),
        ("С 01.09.2025 в п. 2 ч. 1 ст. 1 вносятся изменения.", "st1/1/2", "change", "2025-09-01"),
        ("Ч. 1 ст. 2 вступает в силу с 01.03.2025.", "st2/1", "change", None),
        (
            "Действие ч. 1 - 2 ст. 1 приостановлено до 01.01.2026.",
            "st1/1 st1/2",
            "suspension",
            None,
        ),
        ("Действие гл. 1 приостановлено до 01.01.2026.", "st1 st2", "suspension", None),
        (
            "О смысле ст. 1 ТК РФ см. Постановление КС РФ от 01.02.2020 N 1-П.",
            "st2",
            "court_ruling",
            None,
        ),
    ],
)
def test_a_caution_goes_to_the_provision_that_it_names(law, note, ids, kind, starts):
    statute = law(BODY.format(note=note)).statute
    found = cautions(statute)
    assert list(found) == ids.split()
    assert {(c.kind, c.text, c.starts and str(c.starts)) for c in found.values()} == {
        (kind, note, starts)
    }
    assert statute.amended == date(2024, 2, 1)
    assert note not in texts(statute).values()


@pytest.mark.parametrize(
    "note",
    [
        "С 01.09.2014 к созданным ранее обществам применяются нормы гл. 4.",
        "С 01.09.2025 гл. 1 дополняется ст. 1.1 (ФЗ от 08.08.2024 N 3-ФЗ). См. будущую редакцию.",
    ],
)
def test_other_notes_are_kept_and_warn_of_nothing(law, note):
    conversion = law(BODY.format(note=note))
    assert cautions(conversion.statute) == {}
    assert note in conversion.markdown


def test_a_caution_on_the_whole_act(read):
    note = "КонсультантПлюс: примечание.\nС 01.03.2026 в документ вносятся изменения."
    statute = read(f"{TITLE}\n{note}\nСтатья 1. Имя\nТекст.")[0].statute
    assert [c.starts for c in statute.cautions] == [date(2026, 3, 1)]
    assert not statute.repealed


@pytest.mark.parametrize(
    "line",
    [
        "Утратил силу - Федеральный закон от 01.03.2024 № 7-ФЗ",
        "КонсультантПлюс: примечание.\nДокумент утратил силу с 01.03.2024.",
        "ГАРАНТ:\nЗаконом N 7-ФЗ настоящий закон признан утратившим силу с 1 марта 2024 г.",
    ],
)
def test_a_repealed_act_is_flagged(read, line):
    assert read(f"{TITLE}\n{line}\nСтатья 1. Имя\nТекст.")[0].statute.repealed


@pytest.mark.parametrize(
    "text",
    [
        "Закон от 1 мая 1971 года (Ведомости Верховного Совета РСФСР, 1971, N 50, ст. 1007);",
        "Положения Закона (в редакции Федерального закона от 1 мая 2020 года N 5-ФЗ) действуют.",
        "Сведения включаются в информационный банк данных.",
    ],
)
def test_the_laws_own_words_are_no_note(law, text):
    assert texts(law(f"Статья 1. Имя\n{text}").statute) == {"st1/_1": text}


def test_garant_without_its_colours(law):
    statute = law(
        "Статья 8. Имя\nГАРАНТ:\nСм. комментарии к статье 8 настоящего Федерального закона\n"
        "Текст первой части.\nИнформация об изменениях:\n"
        "Статья 8 дополнена частью 2 - Федеральный закон от 1 мая 2020 г. N 5-ФЗ\n"
        "Текст второй части.\nИнформация об изменениях:\n"
        "Часть 3 изменена с 1 сентября 2025 г. - Федеральный закон от 8 августа 2024 г. N 6-ФЗ\n"
        "См. будущую редакцию\nТекст третьей части."
    ).statute
    assert list(texts(statute).values()) == [
        f"Текст {number} части." for number in ("первой", "второй", "третьей")
    ]
    assert cautions(statute)["st8/_3"].starts == date(2025, 9, 1)


def test_the_kodeks_system(read):
    law = "Федеральным законом от 25 июля 2021 года N 5-ФЗ"
    gone = "с 27 июля 2021 года - Федеральный закон от 25 июля 2021 года N 5-ФЗ"
    [conversion] = read(f"""РОССИЙСКАЯ ФЕДЕРАЦИЯ
ФЕДЕРАЛЬНЫЙ ЗАКОН
О вымышленной аренде
(с изменениями на 8 августа 2024 года)
(редакция, действующая с 1 марта 2025 года)
{RULE}
Документ с изменениями, внесенными:
{law} (утратил силу на основании Закона от 1 мая 2022 года N 1-ФЗ) (действие приостановлено).
{RULE}
Принят
Государственной Думой
8 января 2020 года
Глава 1. Общие положения (статьи 19 - 20)
Статья 19. Имя
1. Виды:
1) раз (пункт в редакции, введенной в действие с 27 июля 2021 года {law});
2) пункт утратил силу {gone} - см. предыдущую редакцию;
3) три.
(Часть в редакции, введенной в действие {law}. - См. предыдущую редакцию)
2. Часть утратила силу {gone}. - См. предыдущую редакцию.
2_1. По статье 19_1.
(Часть дополнительно включена с 27 июля 2021 года {law})
{RULE}
Действие части 2_1 настоящей статьи приостановлено до 1 января 2026 года {law}.
{RULE}
Комментарий к статье 19
Статья 19_1. Имя
(Утратила силу {gone}. - См. предыдущую редакцию)
Президент
Российской Федерации
В.Путин
Москва, Кремль
15 января 2020 года
N 901-ФЗ
Редакция документа с учетом
изменений и дополнений подготовлена
АО "Кодекс\"""")
    statute = conversion.statute
    assert (statute.act.id, statute.amended) == ("fz-2020-01-15-901", date(2024, 8, 8))
    assert statute.act.title == "О вымышленной аренде"
    assert not statute.repealed
    assert outline(statute.articles[0]) == "1(1 2† 3) 2† 2.1"
    assert list(texts(statute).values()) == ["Виды:", "раз;", "три.", "По статье 19.1."]
    assert (statute.articles[1].number, statute.articles[1].repealed) == ("19.1", True)
    assert {id_: c.kind for id_, c in cautions(statute).items()} == {
        "st19/2.1": CautionKind.SUSPENSION
    }
    assert problems(conversion) == ""
    assert statute.effective == date(2025, 3, 1)
