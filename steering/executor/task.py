"""What a run is asked to do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from kg.store.library import StoredShelf
from retrieval.options import Mode
from retrieval.result import SearchResult
from steering.claims.gate import JsonSchema
from steering.engines.engine import Message


class Variant(StrEnum):
    """TG-RAG itself, which is `both`, and the ablations of its paper."""

    DIRECT = "direct"
    KNOWLEDGE_ONLY = "knowledge-only"
    PROCEDURE_ONLY = "procedure-only"
    BOTH = "both"
    LINEAR_CHAIN = "linear-chain"
    DIRECTIVE_IN_PROMPT = "directive-in-prompt"
    ONE_TEMPLATE = "one-template"


@dataclass(frozen=True)
class Task:
    question: str
    shelf: StoredShelf
    # For the containers' queries; None is the searcher's default. `blank` shows no law at all.
    mode: Mode | None = None
    # Earlier turns of the conversation, oldest first.
    history: tuple[Message, ...] = ()
    # The caller's own search for the question, used for the query `{question}`.
    found: SearchResult | None = None
    # Tools that the answer may ask for, with their arguments' schemas, each with a `description`.
    tools: Mapping[str, JsonSchema] | None = None
    # False ends the run with its route, for a caller that gets the answer in another way.
    with_answer: bool = True
    # Told the answer's text so far, whenever a claim in it may have been closed.
    on_draft: Callable[[str], None] | None = None

    # The rest is for benchmarks.
    variant: Variant = Variant.BOTH
    # Nobody can be asked, so every fork takes its likeliest branch or the Open Branch.
    unattended: bool = False
    # False sends parallel tracks' prompts one at a time.
    batched: bool = True
