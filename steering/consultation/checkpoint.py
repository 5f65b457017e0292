"""All that another process needs, beside the question and the ledger, to go on with a run."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from kg.errors import BadInputError, ConflictError
from kg.law.provision import edition_key_of
from kg.store.library import StoredShelf
from retrieval.ranking.subject import Subject
from steering.engines.engine import Message
from steering.executor.state import RunState
from steering.opinion.lapsed import overtaken
from steering.runs.model import Run
from steering.runs.records.answer import Answer
from steering.runs.records.ledger import Entry

HISTORY_TURNS = 3
_HISTORY_CHARS = 600


class Checkpoint(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    # The question that opened the conversation's current subject; empty if this one does.
    topic: str = ""
    # The key of the provision that the last answer led with.
    lead: str = ""
    history: tuple[Message, ...] = ()
    # Editions' digests by their keys, in runs whose ledger entries hold none.
    editions: dict[str, str] = {}
    # None where no procedure runs.
    state: RunState | None = None

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls.model_validate_json(run.checkpoint) if run.checkpoint else cls()

    @classmethod
    def after(cls, earlier: Sequence[Run], state: RunState | None) -> Self:
        """The start of a conversation's next run."""
        answers = [run.answer for run in earlier if run.answer]
        topic = answers[-1].follows or answers[-1].question.text if answers else ""
        history = tuple(message for answer in answers for message in _turn(answer))
        lead = _lead(answers[-1]) if answers else ""
        return cls(topic=topic, lead=lead, history=history, state=state)

    def subject(self, shelf: StoredShelf) -> Subject | None:
        return Subject(self.topic, shelf.provision(self.lead)) if self.topic else None

    def on(self, shelf: StoredShelf, ledger: Sequence[Entry] = ()) -> Self:
        """Steps that read another text must not be joined to new ones, and shown as verified."""
        for source in filter(None, (entry.source for entry in ledger)):
            key = edition_key_of(source.key)
            edition = shelf.by_key.get(key)
            if edition is None or edition.digest != (source.digest or self.editions.get(key)):
                raise ConflictError(
                    f"После начала запуска {source.act} заменён или удалён: задайте вопрос заново."
                )
        if gone := next((entry for entry in ledger if overtaken(entry, shelf)), None):
            raise ConflictError(
                f"После начала запуска изменилось действие нормы {gone.heading}: "
                "задайте вопрос заново."
            )
        return self

    def at(self, state: RunState) -> Self:
        return self.model_copy(update={"state": state})

    def choose(self, option: str) -> Self:
        return self.at(self._procedure().choose(option))

    def tell(self, text: str) -> Self:
        state = self._procedure()
        if state.questions:
            return self.at(state.tell(text))
        if not text.strip():
            raise BadInputError("Ответ пуст: опишите обстоятельства.")
        # The model asked in its answer, so the whole route is thought through again.
        return self.at(RunState(procedure=state.procedure, facts=(*state.facts, text.strip())))

    def _procedure(self) -> RunState:
        if self.state is None:
            raise ConflictError("В этом запуске нет процедуры, а значит, и развилок.")
        return self.state


def _lead(answer: Answer) -> str:
    claims = sorted(answer.claims, key=lambda claim: claim.id != answer.answered_by)
    cited = (label for claim in claims for label in claim.sources)
    law = {entry.label: entry.source.key for entry in answer.sources if entry.source}
    return next((law[label] for label in cited if label in law), "")


def _turn(answer: Answer) -> tuple[Message, Message]:
    """Only what was verified goes on: an unchecked guess must not come back as a premise."""
    said = [f"{c.text} ({'; '.join(c.citations)})" for c in answer.claims if c.verified]
    cited = "; ".join(dict.fromkeys(x for c in answer.claims if c.verified for x in c.citations))
    reply = " ".join(said)
    if len(reply) > _HISTORY_CHARS:
        reply = f"Приведены нормы: {cited}."
    question = " ".join((answer.question.text, *answer.facts))
    return Message("user", question), Message("assistant", reply or "Проверенного ответа нет.")
