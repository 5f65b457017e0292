from datetime import date

import pytest

from api.holdings import holdings
from kg.citations.numbering import articles_of
from kg.law.tree import Caution, CautionKind
from kg.store.diff import changes, compare
from kg.store.library import TooEarlyError
from tests.support.applications import client_of
from tests.support.statutes import law, lease, pledge

TERM = "ч. 1 ст. 1 901-ФЗ"


@pytest.fixture
def two_editions(scratch):
    scratch.loader.load(lease())
    march = {"amended": date(2024, 2, 1), "effective": date(2024, 3, 1)}
    scratch.loader.load(lease("четырнадцати", **march))
    return scratch


@pytest.mark.parametrize(
    ("as_of", "said", "never"),
    [("2024-02-29", "десяти", "четырнадцати"), ("2024-03-01", "четырнадцати", "десяти")],
)
def test_a_date_is_answered_from_one_edition(two_editions, as_of, said, never):
    client = client_of(two_editions)
    question = "В какой срок арендатор обязан вернуть лодку?"
    for reply in (
        client.get("/v1/provisions", params={"cite": TERM, "as_of": as_of}),
        client.post("/v1/search", json={"query": question, "as_of": as_of, "k": 10}),
        client.post("/v1/ask", json={"question": question, "as_of": as_of}),
    ):
        assert said in reply.text
        assert never not in reply.text


def test_a_date_before_the_earliest_edition_is_refused(two_editions):
    with pytest.raises(TooEarlyError, match=r"10\.01\.2024"):
        two_editions.library.shelf(date(2024, 1, 9))
    two_editions.loader.load(pledge(amended=date(2021, 1, 1)))
    shelf = two_editions.library.shelf(date(2024, 1, 9))
    assert [edition.act.name for edition in shelf.editions] == ["902-ФЗ"]
    with pytest.raises(TooEarlyError, match="901-ФЗ"):
        two_editions.library.look_up(TERM, date(2024, 1, 9))


def test_an_edition_that_has_not_taken_effect_is_not_todays_law(scratch):
    scratch.loader.load(lease())
    scratch.loader.load(lease("четырнадцати", effective=date(2999, 1, 1)))
    assert "десяти" in scratch.library.look_up(TERM)[0].text


def test_stating_the_day_of_effect_later_restates_the_edition(scratch):
    scratch.loader.load(lease())
    scratch.loader.load(lease(effective=date(2024, 3, 1)))
    scratch.loader.load(lease())
    assert [edition.effective for edition in scratch.library.editions()] == [date(2024, 3, 1)]


def test_a_repealed_act_is_shown_but_searched_only_by_name(scratch):
    scratch.loader.load(lease(repealed=True))
    assert scratch.library.shelf().editions == []
    assert len(scratch.library.shelf(acts=["901-ФЗ"]).editions) == 1
    assert scratch.library.look_up(TERM)[0].warnings() == ["Акт утратил силу."]


def test_a_note_whose_date_has_passed_says_that_the_text_is_out_of_date():
    statute = lease()
    note = Caution(CautionKind.CHANGE, "С 01.07.2025 часть меняется.", date(2025, 7, 1))
    statute.articles[0].children[0].cautions.append(note)
    article = articles_of(statute)[0]
    noted, other = article.children
    assert noted.warnings(date(2025, 6, 30)) == [note.text]
    assert "устарел" in noted.warnings(date(2025, 7, 1))[0]
    assert article.warnings() == noted.warnings()
    assert other.warnings() == []


def test_diff_marks_the_words_that_changed(two_editions):
    (change,) = compare(two_editions.library, "901-ФЗ").changes
    edits = [(run.op, run.text) for run in change.words if run.op != "equal"]
    assert (change.citation, edits) == (TERM, [("delete", "десяти"), ("insert", "четырнадцати")])


def test_counted_units_are_matched_by_their_text():
    def counted(*parts):
        statute = law(901, parts)
        for part in statute.articles[0].children:
            part.positional = True
        return articles_of(statute)

    old = counted("Лодка выдается утром.", "Весла выдаются вместе с лодкой на один день.")
    new = counted(
        "Прокат платный.", "Лодка выдается утром.", "Весла выдаются вместе с лодкой на один час."
    )
    assert [(c.kind, c.old_citation, c.citation) for c in changes(old, new)] == [
        ("added", None, "ч. 1 ст. 1 901-ФЗ"),
        ("renumbered", "ч. 1 ст. 1 901-ФЗ", "ч. 2 ст. 1 901-ФЗ"),
        ("changed", "ч. 2 ст. 1 901-ФЗ", "ч. 3 ст. 1 901-ФЗ"),
    ]


def test_acts_are_listed_by_name_with_the_repealed_ones_last(scratch):
    for statute in (law(900, ["Плоты не сдают."], repealed=True), pledge(), lease()):
        scratch.loader.load(statute)

    names = [held.act for held in holdings(scratch.library).acts]

    assert names == ["901-ФЗ", "902-ФЗ", "900-ФЗ"]
