"""What a word processor or a page shows, and the file does not spell out."""

import pytest

from ingest.readers import formats
from kg.progress import silent
from tests.reading.files import docx, odt, page, paragraph, rtf, run
from tests.reading.trees import TITLE, problems, texts

HEADING = "Статья 1. Имя"


@pytest.fixture
def source(tmp_path):
    def source(content, name):
        data = content.encode() if isinstance(content, str) else content
        found = formats.parse(data, tmp_path / name, silent)
        return [block.text for block in found.blocks[3:]]

    return source


def in_docx(old):
    return docx(paragraph(run(HEADING)) + paragraph(run("Срок ") + old + run("10 дней.")))


def in_html(old, head=""):
    return page(f"<p>{HEADING}</p><p>Срок {old}10 дней.</p>", head)


def in_rtf(old):
    return rtf(f"{TITLE}\n{HEADING}\nСрок {old}10 дней.")


STRUCK = {
    "strike.docx": in_docx(run("5", '<w:strike/><w:dstrike w:val="0"/>')),
    "double.docx": in_docx(run("5", "<w:dstrike/>")),
    "tracked.docx": in_docx("<w:del><w:r><w:delText>5</w:delText></w:r></w:del>"),
    "strike.rtf": in_rtf("\\strike 5\\strike0 "),
    "double.rtf": in_rtf("{\\striked1 5}"),
    "tracked.rtf": in_rtf("\\deleted 5\\par\\plain "),
    "s.html": in_html("<s>5</s>"),
    "del.html": in_html("<del><b>5</b></del>"),
    "styled.html": in_html(
        "<i class=x>5</i>", "<style>.x{text-decoration:red line-through}</style>"
    ),
    "portal.html": in_html('<span class="WC">5</span>'),
    "tildes.md": f"{TITLE}\n{HEADING}\nСрок ~~5~~10 дней.",
    "strike.odt": odt(
        f"<text:p>{HEADING}</text:p>"
        '<text:p>Срок <text:span text:style-name="T">5</text:span>10 дней.</text:p>',
        '<style:style style:name="T" style:family="text">'
        '<style:text-properties style:text-line-through-style="solid"/></style:style>',
    ),
    "tracked.odt": odt(
        "<text:tracked-changes><text:changed-region><text:deletion><text:p>5</text:p>"
        f"</text:deletion></text:changed-region></text:tracked-changes><text:p>{HEADING}</text:p>"
        "<text:p>Срок <text:change/>10 дней.</text:p>"
    ),
}


@pytest.mark.parametrize("name", STRUCK)
def test_struck_text_is_left_out_and_reported(read, name):
    [conversion] = read(STRUCK[name], name)
    assert texts(conversion.statute) == {"st1/_1": "Срок 10 дней."}
    assert "таких мест: 1, первое — «5»" in problems(conversion)


def numbering(*levels):
    inside = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{kind}"/>{more}'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
        for depth, (kind, label, more) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="0">{inside}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )


def item(depth, runs, more=""):
    return paragraph(
        runs, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>{more}'
    )


def test_a_deleted_item_takes_no_number(source):
    deleted = item(0, f"<w:del>{run('Два.')}</w:del>", "<w:rPr><w:del/></w:rPr>")
    body = item(0, run("Раз.")) + deleted + item(0, run("Три."))
    file = docx(body, numbering=numbering(("decimal", "%1.", "")))
    assert source(file, "a.docx") == ["1. Раз.", "2. Три."]


def test_roman_numbers(source):
    levels = numbering(("upperRoman", "Глава %1.", ""), ("decimal", "%1.%2.", "<w:isLgl/>"))
    body = item(0, run("Имя")) * 4 + item(1, run("Текст."))
    found = source(docx(body, numbering=levels), "a.docx")
    assert found[-2:] == ["Глава IV. Имя", "4.1. Текст."]
    html = page('<ol type="I" start="9"><li><p>Имя</p><ol><li>Текст.</li></ol></li></ol>')
    assert source(html, "a.html") == ["IX. Имя", "1. Текст."]


def test_articles_may_be_numbered_through_the_chapters(source):
    levels = numbering(
        ("decimal", "Глава %1.", ""), ("decimal", "Статья %2.", '<w:lvlRestart w:val="0"/>')
    )
    body = (item(0, run("Имя")) + item(1, run("Срок"))) * 2
    assert source(docx(body, numbering=levels), "a.docx")[-1] == "Статья 2. Срок"


def cell(text):
    return f"<w:tc>{paragraph(run(text))}</w:tc>"


def control(inside):
    return f"<w:sdt><w:sdtPr/><w:sdtContent>{inside}</w:sdtContent></w:sdt>"


TABLES = {
    "a.docx": docx(
        paragraph(run("Ставки"))
        + "<w:tbl>"
        + control(f"<w:tr>{cell('Стаж')}{cell('Доля')}</w:tr>")
        + f"<w:tr>{cell('Статья 7 Правил')}{control(cell('10'))}</w:tr></w:tbl>"
    ),
    "a.html": page(
        "<table><caption>Ставки</caption><thead><tr><th>Стаж<th>Доля</tr></thead>"
        "<tr><td>Статья 7 Правил<td>10</table>"
    ),
    "bare-head.html": page(
        "<table><caption>Ставки</caption><thead><th>Стаж</th><th>Доля</th></thead>"
        "<tbody><tr><td>Статья 7 Правил<td>10</tbody></table>"
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_keeps_its_caption_head_and_every_cell(source, name):
    assert source(TABLES[name], name) == ["Ставки", "Стаж | Доля", "Статья 7 Правил | 10"]


def test_a_text_box_and_an_endnote_are_paragraphs_of_their_own(source):
    box = f"<w:r><w:pict><w:txbxContent>{paragraph(run('Рамка.'))}</w:txbxContent></w:pict></w:r>"
    body = paragraph(run("Раз ") + box + run("два.") + '<w:r><w:endnoteReference w:id="2"/></w:r>')
    notes = f'<w:endnote w:id="2">{paragraph(run("Сноска."))}</w:endnote>'
    assert source(docx(body, endnotes=notes), "a.docx") == ["Раз два.", "Рамка.", "Сноска."]


def test_raw_bytes_in_rtf_are_not_its_braces(source):
    file = rtf(f"{TITLE}\nРаз {{\\pict\\bin4 }}}}\\{{}}два.")
    assert source(file, "a.rtf") == ["Раз два."]


def test_an_rtf_font_has_its_own_character_set(source):
    fonts = "{\\f1\\fcharset204 Arial Cyr;}{\\f2\\fcharset2 Symbol;}{\\f0\\fcharset0 Arial;}}\\f1 "
    file = rtf(f"{TITLE}\nКафе {{\\f0 Caf\\'e9}}: срок {{\\f2\\'b3}} 5 дней.")
    file = file.replace("ansicpg1251", "ansicpg1252").replace("{\\f0 Arial;}}", fonts)
    assert source(file, "a.rtf") == ["Кафе Café: срок ≥ 5 дней."]


def test_our_markdown_loses_soft_hyphens_and_no_break_spaces(law, read):
    clean = law(f"{HEADING}\nАрендатор платит.").markdown
    for soft in ("\xad", "&shy;"):
        assert (
            read(clean.replace(" ", "\xa0").replace("Аренда", f"Арен{soft}да"), "a.md")[0].markdown
            == clean
        )
