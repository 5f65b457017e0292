import io
from datetime import date

from docx import Document
from playwright.sync_api import expect

from steering.runs.records.answer import Question
from tests.support.applications import variant_of
from tests.support.statutes import lease
from tests.web.browsing import ask, assert_usable, confirm, go
from tests.web.fiction import MARKUP


def test_work_is_filed_noted_exported_and_erased(visit, scratch, tmp_path, screen):
    app = variant_of(scratch, home=tmp_path)
    edition = app.loader.load(lease()).edition
    page = visit(app, viewport=screen)
    ask(page, "В какой срок арендатор обязан вернуть лодку?")
    page.locator(".answer-actions").get_by_role("button", name="В дело").click()
    page.get_by_label("Название нового дела").fill(f"Лодка {MARKUP}")
    confirm(page, "Сохранить")
    expect(page.locator("#toast")).to_contain_text("Сохранено в деле")
    go(page, f"#/read/{edition.key}/st1/1")
    page.get_by_role("button", name="В дело: ч. 1 ст. 1").click()
    page.get_by_label("Заметка").fill("Срок возврата")
    confirm(page, "Сохранить")
    expect(page.locator("dialog.modal")).to_have_count(0)
    app.loader.load(lease("пяти", amended=date(2024, 3, 1)))

    go(page, "#/matters")
    page.get_by_role("link", name=f"Лодка {MARKUP}").click()
    expect(page.get_by_text("Изменилась в новой редакции")).to_be_visible()
    expect(page.locator(".card ins")).to_have_text("пяти")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.get_by_label("Заметка о деле").fill("Клиент звонил")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Скачать DOCX").click()
    text = " ".join(
        p.text for p in Document(io.BytesIO(saved.value.path().read_bytes())).paragraphs
    )
    for words in ("Клиент звонил", "Срок возврата", "вернуть лодку?", "изменилась", "пяти дней"):
        assert words in text
    assert_usable(page)

    page.get_by_role("link", name="Все дела").click()
    expect(page.get_by_role("heading", name="Дела", exact=True)).to_be_visible()
    page.get_by_role("button", name="Стереть").click()
    confirm(page, "Удалить")
    expect(page.get_by_text("Пока ничего нет")).to_be_visible()
    page.get_by_role("link", name=f"Лодка {MARKUP}").click()
    expect(page.get_by_role("button", name="Убрать из дела")).to_have_count(1)
    page.get_by_role("button", name="Стереть дело").click()
    confirm(page, "Стереть")
    expect(page.get_by_role("heading", name="Дела", exact=True)).to_be_visible()
    assert app.matters.all("local") == []


def test_a_checked_memo_is_found_and_erased_and_lists_go_on(visit, own_laws, tmp_path, screen):
    app = variant_of(own_laws, home=tmp_path)
    for number in range(55):
        app.runs.start(Question(text=f"Вопрос {number}"), "local")
    page = visit(app, "#/check", screen)
    page.get_by_label("Текст со ссылками").fill("Срывать цветы запрещается (ч. 1 ст. 5 8001-ФЗ).")
    page.get_by_role("button", name="Проверить").click()
    expect(page.get_by_role("button", name="Стереть")).to_be_visible()

    go(page, "#/matters")
    page.locator("main .page:visible").get_by_role("button", name="Показать ещё").click()
    expect(page.get_by_role("list", name="Всё, что вы делали").locator("li")).to_have_count(56)
    page.get_by_role("link", name="Срывать цветы").click()
    page.locator(".answer-actions").get_by_role("button", name="Стереть").click()
    confirm(page, "Удалить")

    expect(page.get_by_label("Текст со ссылками")).to_have_value("")
    assert len(app.runs.recent("local", 100)) == 55
