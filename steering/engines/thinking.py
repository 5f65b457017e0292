"""Where a chat template leaves the model's reasoning, and text that cannot break out of it."""

import re

from steering.engines.engine import Engine, Message

THINK = "<think>"
END_THINK = "</think>"

# R1-Distill's template opens the block itself. Qwen3's leaves it to the model. With thinking
# turned off, either writes an empty one.
_BEGUN = re.compile(rf"{THINK}\s*(?:{END_THINK}\s*)?\Z")
# Tags, and the templates' own marks: <|im_end|>, <｜User｜>, [INST].
_MARKUP = re.compile(r"<(?=\s*/|[^\W\d]|[|｜<])|\[(?=/?[A-Z_]{3,}\])")


def thinking(rendered: str) -> str:
    """The prompt with exactly one open reasoning block at its end."""
    return f"{_BEGUN.sub('', rendered)}{THINK}\n"


def answering(rendered: str, reasons: bool) -> str:
    """The prompt of a call that wants no reasoning."""
    if reasons or _BEGUN.search(rendered):
        return f"{thinking(rendered)}\n{END_THINK}\n\n"
    return rendered


def narrow(engine: Engine, system: str, request: str) -> str:
    """The prompt of one short question, to be answered at once."""
    rendered = engine.render([Message("system", system), Message("user", inert(request))])
    # One line break, as the built-in model's template has after an empty thought.
    return answering(rendered, engine.model.reasons).replace(f"{END_THINK}\n\n", f"{END_THINK}\n")


def inert(text: str) -> str:
    """Text that can neither close a tag nor open a turn: only its brackets are changed."""
    return _MARKUP.sub(lambda bracket: "‹" if bracket[0] == "<" else "⟦", text)
