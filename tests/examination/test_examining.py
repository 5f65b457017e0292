import io

import docx
import pytest

from tests.support.applications import client_of

POLICY = [
    "Политика обработки персональных данных",
    "1. Оператор обрабатывает фамилии клиентов в целях доставки заказов.",
    "2. Оператор отвечает на запрос субъекта в течение тридцати рабочих дней.",
    "3. Согласие субъекта является безотзывным.",
    "4. Данные хранятся согласно ст. 99 Федерального закона № 152-ФЗ.",
]


def saved(paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def client(laws):
    return client_of(laws)


def examine(client, content, name="политика.docx"):
    return client.post("/v1/examinations", files={"file": (name, content)})


@pytest.fixture(scope="module")
def examined(client):
    return examine(client, saved(POLICY)).json()


def test_findings_come_worst_first_with_both_texts(examined):
    findings = examined["findings"]

    assert examined["checklist"] == "data-policy"
    assert [(f["clause"], f["verdict"]) for f in findings[:4]] == [
        *((number, "conflicts") for number in "234"),
        ("", "missing"),
    ]
    assert findings[0]["text"] == POLICY[2] and findings[0]["citations"] == ["ч. 1 ст. 20 152-ФЗ"]
    assert "десяти рабочих дней" in findings[0]["provisions"][0]["text"]


def test_the_user_s_file_comes_back_with_comments_but_for_the_dismissed(client, examined):
    path = f"/v1/examinations/{examined['id']}"
    client.patch(f"{path}/findings/f2", json={"decision": "dismissed"})

    document = docx.Document(io.BytesIO(client.get(f"{path}/export").content))

    assert [p.text for p in document.paragraphs] == POLICY
    marked = [bool(p._p.xpath("w:commentRangeStart")) for p in document.paragraphs[2:]]
    assert marked == [True, False, True]
    assert any("ч. 1 ст. 20 152-ФЗ" in comment.text for comment in document.comments)


def test_the_chat_keeps_the_document_apart_from_the_law(client, examined):
    asked = {
        "question": "В какой срок мы отвечаем на запрос?",
        "conversation_id": examined["conversation_id"],
    }

    answer = client.post("/v1/ask", json=asked).json()

    assert answer["document"][0]["text"] == POLICY[2]
    assert answer["claims"][0]["citations"] == ["ч. 1 ст. 20 152-ФЗ"]
    assert not any("тридцати рабочих" in claim["text"] for claim in answer["claims"])


def test_a_corrected_copy_shows_what_was_fixed_and_is_erased_with_its_conversation(
    client, examined
):
    again = examine(client, saved([p.replace("тридцати", "десяти") for p in POLICY])).json()
    assert [finding["item"] for finding in again["fixed"]] == ["access"]

    client.delete(f"/v1/conversations/{again['conversation_id']}")
    assert client.get(f"/v1/examinations/{again['id']}").status_code == 404


def test_a_document_never_enters_the_graph(laws, examined):
    query = "MATCH (n) WHERE n.text CONTAINS 'доставки заказов' RETURN count(n)"

    assert laws.console.run(query, {}).rows == [[0]]


def test_an_act_that_the_checklist_needs_is_named(client):
    result = client.post(
        "/v1/examinations", json={"text": "Ежегодный отпуск работника — 21 день."}
    ).json()

    assert result["missing_acts"] == ["ТК РФ"]
    assert {finding["verdict"] for finding in result["findings"]} == {"undecided"}


@pytest.mark.parametrize(
    "content", [b"", b"PK\x03\x04broken", "Договор. ".encode() * 40_000], ids=len
)
def test_an_empty_broken_or_oversized_file_is_refused_by_name(client, content):
    reply = examine(client, content, "договор.txt")

    assert reply.status_code in (400, 422) and "договор.txt" in reply.json()["detail"]
