"""A question, and the answer to it. Both are stored, so fields are only ever added."""

import re
from datetime import date
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from kg.errors import AmbiguousError
from kg.law.act import Force
from retrieval.options import Mode
from steering.runs.records.calculation import Fact, Paper, Worked
from steering.runs.records.claims import ActionIntent, Claim, GateFailure, OpenQuestion
from steering.runs.records.events import TraceEvent
from steering.runs.records.examination import Finding
from steering.runs.records.ledger import Entry

MAX_QUESTION_CHARS = 10_000


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Question(_Record):
    text: str
    # Unset, the settings decide.
    mode: Mode | None = None
    procedure: str | None = None
    as_of: date | None = None
    acts: tuple[str, ...] = ()
    # Facts that the user gave or corrected, by their names in `Answer.read_facts`.
    facts: dict[str, str] = Field(default_factory=dict)


class Status(StrEnum):
    ANSWERED = "answered"
    ABSTAINED = "abstained"
    NEEDS_INPUT = "needs_input"
    # Some statement of law is not verified, or the model's output was refused.
    NEEDS_REVIEW = "needs_review"

    @property
    def title_ru(self) -> str:
        return {
            Status.ANSWERED: "ответ дан",
            Status.ABSTAINED: "ответа нет",
            Status.NEEDS_INPUT: "нужно уточнение",
            Status.NEEDS_REVIEW: "нужна проверка",
        }[self]


class Method(StrEnum):
    """Who wrote the claims."""

    # No model: the provisions themselves.
    QUOTES = "quotes"
    MODEL = "model"
    # The user: a text given to be checked.
    CHECK = "check"


class AbstentionCause(StrEnum):
    EMPTY_LIBRARY = "empty_library"
    ACT_NOT_LOADED = "act_not_loaded"
    # The act is loaded only in editions later than the question's date.
    TOO_EARLY = "too_early"
    ACT_REPEALED = "act_repealed"
    NOT_COVERED = "not_covered"
    # Mode `blank` with no model has nothing to answer with.
    NO_CONTEXT = "no_context"
    MODEL_DECLINED = "model_declined"


class Abstention(_Record):
    cause: AbstentionCause
    reason: str
    missing_acts: tuple[str, ...] = ()


class EditionUsed(_Record):
    act: str
    title: str
    # «ред. от».
    edition: date
    # The day that it took effect, if the user stated one. That day then chose the edition.
    effective: date | None
    age_days: int
    # All of the above as one sentence.
    text: str


class NoticeKind(StrEnum):
    METHOD = "method"
    FOLLOW_UP = "follow_up"
    DATE = "date"
    NOT_SEARCHED = "not_searched"
    PROCEDURE = "procedure"
    STEP = "step"
    ACTION = "action"
    SCOPE = "scope"
    SUGGESTION = "suggestion"


class Notice(_Record):
    """The program's own words on how the answer was made, and what it does not cover."""

    kind: NoticeKind
    text: str


class ProcedureRef(_Record):
    id: str
    title: str
    digest: str


class Bearing(StrEnum):
    EXCEPTION = "exception"
    LIABILITY = "liability"
    EXPLANATION = "explanation"
    REFERENCE = "reference"

    @property
    def title_ru(self) -> str:
        return {
            Bearing.EXCEPTION: "Исключения",
            Bearing.LIABILITY: "Ответственность",
            Bearing.EXPLANATION: "Судебная практика и разъяснения",
            Bearing.REFERENCE: "Другие нормы, которые на неё ссылаются",
        }[self]


class Related(_Record):
    """A provision that a reference ties to the answer's. It is no claim: nothing has read it."""

    bearing: Bearing
    id: str
    key: str
    citation: str
    act: str
    article: str
    edition: date
    force: Force
    opening: str
    warnings: tuple[str, ...]
    # The citation of the answer's provision.
    about: str


class InDocument(_Record):
    """A clause of the user's own document. It is no claim, and no evidence of the law."""

    clause: str
    text: str
    findings: tuple[Finding, ...]


