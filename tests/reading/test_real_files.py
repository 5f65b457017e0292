import json
import re
import subprocess
import sys
from collections import Counter
from datetime import date
from functools import cache

import pymupdf
import pytest

from evaluation.conversion import compare
from ingest.convert import convert
from kg.citations.numbering import articles_of
from tests.reading.trees import outline, provisions, texts

PERSONAL_DATA = "benchmark/152-fz.2024-08-08.consultant.pdf"
INFORMATION = "benchmark/149-fz.2024-11-23.consultant.pdf"
LABOUR = "benchmark/tk.2025-09-29.consultant.docx"
CIVIL = "benchmark/gk1.2024-08-08.consultant.docx"
ORDER = "forms/fstec-239.2020-02-20.consultant.pdf"
CONSTITUTION = "forms/konst.2020.garant.pdf"
OFFENCES = "forms/koap.2024-08-08.consultant.docx"
PRINTED = "forms/79-fz.2026-05-10.chrome.pdf"
FURNITURE = re.compile(
    r"Консультант|consultant|ГАРАНТ|Страница \d|Стр\. \d|\([вВ] ред|Дополнение \w+ -|См\. "
    r"|^.{0,20}[уУ]тратил\w? силу|Кремль"
)


@pytest.fixture(scope="module")
def converted(shared):
    return cache(lambda name: convert(shared / "laws" / name))


@pytest.mark.parametrize(
    ("name", "act", "edition", "articles", "numbering_problems"),
    [
        (PERSONAL_DATA, "fz-2006-07-27-152", "2024-08-08", 29, 0),
        (INFORMATION, "fz-2006-07-27-149", "2024-11-23", 48, 0),
        (LABOUR, "fz-2001-12-30-197", "2025-09-29", 537, 0),
        (CIVIL, "fz-1994-11-30-51", "2024-08-08", 594, 0),
        ("forms/149-fz.2025-06-24.word.pdf", "fz-2006-07-27-149", "2025-06-24", 48, 0),
        ("forms/152-fz.2006-07-27.pravo.txt", "fz-2006-07-27-152", "2006-07-27", 25, 0),
        ("forms/63-fz.2024-12-28.consultant.pdf", "fz-2011-04-06-63", "2024-12-28", 29, 0),
        ("forms/79-fz.2024-02-14.consultant.rtf", "fz-2004-07-27-79", "2024-02-14", 83, 0),
        (PRINTED, "fz-2004-07-27-79", "2025-12-28", 84, 0),
        ("forms/98-fz.2014-03-12.distiller.pdf", "fz-2004-07-29-98", "2014-03-12", 17, 0),
        ("forms/gk1.2023.pravo.html", "fz-1994-11-30-51", "2023-07-24", 590, 0),
        ("forms/pp-1119.2012-11-01.garant.pdf", "post-2012-11-01-1119", "2012-11-01", 19, 0),
        (ORDER, "prikaz-2017-12-25-239-фстэк", "2020-02-20", 65, 4),
        (CONSTITUTION, "konst-1993-12-12", "2020-07-01", 151, 0),
        (OFFENCES, "fz-2001-12-30-195", "2024-08-08", 1104, 3),
        ("scale/pravo-102010178.html", "zakon-1983-06-24-жк-рсфср", "1983-06-24", 158, 0),
        ("scale/pravo-102015031.html", "zakon-1992-03-05-2447-1", "1993-07-07", 157, 0),
    ],
)
def test_a_real_file(converted, name, act, edition, articles, numbering_problems):
    [conversion] = converted(name)
    statute = conversion.statute
    assert (statute.act.id, str(statute.amended), len(statute.articles)) == (act, edition, articles)
    assert [text for text in texts(statute).values() if FURNITURE.search(text)] == []
    kinds = Counter(problem.kind for problem in conversion.report.problems)
    assert (kinds["numbering"], kinds["unplaced"], kinds["bookmarks"]) == (numbering_problems, 0, 0)


@pytest.mark.parametrize("name", [PERSONAL_DATA, INFORMATION])
def test_no_word_of_a_pdf_is_lost(converted, shared, name):
    """Against PyMuPDF's own words between the header and the footer, in black or a link's blue."""
    printed = " ".join(
        page.get_text(clip=(0, 85, 600, 765)) for page in pymupdf.open(shared / "laws" / name)
    )
    body = printed[printed.index("Статья 1. ") : printed.rindex("Президент\n")]
    words = re.compile(r"[а-яё]{2,}")
    lost = Counter(words.findall(body.lower())) - Counter(
        words.findall(converted(name)[0].markdown.lower())
    )
    assert set(lost) <= {"консультантплюс", "примечание", "статьи"}


def test_the_laws_own_brackets_stay(converted):
    assert (
        "(Ведомости Верховного Совета РСФСР" in texts(converted(LABOUR)[0].statute)["st422/_1/_2"]
    )


@pytest.mark.parametrize("name", [PERSONAL_DATA, LABOUR, ORDER])
def test_the_markdown_loads_to_the_same_tree(converted, read, name):
    [conversion] = converted(name)
    assert read(conversion.markdown, "again.md")[0].statute == conversion.statute


