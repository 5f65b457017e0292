"""A fork as one token: its options under letters, and what the letters' probabilities decide."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Literal

from steering.procedures.model import Step
from steering.runs.records.events import ForkOption, ForkPaused, ForkTaken, open_branch_of


def options_of(fork: Step) -> tuple[ForkOption, ...]:
    """What a user can choose."""
    return (
        *(ForkOption(id=choice.id, text=choice.condition) for choice in fork.choices),
        ForkOption(id=open_branch_of(fork.id), text="Ни один вариант не подходит"),
    )


def lettered(fork: Step) -> dict[str, ForkOption]:
    """What the router can choose."""
    missing = ForkOption(id="", text="Не хватает факта, нужно уточнить")
    return dict(zip(ascii_uppercase, (*options_of(fork), missing), strict=False))


def menu(fork: Step) -> str:
    """Ends with a line break, after which every tokenizer writes a bare letter as one token."""
    lines = (f"{letter}. {option.text}" for letter, option in lettered(fork).items())
    return "\n".join((fork.question, *lines, "Буква верного варианта:\n"))


def decide(
    fork: Step, probabilities: Mapping[str, float], min_confidence: float, can_ask: bool
) -> ForkTaken | ForkPaused:
    *options, missing = (
        option.model_copy(update={"probability": probabilities[letter]})
        for letter, option in lettered(fork).items()
    )
    best = max(options, key=_probability)
    reason: Literal["missing_fact", "unsure"] | None = None
    if _probability(missing) > _probability(best):
        is_sure = fork.when_unsure == "ask" or _probability(missing) >= min_confidence
        reason = "missing_fact" if is_sure else None
    elif fork.when_unsure == "ask" and _probability(best) < min_confidence:
        reason = "unsure"
    if reason and can_ask:
        return ForkPaused(
            step=fork.id,
            question=fork.question,
            options=tuple(options),
            reason=reason,
            missing_fact=missing.probability,
        )
    return ForkTaken(
        step=fork.id,
        question=fork.question,
        options=tuple(options),
        chosen=best.id,
        by="model",
        missing_fact=missing.probability,
    )


def _probability(option: ForkOption) -> float:
    return option.probability or 0
