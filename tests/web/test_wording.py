"""A web user is told of controls, never of commands, flags, settings, ids or paths."""

import ast
import re

from playwright.sync_api import expect

from tests.support.applications import variant_of
from tests.support.manual import ROOT
from tests.support.own_laws import with_procedure
from tests.web.browsing import PHONE, ask, go

TECHNICAL = re.compile(
    r"pravograph [a-z]|(?<![\w-])--[a-z]|\b(?:llm|tools|ingest|runs|neo4j)\.[a-z]|/v1/|/home/"
)


def messages():
    """Every Russian string of the source."""
    packages = ("kg", "ingest", "retrieval", "steering", "api")
    for path in (p for name in packages for p in (ROOT / name).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and re.search("[а-я]{3}", str(node.value)):
                yield node.value


def test_no_message_of_the_server_reaches_a_page_with_a_command(visit, own_laws, tmp_path):
    page = visit(variant_of(own_laws, home=tmp_path))
    technical = [text for text in messages() if TECHNICAL.search(text)]
    technical.append("Хранилище /home/user/.pravograph/runs.sqlite недоступно.")

    shown = page.evaluate(
        "async (texts) => texts.map((await import('/static/js/core/remedies.js')).worded)",
        technical,
    )

    assert len(technical) > 50
    assert [text for text in shown if TECHNICAL.search(text)] == []
    assert any("с отметкой «Заменить»" in text for text in shown)


def test_a_refused_field_is_named_as_the_page_names_it(visit, own_laws, tmp_path, screen):
    page = visit(variant_of(own_laws, home=tmp_path), viewport=screen)
    ask(page, "я" * 10_001)

    expect(page.get_by_role("alert")).to_contain_text("«Вопрос»: длиннее 10000 знаков")


def test_a_fork_is_in_view_and_takes_a_typed_yes(visit, own_laws, tmp_path, screen):
    size = screen if screen == PHONE else {"width": 1280, "height": 800}
    page = visit(variant_of(own_laws, home=with_procedure(tmp_path)), viewport=size)
    go(page, "#/ask?procedure=plant-loss")
    expect(page.get_by_label("Процедура")).to_have_value("plant-loss")
    ask(page, "Засохла пальма, что делать?")
    expect(page.locator(".fork-question button").last).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="засохло или замёрзло").click()
    expect(page.locator(".fork-question")).to_contain_text("вредители")

    ask(page, "Да")

    expect(page.locator(".exchange")).to_contain_text("Предупредите соседние оранжереи")
