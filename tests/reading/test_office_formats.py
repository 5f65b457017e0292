"""Files that a real LibreOffice saved, from one page that has a little of everything."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ingest.convert import convert
from ingest.readers.doc import libreoffice
from kg.errors import BadInputError
from tests.reading.files import page
from tests.reading.trees import problems, provisions, texts

PAGE = page(
    "<p><b>Статья 20<sup>1</sup>. Срок</b></p><ol><li>Срок равен <strike>5</strike>10 дням."
    '<a class="sdfootnoteanc" name="sdfootnote1anc" href="#sdfootnote1sym"><sup>1</sup></a></li>'
    "<li>Размеры:</li></ol><table><thead><tr><th>Стаж<th>Доля</thead><tr><td>до 5 лет<td>10</table>"
    '<ol start="3"><li>Иное не допускается.</li></ol><div id="sdfootnote1"><p>'
    '<a class="sdfootnotesym" name="sdfootnote1sym" href="#sdfootnote1anc">1</a>Дни рабочие.</div>',
    '<meta charset="utf-8">',
)


@pytest.fixture(scope="module")
def site():
    """Holds a picture that the page links to, and counts who connects."""

    class Counting(BaseHTTPRequestHandler):
        def handle(self):
            self.server.visits += 1

    with ThreadingHTTPServer(("127.0.0.1", 0), Counting) as server:
        server.visits = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def saved(tmp_path_factory, site):
    folder = tmp_path_factory.mktemp("office")
    picture = f'<img width=9 height=9 src="http://127.0.0.1:{site.server_port}/seal.png">'
    (folder / "act.html").write_text(PAGE.replace("<body>", f"<body><p>{picture}</p>"), "utf-8")

    def saved(suffix):
        if not (folder / f"act.{suffix}").exists():
            profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
            options = ["--headless", "--infilter=HTML (StarWriter)", "--convert-to", suffix]
            subprocess.run([libreoffice(), profile, *options, "act.html"], cwd=folder, check=True)
        return folder / f"act.{suffix}"

    return saved


@pytest.mark.parametrize("suffix", ["odt", "doc", "rtf"])
def test_each_format_gives_the_same_act_and_fetches_nothing(saved, site, suffix):
    file = saved(suffix)
    visits = site.visits
    [conversion] = convert(file)
    assert site.visits == visits > 0
    assert texts(conversion.statute) == {
        "st20.1/1": "Срок равен 10 дням.",
        "st20.1/2": "Размеры:",
        "st20.1/2/table1": "Стаж | Доля",
        "st20.1/2/table1/_1": "до 5 лет | 10",
        "st20.1/3": "Иное не допускается.",
    }
    assert list(provisions(conversion.statute)["st20.1/1"].notes) == ["Дни рабочие."]
    assert "первое — «5»" in problems(conversion)


def test_doc_without_libreoffice_says_what_to_install(saved, monkeypatch, tmp_path):
    file = saved("doc")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("ingest.readers.doc._FOLDERS", ())
    with pytest.raises(BadInputError, match="через LibreOffice: установите"):
        convert(file)


def test_a_cut_doc_is_refused(saved, read):
    with pytest.raises(BadInputError, match="оборван"):
        read(saved("doc").read_bytes()[:-700], "cut.doc")
