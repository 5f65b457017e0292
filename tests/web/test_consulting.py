import json
import re
import threading

from playwright.sync_api import expect

from kg.errors import UnavailableError
from tests.executor.scripted import ScriptedEngine
from tests.support.applications import variant_of
from tests.support.own_laws import with_procedure
from tests.web.browsing import ask, assert_usable, clipboard, go
from tests.web.fiction import CAUTION, MARKUP

DEPOSIT = "В какой срок прокатчик обязан вернуть залог?"
RULE = "Прокатчик обязан вернуть залог в течение {} рабочих дней со дня возврата дирижабля"


def test_a_conversation_persists_and_keeps_its_date(visit, fictional):
    page = visit(fictional)
    page.get_by_label("На дату").fill("2022-01-01")
    page.get_by_label("Акты: Все").click()
    page.get_by_role("checkbox", name="9001-ФЗ").check()
    ask(page, DEPOSIT)
    claim = page.locator(".claim.verified").first
    expect(claim).to_contain_text("десяти рабочих дней")

    page.reload()
    expect(page.locator(".question")).to_contain_text("только 9001-ФЗ · на 01.01.2022")
    ask(page, "А с какого дня он считается?")
    follow_up = page.locator(".exchange").nth(1)
    expect(follow_up).to_contain_text("понят как продолжение")
    expect(follow_up).to_contain_text("десяти рабочих дней")

    claim.click()
    panel = page.get_by_role("dialog", name="ч. 1 ст. 2 9001-ФЗ")
    expect(panel.locator("mark")).to_contain_text("десяти рабочих дней")
    claim.get_by_role("button", name="Копировать ссылку").click()
    assert clipboard(page) == "ч. 1 ст. 2 9001-ФЗ (в ред. от 01.03.2021)"
    assert_usable(page)
    page.keyboard.press("Escape")
    with page.expect_download() as saved:
        follow_up.get_by_role("button", name="Скачать Markdown").click()
    assert "десяти рабочих дней" in saved.value.path().read_text(encoding="utf-8")

    page.get_by_role("button", name="Удалить эту беседу").click()
    page.get_by_role("dialog").get_by_role("button", name="Удалить").click()
    expect(page.get_by_text("Бесед пока нет")).to_be_visible()


def test_the_user_takes_the_forks_and_the_route_is_lit(visit, own_laws, tmp_path):
    page = visit(variant_of(own_laws, home=with_procedure(tmp_path)), "#/procedures/plant-loss")
    page.get_by_role("button", name="Уведомление о гибели").click()
    expect(page.locator(".procedure .card")).to_contain_text("п. 1 ч. 3.1 ст. 9 8001-ФЗ")
    assert_usable(page)
    page.get_by_role("link", name="Начать разбор").click()
    expect(page.get_by_label("Процедура")).to_have_value("plant-loss")
    ask(page, "Засохла пальма, что делать?")

    def steps(state):
        return page.locator(f'.exchange:last-child .step[data-state="{state}"] > span')

    expect(steps("paused")).to_have_text(["Есть ли гибель"])
    page.get_by_role("button", name="засохло или замёрзло").press("Enter")
    expect(steps("paused")).to_have_text(["Вредители"])
    expect(steps("done")).to_contain_text(["Растение погибло", "Уведомление о гибели"])
    expect(steps("passed")).to_contain_text(["Гибели нет"])
    assert_usable(page)
    page.get_by_role("button", name="отключили отопление").click()
    conclusion = page.locator(".claim", has_text="В течение двадцати четырех часов с момента")
    expect(conclusion.locator(".badge")).to_have_text("~Предположение, не проверено")

    page.get_by_text("Маршрут: ").click()
    page.get_by_text("Пройти с другим выбором").first.click()
    page.get_by_role("button", name="Растение не редкое").click()
    expect(page.locator(".exchange").nth(1)).to_contain_text("Признаков гибели")
    expect(steps("skipped")).to_contain_text(["Вредители"])


