"""The real servers, and the statutes that the tests share.

Use `own_laws`, which every clone has. `laws` is for tests about real publishers' files.

PRAVOGRAPH_TEST_DATA      the folder with `laws/` and `eval/`; without it those tests skip
PRAVOGRAPH_TEST_HOME      keep the loaded laws and their Neo4j here between runs
PRAVOGRAPH_TEST_VLLM_URL  use this running vLLM instead of starting one
"""

import os
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from filelock import FileLock

from api.privacy import silence_libraries
from api.settings import Settings
from api.wiring import Application
from kg.server.process import free_port
from kg.store import writer
from tests.support import vllm
from tests.support.applications import share_models, variant_of
from tests.support.own_laws import statutes, with_procedure

silence_libraries()
share_models()
# The developer's own settings must not point a test at their data.
for name in list(os.environ):
    if name.startswith("PRAVOGRAPH_") and not name.startswith("PRAVOGRAPH_TEST_"):
        del os.environ[name]
# No test may reach the real portal, the fuzzed routes least of all.
os.environ["PRAVOGRAPH_PORTAL_ENABLED"] = "false"
# The tests' Neo4j servers live too briefly to repay Java's compiler, collector and class checks.
os.environ.setdefault(
    "JAVA_TOOL_OPTIONS",
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
)

LAWS = ("benchmark/149-fz.2024-11-23.consultant.pdf", "benchmark/152-fz.2024-08-08.consultant.pdf")
CODES = ("benchmark/tk.2025-09-29.consultant.docx", "benchmark/gk1.2024-08-08.consultant.docx")
SLOW = ("operations", "builtin", "compatibility", "service", "web", "claims")
OFFENCES = "practice/koap.2025-11-04.consultant.docx"


def pytest_configure(config):
    """Parallel workers inherit the variable, so they share one graph of the laws."""
    if not os.environ.get("PRAVOGRAPH_TEST_HOME"):
        folder = TemporaryDirectory(prefix="pravograph-laws-")
        os.environ["PRAVOGRAPH_TEST_HOME"] = folder.name
        config.add_cleanup(folder.cleanup)
        for name in (".", "own"):
            config.add_cleanup(_graph(name).server.stop)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays with one worker, and so do all the files that need vLLM: it starts once."""
    with_vllm = {
        item.path for item in items if "vllm_url" in item.fixturenames or "[vllm" in item.name
    }
    for item in items:
        group = "vllm" if item.path in with_vllm else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))
    # The slow files go first, so that neither worker is left alone with one at the end.
    items.sort(key=lambda item: (item.path not in with_vllm, item.path.parent.name not in SLOW))


def pytest_sessionfinish(session):
    if hasattr(session.config, "workerinput") or not os.environ.get("PRAVOGRAPH_TEST_NO_SKIPS"):
        return
    if session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("PRAVOGRAPH_TEST_DATA")
    if not folder:
        pytest.skip("PRAVOGRAPH_TEST_DATA does not name the folder of real statutes")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def read_law(shared):
    from ingest.convert import convert

    return cache(lambda name: [found.statute for found in convert(shared / "laws" / name)])


@pytest.fixture(scope="session")
def corpus_shelf(read_law):
    from kg.citations.parsed_shelf import ParsedShelf

    return ParsedShelf([statute for name in LAWS + CODES for statute in read_law(name)])


@pytest.fixture(scope="session")
def laws(read_law, tmp_path_factory):
    """149-ФЗ and 152-ФЗ in a real Neo4j, with no chat model. Tests must not change this graph."""
    real = [statute for name in LAWS for statute in read_law(name)]
    return _loaded(_graph("."), tmp_path_factory.mktemp("runs"), real)


@pytest.fixture(scope="session")
def own_laws(tmp_path_factory):
    """The same for the fictional acts and procedure in `tests/support/own_laws`."""
    home = with_procedure(tmp_path_factory.mktemp("runs"))
    return _loaded(_graph("own"), home, statutes())


@pytest.fixture(scope="session")
def own_shelf():
    """The fictional acts' latest editions, with no database."""
    from kg.citations.parsed_shelf import ParsedShelf

    return ParsedShelf(statutes()[1:])


def _graph(name):
    return Application(Settings(home=Path(os.environ["PRAVOGRAPH_TEST_HOME"], name)))


def _loaded(graph, home, wanted):
    from kg.citations.numbering import edition_of

    app = variant_of(graph, home=home)
    with FileLock(graph.settings.home / "load.lock"):
        for statute in wanted:
            if edition_of(statute) not in app.library.editions():
                app.loader.load(statute, replace=True)
    return app


@pytest.fixture(scope="session")
def scratch_server(tmp_path_factory):
    app = Application(Settings(home=tmp_path_factory.mktemp("scratch") / "мой дом"))
    yield app
    app.server.stop()


@pytest.fixture
def scratch(scratch_server):
    """An empty graph in a second real Neo4j."""
    if editions := scratch_server.library.editions():
        writer.remove(scratch_server.library, editions)
    return scratch_server


@pytest.fixture(scope="session")
def vllm_url(tmp_path_factory):
    if url := os.environ.get("PRAVOGRAPH_TEST_VLLM_URL"):
        yield url
        return
    if sys.platform != "linux":
        pytest.skip("vLLM's CPU build is for Linux; set PRAVOGRAPH_TEST_VLLM_URL")
    log_path = tmp_path_factory.mktemp("vllm") / "server.log"
    with log_path.open("w") as log, vllm.running(free_port(), log) as url:
        yield url


@pytest.fixture(scope="session")
def steered(laws, vllm_url):
    return _with_model(laws, vllm_url)


@pytest.fixture(scope="session")
def own_steered(own_laws, vllm_url):
    return _with_model(own_laws, vllm_url)


def _with_model(app, url):
    """The same acts with a real vLLM. Its model is slow, so the budgets are small."""
    budgets = {"word_scale": 0.1, "knowledge_chars": 700, "answer_chars": 1200}
    return variant_of(app, llm={"url": url}, procedures=budgets | {"answer_tokens": 200})
