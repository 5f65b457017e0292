import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from kg.store import writer
from tests.support.applications import variant_of
from tests.web import fiction
from tests.web.browsing import LAPTOP, PHONE, serving

# Only a failing test waits this long; the first answer also loads the models.
PATIENCE_MS = int(os.environ.get("PRAVOGRAPH_TEST_PATIENCE_MS", 120_000))


# Playwright keeps an event loop running in this thread, which would break other folders' tests.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens an application's page. A script error or a request to another host fails the test."""
    faults = []

    def opened(app, address="", viewport=LAPTOP):
        url = stack.enter_context(serving(app))
        context = browser.new_context(
            viewport=viewport, locale="ru-RU", permissions=["clipboard-read", "clipboard-write"]
        )
        stack.callback(context.close)
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(url + address)
        return page

    with ExitStack() as stack:
        yield opened
    assert faults == []


@pytest.fixture
def fictional(scratch_server, tmp_path_factory, tmp_path):
    """Both editions of the fictional act, and no runs. Do not change this graph."""
    editions = scratch_server.library.editions()
    if [edition.key for edition in editions] != [fiction.OLD, fiction.NEW]:
        writer.remove(scratch_server.library, editions)
        fiction.load_into(scratch_server, tmp_path_factory.mktemp("fiction"))
    return variant_of(scratch_server, home=tmp_path)


@pytest.fixture(params=[LAPTOP, PHONE], ids=["laptop", "phone"])
def screen(request):
    return request.param
