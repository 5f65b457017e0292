"""What a watcher is told of a run besides its route. The answer and the ledger repeat all of it."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from steering.runs.records.claims import Claim
from steering.runs.records.events import Event
from steering.runs.records.ledger import Entry


class _Update(BaseModel):
    model_config = ConfigDict(frozen=True)


class RunStarted(_Update):
    """Comes first, so that a watcher can cancel the run or find it again."""

    type: Literal["run_started"] = "run_started"
    run_id: str
    conversation_id: str


class ProvisionsFound(_Update):
    """The nearest provisions, to read while the model works. They are not yet an answer."""

    type: Literal["provisions_found"] = "provisions_found"
    claims: tuple[Claim, ...]
    sources: tuple[Entry, ...]


class ClaimChecked(_Update):
    """One claim of the answer, with its verdict."""

    type: Literal["claim_checked"] = "claim_checked"
    claim: Claim
    # As in the answer: true text near the question, and not its answer.
    nearest: bool
    sources: tuple[Entry, ...]


Update = Event | RunStarted | ProvisionsFound | ClaimChecked
Watcher = Callable[[Update], None]
