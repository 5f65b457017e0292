import io

import docx
import pytest

from kg.errors import BadInputError
from steering.drafting.templates import Templates
from steering.runs.records.answer import Question
from tests.support.applications import client_of

LEAK = "Мы ООО «Р&Д <Сервис>». 06.03.2026 в 14:30 выявили утечку данных 12 000 клиентов."


def finished(app, procedure, text, route, **facts):
    answer = app.consultant.ask(Question(text=text, procedure=procedure, facts=facts), "local")
    for option in route.split():
        answer = app.consultant.resume(answer.run_id, "local", option=option)
    return answer


def words(file):
    return " ".join(docx.Document(io.BytesIO(file)).element.xpath("//w:t/text()"))


@pytest.fixture(scope="module")
def breach(laws):
    return finished(laws, "data-breach", LEAK, "breach other-cause")


def test_a_breach_ends_with_two_clock_times_and_a_notice(laws, breach):
    text = words(client_of(laws).get(f"/v1/runs/{breach.run_id}/drafts/breach-notice").content)
    first, second, fine, _ = breach.calculations

    assert (first.deadline.words, second.deadline.words) == ("07.03.2026 14:30", "09.03.2026 14:30")
    assert "КоАП РФ" in fine.needs
    assert "ООО «Р&Д <Сервис>»" in text and "не позднее 09.03.2026 14:30 (п. 2 ч. 3.1" in text
    assert "[________ причины]" in text and "не сверено" not in text


def test_a_corrected_fact_keeps_the_route_and_moves_the_dates(laws, breach):
    change = {"facts": {"момент_выявления": "10.03.2026 9:00", "причины": "{{ 7 * 7 }}"}}

    answer = client_of(laws).post(f"/v1/runs/{breach.run_id}/rerun", json=change).json()

    assert answer["calculations"][0]["deadline"]["date"] == "2026-03-11"
    stored = laws.runs.answer(answer["run_id"], "local")
    assert "{{ 7 * 7 }}" in words(laws.templates.filled(stored, "breach-notice"))


@pytest.mark.parametrize(
    ("procedure", "text", "route", "facts", "expected"),
    [
        (
            "consumer-claim",
            "Купил ноутбук 10.02.2025 за 89 990 рублей. Претензию продавец получил 18.02.2025.",
            "warranty ordinary refund",
            {"дата_расчёта": "30.04.2025"},
            ["28.02.2025", "54 893,90"],
        ),
        (
            "debt-recovery",
            "Долг 100 000 рублей, вернуть обещали 30.11.2024. Посчитайте по 31.01.2025.",
            "fixed-date interest",
            {},
            ["3 562,25", "[________ должник]"],
        ),
        (
            "redundancy",
            "Уведомление вручили 03.03.2025.",
            "unprotected no-vacancy",
            {},
            ["05.05.2025"],
        ),
        (
            "disciplinary-dismissal",
            "Работник не вышел на смену 03.03.2025. Объяснение затребовали 06.03.2025.",
            "absence unprotected",
            {},
            ["за прогул, подп. «а» п. 6 ч. 1 ст. 81 ТК РФ [не сверено", "затребовано 06.03.2025"],
        ),
    ],
)
def test_each_matter_ends_in_its_papers(laws, procedure, text, route, facts, expected):
    answer = finished(laws, procedure, text, route, **facts)

    papers = " ".join(words(laws.templates.filled(answer, d.template)) for d in answer.drafts)

    assert [piece for piece in expected if piece not in papers] == []
    assert "{" not in papers


def test_a_banned_dismissal_ends_in_no_order(laws):
    answer = finished(laws, "redundancy", "Сокращаем должность.", "pregnant")

    assert (answer.status, answer.drafts) == ("needs_review", ())


@pytest.mark.parametrize("text", ["{{ норма.__globals__.clear() }}", "{% if %}"])
def test_the_user_s_template_replaces_the_shipped_one_and_stays_in_its_sandbox(
    breach, tmp_path, text
):
    template = docx.Document()
    template.add_paragraph(text)
    template.save(tmp_path / "breach-notice.docx")

    with pytest.raises(BadInputError, match="не читается"):
        Templates(tmp_path).filled(breach, "breach-notice")
