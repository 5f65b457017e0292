"""A document, a calculation, and a message that ends in a draft."""

from docx import Document
from playwright.sync_api import expect

from tests.examination.test_examining import POLICY, saved
from tests.support.applications import variant_of
from tests.web.browsing import ask, assert_usable
from tests.web.fiction import MARKUP


def test_a_document_is_examined_decided_on_and_asked_about(visit, laws, tmp_path):
    page = visit(variant_of(laws, home=tmp_path), "#/examine")
    file = {"name": "политика.docx", "mimeType": "", "buffer": saved([*POLICY, f"5. {MARKUP}"])}
    page.get_by_label("Файл:").set_input_files(file)
    page.get_by_role("button", name="Проверить документ").click()
    clause = page.locator(".clause", has_text=POLICY[2])
    expect(clause).to_contain_text("Противоречит закону")
    expect(page.locator(".document")).to_contain_text(MARKUP)

    clause.get_by_role("button", name="Отклонить").click()
    expect(clause.get_by_role("button", name="Отклонено")).to_be_visible()
    page.reload()
    expect(clause.get_by_role("button", name="Отклонено")).to_be_visible()
    assert_usable(page)

    page.get_by_role("link", name="Спросить о документе").click()
    ask(page, "Можно ли отозвать согласие?")
    expect(page.locator("blockquote.own").first).to_have_text(POLICY[3])


def test_a_sum_is_computed_and_never_stands_under_other_figures(visit, own_laws, tmp_path):
    page = visit(variant_of(own_laws, home=tmp_path), "#/calc?kind=sum")
    page.get_by_label("Правило").select_option("ст. 23 Закона РФ № 2300-1")
    page.get_by_label("Сумма, ₽").fill("89 990")
    page.get_by_label("Первый день просрочки").fill("2025-03-01")
    page.get_by_label("Последний день").fill("2025-04-30")
    page.get_by_role("button", name="Рассчитать").click()
    expect(page.locator(".figure")).to_have_text("54 893,90 ₽")
    assert_usable(page)

    page.get_by_label("Сумма, ₽").fill("1,500")
    expect(page.locator(".figure")).to_have_count(0)
    page.get_by_role("button", name="Рассчитать").click()
    expect(page.get_by_role("alert")).to_contain_text("Не понято число")

    page.get_by_role("link", name="Срок", exact=True).click()
    page.get_by_label("День события").fill("2025-04-28")
    page.get_by_label("Срок", exact=True).fill("10 рабочих дней")
    page.get_by_role("button", name="Рассчитать").click()
    expect(page.locator(".figure")).to_contain_text("16.05.2025")


def test_a_message_is_answered_in_parts_and_its_procedure_ends_in_a_draft(visit, laws, tmp_path):
    page = visit(variant_of(laws, home=tmp_path))
    ask(
        page,
        "06.03.2026 в 14:30 выявили утечку персональных данных. Кого уведомить? Какая госпошлина?",
    )
    expect(page.locator(".part").last).to_contain_text("НК РФ")
    page.get_by_role("button", name="Разобрать по шагам").click()
    page.get_by_role("button", name="неправомерно или случайно переданы").click()
    page.get_by_role("button", name="потеряны бумажные документы").click()
    expect(page.locator(".figure").last).to_contain_text("09.03.2026 14:30")

    page.get_by_label("Дата и время выявления").fill("10.03.2026 09:00")
    page.get_by_role("button", name="Пересчитать").last.click()
    expect(page.locator(".figure").last).to_contain_text("13.03.2026 09:00")
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Уведомление об инциденте", exact=True).last.click()
    assert any("13.03.2026 09:00" in p.text for p in Document(download.value.path()).paragraphs)


def test_the_register_shows_a_party_s_duties_and_says_that_it_is_incomplete(visit, laws, tmp_path):
    page = visit(variant_of(laws, home=tmp_path), "#/duties?act=152-ФЗ")
    page.get_by_label("Кто").select_option("оператор")
    expect(page.get_by_role("row", name="ч. 1 ст. 22 152-ФЗ").first).to_contain_text("уведомить")
    expect(page.locator(".register .warning").first).to_contain_text("неполон")
    assert_usable(page)