def test_counting_agrees_with_the_claims_set(converted, shared):
    statutes = [converted(name)[0].statute for name in (PERSONAL_DATA, INFORMATION, LABOUR, CIVIL)]
    cited = {p.citation: p.text for s in statutes for a in articles_of(s) for p in a.walk()}
    for line in (shared / "eval/claims.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        assert cited[row["citation"]].startswith(row["starts"])


@pytest.mark.parametrize(
    ("name", "article", "expected"),
    [
        (
            LABOUR,
            "81",
            "_1(1 2 3 4 5 6(а б в г д) 7 7.1 8 9 10 11 12† 13 13.1 14) _2 _3 _4 _5 _6 _7",
        ),
        (CIVIL, "130", "1(_2 _3) 2"),
        (CIVIL, "26", "1(_2) 2(1 2 3 4 _6) 3 4"),
        (OFFENCES, "13.11.1", "_1(_2)"),
    ],
)
def test_codes_are_counted_as_lawyers_count(converted, name, article, expected):
    [found] = (a for a in converted(name)[0].statute.articles if a.number == article)
    assert outline(found) == expected


def test_cautions_are_on_the_provisions_that_they_name(converted):
    data = provisions(converted(PERSONAL_DATA)[0].statute)
    assert [caution.starts for caution in data["st18/5"].cautions] == [date(2025, 7, 1)]
    assert data["st19"].cautions
    assert not data["st20"].warnings()
    [ruling] = provisions(converted(CIVIL)[0].statute)["st250/1"].cautions
    assert "23-П" in ruling.text


def test_superscripts_pages_and_tables(converted):
    printed = provisions(converted(PRINTED)[0].statute)
    assert printed["st20.1"].page == 26
    assert "части 6.1 настоящей" in printed["st20/6.2"].text
    [table] = (a for a in converted(ORDER)[0].statute.articles if a.kind == "таблица")
    assert table.text.endswith("Категория значимости 2 | Категория значимости 1")
    assert any(re.fullmatch(r"ИПО\.3 \| .* \| \| \+ \| \+", row.text) for row in table.children)


def test_publishers_agree(converted):
    forms = [
        f"forms/152-fz.2024-08-08.{form}"
        for form in ("consultant.docx", "garant.pdf", "garant.txt")
    ]
    agreement = compare([converted(name)[0].statute for name in (PERSONAL_DATA, *forms)])
    assert agreement.share >= 0.99
    # The text file itself lacks a dash in the one and has a word out of place in the other.
    assert {id_.partition("/")[2] for id_ in agreement.differences} == {"st12/12/1", "st13"}


def test_one_pdf_holds_the_four_parts_of_the_civil_code(converted):
    parts = [found.statute for found in converted("forms/gk1-4.2024-08-08.garant.pdf")]
    assert [(s.act.code_part, s.articles[0].number) for s in parts] == [
        (1, "1"),
        (2, "454"),
        (3, "1110"),
        (4, "1225"),
    ]
    assert list(provisions(parts[0])) == list(provisions(converted(CIVIL)[0].statute))


def test_a_repealed_code_is_flagged(converted):
    assert converted("scale/pravo-102015031.html")[0].statute.repealed


def test_so_is_an_old_code_whose_file_does_not_say_so(converted):
    [housing] = converted("scale/pravo-102010178.html")
    assert housing.statute.repealed
    assert "в перечне утративших силу" in "\n".join(housing.report.lines())
    assert not converted(LABOUR)[0].statute.repealed


def test_excerpts(shared):
    folder = shared / "laws/excerpts"
    [tax] = convert(folder / "nk2-st374.transcribed.txt", act="НК РФ", edition=date(2024, 1, 1))
    assert tax.statute.act.code_part == 2
    assert outline(tax.statute.articles[0]) == "1(1(_2) 2) 2† 3† 4(1 2 3 4 5 6 7 8† 9 10 11 12)"
    assert provisions(tax.statute)["st374/4/1"].citation == "подп. 1 п. 4 ст. 374 НК РФ"
    [ruling] = convert(
        folder / "plenum-vs-25-2015-p38.transcribed.txt",
        act="Постановление Пленума ВС РФ от 23.06.2015 № 25",
    )
    assert list(texts(ruling.statute)) == ["p38", "p38/_2", "p38/_3", "p38/_4", "p38/_5"]


def test_a_garbage_text_layer_is_recognised(converted):
    statute = converted("forms/uk.broken-encoding.pdf")[0].statute
    assert (statute.act.name, len(statute.articles), statute.ocr) == ("УК РФ", 11, True)
    assert "по аналогии" in texts(statute)["st3/2"]
    assert "OCR" in provisions(statute)["st3/2"].warnings()[-1]
    assert not any("консультация" in text for text in texts(statute).values())


def test_a_scanned_amending_law(read, shared):
    """Four of its ten pages: the title, a quoted article, and the sealed signature."""
    scan = pymupdf.open(shared / "laws/forms/200-fz.2025-07-07.scan.pdf")
    scan.select([0, 7, 8, 9])
    statute = read(scan.tobytes(), "scan.pdf")[0].statute
    assert (statute.act.id, statute.ocr) == ("fz-2025-07-07-200", True)
    assert [article.number for article in statute.articles] == ["1", "2", "3"]
    assert outline(statute.articles[2]) == "1 2"


def test_the_command_prints_the_contract_and_loads_no_model(shared):
    script = (
        "import atexit, sys; from api.cli import main; "
        "heavy = {'torch', 'transformers', 'sentence_transformers', 'llama_index'}; "
        "atexit.register(lambda: print('imported:', heavy & set(sys.modules), file=sys.stderr)); "
        "main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "convert", shared / "laws" / PERSONAL_DATA, "--json"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    [act] = json.loads(done.stdout)
    assert (act["act"], act["title"], act["edition"]) == (
        "152-ФЗ",
        "О персональных данных",
        "2024-08-08",
    )
    [article] = (a for a in act["articles"] if a["number"] == "10.1")
    assert (article["text"], article["repealed"]) == ("", False)
    first = article["children"][0]
    assert (first["kind"], first["number"], first["children"]) == ("часть", "1", [])
    assert "Статьи совпадают с закладками PDF" in done.stderr
    assert "imported: set()" in done.stderr
