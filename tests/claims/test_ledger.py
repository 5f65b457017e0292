from concurrent.futures import ThreadPoolExecutor

import pytest

from steering.runs.records.claims import ClaimType, DraftClaim, Verdict
from steering.runs.records.ledger import Entry, EntryKind, Ledger
from tests.claims.support import credulous, passage

RULE = "Арендатор обязан вернуть самокат в течение трех часов."


def verify(ledger, *drafts):
    return credulous.verify(
        [DraftClaim(type=type, text=text, sources=labels) for type, text, *labels in drafts], ledger
    )


def test_the_same_content_is_one_entry_and_the_same_words_of_another_kind_are_not():
    stored = []
    ledger = Ledger(sink=stored.append)
    law, fact = ledger.add_passage(passage(RULE)), ledger.add_fact(RULE)
    assert ledger.add_passage(passage(RULE)) is law
    assert (law.kind, fact.kind) == (EntryKind.PROVISION, EntryKind.FACT)
    assert law.hash != fact.hash
    assert stored == [law, fact] == list(ledger)


def test_an_entry_that_could_not_be_stored_cannot_be_cited():
    def refuse(entry):
        raise OSError

    ledger = Ledger(sink=refuse)
    with pytest.raises(OSError):
        ledger.add_fact("Самокат сломан.")
    assert ledger.get("L1") is None


def test_threads_get_distinct_labels():
    ledger = Ledger()
    with ThreadPoolExecutor(8) as pool:
        labels = {entry.label for entry in pool.map(ledger.add_fact, map(str, range(200)))}
    assert labels == {f"L{n}" for n in range(1, 201)}


def test_a_stored_ledger_verifies_with_no_act_at_hand_and_goes_on_numbering():
    stored = Ledger().add_passage(passage(RULE)).model_dump_json()
    ledger = Ledger([Entry.model_validate_json(stored)])
    (claim,) = verify(ledger, (ClaimType.QUOTE, RULE, "L1"))
    assert claim.verified and claim.citations == ("ст. 5 901-ФЗ",)
    assert ledger.add_fact("Прошло два часа.").label == "L2"


def test_an_edited_entry_supports_nothing():
    edited = RULE.replace("трех", "пяти")
    entry = Ledger().add_passage(passage(RULE)).model_copy(update={"text": edited})
    (claim,) = verify(Ledger([entry]), (ClaimType.QUOTE, edited, "L1"))
    assert claim.verdict is Verdict.UNRESOLVED


@pytest.mark.parametrize("type", [ClaimType.ASSERTION, ClaimType.QUOTE])
def test_only_a_provision_in_force_supports_a_statement_of_law(type):
    ledger = Ledger()
    ledger.add_passage(passage(RULE))
    ledger.add_fact(RULE)
    ledger.add_guidance(RULE)
    ledger.add_passage(passage(RULE, article="6", repealed=True))
    cited = [["L1"], [], ["L2"], ["L3"], ["L4"], ["L999"], ["L1", "L999"]]
    claims = verify(ledger, *((type, RULE, *labels) for labels in cited))
    assert [claim.verdict for claim in claims] == [
        "supported",
        "uncited",
        "uncited",
        "uncited",
        "outdated",
        "unresolved",
        "unresolved",
    ]
    assert "утратило силу" in claims[4].reason


def test_law_applied_to_the_users_facts_is_a_conjecture_on_its_verified_premises():
    ledger = Ledger()
    ledger.add_passage(passage(RULE))
    ledger.add_fact("Я взял самокат в полдень.")
    ledger.add_passage(passage("Плата вносится вперед.", article="6"))
    premise, wrong, applied, baseless, copied = verify(
        ledger,
        (ClaimType.ASSERTION, "Вернуть самокат нужно за 3 часа.", "L1"),
        (ClaimType.ASSERTION, "Вернуть самокат нужно за 4 часа.", "L1"),
        (ClaimType.ASSERTION, "Вы обязаны вернуть самокат в течение трех часов.", "L1", "L2"),
        (ClaimType.CONJECTURE, "Вы уже заплатили.", "L3"),
        (ClaimType.CONJECTURE, RULE, "L1"),
    )
    assert premise.verified and not wrong.verified
    assert (applied.type, applied.verdict) == (ClaimType.CONJECTURE, Verdict.UNCHECKED)
    assert applied.premises == (premise.id,)
    assert baseless.premises == ()
    assert not copied.verified
