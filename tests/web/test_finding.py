from playwright.sync_api import expect

from tests.support.applications import variant_of
from tests.web.browsing import assert_usable, type_in_box


def test_one_box_takes_words_a_citation_or_an_act(visit, own_laws, tmp_path, screen):
    page = visit(variant_of(own_laws, home=tmp_path), viewport=screen)
    type_in_box(page, "«рабочих дней» -больное")
    expect(page.get_by_text("2 положения")).to_be_visible()
    expect(page.locator(".found mark")).to_have_text(["рабочих дней"] * 2)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Скачать CSV").click()
    assert "ч. 3 ст. 4 8001-ФЗ" in saved.value.path().read_text(encoding="utf-8-sig")

    page.locator(".filters").get_by_label("На дату").fill("2023-01-01")
    expect(page.get_by_text("1 положение")).to_be_visible()
    page.reload()
    expect(page.get_by_text("1 положение")).to_be_visible()

    type_in_box(page, "закон о город. оранжереях")
    expect(page.locator(".statute h2")).to_contain_text("Сфера действия")
    page.go_back()
    expect(page.get_by_text("1 положение")).to_be_visible()

    type_in_box(page, "ст. 3")
    page.get_by_role("link", name="ст. 3 8002-ФЗ").click()
    expect(page.locator(".statute h2")).to_contain_text("Туман")

    type_in_box(page, "Пустят ли с собакой?")
    expect(page.locator(".found > li").first).to_contain_text("ч. 2 ст. 5 8001-ФЗ")


def test_hits_come_in_pages_grouped_by_act(visit, own_laws, tmp_path):
    page = visit(variant_of(own_laws, home=tmp_path), "#/find?q=растение")
    expect(page.locator(".found > li")).to_have_count(20)
    assert_usable(page)
    page.get_by_role("link", name="Далее").click()
    expect(page.locator(".found > li").last).to_contain_text("ч. 3.1 ст. 9")

    type_in_box(page, "оранжерея")
    page.locator(".by-act").get_by_role("link", name="8002-ФЗ").click()
    expect(page.locator(".found > li")).to_have_count(1)
