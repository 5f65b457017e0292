"""A procedure as frozen data: a chain of stages, each a tree of steps."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import date
from textwrap import shorten
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from kg.russian.cues import CUE

FORMAT = 1
# With a fork's two exits this is as many probabilities as vLLM returns by default.
MAX_CHOICES = 18
DEFAULT_WORDS = 60
# Stands for the user's question in a retrieval query.
QUESTION = "{question}"

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=80)]
# A step that came in by `use` is named after the step that used it: scope/personal-data.
StepId = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*(/\w[\w.-]*)*$", max_length=400)]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Lines = Annotated[
    tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=str | tuple[str, ...])
]


def _cues(cues: tuple[str, ...]) -> tuple[str, ...]:
    if bad := next((cue for cue in cues if not re.match(CUE, cue)), None):
        raise ValueError(f"«{bad}»: нужны начала слов через пробел, со знаками |, + и -")
    return cues


Cues = Annotated[Lines, AfterValidator(_cues)]
Variable = Annotated[str, StringConstraints(pattern=r"^[^\W\d]\w*$", max_length=80)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Knowledge(Frozen):
    """What the model is shown at one step."""

    text: str = Field("", description="The author's guidance. It never supports a claim of law.")
    cite: Lines = Field((), description="Citations to load, the most important first.")
    query: str = Field("", description="A search query; {question} is the user's question.")
    acts: Lines = Field((), description="The acts that the query searches. By default, all.")
    earlier: bool = Field(False, description="Also show the provisions of the route so far.")


class NeededFact(Frozen):
    name: Variable = Field(description="What calculations and templates call it.")
    title: str = Field(min_length=1)
    kind: Literal["date", "moment", "sum", "count", "periods", "organisation", "person", "text"] = (
        "text"
    )
    about: Cues = Field((), description="The words beside it in a message. With none it is asked.")


class DeadlineCall(Frozen):
    start: Variable = Field(description="A fact, or an earlier deadline.")
    period: str = Field(min_length=1, description="As the cited provision words it.")
    counting: Literal["civil", "labour", "labour_arising"] = "civil"
    before: bool = False
    excluded: str = Field("", description="A fact with the periods that do not count.")


class SumCall(Frozen):
    rule: str
    amount: Variable
    after: Variable = Field(description="The last day on time. The delay begins on the next.")
    last_day: Variable
    rate: str = Field("", description="A fact with the contract's rate.")


class FineCall(Frozen):
    offender: str = Field("", description="A fact that names the offender.")
    count: str = Field("", description="A fact that chooses among the cited article's parts.")
    unit: str = Field("", description="What it counts, as the article has it: субъект.")


class Calculate(Frozen):
    """Made by the program when the route has ended."""

    name: Variable
    title: str = Field(min_length=1)
    cite: str = Field(min_length=1, description="The provision with the period, rate or sanction.")
    deadline: DeadlineCall | None = None
    sum: SumCall | None = None
    fine: FineCall | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if [self.deadline, self.sum, self.fine].count(None) != 2:
            raise ValueError("нужно ровно одно из полей deadline, sum и fine")
        return self

    @property
    def inputs(self) -> list[str]:
        call = self.deadline or self.sum or self.fine
        fields = ("start", "excluded", "amount", "after", "last_day", "rate", "offender", "count")
        return [name for field in fields if (name := getattr(call, field, ""))]


class DraftOf(Frozen):
    template: Name = Field(description="A DOCX file's name, without its suffix.")
    title: str = Field(min_length=1)


class Step(Frozen):
    """Its own thought comes first, then its children, which are all of one kind."""

    id: StepId = Field(description="Unique in the procedure.")
    title: str = Field("", description="Names the step in the trace and on the diagram.")
    condition: str = Field("", description="On a fork's choice: when this branch is right.")
    when: Lines = Field((), description="Run only if the route passed one of these steps.")
    use: str = Field(
        "", description="Run a `shared` step, another procedure's stages, or PROCEDURE/STEP."
    )
    directive: str = Field("", description="The opening words of the model's next thought.")
    knowledge: Knowledge = Knowledge()
    words: int = Field(
        DEFAULT_WORDS,
        ge=0,
        le=4096,
        description="How many words the model may add to the directive. With 0 it is not called.",
    )
    conclusion: str = Field(
        "", description="What reaching this step establishes. It rests on the step's provisions."
    )
    question: str = Field("", description="On a fork: what is being decided, as asked of a user.")
    source: str = Field("", description="On a fork: the regulation's sentence that it comes from.")
    when_unsure: Literal["ask", "proceed"] = Field(
        "ask", description="On a fork: ask the user if the router is unsure, or take its best."
    )
    facts: tuple[NeededFact, ...] = Field((), description="For calculations and drafts.")
    calculate: tuple[Calculate, ...] = ()
    drafts: tuple[DraftOf, ...] = ()
    sequential: tuple["Step", ...] = Field((), description="Children that run in turn.")
    parallel: tuple["Step", ...] = Field((), description="Tracks that are blind to each other.")
    choices: tuple["Step", ...] = Field(
        (), max_length=MAX_CHOICES, description="Branches of which one is taken."
    )

    @property
    def children(self) -> tuple["Step", ...]:
        return (*self.sequential, *self.parallel, *self.choices)

    @property
    def label(self) -> str:
        named = self.title or self.condition or self.question
        said = self.conclusion or self.directive or "; ".join(self.knowledge.cite)
        return named or shorten(said, 60, placeholder="…") or "Шаг"

    @property
    def calls_model(self) -> bool:
        return bool(self.directive and self.words)

    def walk(self) -> Iterator["Step"]:
        yield self
        for child in self.children:
            yield from child.walk()


class ExpertQuestion(Frozen):
    """What the regulation leaves to judgement, and a draft must not decide."""

    question: str = Field(min_length=1)
    term: str = Field("", description="The evaluative term, such as «существенное нарушение».")
    source: str = Field("", description="The regulation's sentence.")


class Approval(Frozen):
    by: str = Field(min_length=1, description="Who approved the procedure.")
    day: date
    digest: str = Field(description="The procedure's hash then. Any later edit voids approval.")
    provisions: dict[str, str] = Field({}, description="Each citation, with its text's hash then.")


class Procedure(Frozen):
    format: int = Field(ge=1, le=FORMAT, description="The version of this file format.")
    id: Name
    title: str = Field(min_length=1)
    description: str = ""
    written_by: Literal["person", "model"] = "person"
    acts: Lines = Field((), description="The acts that the procedure needs, as they are cited.")
    examples: Lines = Field((), description="Questions for which it should be suggested.")
    instruction: str = Field("", description="Added to the model's system message.")
    expert_questions: tuple[ExpertQuestion, ...] = ()
    shared: tuple[Step, ...] = Field((), description="Steps that run only where they are used.")
    stages: tuple[Step, ...] = Field(min_length=1, description="Run in turn.")
    summary: Step | None = Field(None, description="Follows the last stage.")
    reflection: Step | None = Field(None, description="Checks the summary before the answer.")
    written_on: dict[str, str] = Field(
        {}, description="Each citation, with the hash of the text that the steps were written on."
    )
    approval: Approval | None = None

    @property
    def chain(self) -> tuple[Step, ...]:
        """The stages, the summary and the reflection."""
        return (*self.stages, *(step for step in (self.summary, self.reflection) if step))

    def walk(self) -> Iterator[Step]:
        """Every step of the chain, in reading order."""
        for stage in self.chain:
            yield from stage.walk()

    @property
    def citations(self) -> list[str]:
        return list(dict.fromkeys(cite for step in self.walk() for cite in step.knowledge.cite))

    @property
    def wording(self) -> dict[str, str]:
        """The hash that each citation's text should have. An approver read it after the author."""
        return self.written_on | (self.approval.provisions if self.approval else {})

    @property
    def digest(self) -> str:
        """Hash of the content. Of a linked procedure it covers the steps that it uses too."""
        # Without defaults, a field added to the format later changes no recorded hash.
        hashes = {"approval", "written_on"}
        content = self.model_dump(mode="json", exclude_defaults=True, exclude=hashes)
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    @property
    def status(self) -> Literal["draft", "approved"]:
        return "approved" if self.approval and self.approval.digest == self.digest else "draft"

    @property
    def notice(self) -> str:
        """Who stands behind the procedure. It goes with every conclusion."""
        if self.approval is None:
            written = "написана моделью и " if self.written_by == "model" else ""
            return f"Черновик: процедура {written}не проверена юристом."
        approved = f"{self.approval.by}, {self.approval.day:%d.%m.%Y}"
        if self.status == "draft":
            return f"Черновик: процедура изменена после утверждения ({approved})."
        return f"Процедура утверждена: {approved}."

    def path_to(self, step_id: str) -> list[Step]:
        """The steps from the stage down to this one; empty if there is none."""
        path: list[Step] = []
        level = self.chain
        while step := next((s for s in level if any(x.id == step_id for x in s.walk())), None):
            path.append(step)
            level = step.children
        return path

    def after(self, step_id: str) -> set[str]:
        """The steps that a route can reach from this one: not its rival choices or tracks."""
        later: list[Step] = []
        in_turn = self.chain
        path = self.path_to(step_id)
        for step in path:
            if step in in_turn:
                later += in_turn[in_turn.index(step) + 1 :]
            in_turn = step.sequential
        return {step.id for root in (*later, *path[-1].children) for step in root.walk()}

    def before(self, step_id: str) -> set[str]:
        """The steps that a route can have passed on its way to this one."""
        earlier: list[Step] = []
        in_turn = self.chain
        path = self.path_to(step_id)
        for step in path:
            if step in in_turn:
                earlier += in_turn[: in_turn.index(step)]
            in_turn = step.sequential
        return {step.id for step in (*path[:-1], *(s for root in earlier for s in root.walk()))}
