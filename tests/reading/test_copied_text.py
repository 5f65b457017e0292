"""Text taken from a PDF, and tables that were typed."""

import pytest

from ingest.convert import convert
from tests.reading.trees import outline, texts

COPIED = """Статья 1. Лодки
ГАРАНТ:
См. комментарии к статье 1 настоящего Федерального закона
1. Настоящий закон регулирует отношения, которые возникают
между сторонами договора при пользовании лодками, а также при:
1) сдаче лодки в аренду на любой срок, включая один день; \
2) возврате лодки, весел и якоря арендодателю в месте
стоянки или в ином месте, которое названо в договоре аренды; \
3) ремонте лодки силами арендатора или за его счет по
требованию арендодателя.
Информация об изменениях:
Федеральным законом от 1 февраля 2024 г. N 5-ФЗ статья 1
настоящего Федерального закона дополнена новой частью второй
2. Арендатор возвращает лодку в срок, названный в пункте
3. Иное не допускается, если договором не установлено, 01.03.2024
Система ГАРАНТ
1
что лодка остается у арендатора до конца навигации и
хранится им.
01.03.2024
Система ГАРАНТ
2"""


def test_lines_that_were_run_together(law):
    statute = law("\n" + COPIED.replace("\n", "\n\n")).statute
    assert outline(statute.articles[0]) == "1(1 2 3) 2"
    assert texts(statute)["st1/2"] == (
        "Арендатор возвращает лодку в срок, названный в пункте 3. Иное не допускается, если "
        "договором не установлено, что лодка остается у арендатора до конца навигации "
        "и хранится им."
    )


def test_a_real_text_from_a_pdf(shared):
    [conversion] = convert(shared / "laws/forms/149-fz.2024-11-09.garant.txt")
    first, second = conversion.statute.articles[:2]
    assert outline(first) == "1(1 2 3) 2"
    assert outline(second).startswith("_1(1 2 3 4 5 6 7 8 9 10 11 11.1 12 ")
    assert not [text for text in texts(conversion.statute).values() if "21.11.2024" in text]
    assert not [problem for problem in conversion.report.problems if problem.kind == "numbering"]


@pytest.mark.parametrize("gap", ["   ", "\t"])
def test_a_typed_row_is_no_article(law, gap):
    row = gap.join(["Статья 7 Правил стоянки", "Городской фонд", "60 процентов"])
    statute = law(f"Статья 3. Сборы\n1. Сборы делятся так:\n{row}\n2. Иное не допускается.").statute
    assert [article.number for article in statute.articles] == ["3"]
    assert texts(statute)["st3/2"] == "Иное не допускается."


def test_a_tab_after_a_number_makes_no_table(law):
    statute = law("Статья 1.\tВиды\n1.\tЛодки:\n1)\tшлюпки;\n2)\tкатера.\n2.\tПлоты.").statute
    assert outline(statute.articles[0]) == "1(1 2) 2"
