from kg.citations.numbering import articles_of
from kg.store.diff import changes
from tests.support.statutes import law

BOAT = "Арендатор обязан вернуть лодку на причал в течение десяти дней."
OARS = "Весла и спасательные жилеты выдаются вместе с лодкой без отдельной платы."
FEE = "Плата за прокат вносится вперед наличными деньгами."


def between(old, new):
    found = changes(articles_of(law(901, *old)), articles_of(law(901, *new)))
    return [
        (c.kind, c.old_id and c.old_id.partition("/")[2], c.id.partition("/")[2]) for c in found
    ]


def test_a_numbered_part_is_followed_to_its_new_number():
    assert between([[BOAT, OARS]], [[FEE, BOAT.replace("десяти", "пяти"), OARS]]) == [
        ("added", None, "st1/1"),
        ("changed", "st1/1", "st1/2"),
        ("renumbered", "st1/2", "st1/3"),
    ]


def test_one_term_does_not_turn_into_another():
    mooring = "швартовка лодки - действия, направленные на закрепление лодки у причала;"
    launch = "спуск лодки - действия, направленные на перемещение лодки на воду;"
    reworded = "швартовка лодки - привязывание канатом;"
    assert between([[mooring]], [[launch, reworded]]) == [
        ("added", None, "st1/1"),
        ("changed", "st1/1", "st1/2"),
    ]
    assert [kind for kind, *_ in between([[mooring]], [[launch]])] == ["removed", "added"]


def test_a_part_is_followed_into_another_article():
    assert between([[BOAT, OARS], [FEE]], [[BOAT], [FEE, OARS]]) == [
        ("renumbered", "st1/2", "st2/2")
    ]


def test_a_part_that_is_written_anew_keeps_its_number():
    assert between([[BOAT]], [[FEE]]) == [("changed", "st1/1", "st1/1")]


def test_another_publishers_typography_is_no_amendment():
    assert between([['Счёт "Прокат" - по форме N 5.']], [["Счет «Прокат» — по форме №5."]]) == []


def test_the_definitions_of_a_real_law_keep_their_terms(read_law):
    [old] = read_law("forms/152-fz.2006-07-27.pravo.txt")
    [new] = read_law("benchmark/152-fz.2024-08-08.consultant.pdf")
    was = {c.citation: c.old_citation for c in changes(articles_of(old), articles_of(new))}
    assert was["п. 7 ст. 3 152-ФЗ"] == "п. 6 ст. 3 152-ФЗ"
    assert was["п. 6 ст. 3 152-ФЗ"] is None
