import threading

from playwright.sync_api import expect

from tests.support.applications import variant_of
from tests.web.browsing import ask, assert_usable, go
from tests.web.fiction import EDITIONS, MARKUP, NEW

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""


def test_from_an_empty_library_to_a_loaded_act_and_back(visit, scratch, tmp_path):
    app = variant_of(scratch, home=tmp_path)
    page = visit(app)
    page.get_by_role("link", name="Загрузить акты").click()
    expect(page.get_by_role("button", name="Выбрать файлы")).to_be_visible()
    cards = page.locator(".report")

    page.evaluate(DROP, [f"{MARKUP}.pdf", "not a PDF"])
    page.evaluate(DROP, ["закон.txt", EDITIONS[1].replace("3. Утратил", "5. Утратил")])
    expect(cards.nth(0).get_by_role("alert")).to_contain_text(f"{MARKUP}.pdf: ")
    expect(cards.nth(1)).to_contain_text("статья — 3")
    expect(cards.nth(1).locator(".warning")).to_contain_text("Сверьте с файлом")
    expect(page.get_by_role("region", name="Недостающие акты")).to_contain_text("ГК РФ")

    file = {"name": "верный.txt", "mimeType": "text/plain", "buffer": EDITIONS[1].encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(cards.nth(2).get_by_role("alert")).to_contain_text("с другим текстом")
    cards.nth(2).get_by_text("Уточнить и повторить").click()
    assert_usable(page)

    # The load is held in its middle while a question is answered.
    go_on, load = threading.Event(), app.loader.load

    def held(statute, replace, progress, origin):
        progress("Запись", 1, 4)
        go_on.wait()
        return load(statute, replace, progress, origin)

    app.loader.load = held
    try:
        cards.nth(2).get_by_label("Заменить").check()
        cards.nth(2).get_by_role("button", name="Загрузить ещё раз").click()
        expect(cards.nth(2).locator("progress")).to_have_attribute("value", "0.25")
        go(page, "#/ask")
        ask(page, "В какой срок прокатчик обязан вернуть залог?")
        expect(page.locator(".claim").first).to_contain_text("пяти рабочих дней")
    finally:
        go_on.set()
    go(page, "#/library")
    expect(cards.nth(2)).to_contain_text("Заменён")

    remove = page.get_by_role("button", name="Удалить 9001-ФЗ")
    remove.click()
    page.get_by_role("button", name="Отмена").click()
    assert [edition.key for edition in app.library.editions()] == [NEW]
    remove.click()
    page.get_by_role("dialog").get_by_role("button", name="Удалить").click()
    expect(page.get_by_role("heading", name="Акты ещё не загружены")).to_be_visible()
    assert app.library.editions() == []
