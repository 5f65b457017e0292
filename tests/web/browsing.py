"""A real server, and checks that hold for every page."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from api.app import create_app

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 375, "height": 740}


@contextmanager
def serving(app):
    server = uvicorn.Server(
        uvicorn.Config(create_app(app), log_level="warning", timeout_graceful_shutdown=1)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def go(page, address):
    page.evaluate("address => { location.hash = address }", address)


def ask(page, question):
    page.get_by_label("Ваш вопрос").fill(question)
    page.keyboard.press("Enter")


def clipboard(page):
    expect(page.locator("#toast")).to_contain_text("копирован")
    return page.evaluate("navigator.clipboard.readText()")


def assert_usable(page):
    """No serious finding from axe-core, and nothing wider than a laptop's or a phone's screen."""
    expect(page.locator("[aria-busy]:visible")).to_have_count(0)
    for size, scheme in ((PHONE, "dark"), (LAPTOP, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        serious = {
            violation["id"]: [node["html"][:200] for node in violation["nodes"]]
            for violation in Axe().run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        }
        assert serious == {}
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def type_in_box(page, text):
    page.get_by_label("Слова, ссылка на норму").fill(text)
    page.keyboard.press("Enter")


def confirm(page, verb):
    page.locator("dialog.modal").get_by_role("button", name=verb).click()
