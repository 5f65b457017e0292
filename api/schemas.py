"""JSON shapes that several commands and routes share."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator
from pydantic_core import PydanticSerializationError, to_json

from kg.law.act import ActKind, Edition, Force
from kg.law.force import LapseKind
from kg.law.provision import Provision

MAX_QUESTION_CHARACTERS = 10_000

Question = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARACTERS)
]


class Request(BaseModel):
    """Unknown fields are refused: a misspelt `as_of` must not quietly answer from today's law."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _storable(cls, body: Any) -> Any:
        # JSON can spell what is not text: a lone surrogate, or the NUL that PostgreSQL refuses.
        try:
            has_nul = b"\\u0000" in to_json(body).replace(b"\\\\", b"")
        except PydanticSerializationError as error:
            raise ValueError("текст содержит недопустимый символ") from error
        if has_nul:
            raise ValueError("текст содержит нулевой символ")
        return body


class ProvisionOut(BaseModel):
    id: str
    # The id within this edition.
    key: str
    citation: str
    act: str
    article: str
    text: str
    edition: date
    warnings: list[str]
    force: Force
    kind: str
    number: str
    # The article's heading.
    title: str
    # The opening of the sentence that an item continues.
    lead_in: str
    effective: date | None
    positional: bool
    repealed: bool
    # Why its own words are not the law on the day asked about; null if they are.
    lapse: LapseKind | None
    page: int | None

    @classmethod
    def of(cls, provision: Provision, on: date | None = None, **more: Any) -> Self:
        """`on` is the day of `lapse` and the warnings; `more` fills a subclass's fields."""
        lapse = provision.lapse(on)
        return cls(
            id=provision.id,
            key=provision.key,
            citation=provision.citation,
            act=provision.edition.act.name,
            article=provision.article.number,
            text=provision.text,
            edition=provision.edition.amended,
            warnings=provision.warnings(on),
            force=provision.edition.act.force,
            kind=provision.kind,
            number=provision.number,
            title=provision.article.title,
            lead_in=" ".join(lead_in.text for lead_in in provision.lead_ins),
            effective=provision.edition.effective,
            positional=provision.positional,
            repealed=provision.repealed,
            lapse=lapse.kind if lapse else None,
            page=provision.page,
            **more,
        )


class ProvisionTree(ProvisionOut):
    notes: list[str]
    children: list["ProvisionTree"]

    @classmethod
    def whole(cls, provision: Provision, on: date | None = None, **more: Any) -> Self:
        children = [ProvisionTree.whole(child, on) for child in provision.children]
        return cls.of(provision, on, notes=provision.notes, children=children, **more)


class Explained(ProvisionTree):
    # The courts' explanations and the letters that cite it, a part of it, or its article.
    explained_by: list[ProvisionOut] = []


class Cited(Explained):
    """The first provision that a citation names; a list or a range has more."""

    also: list[Explained]

    @classmethod
    def explained(
        cls, found: Mapping[Provision, Sequence[Provision]], on: date | None = None
    ) -> Self:
        out = {p: [ProvisionOut.of(each, on) for each in found[p]] for p in found}
        first, *others = found
        also = [Explained.whole(other, on, explained_by=out[other]) for other in others]
        return cls.whole(first, on, explained_by=out[first], also=also)


class EditionOut(BaseModel):
    act: str
    act_id: str
    key: str
    kind: ActKind
    title: str
    number: str
    adopted: date | None
    code_part: int | None
    edition: date
    effective: date | None
    # As of today.
    repealed: bool
    repealed_from: date | None
    ocr: bool
    issuer: str | None
    force: Force
    # What an excerpt holds: «ст. 7, 9». Null for a whole act.
    excerpt: str | None
    fetched_from: str | None
    fetched_at: datetime | None

    @classmethod
    def of(cls, edition: Edition, **more: Any) -> Self:
        act = edition.act
        return cls(
            act=act.name,
            act_id=act.id,
            key=edition.key,
            kind=act.kind,
            title=act.title,
            number=act.number,
            adopted=act.adopted,
            code_part=act.code_part,
            edition=edition.amended,
            effective=edition.effective,
            repealed=edition.is_repealed(),
            repealed_from=edition.repeal_day,
            ocr=edition.ocr,
            issuer=act.issuer or None,
            force=act.force,
            excerpt=edition.excerpt_words if edition.excerpt else None,
            fetched_from=edition.fetched_from or None,
            fetched_at=edition.fetched_at,
            **more,
        )
