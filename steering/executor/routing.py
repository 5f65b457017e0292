"""A fork as one token: its options under letters, and what the letters' probabilities decide."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Literal

from steering.procedures.model import Step
from steering.runs.records.events import ForkOption, ForkPaused, ForkTaken, open_branch_of

# In English a small model judges better.
_WHICH = "Which option describes this situation? Answer with one letter."
_LIKELY = 0.5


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


def backwards(fork: Step) -> dict[str, ForkOption]:
    """The branches alone, last first: a small model leans to a letter as well as to a meaning."""
    return dict(zip(ascii_uppercase, reversed(options_of(fork)[:-1]), strict=False))


def second_menu(fork: Step) -> str:
    lines = (f"{letter}. {option.text}" for letter, option in backwards(fork).items())
    return "\n".join((fork.question, *lines, "", _WHICH))


def likeliest(fork: Step, probabilities: Mapping[str, float]) -> ForkTaken:
    *options, missing = (
        option.model_copy(update={"probability": probabilities[letter]})
        for letter, option in lettered(fork).items()
    )
    best = max(options, key=_probability)
    return ForkTaken(
        step=fork.id,
        question=fork.question,
        options=tuple(options),
        chosen=best.id,
        by="model",
        missing_fact=missing.probability,
        confidence=best.probability,
    )


def confirmed(fork: Step, taken: ForkTaken, probabilities: Mapping[str, float]) -> ForkTaken:
    """`probabilities` are those of the second menu."""
    again = next(probabilities[k] for k, o in backwards(fork).items() if o.id == taken.chosen)
    return taken.model_copy(update={"confidence": min(taken.confidence or 0, again)})


def pause(fork: Step, taken: ForkTaken, min_confidence: float) -> ForkPaused | None:
    """The question to put to the user instead, if the choice is not to be relied on."""
    missing, asks = taken.missing_fact or 0, fork.when_unsure == "ask"
    reason: Literal["missing_fact", "unsure"]
    if missing > max(map(_probability, taken.options)) and (asks or missing >= _LIKELY):
        reason = "missing_fact"
    elif asks and (taken.confidence or 0) < min_confidence:
        reason = "unsure"
    else:
        return None
    return ForkPaused(
        step=fork.id,
        question=fork.question,
        options=taken.options,
        reason=reason,
        missing_fact=taken.missing_fact,
    )


def _probability(option: ForkOption) -> float:
    return option.probability or 0
