"""The JSON of what is loaded, what is missing, and what changed between editions."""

from pydantic import BaseModel

from api.schemas import EditionOut
from kg.citations.act_names import missing_parts
from kg.store.catalogue import histories
from kg.store.diff import Change, Comparison
from kg.store.library import Library
from kg.store.links import missing_acts


class Held(EditionOut):
    latest: bool
    articles: int
    provisions: int


class MissingAct(BaseModel):
    act: str
    references: int


class Holdings(BaseModel):
    acts: list[Held]
    # A code's name to its parts that are not loaded.
    missing_parts: dict[str, list[int]]
    missing_acts: list[MissingAct]


class ComparisonOut(BaseModel):
    old: EditionOut
    new: EditionOut
    changes: list[Change]

    @classmethod
    def of(cls, found: Comparison) -> "ComparisonOut":
        return cls(
            old=EditionOut.of(found.old), new=EditionOut.of(found.new), changes=found.changes
        )


def holdings(library: Library) -> Holdings:
    editions = library.editions()
    sizes = library.sizes()
    return Holdings(
        acts=[
            Held.of(
                edition,
                latest=edition is history[-1],
                articles=sizes[edition.key].articles,
                provisions=sizes[edition.key].provisions,
            )
            for history in histories(editions).values()
            for edition in history
            if edition.key in sizes
        ],
        missing_parts=missing_parts(editions),
        missing_acts=[
            MissingAct(act=a, references=n) for a, n in missing_acts(library.database, editions)
        ],
    )