def test_reasoning_and_false_claims_never_look_verified(visit, fictional):
    go_on, calls = threading.Event(), []

    def answer(prompt):
        calls.append(prompt)
        if len(calls) == 1:
            raise UnavailableError("Сервер модели не отвечает.")
        go_on.wait()
        sources = [re.search(r"\[(L\d+)\] (ч\. 1 )?ст\. 2 ", prompt)[1]]
        claims = [
            {"type": "Assertion", "text": RULE.format("пяти"), "sources": sources},
            {"type": "Assertion", "text": RULE.format("тридцати"), "sources": sources},
            {"type": "Conjecture", "text": f"Подтверждено {MARKUP}", "sources": sources},
        ]
        return json.dumps({"claims": claims, "open_questions": []})

    fictional.procedures_folder.mkdir(exist_ok=True)
    stages = '[{id: a, directive: По нормам, knowledge: {query: "{question}"}}]'
    own = f"format: 1\nid: consultation\ntitle: Т\nstages: {stages}"
    (fictional.procedures_folder / "own.yaml").write_text(own, "utf-8")
    fictional.engine = ScriptedEngine(thought=f" срок 99 дней {MARKUP}", answer=answer)
    page = visit(fictional)
    try:
        ask(page, DEPOSIT)
        expect(page.get_by_role("alert")).to_contain_text("Сервер модели не отвечает")
        page.get_by_role("button", name="Продолжить с места сбоя").click()
        expect(page.get_by_role("button", name="Остановить")).to_be_visible()
        thought = page.locator(".thought").first
        expect(thought).to_contain_text(f"срок 99 дней {MARKUP}")
        expect(thought).to_contain_text("Не проверены")
        expect(page.locator(".claim.nearest").first).to_contain_text("пяти рабочих дней")
        expect(page.locator(".verified")).to_have_count(0)
        assert_usable(page)
        # A run outlives its page.
        page.reload()
        expect(page.get_by_text("Ответ готовится")).to_be_visible()
    finally:
        go_on.set()
    expect(page.locator(".turn-status")).to_have_text("Нужна проверка юристом")
    expect(page.locator(".claim.verified > .law")).to_have_text(RULE.format("пяти"))
    expect(page.locator(".claim.refuted > .law")).to_have_text(RULE.format("тридцати"))
    expect(page.locator(".claim.conjecture > .law")).to_have_text(f"Подтверждено {MARKUP}")
    expect(page.locator(".thought:visible")).to_have_count(0)

    page.get_by_role("link", name="Журнал").click()
    page.get_by_text("Запрос к модели").first.click()
    expect(page.locator(".records pre:visible")).to_contain_text(DEPOSIT)
    assert_usable(page)


def test_the_answer_comes_first_and_a_sentence_that_failed_is_folded_away(visit, fictional):
    fictional.engine = ScriptedEngine(thought=f"{RULE.format('пяти')}. Просрочка не наказывается.")
    page = visit(fictional)
    ask(page, DEPOSIT)
    expect(page.locator(".turn-status")).to_have_text("Ответ дан")
    expect(page.locator(".of-answer > .verified > .law")).to_contain_text("пяти рабочих дней")
    expect(page.locator(".claim", has_text="Просрочка")).to_be_hidden()
    page.get_by_text("не прошедшая проверку").click()
    expect(page.locator(".claim.doubtful, .claim.refuted")).to_contain_text("Просрочка")
    assert_usable(page)


def test_true_text_that_is_no_answer_is_not_green(visit, fictional):
    page = visit(fictional)
    ask(page, "Каков размер залога, который прокатчик обязан вернуть?")
    expect(page.locator(".turn-status")).to_have_text("Прямого ответа нет")
    expect(page.locator(".claim.nearest").first).to_contain_text("Близкая норма, не ответ")
    expect(page.locator(".verified")).to_have_count(0)
    assert_usable(page)


def test_a_real_model_streams_and_can_be_stopped(visit, own_steered, tmp_path):
    page = visit(
        variant_of(own_steered, home=with_procedure(tmp_path)), "#/ask?procedure=plant-loss"
    )
    expect(page.get_by_label("Процедура")).to_have_value("plant-loss")
    ask(page, "Засохла пальма, что делать?")
    expect(page.locator('.step[data-state="running"]')).to_contain_text("Есть ли гибель")
    expect(page.locator(".thought").first).to_contain_text(re.compile(r"видно, что\s+\S"))
    page.get_by_role("button", name="Остановить").click()
    expect(page.locator(".turn-status")).to_have_text("Отменён")


def test_four_modes_side_by_side(visit, fictional):
    page = visit(fictional)
    page.get_by_label("Ваш вопрос").fill("Вправе ли пассажир отказаться от ночного полета?")
    page.get_by_role("button", name="Сравнить режимы").click()
    statuses = page.locator(".comparison .turn-status")
    # The provision that answers is suspended.
    expected = ["Ответа нет", *["Нужна проверка юристом"] * 3]
    expect(statuses).to_have_text(expected)
    expect(page.locator(".comparison > :last-child")).to_contain_text(CAUTION)
    assert_usable(page)
    go(page, "#/ask")
    page.reload()
    page.get_by_role("link", name="сравнение режимов").click()
    expect(statuses).to_have_text(expected)


def test_a_memo_is_checked_sentence_by_sentence(visit, fictional):
    page = visit(fictional, "#/check")
    memo = page.get_by_label("Текст со ссылками")
    memo.fill(
        f"{RULE.format('пяти')} (ч. 1 ст. 2 9001-ФЗ). "
        f"{RULE.format('семи')} (ч. 1 ст. 2 9001-ФЗ).\n\n"
        "Испытание не может превышать трех месяцев (ст. 70 ТК РФ)."
    )
    memo.press("Control+Enter")
    badges = page.locator(".claim-head .badge:visible")
    expect(badges).to_contain_text(["одтверждено", "Противоречит норме", "Норма не загружена"])
    page.locator(".claim.refuted").click()
    expect(page.locator("dialog mark.refuted")).to_contain_text("пяти")
    page.keyboard.press("Escape")
    assert_usable(page)

    page.reload()
    page.get_by_label("Скрыть подтверждённое").check()
    expect(badges).to_have_count(2)
    memo.fill("Другой текст")
    expect(page.get_by_text("изменены после проверки")).to_be_visible()
