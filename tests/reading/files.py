"""One small act, and files of each format written by hand."""

import io
import quopri
import textwrap
import zipfile

import pymupdf

from tests.reading.trees import TITLE

LONG = (
    "Арендатор обязан вернуть вещь арендодателю в том же состоянии и в срок, указанный в пункте "
    "2. Иное не допускается, если стороны не договорились об этом заранее и письменно."
)
BODY = ["Статья 20. Срок", f"1. {LONG}", "2. Виды:", "1) заём;", f"2) {LONG.lower()}", f"3. {LONG}"]
TEXT = "\n".join([TITLE, *BODY])
EXPECTED = {
    "st20/1": LONG,
    "st20/2": "Виды:",
    "st20/2/1": "заём;",
    "st20/2/2": LONG.lower(),
    "st20/3": LONG,
}
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def wrapped(width, indent="", between="\n"):
    return between.join(textwrap.fill(p, width, initial_indent=indent) for p in TEXT.split("\n"))


def docx(body, namespace=W, **parts):
    data = io.BytesIO()
    title = "".join(paragraph(run(line)) for line in TITLE.split("\n"))
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{title}{body}</w:body>", **parts}.items():
            archive.writestr(
                f"word/{name}.xml", f'<w:{name} xmlns:w="{namespace}">{xml}</w:{name}>'
            )
    return data.getvalue()


def paragraph(runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def rtf(text):
    escaped = "".join(f"\\'{byte:x}" if byte > 127 else chr(byte) for byte in text.encode("cp1251"))
    return (
        "{\\rtf1\\ansi\\ansicpg1251{\\fonttbl{\\f0 Arial;}}" + escaped.replace("\n", "\\par ") + "}"
    )


def pdf(pages, toc=(), **saving):
    """Each page is a list of (x, y, text) or (x, y, text, size)."""
    document = pymupdf.open()
    font = pymupdf.Font("tiro")
    for lines in pages:
        sheet = document.new_page()
        writer = pymupdf.TextWriter(sheet.rect)
        for x, y, text, *size in lines:
            writer.append((x, y), text, font=font, fontsize=size[0] if size else 11)
        writer.write_text(sheet)
    document.set_toc([[1, title, 1] for title in toc])
    return document.tobytes(**saving)


def odt(body, styles=""):
    names = {
        **{name: name for name in ("office", "text", "style", "table")},
        "fo": "xsl-fo-compatible",
    }
    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in names.items()
    )
    title = "".join(f"<text:p>{line}</text:p>" for line in TITLE.split("\n"))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body><office:text>{title}{body}</office:text>"
            "</office:body></office:document-content>",
        )
    return data.getvalue()


def page(body, head=""):
    title = "".join(f"<p>{line}</p>" for line in TITLE.split("\n"))
    return f"<html><head>{head}</head><body>{title}{body}</body></html>"


def mhtml(html, css=""):
    """As the official portal's export is described: Windows-1251, quoted-printable."""
    parts = "".join(
        f'--b\r\nContent-Type: text/{kind}; charset="windows-1251"\r\n'
        "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
        f"{quopri.encodestring(content.encode('cp1251')).decode()}\r\n"
        for kind, content in (("css", css), ("html", html))
    )
    head = 'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n'
    return f"{head}{parts}--b--\r\n".encode()
