import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

from steering.procedures.loading import parse
from steering.runs.roles import Role
from tests.support.applications import client_of, variant_of
from tests.web.browsing import assert_usable, go
from tests.web.fiction import MARKUP

TRUE = "Прокатчик обязан проверить фонари до начала ночного полета (ч. 1 ст. 3 9001-ФЗ)."
FALSE = "Прокатчик обязан вернуть залог в течение семи рабочих дней (ч. 1 ст. 2 9001-ФЗ)."
DRAFT = f"""\
format: 1
id: deposit
title: Залог {MARKUP}
stages:
  - id: term
    knowledge:
      cite: ч. 1 ст. 2 9001-ФЗ
    conclusion: Залог нужно вернуть.
"""


@pytest.fixture
def webhook():
    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.bodies, server.status = [], 204
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def log_in(page, key):
    page.get_by_label("Ключ доступа").fill(key)
    page.keyboard.press("Enter")


def test_a_reader_asks_to_release_and_a_reviewer_decides(visit, fictional, webhook):
    app = variant_of(fictional, tools={"webhook_url": f"http://127.0.0.1:{webhook.server_port}/"})
    reader, reviewer = (app.keys.issue(role, role)[1] for role in (Role.READER, Role.REVIEWER))
    page = visit(app, "#/library")
    log_in(page, "pg_wrong")
    expect(page.get_by_role("alert")).to_contain_text("Ключ неверен")
    assert_usable(page)
    log_in(page, reader)
    expect(page.get_by_role("heading", name="Загружено: 1 акт")).to_be_visible()
    expect(page.locator("main button")).to_have_count(0)
    go(page, "#/review")
    expect(page.locator(".tabs a")).to_have_text(["Журнал запусков"])

    go(page, "#/check")
    page.get_by_label("Текст со ссылками").fill(f"{TRUE} {FALSE}")
    page.get_by_role("button", name="Проверить").click()
    page.get_by_role("button", name="Отправить заключение").click()
    page.get_by_role("dialog").get_by_role("button", name="Отправить").click()
    expect(page.locator("#toast")).to_contain_text("Ждёт проверяющего")
    assert webhook.bodies == []

    page.get_by_role("button", name="Выйти").click()
    log_in(page, reviewer)
    page.get_by_role("link", name="Контроль").click()
    expect(page.locator(".doubt .claim")).to_contain_text("семи рабочих дней")
    expect(page.locator(".doubt mark")).to_contain_text("пяти")
    expect(page.get_by_role("region", name="будет отправлен")).to_contain_text("фонари")
    assert_usable(page)
    page.get_by_role("button", name="Разрешить").click()
    page.get_by_role("dialog").get_by_role("button", name="Разрешить").click()
    expect(page.get_by_text("Запросов нет")).to_be_visible()
    assert len(webhook.bodies) == 1
    expect(page.locator(".records")).to_contain_text("Выполнено. Решил: reviewer.")

    page.get_by_role("button", name="Выйти").click()
    log_in(page, reader)
    expect(page.get_by_role("button", name="Выйти")).to_be_visible()
    go(page, "#/matters")
    page.get_by_role("link", name="Прокатчик обязан").click()
    expect(page.locator(".releases")).to_contain_text("Выполнено. Решил: reviewer.")


def test_uploads_and_reports_need_their_roles(fictional):
    client = client_of(fictional)
    client.headers["Authorization"] = f"Bearer {fictional.keys.issue('reader', Role.READER)[1]}"
    assert client.post("/v1/uploads?name=law.txt", content=b"x").status_code == 403
    assert client.get("/v1/reports").status_code == 403


def test_only_the_draft_that_was_read_is_published(visit, fictional):
    path = fictional.procedures.save_draft(parse(DRAFT))
    page = visit(fictional, "#/review")
    page.get_by_role("link", name=f"Залог {MARKUP}").click()

    def approve():
        page.get_by_role("button", name="Утвердить и опубликовать").click()
        page.get_by_role("dialog").get_by_role("button", name="Утвердить").click()

    expect(page.locator(".diagram")).to_be_visible()
    path.write_text(DRAFT.replace("нужно", "не нужно"), encoding="utf-8")
    approve()
    expect(page.locator("#toast")).to_contain_text("Черновик изменился")
    page.reload()
    approve()
    expect(page.get_by_text("Процедура утверждена: local")).to_be_visible()


def test_the_queue_stays_fresh_and_a_doubtful_delivery_can_be_recorded(
    visit, fictional, webhook, screen
):
    webhook.status = 504
    app = variant_of(fictional, tools={"webhook_url": f"http://127.0.0.1:{webhook.server_port}/"})
    page, client = visit(app, "#/review", screen), client_of(app)
    expect(page.get_by_text("Запросов нет")).to_be_visible()
    run = client.post("/v1/verify/text", json={"text": FALSE}).json()["run_id"]
    asked = client.post("/v1/tools/release_opinion", json={"arguments": {"run_id": run}}).json()
    client.post(f"/v1/grants/{asked['grant']['id']}/approve")

    page.get_by_role("button", name="Получатель подтвердил").click()

    expect(page.locator(".records")).to_contain_text("Выполнено. Решил: владелец сервера.")
    assert len(webhook.bodies) == 1


def test_a_draft_shows_what_it_replaces_and_a_bad_one_why_it_is_stuck(visit, fictional, screen):
    catalog = fictional.procedures
    catalog.publish(parse(DRAFT), "local", fictional.library.shelf())
    folder = catalog.save_draft(parse(DRAFT.replace("нужно", "не нужно"))).parent
    (folder / "broken.yaml").write_text("format: [", encoding="utf-8")
    unloaded = DRAFT.replace("deposit", "other").replace("9001-ФЗ", "ТК РФ")
    (folder / "other.yaml").write_text(unloaded.replace("Залог <", "Иное <"), encoding="utf-8")
    page = visit(fictional, "#/review", screen)

    expect(page.locator(".card", has_text="Иное")).to_contain_text(
        "Утвердить нельзя. Акт не загружен"
    )
    broken = page.locator(".card", has_text="broken.yaml")
    expect(broken).to_contain_text("Утвердить нельзя. Строка 1")
    expect(page.locator("main")).not_to_contain_text(str(folder))
    broken.get_by_role("button", name="Удалить черновик").click()
    page.get_by_role("dialog").get_by_role("button", name="Удалить").click()
    expect(broken).to_have_count(0)

    page.get_by_role("link", name="Залог").click()
    expect(page.locator(".difference ins")).to_contain_text("Залог не нужно вернуть")
    page.get_by_role("button", name="Утвердить и опубликовать").click()
    expect(page.get_by_role("dialog")).to_contain_text("заменит действующую процедуру")


def test_a_reviewer_cannot_decide_a_removal_nor_a_reader_learn_of_drafts(fictional):
    fictional.procedures.save_draft(parse(DRAFT))
    client = client_of(fictional)
    reader, reviewer = (
        {"Authorization": f"Bearer {fictional.keys.issue(role, role)[1]}"}
        for role in (Role.READER, Role.REVIEWER)
    )

    def call(tool, **arguments):
        return client.post(f"/v1/tools/{tool}", json={"arguments": arguments}, headers=reader)

    removal = call("remove_act", act="9001-ФЗ").json()["grant"]["id"]
    assert client.post(f"/v1/grants/{removal}/reject", headers=reviewer).status_code == 403
    refusal = call("publish_procedure", draft="nothing")
    assert refusal.status_code == 403 and "deposit" not in refusal.text
