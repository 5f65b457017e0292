"""Containers on a stored library, and `data-breach` on the real statute."""

import pytest

from retrieval.options import Mode
from steering.executor.state import Finished
from tests.executor.scripted import ScriptedEngine
from tests.support.own_laws import LOSS

NOTICES = ["п. 1 ч. 3.1 ст. 21 152-ФЗ", "п. 2 ч. 3.1 ст. 21 152-ФЗ"]


@pytest.mark.parametrize(
    ("options", "notified", "stopped"),
    [
        (["breach", "computer-incident"], True, True),
        (["harm-unclear", "other-cause"], True, True),
        (["breach", "cause-unknown"], True, True),
        (["no-transfer"], False, True),
        (["no-incident"], False, False),
    ],
)
def test_every_route_of_data_breach_concludes_from_the_statute(
    laws, session, options, notified, stopped
):
    run = session("data-breach", None, app=laws)
    outcome = run.run()
    for option in options:
        outcome = run.run(run.state.choose(option))
    assert isinstance(outcome, Finished)
    assert ["КоАП РФ" in warning for warning in run.state.warnings] == [True] * notified
    cited = [citation for step in run.state.conclusions for citation in step.citations]
    assert (set(NOTICES) <= set(cited), "ч. 12 ст. 19 152-ФЗ" in cited) == (notified, notified)
    assert ("stop-processing" in run.state.route) == stopped
    for step in run.state.conclusions:
        law = " ".join(run.ledger.get(label).text for label in step.entries)
        assert law
        for term in ("двадцати четырех часов", "семидесяти двух часов", "трех рабочих дней"):
            assert term in law or term not in step.conclusion


@pytest.mark.parametrize("mode", [Mode.CHUNKS, Mode.TRIPLETS])
def test_a_consultation_is_shown_what_the_retriever_finds(own_laws, session, mode):
    engine = ScriptedEngine()
    run = session("consultation", engine, LOSS, app=own_laws, mode=mode)
    assert isinstance(run.run(), Finished)
    found = own_laws.searcher.search(LOSS, own_laws.library.shelf(), mode)
    for prompt in engine.prompts:
        assert found.context.passages[0].text in prompt
    assert (" → " in engine.prompts[0]) == (mode is Mode.TRIPLETS)


def test_a_query_keeps_to_its_acts_and_names_those_that_are_not_loaded(own_laws, session):
    body = """
        stages:
          - id: search
            directive: Поищу.
            knowledge: {query: уход за оранжереей, acts: [8002-ФЗ, НК РФ]}
          - id: repealed
            directive: Проверю.
            knowledge: {cite: п. 3 ч. 2 ст. 1 8001-ФЗ}
    """
    search, repealed = session(body, None, app=own_laws, mode=Mode.CHUNKS).run().state.steps
    assert {citation.split()[-1] for citation in search.citations} == {"8002-ФЗ"}
    assert search.missing == ("НК РФ",)
    assert (repealed.entries, repealed.missing) == (
        (),
        ("п. 3 ч. 2 ст. 1 8001-ФЗ (утратило силу)",),
    )
