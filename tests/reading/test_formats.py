import textwrap

import pymupdf
import pytest

from ingest.convert import MAX_BYTES, convert
from ingest.paragraphs import read_paragraphs
from ingest.readers.limits import MAX_PAGES, MAX_UNPACKED_BYTES
from kg.errors import BadInputError
from tests.reading.files import (
    BODY,
    EXPECTED,
    LONG,
    TEXT,
    docx,
    mhtml,
    odt,
    page,
    paragraph,
    pdf,
    rtf,
    run,
    wrapped,
)
from tests.reading.trees import TITLE, outline, problems, provisions, texts


def typeset(text, per_page=6):
    lines = [
        (85 if place == 0 else 57, line)
        for item in text.split("\n")
        for place, line in enumerate(textwrap.wrap(item, 92))
    ]
    return [
        [
            (57, 30, "Сборник вымышленных законов"),
            *(
                (x, 80 + 14 * n, line)
                for n, (x, line) in enumerate(lines[start : start + per_page])
            ),
            (300, 810, str(start // per_page + 1)),
        ]
        for start in range(0, len(lines), per_page)
    ]


PARAGRAPHS = "".join(f"<p>{line}</p>" for line in BODY)
FORMS = {
    "utf-8.txt": TEXT.encode(),
    "bom.txt": TEXT.encode("utf-8-sig"),
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1251"),
    "utf-16.txt": TEXT.encode("utf-16"),
    "no-break.txt": TEXT.replace(". ", ".\xa0").replace("вещь", "ве\xadщь"),
    "look-alikes.txt": TEXT.replace("срок", "cpoк").replace("ё", "е\u0308"),
    "indented.txt": wrapped(45, "    "),
    "spaced.txt": wrapped(45, between="\n\n"),
    "flush.txt": wrapped(47),
    "foreign.md": TEXT.replace("Статья 20. Срок", "## **Статья 20.** Срок").replace("\n", "\n\n"),
    "lines.md": TEXT,
    "page.html": "".join(f"<p>{line}" for line in TEXT.split("\n")).encode("cp1251"),
    "breaks.htm": "<div>" + TEXT.replace("\n", "<br>") + "</div>",
    "typewriter.html": f"<pre>{wrapped(45, '     ')}</pre>",
    "word.docx": docx("".join(paragraph(run(line)) for line in BODY)),
    "word.rtf": rtf(TEXT),
    "koi8.txt": TEXT.encode("koi8_r"),
    "dos.txt": TEXT.encode("cp866"),
    "koi8.html": page(PARAGRAPHS, '<meta charset="koi8-r">').encode("koi8_r"),
    "saved-again.html": page(PARAGRAPHS, '<meta charset="windows-1251">'),
    "portal.rtf": mhtml(page(PARAGRAPHS)),
    "writer.odt": odt(PARAGRAPHS.replace("p>", "text:p>")),
    "soft.md": wrapped(60, between="\n\n").replace("заём", "за\xad\nём"),
    "renamed.doc": rtf(TEXT),
    "printed.PDF": pdf(typeset(TEXT, per_page=5)),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_tree(read, name):
    [conversion] = read(FORMS[name], name)
    assert conversion.statute.act.id == "fz-2020-01-15-901"
    assert texts(conversion.statute) == EXPECTED


HEAD = TITLE.replace("\n", "<p>")
RAISED = {
    "a.html": f"<p>{HEAD}<p>Статья 20<sup>1</sup>. Имя<p>Текст.",
    "b.html": f'<p>{HEAD}<p>Статья 20<span class="W9">1</span>. Имя<p>Текст.',
    "c.html": "<style>.up {vertical-align: super}</style>"
    f"<p>{HEAD}<p>Статья 20<i class=up>1</i><p>Текст.",
    "d.rtf": rtf(TITLE + "\nСтатья 20{\\super 1}. \\u1048?\\u1084?\\u1103?\nТекст."),
    "e.docx": docx(
        paragraph(run("Статья 20") + run("1", '<w:vertAlign w:val="superscript"/>') + run(". Имя"))
        + paragraph(run("Текст."))
    ),
    "lifted.docx": docx(
        paragraph(
            run("Статья 20")
            + run("1.", '<w:position w:val="6"/><w:vertAlign w:val="baseline"/>')
            + run(" Имя")
        )
        + paragraph(run("Текст."))
    ),
    "strict.docx": docx(
        paragraph(run("Статья 20") + run("1", '<w:position w:val="3pt"/>') + run(". Имя"))
        + paragraph(run("Текст.")),
        namespace="http://purl.oclc.org/ooxml/wordprocessingml/main",
    ),
    "lifted.rtf": rtf(TITLE + "\nСтатья 20{\\up6 1}. Имя\nТекст."),
    "commented.html": page(
        "<p>Статья 20<i class=up>1</i></p><p>Текст.</p>",
        "<style><!-- /* индекс {} */ p > .up { vertical-align: /* ! */ super } --></style>",
    ),
    "word.html": page(
        "<p>Статья 20<span style='position:relative;top:-3.0pt'>1</span></p><p>Текст.</p>"
    ),
    "browser.mht": mhtml(
        page("<p>Статья 20<i id=up>1</i></p><p>Текст.</p>"), "#up {vertical-align: super}"
    ),
    "f.pdf": pdf(
        [
            [
                *((85, 60 + 30 * n, line) for n, line in enumerate(TITLE.split("\n"))),
                (85, 200, "Статья 20"),
                (85 + pymupdf.Font("tiro").text_length("Статья 20", 11), 196, "1", 7),
                (85, 230, "Текст."),
            ]
        ]
    ),
}


@pytest.mark.parametrize("name", RAISED)
def test_a_superscript_is_an_index(read, name):
    assert texts(read(RAISED[name], name)[0].statute) == {"st20.1/_1": "Текст."}


def test_words_automatic_numbers_and_tracked_changes(read):
    def level(depth, style, label):
        inside = f'<w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/>'
        return f'<w:lvl w:ilvl="{depth}">{inside}</w:lvl>'

    def item(depth, runs):
        return paragraph(runs, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>')

    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{level(0, "decimal", "%1.")}'
        f"{level(1, 'russianLower', '%2)')}</w:abstractNum>"
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    changed = f"{run('Срок ')}<w:del>{run('5')}</w:del><w:ins>{run('10')}</w:ins>{run(' дней.')}"
    body = paragraph(run("Статья 1. Имя")) + item(0, run("Виды:"))
    body += item(1, run("раз;")) + item(1, run("два.")) + item(0, changed)
    statute = read(docx(body, numbering=numbering), "a.docx")[0].statute
    assert outline(statute.articles[0]) == "1(а б) 2"
    assert texts(statute)["st1/2"] == "Срок 10 дней."


def test_markdown_keeps_printed_numbers_and_tables(read):
    table = "| Стаж | Доля |\n|---|---|\n| до 5 лет | 10 |"
    [conversion] = read(f"{TITLE}\n\n# Статья 1. Имя\n\n1. Раз.\n5. Размеры:\n\n{table}", "a.md")
    assert texts(conversion.statute) == {
        "st1/1": "Раз.",
        "st1/5": "Размеры:",
        "st1/5/table1": "Стаж | Доля",
        "st1/5/table1/_1": "до 5 лет | 10",
    }


def test_grey_text_is_no_note_where_all_is_grey(read):
    lines = [
        "Статья 1. Имя",
        "КонсультантПлюс: примечание.",
        "О применении см. обзор.",
        f"1. {LONG}",
    ]
    body = "".join(paragraph(run(line, '<w:color w:val="333333"/>')) for line in lines)
    assert texts(read(docx(body), "a.docx")[0].statute) == {"st1/1": LONG}


def test_a_pdfs_pages_furniture_and_bookmarks(read):
    [conversion] = read(pdf(typeset(TEXT, 5), toc=["Статья 20. Срок", "Статья 21. Нет"]), "a.pdf")
    assert [provisions(conversion.statute)[id_].page for id_ in ("st20/1", "st20/3")] == [1, 3]
    assert "Сборник вымышленных законов" in conversion.report.set_aside
    assert "которых нет в тексте: 21" in problems(conversion)


def test_a_hyphen_at_the_end_of_a_line(law):
    lines = "Правила для информационно-\nправовой системы и аренд-\nной платы за\nтеле-\nи радио."
    statute = law(f"\nСтатья 1. Имя\n\n{lines}").statute
    assert texts(statute)["st1/_1"] == (
        "Правила для информационно-правовой системы и арендной платы за теле- и радио."
    )


def test_any_text_as_paragraphs(tmp_path):
    (tmp_path / "memo.rtf").write_text(rtf("Памятка\nПроверьте срок."))
    assert read_paragraphs(tmp_path / "memo.rtf") == ["Памятка", "Проверьте срок."]


BAD = {
    "empty.txt": (b" \n", "пуст"),
    "recipe.txt": ("Борщ\nСварите свеклу.", "не похож на нормативный акт"),
    "list.txt": ("Борщ\n1. Сварите свеклу.\n2. Посолите.", "--act"),
    "noise.txt": (bytes(range(256)) * 9, "не текст|не похож"),
    "blank.html": ("<!-- -->", "нет текста"),
    "unclosed.html": ("<font>Текст" * 400, "не до конца"),
    "blank.pdf": (pdf([[]]), "нет текста"),
    "cut.pdf": (b"%PDF-1.4\n1 0 obj", "повреждён"),
    "fake.pdf": ("Ошибка 404", "повреждён"),
    "locked.pdf": (pdf([[]], encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="1"), "парол"),
    "cut.docx": (FORMS["word.docx"][:200], "повреждён"),
    "cut.rtf": (FORMS["word.rtf"][:-1], "оборван"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(100), "DOCX"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "парол"),
    "garbage.txt": (TEXT.encode("koi8_r").decode("cp1251", "ignore"), "кодировка"),
    "photo.png": (b"\x89PNG", "не поддерживается"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_line(read, name):
    content, cause = BAD[name]
    with pytest.raises(BadInputError, match=cause) as raised:
        read(content, name)
    assert str(raised.value).startswith(f"{name}: ")
    assert "\n" not in str(raised.value)


def test_limits(read, tmp_path):
    with pytest.raises(BadInputError, match="не найден"):
        convert(tmp_path / "absent.pdf")
    with (tmp_path / "huge.pdf").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    with pytest.raises(BadInputError, match="больше предела"):
        convert(tmp_path / "huge.pdf")
    with pytest.raises(BadInputError, match="после распаковки"):
        read(docx(" " * MAX_UNPACKED_BYTES), "packed.docx")
    long = pymupdf.open()
    for _ in range(MAX_PAGES + 1):
        long.new_page()
    with pytest.raises(BadInputError, match=f"предел — {MAX_PAGES}"):
        read(long.tobytes(), "long.pdf")


def test_a_scan_without_tesseract_says_what_to_install(read, tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    scan = pymupdf.open()
    sheet = scan.new_page()
    sheet.insert_image(sheet.rect, pixmap=pymupdf.open("pdf", FORMS["printed.PDF"])[0].get_pixmap())
    with pytest.raises(BadInputError, match="установите Tesseract"):
        read(scan.tobytes(), "scan.pdf")


BEFORE_A_FORMULA = "1. " + "Плата за лодку вносится заранее. " * 15 + "Она равна:"


def pictured_pdf():
    lines = [[(72, 100 + 20 * n, text) for n, text in enumerate(TITLE.split("\n"))]]
    lines.append([(90, 100, "Статья 1. Плата"), (90, 120, "1. Она равна:")])
    document = pymupdf.open(stream=pdf(lines))
    for sheet, side in zip(document, (4, 8), strict=True):
        picture = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, side, side))
        sheet.insert_image((90, 300, 120, 330), pixmap=picture)
    return document.tobytes()


@pytest.mark.parametrize("form", ["docx", "rtf", "html", "pdf"])
def test_a_formula_is_reported_and_a_logo_is_not(read, form):
    body = f"Статья 1. Плата\n{BEFORE_A_FORMULA}"
    formula = '<m:oMath xmlns:m="urn:math"/>'
    content = {
        "docx": lambda: docx(
            "".join(paragraph(run(line)) for line in body.split("\n")) + paragraph(formula)
        ),
        "rtf": lambda: rtf(f"{{\\pict 00}}{TITLE}\n{body}{{\\pict 00}}"),
        "html": lambda: "<html><img><p>" + f"{TITLE}\n{body}<img>".replace("\n", "<p>"),
        "pdf": pictured_pdf,
    }[form]()
    reported = problems(read(content, f"act.{form}")[0])
    assert reported.count("рисунок или формула") == 1
    assert ("(с. 2)" if form == "pdf" else "Она равна:»") in reported
