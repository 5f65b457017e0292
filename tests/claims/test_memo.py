import pytest

from steering.claims.memo import read_memo

RULE = "Работник предупреждает работодателя за две недели"


def read(text):
    return [
        (s.text, [(c.addresses[0].article, c.act and c.act.name) for c in s.citations])
        for s in read_memo(text)
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{RULE} (ч. 1 ст. 80 ТК РФ). Спор решает суд.",
        f"{RULE}. (ч. 1 ст. 80 ТК РФ) Спор решает суд.",
        f"{RULE}. См. ч. 1 ст. 80 ТК РФ. Спор решает суд.",
        f"Согласно ч. 1 ст. 80\r\nТК РФ {RULE.lower()}.\r\n\r\nСпор решает суд.",
        f"## Увольнение\n\n1. **{RULE}** ([ст. 80 ТК РФ](https://example.org/80)).\n"
        "2. Спор решает суд.",
        f"\ufeffДобрый день!\n{RULE} (ст.\u00a080 ТК\u00a0РФ).\nСпор решает суд.\nС уважением",
    ],
)
def test_a_citation_stays_with_its_sentence(text):
    (first, citations), second = read(text)
    assert RULE.lower() in first.lower() and citations == [("80", "ТК РФ")]
    assert second == ("Спор решает суд.", [])


def test_a_bare_article_is_of_the_act_named_last():
    text = (
        "Срок равен году (ст. 392 ТК РФ). Его можно восстановить (ст. 392). "
        "Иначе в ГК РФ. Там три года (ст. 196)."
    )
    assert [citations for _, citations in read(text) if citations] == [
        [("392", "ТК РФ")],
        [("392", "ТК РФ")],
        [("196", "ГК РФ")],
    ]


def test_each_item_is_read_after_its_lead_in():
    text = (
        "По ст. 22 ТК РФ работодатель не вправе:\n- задерживать плату;\n- менять график.\n"
        "Спор решает суд."
    )
    assert [sentence for sentence, _ in read(text)] == [
        "По ст. 22 ТК РФ работодатель не вправе: задерживать плату;",
        "По ст. 22 ТК РФ работодатель не вправе: менять график.",
        "Спор решает суд.",
    ]


def test_the_same_law_is_the_last_that_is_no_code():
    text = (
        "Срок равен месяцу (ч. 4 ст. 16 152-ФЗ). Спор решает суд (ст. 391 ТК РФ). "
        "Цель законна (ч. 1 ст. 5 того же закона). Срок равен году (ст. 392 того же кодекса)."
    )
    _, _, (_, [law]), (_, [code]) = read(text)
    assert law[0] == "5" and "152-ФЗ" in law[1] and code == ("392", "ТК РФ")
