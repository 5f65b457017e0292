"""What a verifier's decisions come to, and the golden gate on them."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.estimates import Estimate, mean

# The gate closes when faithfulness falls this far below the recorded figure.
FAITHFULNESS_DROP = 0.02
# Refusing everything would keep faithfulness whole, so coverage is held too.
COVERAGE_DROP = 0.05


@dataclass(frozen=True)
class Decision:
    """On a claim; or on a question, where to accept is to answer."""

    is_true: bool
    accepted: bool


def faithfulness(decisions: Sequence[Decision]) -> Estimate | None:
    """Of what was accepted, the share that is true."""
    return mean(d.is_true for d in decisions if d.accepted)


def coverage(decisions: Sequence[Decision]) -> Estimate | None:
    """Of what is true, the share that was accepted."""
    return mean(d.accepted for d in decisions if d.is_true)


def abstention_precision(decisions: Sequence[Decision]) -> Estimate | None:
    """Of what was refused, the share that had to be."""
    return mean(not d.is_true for d in decisions if not d.accepted)


def accepted_of(decisions: Sequence[Decision], *, is_true: bool) -> str | None:
    accepted = [d.accepted for d in decisions if d.is_true == is_true]
    return f"{sum(accepted)} из {len(accepted)}" if accepted else None


def gate_failures(
    decisions: Sequence[Decision], recorded_faithfulness: float, recorded_coverage: float
) -> list[str]:
    failures = []
    for name, now, recorded, drop in (
        ("faithfulness", faithfulness(decisions), recorded_faithfulness, FAITHFULNESS_DROP),
        ("coverage", coverage(decisions), recorded_coverage, COVERAGE_DROP),
    ):
        value = now.value if now else 0.0
        if round(recorded - value, 6) >= drop:
            failures.append(f"{name}: {recorded:.3f} → {value:.3f}")
    return failures
