"""No words are lost silently, and a part of an act or a contract does not pass for the act."""

from datetime import date

import pytest

from kg.errors import BadInputError
from tests.reading.trees import TITLE, problems, provisions, texts

DECREE = (
    'Постановление Правительства РФ от 03.03.2020 N 99 "О лодках"\n'
    "1. Утвердить прилагаемые перечень мер и положение о причале.\n2. Опубликовать их.\n"
    "Председатель Правительства\nА.А.ИВАНОВ\n"
)
PROSE = "Лодка выдается на день и возвращается в том же состоянии до захода солнца. " * 6
DAY = date(2025, 1, 1)


@pytest.mark.parametrize(
    ("back", "ids"),
    [
        ("Перечень мер\n1. Чинить.\n2. Красить.", "annex1-p1 annex1-p2"),
        ("ПЕРЕЧЕНЬ\nМЕР\nЧинить лодки.\nКрасить лодки.", "annex1-_1 annex1-_2"),
        ("Меры по уходу\n1. Чинить.", "annex1-p1"),
        ("1. Чинить.\n2. Красить.", "annex1-p1 annex1-p2"),
        ("Перечень мер\n1. Чинить.\nПоложение о причале\n1. Мыть.", "annex1-p1 annex2-p1"),
        ("3. Забытый пункт.", "p3"),
    ],
)
def test_an_annex_needs_no_label(read, back, ids):
    [conversion] = read(DECREE + back)
    assert " ".join(texts(conversion.statute)) == f"p1 p2 {ids}"
    assert conversion.report.shares.lost == 0


def test_the_shares_add_up(law):
    note = "(в ред. Федерального закона от 01.02.2024 N 5-ФЗ)"
    signature = "Президент В.Путин"
    report = law(f"Статья 1. Имя\nТекст.\n{note}\n{signature}\nПриписка.").report
    sizes = {name: round(share * report.characters) for name, share in report.shares}
    assert sizes == {
        "provisions": len("Статья 1. ИмяТекст."),
        "notes": len(note),
        "furniture": len(TITLE.replace("\n", "") + signature),
        "lost": len("Приписка."),
    }
    assert "не загружено 5," in "\n".join(report.lines())


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (f"{TITLE}\nСтатья 1. Имя\nТекст.\nПрезидент В.Путин\n{PROSE}", "после подписи"),
        (f"{PROSE}\n{TITLE}\nСтатья 1. Имя\nТекст.", "вне статей"),
    ],
)
def test_a_lossy_load_is_refused_with_the_place(read, text, place):
    with pytest.raises(BadInputError, match=f"пропало бы 449 знаков.*{place}.*«Лодка выдается"):
        read(text)


def test_a_web_page_s_menu_and_summary_are_no_loss(read):
    [conversion] = read(f"{DECREE}Новости\nПодписка\nОбзор документа\n{PROSE}")
    assert list(texts(conversion.statute)) == ["p1", "p2"]
    assert "не загружено" not in problems(conversion)


@pytest.mark.parametrize(
    ("title", "numbers", "is_excerpt"),
    [
        (TITLE, [1, 2, 3], False),
        (TITLE, [7], True),
        (TITLE, [1, 7, 19], True),
        (f"{TITLE}\n(извлечение)", [1, 2], True),
        ("Федеральный закон от 27.07.2006 N 152-ФЗ\nО персональных данных", [1, 2], True),
        ('"Трудовой кодекс Российской Федерации" от 30.12.2001 N 197-ФЗ', range(1, 20), True),
    ],
)
def test_an_excerpt_is_marked(read, title, numbers, is_excerpt):
    [conversion] = read(title + "".join(f"\nСтатья {n}. Имя\nТекст." for n in numbers))
    assert conversion.statute.excerpt is is_excerpt
    assert read(conversion.markdown, "act.md")[0].statute.excerpt is is_excerpt
    warnings = provisions(conversion.statute)[f"st{numbers[0]}"].warnings()
    assert any("только часть акта" in warning for warning in warnings) is is_excerpt


@pytest.mark.parametrize(
    "lease",
    [
        "ДОГОВОР АРЕНДЫ № 5\nСтатья 1. Предмет\n1. Передается лодка.",
        "Статья 1. Предмет\n1. По настоящему договору передается лодка.",
        "1. Предмет\n1.1. Передается лодка.\n2. Срок\n2.1. Один день.",
    ],
)
def test_a_lease_is_no_law(read, lease):
    with pytest.raises(BadInputError, match="не похож на 152-ФЗ"):
        read(lease, act="152-ФЗ", edition=DAY)
