"""The real verifier on the frozen set. Raise the recorded figures when it improves."""

import pytest

from evaluation.claims import require_labelled_texts
from evaluation.claims_metrics import Decision, gate_failures
from evaluation.claims_sets import read_sets
from kg.errors import UnavailableError
from steering.claims.entailment import EntailmentModel
from steering.claims.options import VerifierOptions
from tests.claims.support import cited, credulous

FAITHFULNESS, COVERAGE = 1.0, 53 / 60


@pytest.fixture(scope="module")
def decide(shared, corpus_shelf):
    rows = read_sets([shared / "eval" / "claims.jsonl"]).claims["claims"]
    require_labelled_texts(rows, corpus_shelf)
    return lambda verifier: [
        Decision(row.supported, cited(row.claim, row.citation, corpus_shelf, verifier).verified)
        for row in rows
    ]


def test_faithfulness_and_coverage_hold(decide, verifier):
    assert gate_failures(decide(verifier), FAITHFULNESS, COVERAGE) == []


def test_the_gate_closes_on_a_verifier_that_has_lost_its_entailment_check(decide):
    (failure,) = gate_failures(decide(credulous), FAITHFULNESS, COVERAGE)
    assert failure.startswith("faithfulness")


@pytest.mark.parametrize(
    ("true", "false", "failed"),
    [(99, 1, []), (98, 2, ["faithfulness"]), (0, 0, ["faithfulness", "coverage"])],
)
def test_two_points_close_the_gate_and_so_does_refusing_everything(true, false, failed):
    decisions = [Decision(True, n < true) for n in range(100)] + [Decision(False, True)] * false
    assert [failure.partition(":")[0] for failure in gate_failures(decisions, 1.0, 1.0)] == failed


def test_a_wrong_deadline_or_modality_never_reaches_the_model(verifier, corpus_shelf):
    citation = "п. 1 ч. 3.1 ст. 21 152-ФЗ"
    right = "Об утечке данных оператор обязан уведомить уполномоченный орган в течение 24 часов."
    assert cited(right, citation, corpus_shelf, verifier).verified
    for wrong in (right.replace("24", "48"), right.replace("обязан", "вправе")):
        claim = cited(wrong, citation, corpus_shelf, verifier)
        assert claim.verdict == "contradicted"
        assert all(proposition.entailment is None for proposition in claim.propositions)


def test_a_model_of_another_kind_is_refused_by_name():
    name = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    with pytest.raises(UnavailableError, match="не различает entailment"):
        EntailmentModel(VerifierOptions(model=name))("Идёт дождь.", "На улице сыро.")
