import json
import socket
import subprocess
import sys

import pytest

from api.settings import Settings
from api.wiring import Application
from kg.server.process import free_port
from tests.support.applications import run


@pytest.fixture
def bare(tmp_path):
    return Application(Settings(home=tmp_path))


def assert_one_line(result, *words):
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert all(word in line for word in words), line


def test_help_imports_no_model_library():
    program = "import sys, api.cli; api.cli.build(); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"torch", "transformers", "sentence_transformers", "llama_index"} & set(imported)


def test_show_prints_an_item_under_its_lead_in(own_laws):
    shown = run(own_laws, "show", "п. 1 ч. 3.1 ст. 9 8001-ФЗ").stdout
    assert shown.index("смотритель обязан") < shown.index("двадцати четырех часов")
    assert "ред. от 08.08.2024" in shown
    part = json.loads(run(own_laws, "show", "ч. 3.1 ст. 9 8001-ФЗ", "--json").stdout)
    assert (part["act"], part["article"], part["edition"]) == ("8001-ФЗ", "9", "2024-08-08")
    assert [child["number"] for child in part["children"]] == ["1", "2"]


def test_acts_lists_the_loaded_and_the_missing(own_laws):
    held = json.loads(run(own_laws, "acts", "--json").stdout)
    assert [(a["act"], a["articles"]) for a in held["acts"]] == [
        ("8001-ФЗ", 11),
        ("8001-ФЗ", 11),
        ("8002-ФЗ", 5),
    ]
    assert [act["act"] for act in held["missing_acts"]] == ["ГК РФ (часть первая)"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "ст. 999 8001-ФЗ"], "999"),
        (["show", "ст. 9 8001-ФЗ", "--as-of", "01.01.2020"], "14.07.2022"),
        (["show", "ст. 9 8001-ФЗ", "--as-of", "вчера"], "вчера"),
        (["cypher", "MATCH (n) DELETE n"], "только читает"),
        (["diff", "8002-ФЗ"], "одна редакция"),
        (["remove", "ТК РФ"], "ТК РФ"),
        (["ingest", "absent.pdf"], "absent.pdf"),
        (["show"], "CITATION"),
    ],
)
def test_bad_input_is_one_line(own_laws, arguments, cause):
    assert_one_line(run(own_laws, *arguments), cause)


def test_a_server_that_is_down_is_one_line(bare):
    uri = f"bolt://127.0.0.1:{free_port()}"
    assert_one_line(run(bare, "acts", PRAVOGRAPH_NEO4J_URI=uri), uri, "не отвечает")


def test_a_busy_port_is_named_before_anything_starts(bare):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert_one_line(run(bare, "serve", "--port", port), str(port), "--port")
    assert not bare.server.has_data


def test_one_bad_file_in_a_folder_does_not_stop_the_rest(scratch, tmp_path):
    (tmp_path / "1.pdf").touch()
    (tmp_path / "2.txt").write_text(
        "ФЕДЕРАЛЬНЫЙ ЗАКОН\nот 15 января 2020 года N 901-ФЗ\nО вымышленной аренде\n\n"
        "Статья 1. Срок\n1. Лодка возвращается за день.\n2. Весла возвращаются с лодкой.\n",
        "utf-8",
    )
    result = run(scratch, "ingest", tmp_path, "--json")
    bad, good = json.loads(result.stdout)
    assert result.returncode == 2
    assert "1.pdf" in bad["error"]
    assert (good["error"], good["acts"][0]["outcome"]) == (None, "loaded")
    assert run(scratch, "remove", "901-ФЗ").returncode == 0
    assert scratch.library.editions() == []
