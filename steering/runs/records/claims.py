"""What a producer may say (a draft), and what the verifier makes of it (claims)."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict, JsonValue

from kg.law.act import Force


class ClaimType(StrEnum):
    ASSERTION = "Assertion"
    QUOTE = "Quote"
    # Applies the law to the user's facts. Never shown as verified.
    CONJECTURE = "Conjecture"


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    NOT_STATED = "not_stated"
    UNRESOLVED = "unresolved"
    # The cited words are not the law on the day asked about.
    OUTDATED = "outdated"
    UNCITED = "uncited"
    UNCHECKED = "unchecked"

    @property
    def title_ru(self) -> str:
        return _TITLES[self]


_TITLES = {
    Verdict.SUPPORTED: "подтверждено",
    Verdict.CONTRADICTED: "противоречит норме",
    Verdict.NOT_STATED: "в норме не сказано",
    Verdict.UNRESOLVED: "норма не загружена",
    Verdict.OUTDATED: "не действует на эту дату",
    Verdict.UNCITED: "нет ссылки на норму",
    Verdict.UNCHECKED: "не проверено",
}


class Check(StrEnum):
    """The check that decided a verdict."""

    SOURCE = "source"
    QUOTE = "quote"
    QUANTITY = "quantity"
    MODALITY = "modality"
    NEGATION = "negation"
    ROLE = "role"
    CONDITION = "condition"
    WORDING = "wording"
    ENTAILMENT = "entailment"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class DraftClaim(_Record):
    """Has no verdict and no confidence: a producer cannot grade itself."""

    type: ClaimType
    text: str
    # Labels of ledger entries.
    sources: tuple[str, ...] = ()
    # Of a procedure's conclusion: its citations that no longer name the words it was written on.
    changed: tuple[str, ...] = ()


class QuestionOption(_Record):
    id: str
    text: str


class OpenQuestion(_Record):
    text: str
    # A paused procedure offers its branches; a model's own question has none.
    options: tuple[QuestionOption, ...] = ()


class ActionIntent(_Record):
    """A request for a tool. It runs nothing: the tool bus checks it and asks for a grant."""

    tool: str
    arguments: dict[str, JsonValue] = {}


class Draft(_Record):
    claims: tuple[DraftClaim, ...] = ()
    open_questions: tuple[OpenQuestion, ...] = ()
    action_intents: tuple[ActionIntent, ...] = ()


class Span(_Record):
    """Words of a ledger entry: `entry.text[start:end]`, counted in code points."""

    entry: str
    start: int
    end: int


class Proposition(_Record):
    """The smallest part of a claim that is checked by itself."""

    text: str
    verdict: Verdict
    check: Check
    reason: str
    spans: tuple[Span, ...] = ()
    # The entailment model's probability, where it was asked.
    entailment: float | None = None


class Governing(_Record):
    """A provision that the claim does not cite, and that says it or speaks of the same thing."""

    citation: str
    # The label of its ledger entry.
    entry: str
    # What the claim would get if it cited this. The claim's own verdict stays.
    verdict: Verdict
    # A whole sentence, with the words that differ.
    reason: str
    spans: tuple[Span, ...] = ()
    warnings: tuple[str, ...] = ()


class Claim(_Record):
    """Made by the verifier only."""

    # c1, c2, … within one answer.
    id: str
    type: ClaimType
    text: str
    citations: tuple[str, ...]
    verdict: Verdict
    reason: str
    # Labels of the cited entries that exist in the run's ledger.
    sources: tuple[str, ...] = ()
    # The words that support the claim, or those that it contradicts.
    spans: tuple[Span, ...] = ()
    propositions: tuple[Proposition, ...] = ()
    # For a conjecture: ids of the verified claims that it rests on.
    premises: tuple[str, ...] = ()
    # The cited provisions' warnings.
    warnings: tuple[str, ...] = ()
    # Of a user's sentence that failed.
    governing: Governing | None = None
    # Of the weakest act that it cites. None in answers that were stored before acts had one.
    force: Force | None = None

    @property
    def explains(self) -> bool:
        return bool(self.force and self.force.explains)

    @property
    def verified(self) -> bool:
        return self.verdict is Verdict.SUPPORTED


class GateFault(StrEnum):
    CUT_OFF = "cut_off"
    NOT_JSON = "not_json"
    SCHEMA = "schema"
    # The built-in model's server died or fell silent.
    NO_REPLY = "no_reply"


class GateFailure(BaseModel):
    """The output is refused whole. It is never repaired or asked for again."""

    model_config = ConfigDict(frozen=True)

    fault: GateFault
    # For the user. It repeats none of the model's words.
    reason: str
