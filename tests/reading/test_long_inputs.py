"""Long inputs give the right result. `python -m evaluation.growth` measures their time."""

import pytest

from ingest.convert import convert
from ingest.publishers.history import _without_history
from kg.citations.errors import NoSuchProvisionError
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up
from kg.errors import BadInputError
from steering.claims.memo import read_memo
from steering.runs.records.claims import Verdict
from tests.claims.support import checked

TITLE = "ФЕДЕРАЛЬНЫЙ ЗАКОН\nот 15 января 2020 года N 901-ФЗ\nО вымышленной аренде\n\n"
RULE = "Арендатор обязан вернуть лодку в течение трех дней."


def test_each_of_many_paragraphs_keeps_its_number_and_its_lead_in(tmp_path):
    body = "".join(f"Арендатор {n} обязан:\nвернуть лодку {n}.\n" for n in range(300))
    (tmp_path / "act.txt").write_text(f"{TITLE}Статья 1. Срок\n1. {RULE}\n{body}", "utf-8")
    shelf = ParsedShelf([convert(tmp_path / "act.txt")[0].statute])
    (item,) = look_up("абз. 401 ч. 1 ст. 1 901-ФЗ", shelf)
    assert (item.text, item.lead_ins[-1].text) == ("вернуть лодку 199.", "Арендатор 199 обязан:")
    assert [each.number for each in item.neighbours] == ["400", "402"]
    with pytest.raises(NoSuchProvisionError):
        look_up("п. 700 ч. 1 ст. 1 901-ФЗ", shelf)


def test_many_notes_leave_one_paragraph_in_order():
    notes = [f"(В ред. закона N {n})" for n in range(300)]
    text = " и ".join(f"лодка {note}" for note in notes) + " (в ред. закона N 1) тонет."
    left = " и ".join(["лодка"] * 300) + " (в ред. закона N 1) тонет."
    assert _without_history(text) == (left, notes)


@pytest.mark.parametrize("tail", [".", " обязан", " (ст. 5 901-ФЗ) лодку", " " * 9 + "а"])
def test_an_endless_sentence_is_not_verified(tail):
    claim = checked("Арендатор" + tail * 1000, RULE)
    assert (claim.verdict, "слишком длинное" in claim.reason) == (Verdict.UNCHECKED, True)


def test_a_source_with_an_endless_sentence_verifies_nothing():
    claim = checked(RULE, f"{RULE[:-1]}, если {'лодка цела, ' * 1700}и весла целы.")
    assert (claim.verdict, "слишком длинное" in claim.reason) == (Verdict.UNCHECKED, True)


def test_a_long_lead_in_is_not_repeated_without_end():
    with pytest.raises(BadInputError, match="по частям"):
        read_memo("лодка " * 2000 + "обязана:\n" + "- плыть;\n" * 2000)
