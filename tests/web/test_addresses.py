"""What the address says is what the page shows: after a reload, Back, or a change elsewhere."""

import threading
from dataclasses import replace
from datetime import date

from playwright.sync_api import expect

from kg.store import writer
from steering.runs.roles import Role
from tests.support.applications import variant_of
from tests.support.statutes import lease
from tests.web.browsing import ask, confirm, go, type_in_box
from tests.web.fiction import EDITIONS

GREENHOUSES = "fz-2016-04-12-8001"


def own(app, tmp_path):
    return variant_of(app, home=tmp_path)


def test_a_list_of_articles_and_the_place_on_the_page_come_back(visit, own_laws, tmp_path, screen):
    page = visit(own(own_laws, tmp_path), viewport=screen)
    type_in_box(page, "ст. 6, 7 и 9 8001-ФЗ")
    others = page.locator("main .citation")
    expect(others).to_have_text(["ст. 7 8001-ФЗ", "ст. 9 8001-ФЗ"])
    page.reload()
    expect(others).to_have_count(2)

    onward = page.get_by_role("link", name="Далее")
    onward.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    onward.click()
    expect(page.locator(".statute h2")).to_contain_text("Статья 7")
    page.go_back()

    expect(others).to_have_count(2)
    assert place > 300
    page.wait_for_function("place => Math.abs(scrollY - place) < 5", arg=place)


def test_a_link_far_down_an_old_edition_says_that_it_is_old(visit, own_laws, tmp_path, screen):
    page = visit(own(own_laws, tmp_path), f"#/read/{GREENHOUSES}@2022-07-14/st6/1/12", screen)

    expect(page.locator(".target")).to_be_in_viewport()
    expect(page.get_by_text("Это прежняя редакция")).to_be_in_viewport()


def test_the_reader_follows_the_library(visit, scratch, tmp_path, screen):
    app = own(scratch, tmp_path)
    newer = lease("пяти", amended=date(2024, 3, 1), effective=date(2024, 4, 1))
    older = app.loader.load(replace(lease(), articles=lease().articles[:1])).edition
    shared = app.loader.load(newer).edition.key
    page = visit(app, f"#/read/{shared}/st2", screen)

    page.get_by_label("Редакция", exact=True).select_option(older.key)
    expect(page.get_by_role("link", name="Открыть эту редакцию")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Редакция", exact=True)).to_have_value(shared)

    go(page, "#/library")
    page.get_by_role("button", name="действует с 01.04.2024").click()
    confirm(page, "Удалить")
    expect(page.locator("#toast")).to_contain_text("удалена")
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text("не загружены")

    # Its day of effect was stated wrongly, and the link had been shared.
    app.loader.load(replace(newer, effective=date(2024, 5, 1)))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".act-title")).to_contain_text("действует с 01.05.2024")
    writer.remove(app.library, app.library.editions())


def test_an_upload_outlives_a_reload_and_links_to_its_own_edition(visit, scratch, tmp_path, screen):
    app = own(scratch, tmp_path)
    go_on, load = threading.Event(), app.loader.load
    page = visit(app, "#/library", screen)

    def held(statute, replace, progress, origin):
        progress("Запись", 1, 4)
        go_on.wait()
        return load(statute, replace, progress, origin)

    def upload(text):
        file = {"name": "закон.txt", "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    upload(EDITIONS[1])
    expect(page.locator(".report")).to_contain_text("Загружен")
    app.loader.load = held
    try:
        upload(EDITIONS[0])
        expect(page.locator(".report progress")).to_have_attribute("value", "0.25")
        page.reload()
        expect(page.locator(".report progress")).to_have_attribute("value", "0.25")
    finally:
        go_on.set()
    page.locator(".report").get_by_role("link", name="01.03.2021").click()
    expect(page.locator(".act-title")).to_contain_text("01.03.2021")


def test_what_was_erased_does_not_come_back(visit, own_laws, tmp_path, screen):
    page = visit(own(own_laws, tmp_path), viewport=screen)
    page.get_by_label("Ваш вопрос").fill("Можно ли прийти с собакой?")
    page.get_by_role("button", name="Сравнить режимы").click()
    expect(page.get_by_role("region", name="Сходство").locator("li")).to_have_count(4)
    expect(page.get_by_role("region", name="Сходство")).to_contain_text("ст. 5 8001-ФЗ")
    comparison = page.url

    page.get_by_role("button", name="Удалить это сравнение").click()
    confirm(page, "Удалить")
    expect(page.get_by_label("Ваш вопрос")).to_be_visible()
    page.goto(comparison)

    expect(page.get_by_text("Такого сравнения нет")).to_be_visible()


def test_a_retry_in_the_console_draws_its_rows(visit, own_laws, tmp_path, screen):
    page = visit(own(own_laws, tmp_path), "#/cypher", screen)
    page.route("**/v1/cypher", lambda route: route.abort(), times=1)
    page.get_by_label("Запрос: только чтение").fill("RETURN 7 AS n")
    page.get_by_role("button", name="Выполнить").click()

    page.get_by_role("button", name="Повторить").click()

    expect(page.get_by_role("cell")).to_have_text(["7"])


def test_a_tab_never_saves_under_the_name_of_another(visit, own_laws, tmp_path, screen):
    app = own(own_laws, tmp_path)
    first, second = (app.keys.issue(name, Role.READER)[1] for name in ("первый", "второй"))
    page = visit(app, viewport=screen)
    page.get_by_label("Ключ доступа").fill(first)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Вопрос по загруженным актам")).to_be_visible()
    page.context.request.post(f"{page.url.partition('#')[0]}v1/session", data={"key": second})

    ask(page, "Можно ли прийти с собакой?")

    page.get_by_role("button", name="Обновить страницу").click()
    expect(page.locator("#user")).to_contain_text("второй")
    assert app.runs.recent("второй") == app.runs.recent("первый") == []