class AnswerPart(_Record):
    """One of a message's several questions. The fields mean what the answer's own do."""

    question: str
    direct: bool
    answered_by: str | None
    # Ids of the answer's claims.
    claims: tuple[str, ...]
    abstention: Abstention | None
    calculations: tuple[Worked, ...] = ()


class Answer(_Record):
    run_id: str
    conversation_id: str
    status: Status
    # The first claim is verified, and answers what was asked.
    direct: bool = False
    # That claim's id. An explanation that answers stands after the statute that it cites.
    answered_by: str | None = None
    # Rendered from the fields below. Plain text, never markup.
    text: str = ""
    claims: tuple[Claim, ...] = ()
    # Ids of the claims that are true text near the question, and must not be shown as its answer.
    nearest: tuple[str, ...] = ()
    # The model's own sentences that failed their check. They are no part of `text`.
    withheld: tuple[Claim, ...] = ()
    open_questions: tuple[OpenQuestion, ...] = ()
    trace: tuple[TraceEvent, ...] = ()
    question: Question
    # What the user added when the run paused.
    facts: tuple[str, ...] = ()
    # In a conversation on an examined document: its clauses on the question.
    document: tuple[InDocument, ...] = ()
    parts: tuple[AnswerPart, ...] = ()
    read_facts: tuple[Fact, ...] = ()
    # The program's arithmetic on those facts. It is no claim.
    calculations: tuple[Worked, ...] = ()
    drafts: tuple[Paper, ...] = ()
    # The earlier question that this one was understood to continue.
    follows: str | None = None
    answered_on: date
    method: Method
    model: str | None = None
    procedure: ProcedureRef | None = None
    suggested_procedure: ProcedureRef | None = None
    # The ledger entries that the claims cite.
    sources: tuple[Entry, ...] = ()
    related: tuple[Related, ...] = ()
    related_omitted: int = 0
    editions: tuple[EditionUsed, ...] = ()
    # Of the editions that an abstention searched, only the first are listed.
    editions_omitted: int = 0
    notices: tuple[Notice, ...] = ()
    abstention: Abstention | None = None
    # Why the model's output is lacking or was refused; the claims are then the provisions, quoted.
    failure: GateFailure | None = None
    # What the model asked to be done. Nothing here has run.
    action_intents: tuple[ActionIntent, ...] = ()

    def narrowed_to(self, part: AnswerPart) -> "Answer":
        own = {
            "claims": tuple(claim for claim in self.claims if claim.id in part.claims),
            "nearest": tuple(each for each in self.nearest if each in part.claims),
            "question": self.question.model_copy(update={"text": part.question}),
            "parts": (),
        }
        return self.model_copy(update=dict(part) | own)

    @property
    def caveat(self) -> str:
        """Stands before provisions that must not be taken for the answer."""
        if self.direct or not self.nearest:
            return ""
        return "Прямого ответа не нашлось. Ниже ближайшие нормы: ответа в них может и не быть."

    @property
    def outcome_ru(self) -> str:
        """`answered` says only that all is verified, not that the question got its answer."""
        if self.status is not Status.ANSWERED or self.direct or self.method is Method.CHECK:
            return self.status.title_ru
        if self.parts:
            return f"прямых ответов: {sum(p.direct for p in self.parts)} из {len(self.parts)}"
        return "прямого ответа нет" if self.nearest else "разбор завершён"

    @property
    def options(self) -> list[str]:
        """The ids that a paused run can be resumed with."""
        return [option.id for question in self.open_questions for option in question.options]

    def option_named(self, reply: str) -> str | None:
        """The option meant by its id or, at the first fork, by its number, words, «да» or «нет»."""
        if reply.strip() in self.options:
            return reply.strip()
        said = reply.strip().rstrip(".)!").casefold()
        first = self.open_questions[0].options if self.open_questions else ()
        for number, option in enumerate(first, 1):
            if said in (str(number), option.text.rstrip(".)").casefold()):
                return option.id
        polar = [
            o for o in first if said in ("да", "нет") and re.match(f"{said}[,.:]", o.text, re.I)
        ]
        if len(polar) > 1:
            raise AmbiguousError(
                f"Под «{said}» подходит несколько вариантов", [o.text for o in polar]
            )
        return polar[0].id if polar else None

    @property
    def unverified(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.verified]
