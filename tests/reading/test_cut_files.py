"""A stump never loads as the whole act."""

import pytest

from ingest.convert import convert
from kg.errors import BadInputError
from tests.reading.files import docx, mhtml, odt, page, paragraph, pdf, rtf, run
from tests.reading.trees import TITLE

LINES = [
    line
    for number in range(1, 13)
    for line in (f"Статья {number}. Лодка", f"Арендатор возвращает лодку за {number} дней.")
]
TEXT = "\n".join([TITLE, *LINES])
HTML = page("".join(f"<p>{line}</p>" for line in LINES))
WHOLE = {
    "a.html": HTML.encode("cp1251"),
    "fragment.html": HTML.partition("<body>")[2].partition("</body>")[0].encode("cp1251"),
    "typewriter.html": f"<pre>{TEXT}</pre>".encode("cp1251"),
    "portal.rtf": mhtml(HTML),
    "a.rtf": rtf(TEXT).encode(),
    "a.docx": docx("".join(paragraph(run(line)) for line in LINES)),
    "a.odt": odt("".join(f"<text:p>{line}</text:p>" for line in LINES)),
    "a.pdf": pdf([[(72, 60 + 25 * n, line) for n, line in enumerate(TEXT.split("\n"))]]),
    "a.txt": TEXT.encode("cp1251"),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_cut_file_is_refused(read, name):
    assert len(read(WHOLE[name], name)[0].statute.articles) == 12
    for lost in (90, 150, 290):
        with pytest.raises(BadInputError, match="оборван"):
            read(WHOLE[name][:-lost], name)


def test_a_page_cut_between_paragraphs(read):
    with pytest.raises(BadInputError, match="оборван"):
        read(HTML.partition("<p>Статья 9")[0], "a.html")


def test_a_stump_that_a_browser_closed_and_saved(read):
    with pytest.raises(BadInputError, match=r"оборван на словах «…Арендатор возв» \(статья 12\)"):
        read(HTML.replace("ращает лодку за 12 дней.", ""), "a.html")


def test_a_signature_shows_that_the_text_is_whole(read):
    [conversion] = read(TEXT.removesuffix(".") + "\nПрезидент Российской Федерации\nИ.Иванов")
    assert len(conversion.statute.articles) == 12


@pytest.mark.parametrize("size", [747_740, 700_001])
def test_the_portals_own_page_cut(shared, tmp_path, size):
    text = (shared / "laws/scale/pravo-102039276.html").read_text("utf-8")
    with pytest.raises(BadInputError, match="оборван"):
        convert(tmp_path / "code.html", data=text.encode("cp1251", "xmlcharrefreplace")[:size])
