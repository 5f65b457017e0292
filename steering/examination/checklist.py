"""A checklist as frozen data: what a kind of document must have, and may not."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from steering.examination.figures import figure_of
from steering.procedures.model import Cues, Frozen, Lines, Name

FORMAT = 1


def _figure(text: str) -> str:
    if text and figure_of(text) is None:
        raise ValueError(f"«{text}»: нужна величина, например «три месяца» или «20 процентов»")
    return text


Figure = Annotated[str, AfterValidator(_figure)]


class Exemption(Frozen):
    """A case in which the item's rule may not hold, so that a person must decide."""

    in_clause: Cues = ()
    in_document: Cues = ()
    # The limit in that case. Past it, the clause conflicts all the same.
    at_most: Figure = ""
    ask: str = Field(min_length=1)


class Item(Frozen):
    id: Name
    title: str = Field(min_length=1)
    cite: Lines = Field(min_length=1)
    # The sentences that it is about: any one cue is enough.
    about: Cues = Field(min_length=1)
    # It applies only to a document that has one of these.
    only_if: Cues = ()
    # `required`: some sentence must be about it. `if_applicable`: if none is, a person decides.
    # `unlawful` and `lawful`: so is a sentence about it. `banned`: unlawful, unless it is a ban.
    # `doubtful`: a person decides. `limit`: its figure is compared.
    rule: Literal["required", "if_applicable", "unlawful", "banned", "lawful", "doubtful", "limit"]
    at_most: Figure = ""
    at_least: Figure = ""
    # The units in which a clause may give the figure. By default, any that can be compared.
    units: Lines = ()
    # One sentence for the finding. A limit and a required term need none.
    reason: str = ""
    unless: tuple[Exemption, ...] = ()

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.rule == "limit") != bool(self.at_most or self.at_least):
            raise ValueError("at_most и at_least нужны при rule: limit, и только при нём")
        if not self.reason and self.rule not in ("limit", "required"):
            raise ValueError("нужна причина reason")
        return self


class Checklist(Frozen):
    format: int = Field(ge=1, le=FORMAT)
    id: Name
    title: str = Field(min_length=1)
    written_by: Literal["person", "model"] = "person"
    # What such a document is called, and what a few clauses of it have when there is no title.
    titled: Cues = ()
    worded: Cues = ()
    items: tuple[Item, ...] = Field(min_length=1)
    # Each citation, with the hash of the text that the items were written on.
    written_on: dict[str, str] = Field(default_factory=dict)

    @property
    def citations(self) -> list[str]:
        return list(dict.fromkeys(cite for item in self.items for cite in item.cite))

    @property
    def notice(self) -> str:
        who = " Он написан моделью и не проверен юристом." if self.written_by == "model" else ""
        return f"Применён чек-лист «{self.title}»; он охватывает не все требования закона.{who}"
