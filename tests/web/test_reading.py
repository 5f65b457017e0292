from playwright.sync_api import expect

from tests.web.browsing import PHONE, assert_usable, clipboard, go
from tests.web.fiction import CAUTION, MARKUP, NEW, OLD, WARNING


def test_a_citation_opens_its_provision_with_links_and_warnings(visit, fictional):
    page = visit(fictional, "#/read")
    expect(page.get_by_role("link", name="9001-ФЗ")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("ч.2 ст.2 9001-фз\n")
    target = page.locator("main .target")
    expect(target).to_be_focused()
    expect(target).to_contain_text(MARKUP)
    assert page.url.endswith(f"#/read/{NEW}/st2/2")
    # The text has a letter beyond 16 bits before these.
    expect(target.locator("a.term")).to_have_text("причальной мачты")
    expect(target.locator(".unresolved")).to_contain_text("421")

    reference = target.locator("a.reference")
    reference.press("Enter")
    panel = page.get_by_role("dialog", name="ч. 2 ст. 3 9001-ФЗ")
    expect(panel.locator(".target .warning")).to_contain_text(CAUTION)
    panel.get_by_role("button", name="Копировать ссылку").click()
    assert clipboard(page) == f"ч. 2 ст. 3 9001-ФЗ (в ред. от 01.06.2023)\nВнимание: {WARNING}"
    assert_usable(page)
    page.keyboard.press("Escape")
    expect(reference).to_be_focused()

    page.locator(f'[data-key="{NEW}/st2/1"]').get_by_role("button", name="Ссылаются: 1").click()
    expect(page.get_by_role("dialog")).to_contain_text(CAUTION)

    page.get_by_label("Слова, ссылка на норму").fill("ст. 99 9001-ФЗ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("99")


def test_terms_history_and_editions(visit, fictional):
    page = visit(fictional, f"#/read/{NEW}/st2")
    page.get_by_label("Редакция", exact=True).select_option(OLD)
    expect(page.locator(".statute")).to_contain_text("десяти рабочих дней")
    expect(page.locator(".statute > .warning")).to_contain_text("прежняя редакция")
    page.go_back()
    expect(page.locator(".statute")).not_to_contain_text("прежняя редакция")

    page.get_by_role("link", name="Термины").click()
    expect(page.locator("dt strong")).to_have_text(["Причальная мачта", "Прокатчик"])
    page.get_by_role("link", name="История изменений").click()
    expect(page.locator(".page summary:visible")).to_have_text(
        ["От 01.06.2023 № 77-ФЗ — 1 положение", "От 10.02.2021 № 12-ФЗ — 2 положения"]
    )
    page.get_by_role("link", name="Сравнение редакций").click()
    expect(page.locator(".card del")).to_have_text("десяти")
    expect(page.locator(".card ins")).to_have_text("пяти")
    assert_usable(page)


def test_a_phone_reaches_a_provision_through_the_menu(visit, fictional):
    page = visit(fictional, viewport=PHONE)
    page.get_by_role("button", name="Меню").click()
    page.get_by_role("link", name="Чтение").click()
    page.get_by_role("link", name="9001-ФЗ").click()
    page.get_by_text("Оглавление").click()
    page.get_by_label("Найти в оглавлении").fill("полёты")
    page.locator(".contents a").click()
    page.locator("a.reference").click()
    expect(page.locator("dialog:modal .target")).to_contain_text("пяти рабочих дней")


def test_the_graph_grows_as_nodes_are_expanded(visit, fictional):
    page = visit(fictional, "#/graph")
    picture, side = page.locator(".canvas:visible"), page.locator(".explorer .side")
    side.get_by_role("button", name="9001-ФЗ").click()
    expect(picture).to_have_attribute("aria-label", "Рисунок графа. Узлов: 4, связей: 3")
    side.get_by_role("button", name="ст. 3 9001-ФЗ").press("Enter")
    expect(picture).to_have_attribute("aria-label", "Рисунок графа. Узлов: 9, связей: 8")
    side.get_by_role("button", name="ч. 2 ст. 3 9001-ФЗ").press("Enter")
    expect(side).to_contain_text("Ссылается на: 1")
    expect(side.locator(".warning")).to_contain_text(CAUTION)
    assert_usable(page)

    go(page, "#/graph/entity:прокатчик")
    expect(side.locator(".triplet").first).to_contain_text("обязан")


def test_a_triplet_is_corrected_and_restored(visit, fictional):
    page = visit(fictional, f"#/graph/{NEW}/st3/1")
    side = page.locator(".explorer .side")
    side.get_by_role("button", name="Исправить").click()
    page.get_by_label("С кем или чем").fill(MARKUP)
    assert_usable(page)
    page.get_by_role("button", name="Сохранить").click()
    expect(side.locator(".triplet")).to_contain_text(MARKUP)

    side.get_by_role("button", name="Отменить исправления").click()
    expect(side.locator(".triplet")).to_contain_text("фонарь")


def test_the_console_shows_tables_and_graphs_and_refuses_writes(visit, fictional):
    page = visit(fictional, "#/cypher")
    page.get_by_role("button", name="Ссылки между статьями").click()
    expect(page.get_by_role("img", name="Узлов: 3, связей: 2")).to_be_visible()

    query = page.get_by_label("Запрос: только чтение")
    query.fill(f"MATCH (p {{key: '{NEW}/st3/2'}}) RETURN p, '{MARKUP}' AS m, '=1+1' AS f, 0 AS n")
    query.press("Control+Enter")
    expect(page.get_by_role("cell")).to_have_text(
        ["ч. 2 ст. 3 9001-ФЗ есть предупреждение", MARKUP, "=1+1", "0"]
    )
    assert_usable(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Скачать CSV").click()
    assert '"\'=1+1"' in saved.value.path().read_text(encoding="utf-8-sig")

    query.fill("MATCH (n) DETACH DELETE n")
    query.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("только читает")
