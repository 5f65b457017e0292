from playwright.sync_api import expect

from tests.portal.replay import Document, future, january, march, replaying
from tests.support.applications import client_of, variant_of
from tests.web.browsing import assert_usable


def test_an_act_is_fetched_and_then_kept_current(visit, scratch, tmp_path, monkeypatch):
    monkeypatch.delenv("PRAVOGRAPH_PORTAL_ENABLED")
    with replaying() as replay:
        namesake = Document([], adopted="20110301", title="О <b>плотах</b>")
        replay.documents += [Document([january(), future()]), namesake]
        app = variant_of(scratch, home=tmp_path, portal={"url": replay.url, "pause_seconds": 0})
        page = visit(app, "#/library")
        cards = page.get_by_role("list", name="Ответы портала").locator("> li")

        page.get_by_label("Получить с pravo.gov.ru").fill("901-ФЗ")
        assert replay.requests == []
        page.keyboard.press("Enter")
        expect(cards.first).to_contain_text("О <b>плотах</b>")
        page.get_by_role("button", name="О вымышленной аренде").click()
        expect(page.get_by_text("получен с портала")).to_be_visible()

        client_of(app).post("/v1/ask", json={"question": "Что говорит ч. 1 ст. 1 901-ФЗ?"})
        replay.documents[0].versions.insert(1, march())
        page.get_by_role("button", name="Проверить обновления").click()
        expect(cards).to_contain_text(["Есть новая редакция"])
        expect(page.get_by_text("Стоит обновить: 1")).to_be_visible()
        page.get_by_role("button", name="Загрузить с портала").click()
        expect(cards.locator("ins")).to_have_text("пяти")
        expect(cards.get_by_role("link", name="Что говорит")).to_be_visible()

        page.get_by_text("Что затронула последняя редакция").click()
        expect(page.get_by_role("link", name="Что говорит")).to_have_count(2)
        assert_usable(page)
        page.get_by_role("link", name="Что говорит").last.click()
        expect(page.locator(".claim").first).to_contain_text("десяти дней")
